"""Stories as readers see them."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, select, tuple_

from newsloom.db import codec
from newsloom.db.paging import number_in, page_of
from newsloom.db.tables.stories import StoryRow, SummaryRow
from newsloom.domain import Page, Story, Summary
from newsloom.errors import NotFoundError

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)
_SELECT = select(
    *(StoryRow.id, StoryRow.title, StoryRow.language, StoryRow.articles, StoryRow.sources),
    *(StoryRow.updated, SummaryRow.content, StoryRow.merged_into),
).outerjoin(SummaryRow, SummaryRow.number == StoryRow.summary_number)


def get(connection: Connection, story: str) -> Story:
    """The story with this id, or the one that it was merged into."""
    while row := connection.execute(_SELECT.where(StoryRow.id == story)).first():
        if row.merged_into is None:
            return _to_story(row)
        story = row.merged_into
    raise NotFoundError(f"there is no story {story!r}")


def page(
    connection: Connection,
    *,
    search: str | None = None,
    language: str | None = None,
    since: datetime | None = None,
    cursor: str | None = None,
    limit: int,
) -> Page[Story]:
    """Last changed first. Each word of `search` must be in the title or the summary."""
    query = _SELECT.where(StoryRow.merged_into.is_(None), StoryRow.articles > 0)
    for word in (search or "").casefold().split():
        query = query.where(StoryRow.search_text.contains(word, autoescape=True))
    if language:
        query = query.where(StoryRow.language == language)
    if since:
        query = query.where(StoryRow.updated >= since)
    if cursor:
        ticks, _, story = cursor.partition(".")
        place = (_EPOCH + number_in(ticks) * _TICK, story)
        query = query.where(tuple_(StoryRow.updated, StoryRow.id) < place)
    query = query.order_by(StoryRow.updated.desc(), StoryRow.id.desc()).limit(limit + 1)
    return page_of(
        connection.execute(query).all(),
        limit,
        _to_story,
        lambda row: f"{(row.updated - _EPOCH) // _TICK}.{row.id}",
    )


def _to_story(row: Row[Any]) -> Story:
    summary = codec.decode(Summary, row.content) if row.content else None
    return Story(row.id, row.title, row.language, row.articles, row.sources, row.updated, summary)
