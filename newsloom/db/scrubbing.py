"""Takes deleted words out of the places that no query shows: training blobs, and SQLite's files."""

import json
import zlib
from collections.abc import Collection
from time import sleep

from sqlalchemy import Connection, select, update

from newsloom.db import erasing, passages, training
from newsloom.db.database import Database
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.training import BlobChunkRow, RunRow
from newsloom.domain import Article, JobState

_OPENING_CHARS = 200
# Rewriting the file stops every writer. A file of this size takes a few seconds.
_LARGEST_REWRITTEN = 256 * 2**20
# The index is merged in parts of about a tenth of a second. SQLite keeps no queue of writers, so
# each part is followed by a pause that is long enough for a waiting one to try again.
_MERGED_PAGES, _PAUSE_SECONDS = 1_000, 0.06


def scrub_training(connection: Connection, articles: Collection[Article]) -> None:
    """Drop the records that hold these articles. A run that has read them starts again."""
    openings = {
        json.dumps(words[:_OPENING_CHARS], ensure_ascii=False)[:-1].encode()
        for article in articles
        if (words := article.text or article.title)
    }
    unfinished = select(RunRow.id, RunRow.records, RunRow.source).where(RunRow.outcome.is_(None))
    for run in connection.execute(unfinished.with_for_update()).all():
        # A run on the stored articles copies them again, so its copy need not be searched.
        is_copy = run.source == training.STORED_ARTICLES
        if not (is_copy or (run.records and _drop_records(connection, run.records, openings))):
            continue
        records = None if is_copy else run.records
        this = update(RunRow).where(RunRow.id == run.id)
        connection.execute(this.values(records=records, checkpoint=None))
        training.discard_blobs(connection, run.id, *filter(None, [records]))
        running = update(JobRow).where(JobRow.id == run.id, JobRow.state == JobState.RUNNING)
        connection.execute(running.values(erasing.restarting(connection)))


def scrub_files(database: Database) -> None:
    """After a deletion has committed. PostgreSQL's own vacuum does this in its time."""
    if database.engine.name == "sqlite":
        begun = False
        while begun := database.write(passages.purge, _MERGED_PAGES, begun=begun):
            sleep(_PAUSE_SECONDS)
        database.read(_rewrite)


def _drop_records(connection: Connection, blob: str, openings: Collection[bytes]) -> bool:
    """Return whether there were any. Each chunk holds whole lines of JSON, compressed."""
    dropped = False
    positions = select(BlobChunkRow.position).where(BlobChunkRow.blob == blob)
    for position in connection.scalars(positions).all():
        this = (BlobChunkRow.blob == blob) & (BlobChunkRow.position == position)
        chunk = connection.execute(select(BlobChunkRow.content).where(this)).scalar_one()
        lines = zlib.decompress(chunk).splitlines(keepends=True)
        kept = [line for line in lines if not any(opening in line for opening in openings)]
        if len(kept) < len(lines):
            content = zlib.compress(b"".join(kept), 1)
            connection.execute(update(BlobChunkRow).where(this).values(content=content))
            dropped = True
    return dropped


def _rewrite(connection: Connection) -> None:
    """Deleted rows are overwritten with zeros as they go, but the journal has the old pages.

    Rewriting also drops the stray copies that a row leaves when it moves between pages.
    """

    def pragma(statement: str) -> int:
        return int(connection.exec_driver_sql(f"PRAGMA {statement}").scalar_one())

    usual_limit = pragma("journal_size_limit")
    pragma("journal_size_limit=0")
    try:
        if pragma("page_count") * pragma("page_size") <= _LARGEST_REWRITTEN:
            connection.exec_driver_sql("VACUUM")
        else:
            # Any write empties the journal now.
            connection.exec_driver_sql(f"PRAGMA user_version={pragma('user_version')}")
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        pragma(f"journal_size_limit={usual_limit}")
