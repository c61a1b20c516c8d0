"""Pasting, signing in and subscribing, in headless Chromium."""

import pytest
from playwright.sync_api import expect

from tests.integration.http.serving import DESKTOP, PHONE, examples


@pytest.mark.parametrize(
    ("language", "screen", "summarise"), [("en", DESKTOP, "Summarise"), ("zh", PHONE, "生成摘要")]
)
def test_pasted_text_is_summarised_and_each_sentence_shows_its_words(
    browse, news, language, screen, summarise
):
    page = browse(news, locale=language, viewport=screen)
    # The emoji is one character to Python and two to JavaScript.
    texts = [f"{each['title']}\n\n🌊\n\n{each['text']}" for each in examples(language)[1:3]]

    page.get_by_role("link", name=summarise).click()
    page.get_by_role("textbox").fill("\n---\n".join(texts))
    page.get_by_role("button", name=summarise).click()
    page.wait_for_url("**/story?*")
    story = page.url[page.url.index("/story") :].partition("&")[0]
    front = news.signed_in("read").get("/", params={"language": language, "earlier": True})
    assert story not in front.text

    highlights = page.locator("#evidence mark.used:visible")
    expect(highlights).to_have_count(0)
    sentences = page.locator(".summary a").all()
    assert len(sentences) > 1
    for sentence in sentences:
        sentence.press("Enter") if screen is PHONE else sentence.locator("sup").click()

        said = sentence.evaluate("link => link.firstChild.data")
        marked = highlights.all_inner_texts()
        expect(highlights.first).to_be_in_viewport()
        assert all(any(words in text for text in texts) for words in marked)
        assert sum(map(len, marked)) > len(said) / 2
        assert said in marked[0] or not any(said in text for text in texts)

    page.locator("#evidence [data-source]:visible").first.click()
    expect(page.locator("#sources [open] mark.used").first).to_be_in_viewport()


@pytest.mark.parametrize("font_size", [16, 28])
def test_no_page_is_wider_than_a_phone(browse, news, font_size):
    page = browse(news, viewport=PHONE, color_scheme="dark")
    sizes = {"fontSizes": {"standard": font_size}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)
    paths = [
        "/",
        "/?search=ferry&first_day=soon",
        "/story?id=ferry&sentence=1",
        "/correct?id=ferry",
    ]

    for path in (*paths, "/summarize", "/watches", "/subscribe", "/operations", "/docs", "/none"):
        page.goto(path)

        assert page.evaluate("getComputedStyle(document.body).fontSize") == f"{font_size}px"
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path


def sign_in_elsewhere(page, served):
    other = page.context.new_page()
    other.goto(f"/sign-in?code={served.client.tokens.make_link_code()}")
    other.close()


@pytest.mark.parametrize(
    ("path", "label", "button"),
    [
        ("/summarize", "Paste an article", "Summarise"),
        ("/watches", "Name", "Add a watch"),
        ("/operations", "Feed address", "Add a feed"),
    ],
)
def test_typing_outlives_a_session_that_ended(browse, idle, path, label, button):
    page, typed = browse(idle), "Typed <b>with</b> care"
    page.goto(path)
    page.get_by_label(label).fill(typed)

    page.context.clear_cookies()
    page.get_by_role("button", name=button).click()
    expect(page.get_by_role("alert")).to_contain_text("session has ended")
    sign_in_elsewhere(page, idle)

    expect(page.get_by_label(label)).to_have_value(typed)
    with page.expect_response(lambda answer: answer.request.method == "POST") as sent:
        page.get_by_role("button", name=button).click()
    assert sent.value.status == (422 if path == "/operations" else 303)


def test_typing_outlives_a_session_that_was_replaced(browse, idle):
    page = browse(idle)
    page.goto("/summarize")
    page.get_by_label("Paste an article").fill("Typed with care")
    sign_in_elsewhere(page, idle)

    page.get_by_role("button", name="Summarise").click()

    expect(page.get_by_role("alert")).to_contain_text("earlier session")
    page.get_by_role("button", name="Summarise").click()
    page.wait_for_url("**/job?*")


def test_back_shows_nothing_after_signing_out(browse, idle):
    page = browse(idle)
    page.goto("/operations")
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url("**/sign-in")

    page.go_back()

    expect(page.locator("h1")).to_have_text("Sign in")


def test_a_newer_link_ends_the_session_that_it_replaces(browse, idle):
    page = browse(idle)
    (old,) = page.context.cookies()

    sign_in_elsewhere(page, idle)

    assert idle.client.tokens.check_session(old["value"]) is None
    assert page.goto("/operations").url.endswith("/operations")


def test_subscribing_makes_one_token_for_the_chosen_search(browse, news):
    page, before = browse(news), len(news.client.tokens.list())
    page.goto("/subscribe")
    page.get_by_label("Search").fill("skarn")
    page.get_by_label("Language").select_option("en")

    page.get_by_role("button", name="Make a feed address").click()
    address = page.locator("pre.copy").first.inner_text()
    page.reload()

    expect(page.locator("pre.copy").first).to_have_text(address)
    assert len(news.client.tokens.list()) == before + 1
    feed = news.stranger().get(address).text
    assert "id=ferry" in feed and news.client.stories.get("大桥").title not in feed
    assert address.partition("token=")[2][:20] not in news.signed_in().get(page.url).text

    page.get_by_role("button", name="Revoke", exact=True).last.click()
    with page.expect_navigation():
        page.get_by_role("button", name="Revoke the token").click()
    assert news.stranger().get(address).status_code == 401


def test_a_story_is_split_merged_hidden_and_deleted(browse, busy):
    text = "Beekeepers in Orrin lost {} hives to a mite this spring, their association said."
    reports = [
        {"id": f"hive-{n}", "title": "Mite kills Orrin hives", "text": text.format(n)}
        for n in (40, 41, 42)
    ]
    stories = busy.client.stories
    ids = {each["id"] for each in busy.summarize(reports)}
    first = (stories.merge(*ids) if len(ids) > 1 else stories.get(*ids)).id
    page = browse(busy)

    def press(story, *buttons, tick=None):
        page.goto(f"/correct?id={story}")
        if tick:
            page.locator(f"input[value='{tick}']").check()
        for name in buttons[:-1]:
            page.get_by_role("button", name=name).click()
        with page.expect_navigation():
            page.get_by_role("button", name=buttons[-1]).click()

    press(first, "Make the ticked ones a story")
    expect(page.get_by_role("alert")).to_have_text("Tick the articles first")
    press(first, "Make the ticked ones a story", tick="hive-42")
    second = page.url.partition("id=")[2]
    assert [each.id for each in stories.articles(second)] == ["hive-42"]
    press(second, "Merge the two stories", tick=first)
    assert (stories.get(second).id, stories.get(first).articles) == (first, 3)
    press(first, "Delete the ticked ones", "Delete them for good", tick="hive-41")
    assert stories.get(first).articles == 2
    press(first, "Hide it")
    assert not stories.list(search="beekeepers").items
    assert first in page.goto("/?unlisted=true&search=beekeepers").text()
    press(first, "Delete the story", "Delete it for good")
    assert page.goto(f"/story?id={first}").status == 404
