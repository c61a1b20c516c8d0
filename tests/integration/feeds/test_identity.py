from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsloom.ingest.identity import Marks, recognise
from newsloom.services import polling
from tests.cases import CASES
from tests.unit.ingest.site import page, rss, serve

FIRE = Marks("g1", "https://post.example/fire", "Depot fire", "text", "08:00", None, "")
TEASER = "Two people were hurt in a fire at Calder depot…"
FULL = "Two people were hurt in a fire at Calder depot on Tuesday. The depot stays shut."


@pytest.fixture
def follow(client, site, poll):
    """Serves each document in turn and polls it. Returns the feed and the last result."""

    def follow(*documents, **choices):
        feed = client.feeds.add(f"{site.url}/feed", **choices)
        for document in documents:
            site.put("/feed", document.replace("https://post.example", site.url))
            result = poll(feed)
            assert result.feed.error is None
        return feed, result

    return follow


def test_an_article_outlives_a_new_headline_link_and_guid(follow, delivered):
    feed, result = follow(*CASES["feed-guid-changes"]["input"])
    assert [article.title for article in delivered(feed)] == ["Anger as library closes"]
    assert (result.new, result.edited) == (0, 1)


def test_entries_that_share_a_guid_are_two_articles(follow, delivered):
    feed, result = follow(*[CASES["feed-guid-shared"]["input"]] * 2)
    assert {article.title for article in delivered(feed)} == {"Pier reopens", "Bus fares rise"}
    assert result.jobs == ()


def test_an_edit_replaces_the_text(follow, delivered):
    feed, result = follow(*CASES["feed-updated"]["input"])
    [article] = delivered(feed)
    assert article.text.startswith("Two people") and len(result.jobs) == 1


def test_an_undated_entry_is_dated_when_first_seen(follow, delivered):
    first, second = CASES["feed-no-date"]["input"]
    before = datetime.now(UTC)
    feed, _ = follow(first)
    [article] = delivered(feed)
    assert before <= article.published <= datetime.now(UTC)

    _, result = follow(second)
    assert delivered(feed) == [article] and result.jobs == ()


def test_a_feeds_time_zone_holds_for_bare_times(follow, delivered):
    document = CASES["feed-zh-timezone"]["input"].replace("2026", "2020")
    feed, _ = follow(document, timezone="Asia/Shanghai")
    assert delivered(feed)[0].published == datetime(2020, 10, 6, 8, tzinfo=UTC)


def test_a_time_later_than_the_poll_is_clamped(follow, delivered):
    feed, result = follow(CASES["feed-zh-timezone"]["input"].replace("2026", "2999"))
    assert feed.next_poll <= delivered(feed)[0].published <= result.feed.polled


def test_new_tracking_parameters_and_guids_change_nothing(follow, site):
    documents = [
        rss({"guid": n, "link": f"{site.url}/a?utm_id={n}", "description": TEASER}) for n in "12"
    ]
    _, result = follow(*documents)
    assert result.jobs == () and len(site.asked_for("/a")) == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"title": "Blaze", "text": "other", "time": "09:00"},
        {"guid": "g2", "title": "Blaze", "text": "other"},
        {"link": "https://post.example/blaze", "title": "Blaze", "text": "other"},
        {"guid": "g2", "link": "https://post.example/blaze", "title": "Blaze"},
        {"guid": "g2", "link": "https://post.example/blaze", "text": "other"},
    ],
)
def test_an_edited_entry_is_recognised(changes):
    assert recognise([replace(FIRE, **changes)], {"fire": FIRE}) == ["fire"]


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param({"guid": "g2", "text": "other", "time": "next day"}, id="a daily briefing"),
        pytest.param({"link": "b", "title": "Pier", "text": "b", "time": "09:00"}, id="one guid"),
        pytest.param({"guid": "g2", "link": "b", "title": "Pier", "text": "b"}, id="same minute"),
    ],
)
def test_another_article_that_shares_a_mark_is_new(changes):
    assert recognise([replace(FIRE, **changes)], {"fire": FIRE}) == [None]


def test_a_stock_description_joins_no_entries():
    pier = replace(FIRE, guid="g2", link="https://post.example/pier", title="Pier")
    fares = replace(FIRE, guid="g3", link="https://post.example/fares", title="Fares")
    assert recognise([fares, pier], {"fire": FIRE, "pier": pier}) == [None, "pier"]


_MARK = st.sampled_from([None, "a", "b"])
_ENTRIES = st.lists(
    st.builds(Marks, _MARK, _MARK, st.sampled_from("ab"), _MARK, _MARK, _MARK, st.just("")),
    unique=True,
)


@given(_ENTRIES, _ENTRIES)
def test_no_two_entries_become_one_article_and_unchanged_ones_keep_theirs(earlier, later):
    known = {f"a{number}": marks for number, marks in enumerate(earlier)}
    found = recognise(later, known)
    matched = [id for id in found if id]
    assert len(set(matched)) == len(matched)
    assert all(known[id] == m for id, m in zip(found, later, strict=True) if m in earlier)


