"""A page may be corrected while its entry stays as it was."""

from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count, pairwise

import pytest

from newsloom.services import polling
from tests.unit.ingest.site import page, rss

TEASER = "Two people were hurt in a fire at Calder depot…"
REPORT = (
    "Two people were hurt in a fire at Calder depot on Tuesday, the fire service said.",
    "Forty firefighters had the flames under control by noon, and nearby homes were not damaged.",
    "The depot will stay shut until investigators have found the cause of the fire.",
)
CORRECTED = (REPORT[0].replace("Two", "Three"), *REPORT[1:])


def ago(**length):
    return (datetime.now(UTC) - timedelta(**length)).replace(microsecond=0)


@pytest.fixture
def follow(client, site, poll):
    """Subscribes to a feed whose one entry leads to /fire."""

    def follow(**fields):
        entry = {"title": "Depot fire", "link": f"{site.url}/fire", "description": TEASER}
        feed = client.feeds.add(site.put("/feed", rss(entry | fields)))
        assert poll(feed).feed.error is None
        site.put("/feed", status=304)
        return feed

    return follow


def serve_anew(site, paragraphs):
    """Each load of /fire has what `paragraphs` gives for its number."""
    loads = count()

    def answer(request):
        site.put("/now", page("Depot fire", *paragraphs(next(loads))))
        site.routes["/now"](request)

    site.routes["/fire"] = answer


def test_a_correction_on_the_page_alone_becomes_a_revision(follow, site, poll, skip, delivered):
    site.put("/fire", page("Depot fire", *REPORT))
    feed = follow()
    site.put("/fire", page("Depot fire", *CORRECTED))

    assert poll(feed).edited == 0
    skip(31)
    result = poll(feed)

    assert (result.new, result.edited, len(result.jobs)) == (0, 1, 1)
    assert delivered(feed)[0].text == "\n\n".join(CORRECTED)


def test_looks_are_conditional_grow_rarer_and_end(follow, site, poll, skip):
    site.put("/fire", page("Depot fire", *REPORT), headers={"ETag": '"1"'})
    feed, hours = follow(), []
    site.put("/fire", status=304)

    for hour in range(1, 24 * 6):
        skip(60)
        before = len(site.asked_for("/fire"))
        assert poll(feed).jobs == ()
        hours += [hour] * (len(site.asked_for("/fire")) - before)

    assert 6 <= len(hours) <= 8 and hours[0] == 1 and hours[-1] <= 72
    assert all(later >= 2 * earlier for earlier, later in pairwise(hours))
    assert {each["If-None-Match"] for each in site.asked_for("/fire")[1:]} == {'"1"'}


@pytest.mark.parametrize(
    "furniture",
    [
        "This report on the depot has been read by {} people so far today.".format,
        lambda load: f"The council has also approved plan number {load} for the harbour.",
        # A cache in front of the site shows the same count to two loads in a row.
        lambda load: f"Updated {(load + 1) // 2 + 2} minutes ago",
        lambda load: f"Sign up for our newsletter and get {(load + 1) // 2 + 2} weeks free.",
    ],
)
def test_furniture_that_changes_is_no_revision_and_hides_none(follow, site, poll, skip, furniture):
    serve_anew(site, lambda load: [*REPORT, furniture(load)])
    feed = follow()
    skip(31)

    assert poll(feed).edited == 0 and len(site.asked_for("/fire")) > 1

    serve_anew(site, lambda load: [*CORRECTED, furniture(load + 50)])
    skip(61)
    assert poll(feed).edited == 1


def test_an_entry_that_is_only_touched_takes_in_no_new_furniture(client, site, poll):
    serve_anew(site, lambda load: [*REPORT, f"The council has approved plan number {load}."])
    entry = {"title": "Depot fire", "link": f"{site.url}/fire", "description": TEASER}
    for hour in (8, 9):
        document = rss(entry | {"guid": "fire", "pubDate": f"5 Oct 2999 0{hour}:00 GMT"})
        result = poll(client.feeds.add(site.put("/feed", document)))

    assert result.jobs == () and len(site.asked_for("/fire")) == 3


