import re
from pathlib import Path

import pytest

from harness.samples import story
from newsloom.domain import JobKind, Step
from newsloom.kinds import METHODS
from newsloom.producers.http import page as page_package
from newsloom.producers.http.page.phrases import CHINESE, CHINESE_TERMS, Phrases
from newsloom.services.training import RunState
from tests.integration.http.conftest import SCRIPT
from tests.integration.http.serving import examples, parse, send_form
from tests.unit.ingest.site import page, serve


def test_the_front_page_is_ranked_searched_and_filtered(news):
    def titles(**query):
        shown = parse(news.signed_in().get("/", params={"earlier": True, **query}))
        return [link.text_content() for link in shown.xpath("//article/h2/a")]

    ferry, bridge = (news.client.stories.get(id).title for id in ("ferry", "大桥"))
    ranked = [each.title for each in news.client.stories.top(limit=25).items if each.summary]

    assert titles() == ranked
    assert bridge in titles(language="zh") and ferry not in titles(language="zh")
    assert ferry in titles(search="skarn") and bridge not in titles(search="skarn")


def test_a_sentence_can_be_chosen_without_scripts(news):
    browser = news.signed_in()
    link = parse(browser.get("/story?id=ferry")).xpath("//a[@data-sentence='2']/@href")[0]

    shown = parse(browser.get(link))

    assert shown.xpath("//*[@data-evidence][not(@hidden)]/@data-evidence") == ["2"]
    assert shown.xpath("//*[@id='sources']//mark[@class='used']")


def test_hostile_text_stays_text_on_every_page(news):
    browser = news.signed_in()
    found = parse(browser.get("/?search=zebras"))
    story_page = parse(browser.get(found.xpath("//article//a/@href")[0]))
    not_found = parse(browser.get("/story", params={"id": SCRIPT}))

    for shown in (found, story_page, not_found):
        assert "<script>" in shown.body.text_content()
        assert not shown.xpath("//main//script | //main//img | //a[starts-with(@href, 'java')]")


def test_addresses_in_the_box_are_fetched(news, outlet):
    browser, article = news.signed_in(), examples("en")[3]
    address = outlet.put("/plant", page(article["title"], *article["text"].split("\n\n")))

    answer = send_form(browser, "/summarize", text=address, length="short")
    while parse(answer).xpath("//meta[@http-equiv='refresh']"):
        answer = browser.get(answer.url)

    shown = parse(answer)
    assert shown.xpath("//h1/text()") == [article["title"]]
    assert 1 <= len(shown.xpath("//p[contains(@class, 'summary')]/a")) <= 2
    assert address in shown.xpath("//*[@id='sources']//a/@href")


def test_the_box_reads_no_file_and_no_private_host_and_keeps_what_was_typed(news, tmp_path):
    file = tmp_path / "private.txt"
    file.write_text("Not for visitors.")

    with serve() as private:
        for typed in (file.as_uri(), private.put("/a", page("Private", "Not for visitors."))):
            answer = send_form(news.signed_in(), "/summarize", text=typed)

            assert answer.status_code == 422
            assert parse(answer).xpath("//textarea")[0].text.strip() == typed
        assert not private.requests


def test_empty_pages_say_what_to_do(fresh):
    browser = fresh.signed_in()

    assert "Add a feed" in browser.get("/").text
    assert "newsloom worker" in browser.get("/operations").text
    pasted = send_form(browser, "/summarize", text="A ferry stuck.", listed="yes")
    assert "newsloom worker" in pasted.text
    assert "on their way" in browser.get("/").text
    (waiting,) = fresh.client.stories.list().items
    assert "Follow its job" in browser.get("/story", params={"id": waiting.id}).text


def test_the_operator_manages_feeds_and_retries_jobs(fresh, outlet):
    browser, address = fresh.signed_in(), f"{outlet.url}/feed.xml"
    job = fresh.client.jobs.cancel(fresh.client.submit(story(1))[0].id)

    assert address in send_form(browser, "/operations/feeds", url=address).text
    assert "is not a feed" in send_form(browser, "/operations/feeds", url="news").text
    assert address not in send_form(browser, "/operations/feeds", remove=address).text
    send_form(browser, "/operations/jobs", retry=job.id)
    assert fresh.client.jobs.get(job.id).state == "queued"


