"""Each feature in an archive of the usual size, and in one ten times as large.

A story is one real article with a word of its own added, and its summary is its opening. One more
story has a fiftieth as many articles as there are stories.
"""

import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count, cycle, islice
from statistics import median
from time import perf_counter

import httpx2
from sqlalchemy import update

from benchmarks.workers import fresh_installation, work_here, worker_here
from harness.installation import eventually, free_port
from newsloom.db import intake, leases, summaries
from newsloom.db.portable import batches
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import StoryRow, SummaryRow
from newsloom.domain import Article, ReadyStory, Sentence, Span, Step, Summary
from newsloom.models.text.language import article_language
from newsloom.services.watching import Watcher
from recipes.data import read_rows

_TOKEN = "for-this-benchmark-only"
_TRIALS = 5
_CLIENTS = 100
_WATCHES = ("Trump", '"white house"', "中美", *(f"brand{number}" for number in range(97)))
_NEW_STORIES = 200
_WRITE_SECONDS = 0.01
_PATHS = {
    "Search for a name": "/api/stories?search=Trump",
    "Search for a phrase": '/api/stories?search="white house" -election',
    "Search in Chinese": "/api/stories?search=中美 OR 不合格",
    "Search for the commonest word": "/api/stories?search=the",
    "The same, best match first": "/api/stories?search=the&order=match",
    "Filter by metadata": "/api/stories?metadata.client=7",
    "A view of the large story": "/api/stories/large/summary?words=50",
    "A view of it with a query": "/api/stories/large/summary?query=prices",
    "What is new in it": "/api/stories/large/changes",
    "Its timeline": "/api/stories/large/timeline",
    "The first 50 of its summary's sources": "/api/summaries/{summary}/sources?limit=50",
    "The front page": "/",
    "A search on the page": "/?search=Trump",
    "The large story's page": "/story?id=large",
    "Its page for corrections": "/correct?id=large",
    "The page of watches": "/watches",
    "One watch's page": "/watch?id={watch}",
    "The page for subscribing": "/subscribe",
    "The page for pasting articles": "/summarize",
    "The API's reference": "/docs",
    "The page of operations": "/operations",
    "The Atom feed": "/digest.atom",
}


def at_two_sizes(chosen):
    english, chinese = (read_rows(chosen.data, f"days/{n}_full_text") for n in ("en", "zh"))
    numbers, rows = count(), defaultdict(dict)
    mixed = cycle(row for pair in zip(english, chinese, strict=False) for row in pair)
    stories = (_story(next(numbers), row) for row in mixed)
    with fresh_installation(chosen.servers, api_token=_TOKEN) as installation:
        client, context = installation.client, worker_here(installation)
        http, stored = _serve(installation), 0
        for size in (chosen.stories, 10 * chosen.stories):
            _store(client, islice(stories, size - stored))
            client.backend.database.write(_let_a_day_pass)
            stored = size
            large = [_article(f"large-{n}", row) for n, row in enumerate(english[: size // 50])]
            client.submit(ReadyStory("large", tuple(large)))
            work_here(context)
            for name, seconds in _measure(client, http, stories, size):
                rows[name][f"{size:,} stories, ms"] = round(1e3 * seconds)
    return [{"feature": name} | times for name, times in rows.items()]


def _measure(client, http, stories, size):
    watches = [client.watches.add(search, search) for search in _WATCHES]
    new = list(islice(stories, _NEW_STORIES))
    yield f"Store and index {_NEW_STORIES} stories", _seconds(_store, client, new)
    matching = _seconds(Watcher(client.backend).catch_up)
    yield f"Match them with {len(watches)} watches", matching
    ids = {"watch": watches[0].id, "summary": client.stories.history("large").items[0].number}
    for name, path in _PATHS.items():
        yield name, median(_seconds(http, path.format(**ids)) for _ in range(_TRIALS))
    for watch in watches:
        client.watches.remove(watch.id)
    with ThreadPoolExecutor(1) as pool:
        takedown, waits = pool.submit(_seconds, client.articles.delete, f"article-{size - 1}"), []
        while wait([takedown], _WRITE_SECONDS).not_done:
            waits.append(_seconds(client.backend.database.write, lambda _: None))
    yield "Take down an article", takedown.result()
    yield "The longest that another writer waits meanwhile", max(waits, default=0)
    with tempfile.TemporaryDirectory() as folder:
        yield "`database copy` to SQLite", _seconds(client.copy_database, f"sqlite:///{folder}/db")


def _serve(installation):
    port = free_port()
    server = installation.start("serve", "--port", port)
    eventually(lambda: "API" in server.log.read_text())
    headers = {"Authorization": f"Bearer {_TOKEN}"}
    http = httpx2.Client(
        base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=300, trust_env=False
    )
    http.get(f"/sign-in?code={installation.client.tokens.make_link_code()}")
    return lambda path: http.get(path).raise_for_status()


def _article(id, row, **fields):
    return Article(id, f"{row['text']} {id}", row["title"], datetime.now(UTC), **fields)


def _story(number, row):
    article = _article(f"article-{number}", row, metadata={"client": number % _CLIENTS})
    return ReadyStory(f"story-{number}", (article,))


def _store(client, stories):
    for batch in batches(stories, 200):
        client.backend.database.write(partial(_store_summarised, client.settings), batch)


def _store_summarised(settings, connection, stories):
    jobs = intake.add_stories(connection, stories, intake.Order.of(settings)).jobs
    holder = leases.Holder("benchmark", 600, 0)
    claims, _ = leases.claim(connection, Step.EXTRACT, jobs, holder, overtake=False)
    leases.advance(connection, [replace(claim, step=claim.steps[-1]) for claim in claims])
    articles, made = {story.id: story.documents[0] for story in stories}, []
    for claim in claims:
        article = articles[claim.story]
        text, language = article.text[:400], article_language(article)
        sentences = (Sentence(text, (Span(article.id, 0, len(text)),)),)
        summary = Summary(claim.story, language, article.title, text, 1, (article.id,), sentences)
        made.append(summaries.NewSummary(claim.job, summary, claim.payload["revisions"], 1))
    summaries.store(connection, made)


def _let_a_day_pass(connection):
    then = datetime.now(UTC) - timedelta(days=1)
    for column in (StoryRow.updated, SummaryRow.created, JobRow.finished):
        connection.execute(update(column.class_).where(column > then).values({column: then}))
    if connection.dialect.name == "postgresql":  # As it would have by itself meanwhile.
        connection.exec_driver_sql("ANALYZE")


def _seconds(call, *arguments):
    started = perf_counter()
    call(*arguments)
    return perf_counter() - started
