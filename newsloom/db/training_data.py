"""What a run reads: the stored articles, and blobs that hold its records and its checkpoint."""

import secrets
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from sqlalchemy import Connection, func, insert, select

from newsloom.db import articles
from newsloom.db.database import Database
from newsloom.db.portable import batches, now
from newsloom.db.tables.stories import ArticleRow, MemberRow
from newsloom.db.tables.training import BlobChunkRow
from newsloom.domain import Article

# A waiting SQLite writer is not queued; it tries again this often.
_TURN_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class StoredArticle:
    article: Article
    received: datetime
    story: str | None


def newest_articles(database: Database, most: int) -> Iterator[StoredArticle]:
    """Newest first, in short reads, since a reader makes SQLite's writers wait."""
    newest = select(ArticleRow.revision).order_by(ArticleRow.received.desc(), ArticleRow.revision)
    revisions = database.read(lambda connection: connection.scalars(newest.limit(most)).all())
    for batch in batches(revisions, 200):
        yield from database.read(_articles, batch)


def write_blob(database: Database, run: str, chunks: Iterable[bytes]) -> str:
    """Return the new blob's name, which is of no account until a run refers to it.

    Each chunk has a transaction of its own, so that other writers get their turns.
    """
    name = secrets.token_hex(12)
    for position, chunk in enumerate(chunks):
        time.sleep(_TURN_SECONDS if position else 0)
        row = {"blob": name, "position": position, "run_id": run, "content": chunk}
        database.write(_add_chunk, row)
    return name


def read_blob(database: Database, name: str) -> Iterator[bytes]:
    for position in count():
        if (chunk := database.read(_chunk, name, position)) is None:
            return
        yield chunk


def _articles(connection: Connection, revisions: list[str]) -> list[StoredArticle]:
    story = select(func.min(MemberRow.story_id)).where(MemberRow.revision == ArticleRow.revision)
    rows = connection.execute(
        select(ArticleRow.received, story.scalar_subquery(), *articles.COLUMNS)
        .where(ArticleRow.revision.in_(revisions))
        .order_by(ArticleRow.received.desc(), ArticleRow.revision)
    )
    return [StoredArticle(Article(*row[2:]), received=row[0], story=row[1]) for row in rows]


def _add_chunk(connection: Connection, row: dict[str, object]) -> None:
    connection.execute(insert(BlobChunkRow), row | {"created": now(connection)})


def _chunk(connection: Connection, name: str, position: int) -> bytes | None:
    which = (BlobChunkRow.blob == name) & (BlobChunkRow.position == position)
    return connection.scalar(select(BlobChunkRow.content).where(which))
