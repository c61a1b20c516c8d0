import re
from datetime import timedelta

import pytest

from harness.samples import story
from newsloom import Client
from newsloom.errors import ConflictError, InputError
from newsloom.services import tokens
from tests.integration.http.serving import form_key, parse, send_form, serving

FORMS = [
    "/summarize",
    "/subscribe",
    "/watches",
    "/watch?id=a",
    "/correct?id=a",
    "/operations/feeds",
    "/operations/jobs",
    "/sign-out",
    "/sign-in",
]


def operations(served):
    """Each route's method, an address for it, and the right that it states."""
    for path, methods in served.api.get("/openapi.json").json()["paths"].items():
        address = re.sub(r"{\w+}", "1", path.replace("{extension}", "atom"))
        for method, operation in methods.items():
            (right,) = operation.get("security", [{"token": [None]}])[0]["token"]
            yield method, address, right


def test_every_route_but_the_probes_needs_its_right(idle):
    callers = {right: idle.holding(right) for right in ("read", "submit")}
    strangers = idle.stranger(), idle.stranger(headers={"Authorization": "Bearer nl_wrong"})
    routes = list(operations(idle))

    assert {path for _, path, right in routes if not right} == {"/healthz", "/readyz"}
    for method, path, right in filter(lambda route: route[2], routes):
        assert method == "get" or right != "read"
        for stranger in strangers:
            assert stranger.request(method, path, json={}).status_code == 401, path
        for held in callers.keys() - {right}:
            assert callers[held].request(method, path, json={}).status_code == 403, path


def test_submitting_does_not_reveal_the_stored_stories(idle):
    submitter, waiting = idle.holding("submit"), "/api/articles?wait=true&timeout=0"

    assert submitter.post(waiting, json={"text": "The ferry."}).status_code == 403
    assert submitter.post(waiting, json=story(30)).status_code == 202


def test_a_public_server_lets_anyone_read_and_no_more(tmp_path):
    with serving(tmp_path, public=True) as served:
        anyone = served.stranger()

        assert {anyone.get(path).status_code for path in ("/", "/api/stories", "/digest.atom")} == {
            200
        }
        assert anyone.post("/api/articles", json=story(1)).status_code == 401
        assert anyone.get("/api/feeds").status_code == 403
        for path in ("/operations", "/watches", "/watch?id=a", "/subscribe?watch=a"):
            assert anyone.get(path).headers["location"].startswith("/sign-in")
        assert anyone.get("/?unlisted=true").status_code == 403


@pytest.mark.parametrize(
    "path",
    ["/", "/story?id=a", "/job?id=a", "/correct?id=a", "/summarize", "/watches", "/operations"],
)
def test_a_page_asks_to_sign_in_and_then_opens(idle, path):
    browser = idle.stranger(follow_redirects=True)

    (wanted,) = parse(browser.get(path)).xpath("//input[@name='next']/@value")

    assert (
        send_form(browser, "/sign-in", token=idle.token("admin"), next=wanted).url
        == idle.url + path
    )


@pytest.mark.parametrize("prefix", ["http://", "//", "/\\", "/\t/"])
def test_signing_in_leads_to_no_other_site(idle, outlet, prefix):
    fields = {"token": idle.token("read"), "next": prefix + outlet.host}

    assert send_form(idle.stranger(), "/sign-in", **fields).headers["location"] == "/"


def test_a_link_signs_in_one_browser(idle):
    link = f"/sign-in?code={idle.client.tokens.make_link_code()}"
    first, second = idle.stranger(), idle.stranger()

    first.head(link)
    cookie = first.get(link).headers["set-cookie"]

    assert "HttpOnly" in cookie
    assert first.get("/operations").status_code == 200
    assert "has been used" in second.get(link).text


def test_a_session_has_its_tokens_rights_and_changes_nothing_through_the_api(idle):
    assert idle.signed_in("read").get("/operations").status_code == 403
    assert idle.signed_in().get("/api/jobs").status_code == 200
    assert idle.signed_in().post("/api/articles", json=story(31)).status_code == 401


@pytest.mark.parametrize("path", FORMS)
def test_no_form_can_be_sent_from_another_site(idle, outlet, path):
    browser, fields = idle.signed_in(), {"text": "A.", "token": idle.token("read")}
    others_key = form_key(idle.signed_in())

    answers = [
        browser.post(path, data=fields),
        browser.post(path, data=fields | {"key": others_key}),
        send_form(browser, path, {"Sec-Fetch-Site": "same-site"}, **fields),
        send_form(browser, path, {"Origin": outlet.url}, **fields),
    ]

    assert all(each.status_code == 403 and "another site" in each.text for each in answers)


def test_the_key_of_a_form_that_came_back_serves_only_its_own_browser(idle):
    ours, theirs = idle.stranger(), idle.signed_in()
    theirs.post("/summarize", data={"text": "A."})
    (key,) = parse(ours.post("/summarize", data={"text": "A."})).xpath(
        "//input[@name='key']/@value"
    )

    assert ours.post("/summarize", data={"text": "The ferry sank.", "key": key}).status_code == 403
    assert (
        theirs.post("/summarize", data={"text": "The ferry sank.", "key": key}).status_code == 403
    )
    send_form(ours, "/sign-in", token=idle.token("admin"))
    assert ours.post("/summarize", data={"text": "The ferry sank.", "key": key}).status_code == 303


def test_signing_out_ends_the_session_on_the_server(idle):
    browser = idle.signed_in()
    copy = idle.stranger(cookies=dict(browser.cookies))
    assert copy.get("/").status_code == 200

    send_form(browser, "/sign-out")

    assert copy.get("/").status_code == 303


def test_revoking_a_token_ends_its_sessions(client):
    secret = client.tokens.create("reader", ["read"])
    session = client.tokens.sign_in(secret)
    assert client.tokens.check_session(session).name == "reader"
    assert client.tokens.check(session) is None
    with pytest.raises(ConflictError):
        client.tokens.create("reader", ["admin"])
    with pytest.raises(InputError, match="rights"):
        client.tokens.create("other", ["write"])

    client.tokens.revoke("reader")

    assert (client.tokens.check(secret), client.tokens.check_session(session)) == (None, None)


def test_an_old_link_is_refused(client, monkeypatch):
    monkeypatch.setattr(tokens, "LINK_LIFETIME", timedelta(seconds=-1))

    assert client.tokens.sign_in_by_link(client.tokens.make_link_code()) is None


def test_changing_the_configured_token_ends_its_sessions(installation):
    def configured(secret):
        return Client(installation.settings.model_copy(update={"api_token": secret}))

    with configured("a" * 16) as before, configured("b" * 16) as after:
        session = before.tokens.sign_in("a" * 16)

        assert before.tokens.check_session(session)
        assert after.tokens.check_session(session) is None


def test_the_first_token_is_private_lasting_and_not_in_the_database(installation):
    path = installation.client.tokens.ensure_first()
    secret = path.read_text()

    assert installation.client.tokens.ensure_first().read_text() == secret
    assert path.stat().st_mode & 0o077 == 0
    assert all(secret.encode() not in each.read_bytes() for each in path.parent.glob("*.db*"))
