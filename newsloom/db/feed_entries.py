"""What each feed has delivered."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, exists, select, update

from newsloom.db import articles
from newsloom.db.portable import batches, now, upsert
from newsloom.db.tables.feeds import FeedEntryRow, FeedLinkRow
from newsloom.db.tables.grouping import ArrivalRow
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import ArticleRow, MemberRow
from newsloom.domain import Article, JobState

# How many entries are remembered after they have left the feed, in case they come back edited.
_REMEMBERED = 1_000
# How long polls go on offering an article that grouping has not placed.
OFFERED_FOR = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class KnownEntry:
    article_id: str
    marks: dict[str, Any]
    revision: str
    first_seen: datetime
    teaser: str | None
    page_tries: int
    page: dict[str, Any]
    look_at: datetime | None


_COLUMNS = [getattr(FeedEntryRow, field.name) for field in fields(KnownEntry)]


def wants_pages(connection: Connection, feed: str, moment: datetime) -> bool:
    wanted = (FeedEntryRow.page_tries > 0) | (FeedEntryRow.look_at <= moment)
    return bool(connection.scalar(select(exists().where(FeedEntryRow.feed_id == feed, wanted))))


def of_feed(connection: Connection, feed: str) -> dict[str, KnownEntry]:
    """By article id, oldest first."""
    query = select(*_COLUMNS).where(FeedEntryRow.feed_id == feed)
    rows = connection.execute(query.order_by(FeedEntryRow.first_seen, FeedEntryRow.article_id))
    return {row.article_id: KnownEntry(*row) for row in rows}


def stored_articles(connection: Connection, entries: Sequence[KnownEntry]) -> dict[str, Article]:
    """By id, the entries' articles that have not been pruned."""
    return {
        row.id: Article(*row)
        for batch in batches(entry.revision for entry in entries)
        for row in connection.execute(
            select(*articles.COLUMNS).where(ArticleRow.revision.in_(batch))
        )
    }


def reserve_links(connection: Connection, host: str, links: Sequence[str]) -> set[str]:
    """The links that this host's feeds may use as ids: those that no other host gave first."""
    owned: set[str] = set()
    for batch in batches(sorted(links)):
        rows = [{"link": link, "host": host} for link in batch]
        connection.execute(upsert(connection, FeedLinkRow).on_conflict_do_nothing(), rows)
        ours = select(FeedLinkRow.link).where(FeedLinkRow.link.in_(batch), FeedLinkRow.host == host)
        owned.update(connection.scalars(ours))
    return owned


def save(connection: Connection, feed: str, entries: Sequence[KnownEntry]) -> None:
    if not entries:
        return
    statement = upsert(connection, FeedEntryRow)
    statement = statement.on_conflict_do_update(
        index_elements=[FeedEntryRow.feed_id, FeedEntryRow.article_id],
        set_={column.key: statement.excluded[column.key] for column in _COLUMNS},
    )
    common = {"feed_id": feed, "seen": now(connection)}
    connection.execute(statement, [asdict(entry) | common for entry in entries])


def stop_looking(connection: Connection, feed: str, article_ids: Collection[str]) -> None:
    for batch in batches(article_ids):
        ours = FeedEntryRow.feed_id == feed, FeedEntryRow.article_id.in_(batch)
        connection.execute(update(FeedEntryRow).where(*ours).values(look_at=None))


def note_job(connection: Connection, feed: str, revisions: Sequence[str], job: str) -> None:
    for batch in batches(revisions):
        ours = FeedEntryRow.feed_id == feed, FeedEntryRow.revision.in_(batch)
        connection.execute(update(FeedEntryRow).where(*ours).values(job_id=job))


def ungrouped(connection: Connection, feed: str) -> list[str]:
    """The feed's revisions that are in no story, although the job that was to place them is over.

    One that was cancelled, deleted or since replaced is not wanted.
    """
    entry = FeedEntryRow
    query = select(entry.revision).where(
        entry.feed_id == feed,
        entry.first_seen > now(connection) - OFFERED_FOR,
        ~exists().where(MemberRow.revision == entry.revision),
        exists().where(
            JobRow.id == entry.job_id, JobRow.state.in_([JobState.FAILED, JobState.DONE])
        ),
        exists().where(ArticleRow.revision == entry.revision),
        exists().where(
            ArrivalRow.article_id == entry.article_id, ArrivalRow.revision == entry.revision
        ),
    )
    return list(connection.scalars(query.order_by(entry.first_seen, entry.article_id)))


def keep_recent(connection: Connection, feed: str, listed: Sequence[str]) -> None:
    """Remember the articles that the feed lists now, and a bounded number that it has dropped."""
    ours, moment = FeedEntryRow.feed_id == feed, now(connection)
    for batch in batches(listed):
        still_listed = update(FeedEntryRow).where(ours, FeedEntryRow.article_id.in_(batch))
        connection.execute(still_listed.values(seen=moment))
    by_age = select(FeedEntryRow.seen).where(ours).order_by(FeedEntryRow.seen.desc())
    if oldest := connection.scalar(by_age.offset(len(listed) + _REMEMBERED).limit(1)):
        connection.execute(delete(FeedEntryRow).where(ours, FeedEntryRow.seen < oldest))
