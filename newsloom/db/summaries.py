"""Every summary that was made, and which is each story's current one."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, func, insert, select, update

from newsloom.db import articles, codec
from newsloom.db.paging import number_in, page_of
from newsloom.db.portable import batches, lock, now
from newsloom.db.tables.stories import StoryRow, SummaryRow
from newsloom.domain import Article, Page, Summary, SummaryVersion
from newsloom.errors import NotFoundError

_SELECT = select(SummaryRow.number, SummaryRow.job_id, SummaryRow.created, SummaryRow.content)
_INSERT = insert(SummaryRow).returning(SummaryRow.number)
_MAKE_CURRENT = update(StoryRow).where(
    StoryRow.id == bindparam("story"), StoryRow.summary_version <= bindparam("described")
)


def store(
    connection: Connection, job: str, summary: Summary, revisions: Sequence[str], version: int
) -> None:
    """It becomes the story's current summary, unless a later `version` of the story has one."""
    # Numbers must become visible in order, or a reader who follows them would skip one.
    lock(connection, "summaries")
    row = {"job_id": job, "story_id": summary.id, "revisions": revisions}
    number = connection.scalar(
        _INSERT, row | {"created": now(connection), "content": codec.encode(summary)}
    )
    if version:
        current = {"story": summary.id, "described": version, "summary_version": version}
        current |= {"summary_number": number, "title": summary.title, "language": summary.language}
        words = f"{summary.title}\n{summary.text}".casefold()
        connection.execute(_MAKE_CURRENT, current | {"search_text": words})


def of_jobs(connection: Connection, jobs: Sequence[str]) -> dict[str, Summary]:
    return {
        row.job_id: codec.decode(Summary, row.content)
        for batch in batches(jobs)
        for row in connection.execute(_SELECT.where(SummaryRow.job_id.in_(batch)))
    }


def history(
    connection: Connection, story: str, cursor: str | None, limit: int
) -> Page[SummaryVersion]:
    """Newest first."""
    query = _SELECT.where(SummaryRow.story_id == story).order_by(SummaryRow.number.desc())
    if cursor:
        query = query.where(SummaryRow.number < number_in(cursor))
    rows = connection.execute(query.limit(limit + 1)).all()
    return page_of(rows, limit, _to_version, lambda row: str(row.number))


def after(connection: Connection, number: int, limit: int) -> list[SummaryVersion]:
    """The summaries of every story that were stored after the one with this number."""
    query = _SELECT.where(SummaryRow.number > number).order_by(SummaryRow.number).limit(limit)
    return [_to_version(row) for row in connection.execute(query)]


def last_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(SummaryRow.number))) or 0


def sources(connection: Connection, number: int) -> list[Article]:
    """The articles as they were when the summary was made, which its spans count in."""
    revisions = connection.scalar(select(SummaryRow.revisions).where(SummaryRow.number == number))
    if revisions is None:
        raise NotFoundError(f"there is no summary {number}")
    return articles.load(connection, revisions)


def _to_version(row: Row[*tuple[Any, ...]]) -> SummaryVersion:
    return SummaryVersion(row.number, row.job_id, row.created, codec.decode(Summary, row.content))