def test_a_feed_that_dates_everything_now_has_no_page_fetched_again(client, site, poll):
    links = [site.put(f"/{n}", page("Depot fire", *REPORT)) for n in "abcd"]
    for hour in (8, 9):
        dated = {"title": "Fire", "pubDate": f"5 Oct 2999 0{hour}:00 GMT"}
        poll(client.feeds.add(site.put("/feed", rss(*(dated | {"link": n} for n in links)))))

    assert len(site.asked_for("/a")) == 1


def test_a_withdrawn_paragraph_goes(follow, site, poll, skip, delivered):
    site.put("/fire", page("Depot fire", *REPORT, "Police have arrested the depot's manager."))
    feed = follow()
    site.put("/fire", page("Depot fire", *REPORT))
    skip(31)
    poll(feed)

    assert delivered(feed)[0].text == "\n\n".join(REPORT)


@pytest.mark.parametrize(
    "answer",
    [
        {"body": page("Depot fire", REPORT[0], "Subscribe to read the rest.")},
        {"body": page("Offers", *["Our shop sells warm coats and boots for the winter."] * 6)},
        {"status": 404},
        {"status": 500},
    ],
)
def test_a_page_that_is_closed_or_gone_leaves_the_article(follow, site, poll, skip, answer):
    site.put("/fire", page("Depot fire", *REPORT))
    feed = follow()
    site.put("/fire", **answer)
    skip(31)

    result = poll(feed)

    assert (result.jobs, result.feed.error, len(site.asked_for("/fire"))) == ((), None, 2)


@pytest.mark.parametrize("cause", ["robots.txt", "an old entry", "a takedown", "no full text"])
def test_what_stops_the_looks(client, follow, site, poll, skip, cause):
    link = site.put("/fire", page("Depot fire", *REPORT))
    feed = follow(pubDate=format_datetime(ago(days=9 if cause == "an old entry" else 0)))
    if cause == "robots.txt":
        site.put("/robots.txt", "User-agent: *\nDisallow: /")
    elif cause == "a takedown":
        client.articles.delete(link)
    elif cause == "no full text":
        client.feeds.add(feed.url, full_text=False)
    skip(31)

    assert poll(feed).feed.error is None and len(site.asked_for("/fire")) == 1


def test_one_poll_looks_at_a_bounded_number_of_pages(client, site, poll, skip, monkeypatch):
    monkeypatch.setattr(polling, "LOOKS_PER_POLL", 2)
    links = [site.put(f"/{n}", page("Depot fire", *REPORT)) for n in "abc"]
    feed = client.feeds.add(site.put("/feed", rss(*({"link": n, "title": "Fire"} for n in links))))
    poll(feed)
    skip(31)

    for looks in (2, 3, 3):
        poll(feed)
        assert sum(len(site.asked_for(f"/{n}")) - 1 for n in "abc") == looks


def live_blog(posts):
    blocks = "".join(
        f'<div><time datetime="{time.isoformat()}"></time><p>{text}</p></div>'
        for time, text in sorted(posts.items(), reverse=True)
    )
    return f'<html><body><h1>Depot fire live</h1><div class="liveblog">{blocks}</div></body></html>'


def test_a_live_blogs_posts_are_articles_with_their_own_times(follow, site, poll, skip, delivered):
    def told():
        return {each.published: each.text for each in delivered(feed) if "#" in each.id}

    first, second, third = ago(hours=3), ago(hours=2), ago(hours=1)
    site.put("/fire", live_blog(posts := {first: REPORT[0], second: REPORT[1]}))
    feed = follow()
    assert told() == posts

    site.put("/fire", live_blog(posts := posts | {first: CORRECTED[0], third: REPORT[2]}))
    skip(31)
    result = poll(feed)

    assert told() == posts and (result.new, result.edited) == (1, 1)