def test_the_reference_gives_types_required_fields_and_allowed_values(idle):
    shown = parse(idle.stranger().get("/docs"))

    def field(method, path, name):
        route = f"//details[summary[b='{method}' and code='{path}']]"
        term = shown.xpath(f"{route}//dt[code='{name}']")[0]
        return term.text_content() + term.getnext().text_content()

    assert "string" in field("POST", "/api/feeds", "url")
    assert "required" in field("POST", "/api/feeds", "url")
    assert "[string]" in field("POST", "/api/feeds", "mute")
    assert "required" not in field("POST", "/api/feeds", "mute")
    assert "queued running done failed cancelled" in field("GET", "/api/jobs", "state")


@pytest.mark.parametrize("path", ["/nowhere", "/story", "/story?id=none", "/operations"])
def test_an_error_page_has_the_visitors_tabs(idle, path):
    answer = idle.signed_in("read").get(path)

    assert answer.status_code >= 400
    assert parse(answer).xpath("//nav/a/@href") == ["/", "/watches", "/subscribe"]


@pytest.mark.parametrize("right", ["read", "submit", "admin"])
def test_every_tab_opens(idle, right):
    browser = idle.stranger(follow_redirects=True)

    first = send_form(browser, "/sign-in", token=idle.token(right))

    tabs = parse(first).xpath("//header//a/@href")
    assert {first.status_code, *(browser.get(tab).status_code for tab in tabs)} == {200}


def test_a_token_that_only_submits_is_told_that_its_text_was_accepted(idle):
    answer = send_form(idle.signed_in("submit"), "/summarize", text="A barge sank at its mooring.")

    assert answer.status_code == 200
    assert idle.client.jobs.list(limit=1).items[0].id in answer.text


def test_each_failing_address_is_named_and_the_rest_is_summarised(news, outlet):
    browser, article = news.signed_in(), examples("en")[4]
    outlet.put("/works", page(article["title"], *article["text"].split("\n\n")))
    typed = f"1. {outlet.url}/gone\n2. {outlet.host}/works\n3. {outlet.url}/lost"

    shown = parse(send_form(browser, "/summarize", text=typed))

    gone, lost = shown.xpath("//*[@role='alert']/text()")
    assert gone.startswith(f"{outlet.url}/gone") and lost.startswith(f"{outlet.url}/lost")
    assert shown.xpath("//textarea")[0].text.strip() == typed
    (job,) = shown.xpath("//*[@role='status']/a/@href")
    (summary,) = news.client.wait(job.partition("=")[2], 300)
    assert summary.documents == (f"{outlet.url}/works",)


def test_the_reference_lists_every_route(idle):
    listed = parse(idle.stranger().get("/docs")).xpath("//summary/code/text()")

    assert set(listed) == set(idle.api.get("/openapi.json").json()["paths"])


@pytest.mark.parametrize(
    ("header", "language"),
    [("zh-CN,zh;q=0.9,en;q=0.8", "zh"), ("de, en;q=0.9, zh", "en"), ("", "en")],
)
def test_the_page_speaks_the_browsers_language(header, language):
    assert Phrases.accepted(header).language == language


def test_every_phrase_is_translated():
    folder = Path(page_package.__file__).parent
    files = [*folder.glob("*.py"), *folder.glob("templates/*")]
    call = re.compile(r"""\b(?:_|self)\((["'])(.+?)\1""")

    used = {match[2] for file in files for match in call.finditer(file.read_text("utf-8"))}

    assert used == set(CHINESE)
    trained = [each for kind, methods in METHODS.items() for each in (kind, methods[0])]
    assert {*Step, *JobKind, *RunState, *trained} <= set(CHINESE_TERMS)
