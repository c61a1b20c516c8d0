"""Stories as readers see them."""

from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import Connection, Row, Select, func, select, tuple_, update

from newsloom.db import rosters, search
from newsloom.db.paging import number_in, page_of
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import StoryRow, SummaryRow
from newsloom.domain import Filter, JobState, Page, Story
from newsloom.errors import NotFoundError

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)
_SELECT = select(
    *(StoryRow.id, StoryRow.title, StoryRow.language, StoryRow.articles, StoryRow.sources),
    *(StoryRow.updated, StoryRow.published, StoryRow.listed, StoryRow.rank, StoryRow.merged_into),
    *rosters.SUMMARY_COLUMNS,
).outerjoin_from(StoryRow, SummaryRow, SummaryRow.number == StoryRow.summary_number)


def get(connection: Connection, story: str) -> Story:
    """The story with this id, or the one that it was merged into."""
    while row := connection.execute(_SELECT.where(StoryRow.id == story)).first():
        if row.merged_into is None:
            return _to_story(connection, row)
        story = row.merged_into
    raise NotFoundError(f"there is no story {story!r}")


def latest(connection: Connection, wanted: Filter, cursor: str | None, limit: int) -> Page[Story]:
    """Last changed first."""
    query = _matching(connection, wanted).order_by(StoryRow.updated.desc(), StoryRow.id.desc())
    if cursor:
        ticks, story = _place(cursor)
        query = query.where(tuple_(StoryRow.updated, StoryRow.id) < (_EPOCH + ticks * _TICK, story))
    rows = connection.execute(query.limit(limit + 1)).all()
    return page_of(
        rows,
        limit,
        partial(_to_story, connection),
        lambda row: f"{(row.updated - _EPOCH) // _TICK}.{row.id}",
    )


def top(connection: Connection, wanted: Filter, cursor: str | None, limit: int) -> Page[Story]:
    """Highest rank first."""
    query = _matching(connection, wanted).order_by(StoryRow.rank.desc(), StoryRow.id.desc())
    if cursor:
        query = query.where(tuple_(StoryRow.rank, StoryRow.id) < _place(cursor))
    rows = connection.execute(query.limit(limit + 1)).all()
    return page_of(rows, limit, partial(_to_story, connection), lambda row: f"{row.rank}.{row.id}")


def best(connection: Connection, wanted: Filter, cursor: str | None, limit: int) -> Page[Story]:
    """Best match first. Scores move as articles arrive, so the cursor counts places."""
    scores, skipped = search.scores(connection, wanted), number_in(cursor or "0")
    # The ids are sorted alone, so that the summaries of thousands of matches are not read.
    ranked = select(StoryRow.id).join(scores, scores.c.story_id == StoryRow.id)
    ranked = ranked.where(*search.story_conditions(connection, wanted))
    ranked = ranked.order_by(scores.c.score.desc(), StoryRow.rank.desc(), StoryRow.id)
    ids = connection.scalars(ranked.offset(skipped).limit(limit + 1)).all()
    found = {row.id: row for row in connection.execute(_SELECT.where(StoryRow.id.in_(ids)))}
    rows = [found[story] for story in ids if story in found]
    return page_of(rows, limit, partial(_to_story, connection), lambda _: str(skipped + limit))


def set_listed(connection: Connection, story: str, listed: bool) -> None:
    """Hide a story or show it, with the ids that lead to it. Submissions leave that as it is."""
    this = update(StoryRow).where((StoryRow.id == story) | (StoryRow.merged_into == story))
    connection.execute(this.values(listed=listed, private=False))


def earliest_change(connection: Connection, since: datetime) -> datetime:
    """How far back `latest` must be read to reach every story summarised `since`.

    Behind a backlog, a summary is stored long after its story changed.
    """
    query = select(func.min(StoryRow.updated)).join(JobRow, JobRow.story_id == StoryRow.id)
    query = query.where(JobRow.state == JobState.DONE, JobRow.finished >= since)
    return min(connection.scalar(query) or since, since)


def _matching(connection: Connection, wanted: Filter) -> Select[*tuple[Any, ...]]:
    return _SELECT.where(*search.story_conditions(connection, wanted))


def _place(cursor: str) -> tuple[int, str]:
    number, _, story = cursor.partition(".")
    return number_in(number), story


def _to_story(connection: Connection, row: Row[*tuple[Any, ...]]) -> Story:
    summary = rosters.Reader(connection).summary(row) if row.content else None
    counts = row.articles, row.sources
    return Story(
        row.id, row.title, row.language, *counts, row.updated, summary, row.published, row.listed
    )
