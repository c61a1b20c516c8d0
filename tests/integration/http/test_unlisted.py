"""Only an administrator, or someone who holds its id, may reach a story that is off the lists."""

import re
from contextlib import ExitStack

import pytest
from sqlalchemy import update

from harness.installation import scratch_database
from newsloom.db.tables.jobs import JobRow
from newsloom.domain import JobState, story_id_for
from newsloom.services.watching import Watcher
from tests.integration.http.serving import serving
from tests.integration.monitoring.conftest import Newsroom
from tests.integration.monitoring.news import FACTORY, FERRY, FERRY_AGAIN, article, ready

# Every text that must stay unseen has this word.
MARK = "Quillon"
MEMO = f"{MARK} will buy its rival on Friday for $9 million. The board has not been told."
CHEESE = f"The cheese fair in {MARK} drew 9,000 visitors to the old market hall."


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def served(request, tmp_path_factory):
    with ExitStack() as stack:
        url = stack.enter_context(scratch_database()) if request.param == "postgresql" else None
        folder = tmp_path_factory.mktemp("unlisted")
        yield stack.enter_context(serving(folder, database_url=url, burst_seconds=0))


@pytest.fixture(scope="module")
def newsroom(served, pipeline):
    made = Newsroom(served.client.settings, pipeline)
    with made.client:
        yield made


@pytest.fixture(scope="module")
def secret_ids(newsroom):
    """A story is kept off the lists in each way that there is."""
    client = newsroom.client
    client.watches.add("all", search="fair OR factory")
    newsroom.summarize([ready("open", FERRY), ready("published", FERRY)])
    kept = [
        *newsroom.summarize(article("notes.txt", MEMO), listed=False),
        *newsroom.summarize([article("1", MEMO), article("2", CHEESE)], listed=False),
        *newsroom.summarize(ready("failed-memo", MEMO), listed=False),
    ]
    newsroom.summarize(ready("open", MEMO), listed=False)
    newsroom.summarize(ready("later", MEMO), listed=False)
    newsroom.summarize(ready("later", FERRY_AGAIN), replace=True)

    live = newsroom.summarize(
        [article("a", f"{FACTORY} {MARK} lost the bid."), article("b", CHEESE)]
    )
    Watcher(client.backend).catch_up()
    client.stories.hide(client.stories.merge(*(each.id for each in live)).id)
    newsroom.work()
    failed = update(JobRow).where(JobRow.story_id == "failed-memo").values(state=JobState.FAILED)
    newsroom.database.write(lambda connection: connection.execute(failed))
    return [each.id for each in (*kept, *live)]


def everything_found(caller):
    """What the lists show, and what every job and number that they lead to shows in turn."""
    paths = ["/api/status", "/metrics", "/api/stories", "/digest.json", "/", "/api/training"]
    paths += ["/api/watches/all/alerts", "/api/watches/all/feed.atom", "/watch?id=all"]
    paths += [f"/api/jobs?{q}" for q in ("", "kind=grouping", "state=failed", "story=open")]
    paths += ["/api/jobs?story=later", "/api/stories/later/history", "/api/stories/later/timeline"]
    paths += [f"/api/summaries/{n}/sources{q}" for n in range(1, 20) for q in ("", "?story=later")]
    seen = {}
    while paths:
        if (path := paths.pop()) not in seen:
            seen[path] = caller.get(path).text
            for job in re.findall(r'"([0-9a-f]{24})"', seen[path]):
                paths += [f"/api/jobs/{job}", f"/job?id={job}"]
    return "\n".join(seen.values())


def test_a_reader_comes_upon_neither_their_ids_nor_their_words(served, secret_ids):
    found, everything = map(everything_found, (served.signed_in("read"), served.signed_in()))
    events = [each.merged_into or each.summary.id for each in served.client.stories.after(0)]

    assert "Skarn Point" in found
    assert [id for id in secret_ids if id in found or id in events] == []
    assert MARK not in found
    assert all(id in everything for id in secret_ids)


def test_their_ids_do_not_follow_from_a_files_name_or_a_rows_number(secret_ids):
    assert not {story_id_for([name]) for name in ("notes.txt", "1", "2")} & set(secret_ids)


def test_an_article_that_joins_a_hidden_story_does_not_reveal_it(served, newsroom, secret_ids):
    producer = served.holding("read", "submit")
    job = producer.post("/api/articles", json=article("b", f"{CHEESE} It rained.")).headers[
        "location"
    ]
    newsroom.work()

    answer = producer.get(job).json()

    assert (answer["state"], answer["summaries"], answer["result"]) == ("done", [], {"jobs": []})
    assert served.api.get(job).json()["summaries"][0]["id"] in secret_ids


def test_a_producer_follows_its_own_unlisted_story(served, newsroom):
    producer, records = served.holding("read", "submit"), [{"text": FERRY}, {"text": FERRY_AGAIN}]
    job = producer.post("/api/articles?listed=false", json=records).headers["location"]
    newsroom.work()

    (summary,) = producer.get(job).json()["summaries"]
    story = summary["id"]
    (version,) = producer.get(f"/api/stories/{story}/history").json()["items"]
    sources = producer.get(f"/api/summaries/{version['number']}/sources?story={story}").json()

    assert {each["text"] for each in sources} == {FERRY, FERRY_AGAIN}
    assert producer.get(f"/api/jobs?story={story}").json()["items"][0]["id"] == version["job"]