def test_a_reused_link_does_not_replace_yesterdays_article(follow, delivered, site):
    briefings = [
        rss({"guid": day, "link": site.url, "pubDate": f"{day} Oct 2020", "description": text})
        for day, text in [(5, "Rain."), (6, "Sun.")]
    ]
    feed, _ = follow(*briefings, full_text=False)
    assert [article.text for article in delivered(feed)] == ["Rain.", "Sun."]


def test_a_sites_feeds_share_an_article_that_no_other_sites_feed_can_edit(
    client, site, poll, delivered
):
    document = rss({"link": f"{site.url}/fire", "description": TEASER})
    with serve() as stranger:
        ids = []
        for server, path in [(site, "/all"), (site, "/local"), (stranger, "/all")]:
            feed = client.feeds.add(server.put(path, document))
            poll(feed)
            ids.append(delivered(feed)[0].id)
    assert ids[0] == ids[1] != ids[2]


def test_a_page_that_fails_for_a_while_replaces_its_teaser_later(follow, delivered, site, poll):
    link = site.put("/fire", status=500)
    feed, _ = follow(rss({"title": "Fire", "link": link, "description": TEASER}))
    assert delivered(feed)[0].text == TEASER

    site.put("/fire", page("Fire", FULL))
    site.put("/feed", status=304)
    assert poll(feed).edited == 1
    poll(feed)
    assert delivered(feed)[0].text == FULL and len(site.asked_for("/fire")) == 2


def test_a_page_that_keeps_failing_is_given_up(follow, site):
    follow(*[rss({"link": site.put("/fire", status=500), "description": TEASER})] * 5)
    assert len(site.asked_for("/fire")) == 3


def test_a_pages_text_outlives_a_new_headline_but_not_a_correction(follow, delivered, site):
    entry = {"title": "Fire", "link": site.put("/fire", page("Fire", FULL)), "description": TEASER}
    feed, _ = follow(rss(entry))
    site.put("/fire", status=404)

    follow(rss(entry | {"title": "Blaze"}))
    assert [(each.title, each.text) for each in delivered(feed)] == [("Blaze", FULL)]
    follow(rss(entry | {"description": "Nobody was hurt."}))
    assert [each.text for each in delivered(feed)] == ["Nobody was hurt."]


def test_pages_that_a_poll_has_no_time_for_come_soon_after(
    follow, delivered, site, poll, monkeypatch
):
    link = site.put("/fire", page("Fire", FULL))
    with monkeypatch.context() as patch:
        patch.setattr(polling, "PAGE_SECONDS", 0)
        feed, result = follow(rss({"link": link, "description": TEASER}))
    assert delivered(feed)[0].text == TEASER
    assert (result.feed.next_poll - result.feed.polled).total_seconds() == 60
    poll(feed)
    assert delivered(feed)[0].text == FULL


NOTICES = [
    f"Police have closed {street} until {day} after a water main burst."
    for street, day in [("Elm Street", "Monday"), ("Quay Road", "Friday")]
]


@pytest.mark.parametrize(
    "fields",
    [
        pytest.param(lambda n: {}, id="nothing else"),
        pytest.param(lambda n: {"link": f"https://post.example/{n}"}, id="its own link"),
        pytest.param(
            lambda n: {"link": "https://post.example/", "pubDate": f"5 Oct 2020 0{n}:00 GMT"},
            id="one link",
        ),
    ],
)
def test_notices_that_take_turns_under_one_guid_are_all_kept(follow, delivered, fields):
    first, second = (
        rss({"guid": "notice", "title": "Road closed", "description": text} | fields(n))
        for n, text in enumerate(NOTICES)
    )
    corrected = second.replace("Friday", "Saturday")

    feed, result = follow(first, second, corrected, corrected, full_text=False)

    texts = [each.text for each in delivered(feed)]
    assert texts == [NOTICES[0], NOTICES[1].replace("Friday", "Saturday")] and result.jobs == ()


def test_notices_that_take_turns_on_one_page_are_all_kept(follow, delivered, site):
    for hour, text in enumerate(NOTICES):
        link = site.put("/notice", page("Road closed", text))
        feed, _ = follow(
            rss({"title": "Closed", "link": link, "pubDate": f"5 Oct 2020 0{hour}:00"})
        )

    assert [each.text for each in delivered(feed)] == NOTICES


def test_a_link_that_two_of_a_sites_feeds_use_for_other_news_is_two_articles(
    client, site, poll, delivered
):
    ids = set()
    for path, text in zip(("/all", "/roads"), NOTICES, strict=True):
        document = rss({"link": f"{site.url}/notice", "description": text})
        poll(feed := client.feeds.add(site.put(path, document), full_text=False))
        ids.add(delivered(feed)[0].id)

    assert len(ids) == 2
