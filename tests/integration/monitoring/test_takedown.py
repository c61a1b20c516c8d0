import zlib
from contextlib import suppress
from itertools import count

import pytest
from sqlalchemy import inspect

from newsloom import Client
from newsloom.db import leases, members, scrubbing, training
from newsloom.domain import Step
from newsloom.errors import ConflictError, NotFoundError
from newsloom.services.training_records import read_records, write_records
from tests.integration.monitoring.news import FACTORY, FERRY, FERRY_AGAIN, article, ids, ready
from tests.unit.ingest.site import rss, serve

MARKER = "Zyxqwvutz"
MARKED = article(
    "marked",
    FERRY.replace("A ferry", f"The {MARKER} ferry") + f" Captain {MARKER} was arrested.",
    title=f"{MARKER} ferry runs aground off Skarn Point",
    source=f"{MARKER} Post",
    metadata={"client": MARKER},
)
OTHER = article("other", FERRY_AGAIN, title="Tugs head for stranded ferry")


def places(client):
    """The tables that hold the marker, FTS5's own among them, and the files of the home."""
    # The index keeps only the end of a term that begins like the one before it.
    tail = MARKER[2:].encode()

    def holds(value):
        content = value if isinstance(value, bytes) else str(value).encode()
        with suppress(zlib.error):
            content = zlib.decompress(content)
        return tail in content.lower()

    def tables(connection):
        return {
            table
            for table in inspect(connection).get_table_names()
            if table != "artifact_chunks"
            for row in connection.exec_driver_sql(f"SELECT * FROM {table}").all()
            if any(map(holds, row))
        }

    files = (each for each in client.settings.home.rglob("*") if each.is_file())
    return client.backend.database.read(tables) | {f.name for f in files if holds(f.read_bytes())}


@pytest.mark.parametrize("live", [True, False], ids=["live", "ready"])
def test_a_deleted_article_leaves_no_word_and_its_story_is_summarised_again(newsroom, client, live):
    def give(*documents, **choices):
        given = list(documents) if live else {"id": "ferry", "documents": documents}
        return client.submit(given, **choices)

    for documents in ([MARKED], [MARKED | {"text": f"{MARKED['text']} Nobody died."}, OTHER]):
        jobs = give(*documents, words=30)
        newsroom.work()
    (story,) = {each.id for each in client.wait(jobs)}
    # One job waits between two stages, with its draft.
    (waiting,) = client.submit(ready("x", FACTORY) | {"documents": [MARKED, article("f", FACTORY)]})
    newsroom.step(waiting.id)
    assert places(client) >= {"articles", "passages", "summaries", "drafts"}

    done = client.articles.delete("marked")

    assert places(client) == set()
    assert (done.articles, done.stories) == (("marked",), ())
    newsroom.work()
    assert client.stories.get(story).summary.documents == ("other",)
    assert client.wait(waiting, timeout=0)[0].documents == ("f",)
    assert client.stories.list(search=MARKER).items == ()
    assert places(client) == set()
    for version in client.stories.history(story).items:
        assert [each.id for each in client.stories.sources(version.number)] == ["other"]


def test_a_story_goes_with_its_last_article(newsroom, client):
    (summary,) = newsroom.summarize(MARKED)

    assert client.articles.delete("marked").stories == (summary.id,)

    assert places(client) == set()
    with pytest.raises(NotFoundError):
        client.stories.get(summary.id)
    with pytest.raises(NotFoundError, match="no article 'marked'"):
        client.articles.delete("marked")
    assert newsroom.summarize(OTHER)[0].documents == ("other",)


@pytest.mark.parametrize("live", [True, False], ids=["live", "ready"])
def test_a_deleted_story_leaves_no_word_and_others_stay(newsroom, client, live):
    given = [MARKED, OTHER] if live else [{"id": "ferry", "documents": [MARKED, OTHER]}]
    (summary,) = newsroom.summarize(given)
    # It uses one of the ids for news of its own.
    (kept,) = newsroom.summarize({"id": "factory", "documents": [article("marked", FACTORY)]})

    assert client.stories.delete(summary.id).articles == ("marked", "other")

    assert places(client) == set()
    assert [each.summary for each in client.stories.list().items] == [kept]
    assert client.stories.articles("factory")[0].text == FACTORY


def test_a_story_that_was_merged_away_loses_the_words_too(newsroom, client):
    newsroom.summarize([{"id": "first", "documents": [MARKED]}, ready("second", FERRY_AGAIN)])
    newsroom.database.write(members.merge, {"first": "second"})

    client.articles.delete("marked")

    assert places(client) == set()


