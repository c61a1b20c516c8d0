"""What would lead a reader to a story that is off the lists, whose id is all that guards it."""

from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, exists, func, select

from newsloom.db.portable import batches
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import StoryRow, SummaryRow

# The first release stored no such choice.
_ORDERED_LISTED = func.coalesce(JobRow.payload[("order", "listed")].as_boolean(), True)
_OF_UNLISTED_STORY = exists().where(StoryRow.id == JobRow.story_id, ~StoryRow.listed)


def open_jobs(*, story_is_named: bool) -> ColumnElement[bool]:
    """The jobs that a reader may find. Whoever names a story holds its id already."""
    if story_is_named:
        # Not another caller's text that came under the same id, and was summarised aside.
        is_own = JobRow.payload["version"].as_integer() > 0
        return _ORDERED_LISTED | (_OF_UNLISTED_STORY & is_own)
    return _ORDERED_LISTED & ~_OF_UNLISTED_STORY


def jobs_of_hidden_stories(connection: Connection, jobs: Sequence[str]) -> set[str]:
    """Those of these jobs whose story an administrator has hidden."""
    query = select(JobRow.id).join(StoryRow, StoryRow.id == JobRow.story_id)
    query = query.where(~StoryRow.listed, ~StoryRow.private)
    return {
        job
        for batch in batches(jobs)
        for job in connection.scalars(query.where(JobRow.id.in_(batch)))
    }


def unlisted(connection: Connection, stories: Collection[str]) -> set[str]:
    query = select(StoryRow.id).where(StoryRow.id.in_(stories), ~StoryRow.listed)
    return set(connection.scalars(query))


def is_listed_version(connection: Connection, number: int) -> bool:
    """Whether this summary is in the history of a listed story."""
    query = select(StoryRow.listed).join(SummaryRow, SummaryRow.story_id == StoryRow.id)
    return bool(connection.scalar(query.where(SummaryRow.number == number, ~SummaryRow.is_view)))
