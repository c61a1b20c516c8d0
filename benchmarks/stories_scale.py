"""What grouping one article costs as the archive grows.

Reading 100,000 articles would take most of the time, so the archive is filled with 2,000 real
ones over and over, each time with other names and on the same days. That is the hard case: every
story has dozens of look-alikes, and every common word a long list of stories.
"""

import statistics
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.common import make_pipeline, parser, print_table, to_article
from harness.installation import Installation, scratch_database
from harness.live_grouping import Desk
from newsloom.artifact import shipped
from newsloom.db import articles
from newsloom.kinds import Kind
from newsloom.models.grouping.archive import group_profiles
from newsloom.models.grouping.placing import Group
from newsloom.models.text.lexicon import Lexicon
from newsloom.services.grouping import Arrival, SqlArchive, read_arrivals
from recipes.data import read_rows

REAL = 2_000
ALONE, TOGETHER = 100, 200


def with_other_names(arrival, revision, generation, lexicon):
    profile, id = arrival.profile, f"{arrival.profile.id}/{generation}"

    def renamed(terms):
        return np.where(lexicon.is_name(terms), terms ^ generation, terms)

    terms, kept = np.unique(renamed(profile.terms), return_index=True)
    profile = replace(
        profile,
        id=id,
        terms=terms,
        mentions=profile.mentions[kept],
        roles=profile.roles[kept],
        keys=np.unique(renamed(np.array(profile.keys))).tolist(),
    )
    return Arrival(arrival.byline._replace(id=id, revision=revision), profile)


def fill(desk, real, judges, size):
    database, lexicon = desk.database, Lexicon(shipped(Kind.GROUPING, "linkage", "en").arrays)
    originals = database.write(articles.store, real)
    read, _ = read_arrivals(database, originals, judges)
    stories = group_profiles([each.profile for each in read.values()], judges)
    for generation in range(size // len(real)):
        renamed = [replace(article, id=f"{article.id}/{generation}") for article in real]
        revisions = database.write(articles.store, renamed)
        arrived = {
            article.id: with_other_names(read[original], revision, generation, lexicon)
            for article, original, revision in zip(renamed, originals, revisions, strict=True)
        }
        groups = [Group([f"{each.id}/{generation}" for each in story]) for story in stories]
        database.write(SqlArchive(database, judges).store, groups, arrived)
    desk.database.write(lambda connection: connection.exec_driver_sql("ANALYZE").close())


def timed(desk, arrivals):
    """CPU and elapsed milliseconds an article for the whole task, from its claim to its commit."""
    job = desk.submit(*arrivals)
    started = time.process_time(), time.perf_counter()
    desk.run(job)
    ended = time.process_time(), time.perf_counter()
    return [1000 * (end - start) / len(arrivals) for start, end in zip(started, ended, strict=True)]


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    arguments.add_argument("--postgresql", action="store_true", help="use the tests' server")
    options = arguments.parse_args()
    rows = [to_article(row) for row in read_rows(options.data, "headlines/en")]
    real, arrivals = rows[:REAL], rows[REAL : REAL + ALONE + TOGETHER]
    pipeline = make_pipeline()

    with ExitStack() as stack:
        desks = {}
        for size in options.sizes:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url = stack.enter_context(scratch_database()) if options.postgresql else None
            desks[size] = Desk(Installation(home, database_url=url).settings, pipeline)
            stack.enter_context(desks[size].client)
            fill(desks[size], real, pipeline.event_judges(), size)
        # The sizes take turns, so that whatever else the machine does falls on all alike.
        alone = [[timed(desk, [each]) for desk in desks.values()] for each in arrivals[:ALONE]]
        print_table(
            {
                "stored articles": f"{size:,}",
                "one a job: CPU ms": statistics.median(each[column][0] for each in alone),
                "elapsed ms": statistics.median(each[column][1] for each in alone),
                f"{TOGETHER} a job: CPU ms": timed(desk, arrivals[ALONE:])[0],
            }
            for column, (size, desk) in enumerate(desks.items())
        )


if __name__ == "__main__":
    main()
