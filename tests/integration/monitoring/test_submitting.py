"""One caller's submission must not change or lose what others read."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, BrokenBarrierError

import pytest

from harness.live_grouping import Desk
from newsloom.db import members, presence, stories
from newsloom.domain import Article, Options
from newsloom.errors import ConflictError, WaitTimeoutError
from newsloom.producers.cli.output import every
from newsloom.producers.digest import Selection, collect
from newsloom.services import submission
from newsloom.services.admission import Admission
from tests.integration.monitoring.news import FACTORY, FERRY, FERRY_AGAIN, article, ids, ready


def texts(client):
    found = client.stories.list().items
    return sorted(each.text for story in found for each in client.stories.articles(story.id))


@pytest.mark.parametrize("grouping", ["auto", "each"])
def test_other_news_under_a_used_id_is_refused_by_name_unless_it_is_to_replace(
    newsroom, client, grouping
):
    newsroom.summarize(article("1", FERRY), grouping=grouping)
    tuesday = [article("2", "The cheese fair drew 9,000 visitors."), article("1", FACTORY)]

    with pytest.raises(ConflictError, match=r"'1'.*other news.*replace"):
        client.submit(tuesday, grouping=grouping)
    newsroom.work()
    assert texts(client) == [FERRY]

    newsroom.summarize(tuesday[1], grouping=grouping, replace=True)
    assert texts(client) == [FACTORY]


def test_a_correction_replaces_its_article(newsroom, client):
    corrected = FERRY.replace("212", "215").replace("Tuesday", "Monday") + " Nobody was hurt."
    newsroom.arrive(article("1", FERRY))
    newsroom.arrive(article("1", corrected))

    assert texts(client) == [corrected]


def test_a_stream_goes_on_past_what_is_refused(newsroom, client):
    newsroom.arrive(article("1", FERRY))
    refused = []

    client.submit_stream([Article("1", FACTORY), Article("2", FACTORY)], Options(), refused.append)
    newsroom.work()

    assert len(refused) == 1
    assert texts(client) == [FERRY, FACTORY]


@pytest.mark.parametrize("grouping", ["one-story", "auto"])
def test_stories_that_are_named_after_reused_ids_are_both_kept(newsroom, client, grouping):
    def day(*reports):
        given = [article(str(number), text) for number, text in enumerate(reports)]
        return newsroom.summarize(given, grouping=grouping, listed=False)

    (monday,), (tuesday,) = day(FERRY, FERRY_AGAIN), day(FACTORY, f"{FACTORY} Shares rose.")

    assert client.stories.get(monday.id).summary == monday
    assert client.stories.get(tuesday.id).summary == tuesday != monday


def test_a_ready_story_under_a_live_id_is_refused(newsroom, client):
    (live,) = newsroom.summarize(article("a", FERRY))

    with pytest.raises(ConflictError, match="is a live story"):
        client.submit({"id": live.id, "documents": [article("a", FERRY)]}, replace=True)


@pytest.mark.parametrize(
    "given", [article("a", FERRY), ready("ferry", FERRY)], ids=["live", "ready"]
)
def test_a_callers_options_give_a_view_and_change_nothing_for_others(newsroom, client, given):
    (short,) = newsroom.summarize(given, sentences=1)
    story = client.stories.get(short.id)
    (shorter,) = newsroom.summarize(given, words=8)

    assert len(short.sentences) == 1 < len(story.summary.sentences)
    assert len(shorter.text.split()) <= 8
    assert client.stories.list().items == (story,)
    assert [each.summary for each in client.stories.history(story.id).items] == [story.summary]
    assert [each.summary for each in client.stories.after(0)] == [story.summary]
    assert newsroom.summarize(given) == [story.summary]


def test_the_wait_for_a_view_covers_the_storys_own_job_only_if_workers_can_do_it(newsroom, client):
    def serve(*queues):
        worker = presence.Worker("one", "host", 1, "cpu", 1, queues)
        newsroom.database.write(presence.report, [worker.name], [worker])

    (view,) = client.submit(ready("ferry", FERRY), stages="extract")
    newsroom.step(view.id)

    serve("extract")
    assert client.wait(view, timeout=0) == [client.jobs.summary(view.id)]
    assert client.stories.get("ferry").summary is None
    with pytest.raises(WaitTimeoutError):
        next(client.follow(view, private_worker=True).outcomes(timeout=0))

    serve("extract", "fuse", "cohere")
    with pytest.raises(WaitTimeoutError):
        client.wait(view, timeout=0)


def test_a_live_story_has_the_length_that_its_workers_are_set_to(newsroom, settings, pipeline):
    brief = settings.model_copy(update={"summary_sentences": 1})
    job = newsroom.submit(article("a", FERRY))
    worker = Desk(brief, pipeline)
    with worker.client:
        worker.run(job)
    newsroom.work()

    (story,) = newsroom.client.stories.list().items
    assert len(story.summary.sentences) == 1


def test_any_story_can_be_read_at_another_length_without_storing_anything(newsroom, client):
    (summary,) = newsroom.summarize(ready("ferry", FERRY, FERRY_AGAIN))
    before = client.stories.list(), client.jobs.list(), client.stories.last_number()
    client.backend.pipeline = newsroom.context.pipeline

    assert len(client.stories.view("ferry", sentences=1).sentences) == 1
    assert client.stories.view("ferry") == summary
    assert (client.stories.list(), client.jobs.list(), client.stories.last_number()) == before


def test_an_unlisted_story_is_read_only_by_its_id_until_it_is_published(newsroom, client):
    given = ready("ferry", FERRY)
    (mine,) = newsroom.summarize(given, listed=False, sentences=1)

    assert client.stories.get("ferry").summary == mine
    assert ids(client.stories.list(unlisted=True)) == ["ferry"]
    assert client.stories.list().items == client.stories.top(search="ferry").items == ()
    assert client.stories.after(0) == []
    assert collect(client, Selection(), ranked=False).entries == ()

    (published,) = newsroom.summarize(given)

    assert [each.summary for each in client.stories.list().items] == [published]
    assert [each.summary for each in client.stories.after(0)] == [published] != [mine]


def test_an_unlisted_submission_changes_no_listed_story(newsroom, client):
    newsroom.summarize([ready("ferry", FERRY), article("loose", FERRY)])
    before = client.stories.list()

    given = [ready("ferry", FERRY_AGAIN), article("loose", FERRY_AGAIN)]
    mine = newsroom.summarize(given, listed=False)

    assert all("tugs" in each.text for each in mine)
    assert client.stories.list() == before


def test_submitting_again_does_not_show_a_hidden_story(newsroom, client):
    client.submit(ready("ferry", FERRY))
    newsroom.database.write(stories.set_listed, "ferry", False)

    client.submit(ready("ferry", FERRY, FERRY_AGAIN))

    assert (client.stories.get("ferry").articles, client.stories.list().items) == (2, ())


def test_the_summaries_of_a_merged_story_stay_in_the_survivors_history(newsroom, client):
    absorbed, survivor = newsroom.summarize([ready("first", FERRY), ready("second", FERRY_AGAIN)])

    newsroom.database.write(members.merge, {"first": "second"})

    history = client.stories.history("second").items
    assert client.stories.history("first").items == history
    assert {
        each.summary.id: (each.summary, each.merged_into, bool(each.merged)) for each in history
    } == {
        "first": (absorbed, "second", True),
        "second": (survivor, None, False),
    }


def test_a_storys_articles_and_a_versions_sources_come_a_page_at_a_time(newsroom, client):
    dates = [None, "2026-03-02", None, "2026-03-01", "2026-03-01"]
    documents = [article(f"a{n}", FERRY, published=date) for n, date in enumerate(dates)]
    newsroom.summarize({"id": "ferry", "documents": documents})
    stories, number = client.stories, client.stories.last_number()

    for size in (1, 2, 5):
        paged = every(
            lambda cursor, limit, n=size: stories.page_articles("ferry", cursor=cursor, limit=n)
        )
        assert list(paged) == stories.articles("ferry")
        paged = every(
            lambda cursor, limit, n=size: stories.page_sources(number, cursor=cursor, limit=n)
        )
        assert list(paged) == stories.sources(number)
    assert len(stories.page_sources(number, limit=2).items) == 2


@pytest.mark.parametrize("grouping", ["auto", "each"])
def test_the_next_notice_from_a_template_does_not_replace_the_last(newsroom, client, grouping):
    notice = "Police have closed {} until {} after a water main burst.".format
    newsroom.summarize(article("1", notice("Elm Street", "Monday")), grouping=grouping)

    with pytest.raises(ConflictError, match="other news"):
        client.submit(article("1", notice("Quay Road", "Friday")), grouping=grouping)


@pytest.mark.parametrize("grouping", ["auto", "each"])
def test_of_two_first_submissions_under_one_id_the_later_is_refused(
    newsroom, client, grouping, monkeypatch
):
    together, sift = Barrier(2), Admission.sift

    def sift_and_wait(*arguments):
        """Each goes on when the other has checked too, unless that one is kept waiting."""
        sifted = sift(*arguments)
        with suppress(BrokenBarrierError):
            together.wait(timeout=1)
        return sifted

    monkeypatch.setattr(Admission, "sift", sift_and_wait)
    with ThreadPoolExecutor(2) as pool:
        sent = {
            text: pool.submit(client.submit, article("1", text), grouping=grouping)
            for text in (FERRY, FACTORY)
        }
    newsroom.work()

    (accepted,) = [text for text, answer in sent.items() if not answer.exception()]
    assert texts(client) == [accepted]
    assert any(isinstance(answer.exception(), ConflictError) for answer in sent.values())


def test_a_long_submission_holds_its_ids_before_their_job_is_made(newsroom, client, monkeypatch):
    monkeypatch.setattr(submission, "_BATCH_ITEMS", 1)
    monkeypatch.setattr(submission, "_MOST_INTERACTIVE", 0)

    def slow_file():
        yield from (Article("1", FERRY), Article("2", FERRY_AGAIN))
        with pytest.raises(ConflictError):
            client.submit(article("1", FACTORY))

    client.submit_stream(slow_file(), Options(), pytest.fail)
    newsroom.work()

    assert texts(client) == [FERRY, FERRY_AGAIN]