def test_an_article_that_still_waits_to_be_grouped_never_arrives(newsroom, client):
    client.submit([MARKED, OTHER])

    client.articles.delete("marked")
    newsroom.work()

    assert newsroom.groups() == [["other"]]
    assert places(client) == set()


def test_a_worker_that_has_read_the_article_stores_nothing(newsroom, client):
    (job,) = client.submit({"id": "ferry", "documents": [MARKED, OTHER]})
    claim = newsroom.claim(job.id, step=Step.EXTRACT)

    client.articles.delete("marked")

    assert newsroom.database.write(leases.advance, [claim]) == set()


def test_an_id_that_stories_use_for_different_news_needs_its_story(client):
    client.submit(
        [
            {"id": id, "documents": [article("1", text)]}
            for id, text in [("a", FERRY), ("b", FACTORY)]
        ]
    )

    with pytest.raises(ConflictError, match="'a', 'b'"):
        client.articles.delete("1")
    client.articles.delete("1", story="a")

    assert ids(client.stories.list()) == ["b"]


def test_it_comes_back_only_if_asked_and_its_id_is_free_for_other_news(newsroom, client):
    newsroom.arrive(MARKED)
    client.articles.delete("marked")

    with pytest.raises(ConflictError, match="taken down"):
        client.submit(MARKED)
    assert newsroom.summarize(article("marked", FACTORY))
    assert newsroom.summarize(MARKED, replace=True)


def test_training_records_lose_the_article(newsroom, client):
    database = newsroom.database
    client.submit(MARKED)
    given = client.training.start("coherence", records=[MARKED, OTHER], source="file")
    stored = client.training.start("coherence")
    blob, _ = write_records(database, stored.id, [MARKED, OTHER])
    database.write(training.save, newsroom.claim(stored.id, step=Step.TRAIN), records=blob)
    assert "training_chunks" in places(client)

    client.articles.delete("marked")

    assert places(client) == set()
    assert read_records(database, database.read(training.saved, given.id).records) == [OTHER]
    assert client.jobs.get(stored.id).state == "queued"


def test_a_file_too_large_to_rewrite_keeps_no_word_either(newsroom, client, monkeypatch):
    monkeypatch.setattr(scrubbing, "_LARGEST_REWRITTEN", 0)
    newsroom.summarize({"id": "ferry", "documents": [MARKED, OTHER]})

    client.articles.delete("marked")

    assert places(client) == set()


@pytest.mark.parametrize("written", [1, 3])
def test_others_write_while_the_index_is_merged(newsroom, client, monkeypatch, written):
    if client.backend.database.engine.name != "sqlite":
        pytest.skip("PostgreSQL's vacuum clears its index")
    numbers = count()

    def store(words):
        number = next(numbers)
        text = " ".join(f"w{number}x{word}" for word in range(words))
        client.submit(ready(f"story-{number}", text))

    newsroom.summarize({"id": "ferry", "documents": [MARKED, OTHER]})
    for _ in range(6):
        store(3_000)
    monkeypatch.setattr(scrubbing, "_MERGED_PAGES", 4)
    monkeypatch.setattr(scrubbing, "sleep", lambda _: [store(5) for _ in range(written)])

    client.articles.delete("marked")

    assert next(numbers) > 6 + written
    assert places(client) == set()
    newsroom.work()
    assert ids(client.stories.list(search="w6x4")) == ["story-6"]


def test_its_feed_keeps_no_word_and_does_not_bring_it_back(newsroom, settings):
    allowed = settings.model_copy(update={"allowed_hosts": ("127.0.0.1",)})
    with serve() as site, Client(allowed) as client:
        # A teaser, whose page cannot be fetched.
        entry = {"title": MARKED["title"], "link": f"{site.url}/ferry", "guid": "one"}
        address = site.put("/feed", rss(entry | {"description": f"The {MARKER} ferry ran…"}))
        feed = client.feeds.add(address)
        list(client.feeds.poll_here(feed.id))
        newsroom.work()
        [[id]] = newsroom.groups()

        client.articles.delete(id)
        site.put("/feed", rss(entry | {"description": f"The {MARKER} ferry was refloated."}))
        list(client.feeds.poll_here(feed.id))
        newsroom.work()

        assert len(site.asked_for("/feed")) == 2
        assert newsroom.groups() == []
        assert places(client) == set()
