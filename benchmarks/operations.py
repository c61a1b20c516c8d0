"""What an article costs on disk, and how status and pruning fare beside a million jobs."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count
from statistics import median
from time import perf_counter, sleep

from sqlalchemy import Text, cast, insert, literal, select, update

from benchmarks.common import parser, print_table
from benchmarks.workers import STACKS, fresh_installation, read_stories, table_bytes
from harness.installation import eventually
from harness.samples import story
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import ArticleRow, StoryRow

_PARTS = {
    "articles": ("articles", "analyses", "members", "rosters"),
    "grouping": ("arrivals", "placements", "story_keys", "story_profiles", "stories"),
    "jobs and summaries": ("jobs", "summaries"),
    "drafts": ("drafts",),
}
_OLD_STORIES = 5_000


def storage_row(servers: bool, articles: list[dict]) -> dict:
    with fresh_installation(servers) as installation:
        client = installation.client
        empty = table_bytes(client)
        installation.start("worker", "--queues", "group,extract,fuse,cohere")
        eventually(lambda: client.status().workers)
        stories = len(client.wait(client.submit(articles)))
        grown = table_bytes(client) - empty
    row = {"articles per summary": len(articles) / stories}
    row["text, kB"] = sum(len(each["text"].encode()) for each in articles) / len(articles) / 1e3
    for part, tables in _PARTS.items():
        row[f"{part}, kB"] = sum(grown[table] for table in tables) / len(articles) / 1e3
    return row


def scale_row(servers: bool, jobs: int) -> dict:
    """Half of the jobs wait, and half were done in the last day."""
    with fresh_installation(servers, max_backlog=2 * jobs) as installation:
        client = installation.client
        client.submit(map(story, range(_OLD_STORIES)))
        client.backend.database.write(_end_long_ago)
        client.backend.database.write(_add_jobs, jobs)
        if servers:  # As autovacuum would have.
            with client.backend.database.engine.execution_options(
                isolation_level="AUTOCOMMIT"
            ).connect() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")
        row = {"status, ms": 1e3 * median(_seconds(client.status) for _ in range(5))}
        row["hourly, ms"] = 1e3 * median(_seconds(client.hourly_throughput) for _ in range(5))

        waits, numbers, started = [], count(_OLD_STORIES), perf_counter()
        with ThreadPoolExecutor() as pool:
            pruning = pool.submit(client.prune, timedelta(days=7))
            while not pruning.done():
                waits.append(_seconds(lambda: client.submit(story(next(numbers)))))
                sleep(0.2)
        row[f"pruning {pruning.result().stories:,} stories, s"] = perf_counter() - started
        return row | {"slowest submission meanwhile, s": max(waits)}


def _end_long_ago(connection) -> None:
    then = datetime.now(UTC) - timedelta(days=30)
    connection.execute(update(JobRow).values(state="done", finished=then))
    connection.execute(update(StoryRow).values(updated=then))
    connection.execute(update(ArticleRow).values(received=then, submitted=then))


def _add_jobs(connection, jobs: int) -> None:
    """Copies of a real job, made by the database."""
    columns = JobRow.__table__.c
    model = dict(connection.execute(select(JobRow).limit(1)).one()._mapping)
    del model["number"], model["id"], model["story_id"]
    numbers = select(literal(1).label("n")).cte(recursive=True)
    numbers = numbers.union_all(select(numbers.c.n + 1).where(numbers.c.n < jobs // 50))
    for part in range(50):
        finished = datetime.now(UTC) - timedelta(hours=part / 2)
        fate = {"finished": finished} if part % 2 else {"state": "queued", "finished": None}
        values = [literal(value, columns[name].type) for name, value in (model | fate).items()]
        name = literal(f"{part}-") + cast(numbers.c.n, Text)
        copies = select(name.label("id"), name.label("story_id"), *values)
        connection.execute(insert(JobRow).from_select(["id", "story_id", *model], copies))


def _seconds(action) -> float:
    started = perf_counter()
    action()
    return perf_counter() - started


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--stories", type=int, default=20, help="0 leaves storage out")
    arguments.add_argument("--jobs", type=int, default=1_000_000, help="0 leaves them out")
    options = arguments.parse_args()
    stories = read_stories(options.data, "summaries/duc2004")[: options.stories]
    if articles := [article for each in stories for article in each["documents"]]:
        print_table({"stack": name} | storage_row(on, articles) for name, on in STACKS.items())
    if options.jobs:
        print_table({"stack": name} | scale_row(on, options.jobs) for name, on in STACKS.items())


if __name__ == "__main__":
    main()
