import json
from datetime import UTC, datetime

import pytest

from newsloom.ingest import read_inputs, read_url
from tests.unit.ingest.news import FIRE, FIRE_TEXT, FIRE_TITLE, STRIKE, STRIKE_TITLE
from tests.unit.ingest.site import page, rss

POSTS = {
    "07:00": "Five workers are still missing inside the burning terminal.",
    "14:40": "The fire is out, and all 14 workers have been found alive.",
    "11:05": "The port authority has halted wheat exports.",
}
BLOCKS = "".join(
    f'<article id="p{time[:2]}"><header><time datetime="2026-10-06T{time}Z">{time}</time>'
    f"<h2>Update</h2></header><p>{text}</p></article>"
    for time, text in POSTS.items()
)
UPDATES = [{"datePublished": f"2026-10-06T{t}Z", "articleBody": text} for t, text in POSTS.items()]
LINKED_DATA = json.dumps({"@graph": [{"@type": "LiveBlogPosting", "liveBlogUpdate": UPDATES}]})


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("<title>Just a moment...</title>", "<h2>Verifying you are human.</h2>"),
        ("<title>安全验证</title>", "<p>请完成下方验证后继续操作，谢谢。</p>"),
        ("<title>Post</title>", '<p>Press and hold to go on.</p><div id="px-captcha"></div>'),
        ('<meta name="robots" content="noindex">', "<p>Un instant.</p><script>go()</script>"),
    ],
)
def test_a_bot_check_is_no_article(read, head, body):
    [error] = read("a.html", f"<html><head>{head}</head><body>{body}</body></html>")
    assert "has no article" in str(error)


def test_news_about_bot_checks_is_an_article(read):
    [article] = read("a.html", page("Captcha maker fined", "A captcha maker was fined on Monday."))
    assert article.text == "A captcha maker was fined on Monday."


@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="paywall"><p>Read on for £1 a week.</p><a href="/subscribe">Start</a></div>',
        '<div class="subscriberOffer"><p>Our journalism needs you, today more than ever.</p></div>',
        '<p class="share-prompt">Did you like this story? Tell your friends about it.</p>',
        '<section id="author-bio"><p>Ines Rook has covered the port since 2009.</p></section>',
    ],
)
def test_prompts_are_left_out_by_their_markup(read, furniture):
    markup = page(FIRE_TITLE, *FIRE).replace("</p>", f"</p>{furniture}", 1)
    assert read("a.html", markup)[0].text == FIRE_TEXT


@pytest.mark.parametrize("name", ["paywall", "body has-share-bar"])
def test_an_article_may_be_named_like_a_prompt(read, name):
    markup = page(FIRE_TITLE, *FIRE).replace("</h1>", f'</h1><div class="{name}">')
    assert read("a.html", markup.replace("</article>", "</div></article>"))[0].text == FIRE_TEXT


@pytest.mark.parametrize(
    "body",
    [
        f'<div id="liveblog-body">{BLOCKS}</div>',
        f'<script type="application/ld+json">{LINKED_DATA}</script><p>Loading the posts.</p>',
    ],
    ids=["markup", "linked data"],
)
def test_a_live_blog_is_a_story_of_posts_with_their_own_times(read, body):
    [story] = read("a.html", f"<html><body><h1>Port fire</h1>{body}</body></html>")
    posts = [(f"{post.published:%H:%M}", post.text) for post in story.documents]
    assert posts == sorted(POSTS.items(), reverse=True)
    assert story.documents[0].published == datetime(2026, 10, 6, 14, 40, tzinfo=UTC)


@pytest.mark.parametrize("route", ["a teaser", "WARC", "MHTML"])
def test_a_live_blogs_posts_keep_their_times_however_it_comes(read, site, route):
    blog = f'<html><body><h1>Port fire</h1><div id="liveblog-body">{BLOCKS}</div></body></html>'
    link = site.put("/live", blog)
    content = {
        "a teaser": rss({"title": "Workers found alive", "link": link}),
        "WARC": f"WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: {link}\r\n"
        f"Content-Length: {len(blog)}\r\n\r\n{blog}\r\n\r\n",
        "MHTML": "From: <Saved by Blink>\nMIME-Version: 1.0\n"
        "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html\n"
        f"Content-Location: {link}\n\n{blog}\n--b--\n",
    }

    first, *rest = read("saved", content[route], fetch=True, allowed_hosts=[site.host])

    posts = {f"{post.published:%H:%M}": post.text for post in rest or first.documents}
    assert posts == POSTS


@pytest.mark.parametrize("name", ["comments", "latest"])
def test_dated_blocks_beside_an_article_are_no_live_blog(read, name):
    markup = page("Town where few live burns", *FIRE)
    markup = markup.replace("</body>", f'<section class="{name}">{BLOCKS}</section></body>')
    assert read("a.html", markup)[0].text.startswith(FIRE_TEXT)


def linking(markup, href):
    return markup.replace("</body>", f'<div><a rel="next" href="{href}">Next</a></div></body>')


@pytest.mark.parametrize("pattern", ["/fire/{}/", "/fire_{}.html", "/fire/page/{}"])
def test_an_article_in_several_pages_is_read_whole(site, pattern):
    paths = ["/fire.html" if "html" in pattern else "/fire", *map(pattern.format, (2, 3, 4))]
    for paragraph, path, following in zip(FIRE, paths, paths[1:], strict=False):
        site.put(path, linking(page(FIRE_TITLE, paragraph), following))
    assert [each.text for each in read_url(site.url + paths[0], [site.host])] == [FIRE_TEXT]


def test_a_page_number_may_be_in_the_query(site):
    def answer(request):
        second = "page=2" in request.path
        site.put(
            "/now", linking(page(FIRE_TITLE, *(FIRE[1:] if second else FIRE[:1])), "?id=7&page=2")
        )
        site.routes["/now"](request)

    site.routes["/story"] = answer
    assert [each.text for each in read_url(f"{site.url}/story?id=7", [site.host])] == [FIRE_TEXT]


@pytest.mark.parametrize("following", ["/strike", "/news/2"])
def test_the_next_article_is_not_a_next_page(site, following):
    site.put(following, page(STRIKE_TITLE, *STRIKE))
    first = site.put("/news/1", linking(page(FIRE_TITLE, *FIRE), following))
    assert [each.text for each in read_url(first, [site.host])] == [FIRE_TEXT]


def test_a_page_that_reloads_itself_or_needs_scripts_is_read_as_it_is(site):
    refresh = '<noscript><meta http-equiv="refresh" content="0;url=/no-script"></noscript></head>'
    url = site.put("/fire", page(FIRE_TITLE, *FIRE).replace("</head>", refresh))
    assert [each.text for each in read_inputs([url], allowed_hosts=[site.host])] == [FIRE_TEXT]


def test_a_page_without_text_makes_no_library_talk(read, caplog):
    read("a.html", "<html><body><div></div></body></html>")
    assert caplog.records == []
