"""Jobs as producers and operators see them. `leases` has the workers' side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from newsloom.db import visibility
from newsloom.db.paging import number_in, page_of
from newsloom.db.portable import batches, lock, now, upsert
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.stories import ArticleRow, StoryRow
from newsloom.domain import Job, JobKind, JobState, Page, Step, Ticket
from newsloom.errors import BacklogFullError, ConflictError, NotFoundError

# How long a published job is left alone before the broker may be told of it again.
REMINDER = timedelta(seconds=5)
# More jobs than all producers add at one moment. Further from the limit, they need not take turns.
_MOST_ARRIVING = 100_000
_ARTICLES = func.coalesce(func.json_array_length(JobRow.payload["revisions"]), 0).label("articles")
TICKET_COLUMNS = (JobRow.id, JobRow.step, JobRow.steps, _ARTICLES)
NO_LEASE = {"token": None, "lease_end": None}
_SELECT = select(
    *(JobRow.id, JobRow.story_id, JobRow.state, JobRow.kind, JobRow.step, JobRow.attempts),
    *(JobRow.error, JobRow.created, JobRow.finished, JobRow.result, JobRow.number),
)
_DISMISS = update(JobRow).where(JobRow.state == JobState.FAILED).values(state=JobState.CANCELLED)
_OPENING_CHARS = 120


@dataclass(frozen=True)
class NewJob:
    id: str
    kind: JobKind
    steps: tuple[Step, ...]
    payload: Mapping[str, Any]
    story: str | None = None
    interactive: bool = False


def add(
    connection: Connection,
    wanted: Sequence[NewJob],
    *,
    delay: float = 0,
    even_if_done: bool = False,
) -> list[Ticket]:
    """Queue the jobs that are new, failed or cancelled, and return the tickets of all that wait.

    A delayed job has no ticket: the sweeper publishes it when it is due.
    """
    if not wanted:
        return []
    created = now(connection)
    ready = created + timedelta(seconds=delay)
    rows: dict[str, dict[str, Any]] = {
        job.id: {"id": job.id, "kind": job.kind, "story_id": job.story, "payload": job.payload}
        | {"state": JobState.QUEUED, "step": job.steps[0], "steps": job.steps}
        | {"interactive": job.interactive, "urgent": job.interactive, "created": created}
        | {"ready": ready, "reminder": ready if delay else ready + REMINDER}
        for job in wanted
    }
    statement = upsert(connection, JobRow).on_conflict_do_nothing().returning(JobRow.id)
    added = set(connection.scalars(statement, list(rows.values())))
    tickets = [
        Ticket(job, row["steps"], len(row["payload"].get("revisions", ())))
        for job, row in rows.items()
        if job in added
    ]
    rerun = [JobState.FAILED, JobState.CANCELLED, *([JobState.DONE] if even_if_done else [])]
    for batch in batches(job for job in rows if job not in added):
        known = update(JobRow).where(JobRow.id.in_(batch))
        connection.execute(known.where(JobRow.state.in_(rerun)).values(_afresh(ready)))
        hurried = any(rows[job]["interactive"] for job in batch)
        waiting = known.where(JobRow.state == JobState.QUEUED).values(
            {"interactive": True, "urgent": True} if hurried else {"urgent": JobRow.urgent}
        )
        tickets += map(to_ticket, connection.execute(waiting.returning(*TICKET_COLUMNS)))
    return [] if delay else tickets


def check_room(connection: Connection, limit: int, wanted: int = 1) -> None:
    """Refuse `wanted` more jobs if over `limit` would then wait.

    In the transaction that adds them, this also holds for producers that submit side by side.
    """
    queued = JobRow.state == JobState.QUEUED
    first = select(func.min(JobRow.number)).where(queued).scalar_subquery()
    last = select(func.max(JobRow.number)).where(queued).scalar_subquery()
    # The spread of their numbers bounds their count, and costs the same however many there are.
    spread = select(func.coalesce(last - first + 1, 0))
    if connection.scalars(spread).one() + wanted + _MOST_ARRIVING <= limit:
        return
    lock(connection, "backlog")
    if connection.scalars(spread).one() + wanted <= limit:
        return
    if (waiting := connection.scalars(select(func.count()).where(queued)).one()) + wanted > limit:
        remedy = "send fewer at a time" if wanted > limit else "add workers, or try again later"
        raise BacklogFullError(
            f"{waiting:,} jobs are waiting, and {wanted:,} more would pass the limit of {limit:,}; "
            + remedy
        )


def get(connection: Connection, job_ids: Sequence[str]) -> list[Job]:
    """The jobs, in the order asked for."""
    found = {
        row.id: _to_job(row)
        for batch in batches(job_ids)
        for row in connection.execute(_SELECT.where(JobRow.id.in_(batch)))
    }
    try:
        return [found[job_id] for job_id in job_ids]
    except KeyError as error:
        raise NotFoundError(f"there is no job {error}") from None


def page(
    connection: Connection,
    *,
    state: JobState | None = None,
    kind: JobKind | None = None,
    story: str | None = None,
    cursor: str | None = None,
    limit: int,
    secret: bool = True,
) -> Page[Job]:
    """Newest first. Unless asked for by kind, a finished grouping gives way to the jobs it made."""
    query = _SELECT.order_by(JobRow.number.desc()).limit(limit + 1)
    if kind:
        query = query.where(JobRow.kind == kind)
    else:
        query = query.where((JobRow.kind != JobKind.GROUPING) | (JobRow.state != JobState.DONE))
    if state:
        query = query.where(JobRow.state == state)
    if story:
        query = query.where(JobRow.story_id == story)
    if not secret:
        query = query.where(visibility.open_jobs(story_is_named=bool(story)))
    if cursor:
        query = query.where(JobRow.number < number_in(cursor))
    return page_of(connection.execute(query).all(), limit, _to_job, lambda row: str(row.number))


def retry(connection: Connection, job_id: str) -> Ticket:
    """Queue a failed or cancelled job again, from the step that it stopped at."""
    stopped = JobRow.state.in_([JobState.FAILED, JobState.CANCELLED])
    statement = update(JobRow).where(JobRow.id == job_id, stopped).values(_afresh(now(connection)))
    row = connection.execute(statement.returning(*TICKET_COLUMNS)).first()
    if row is None:
        state = get(connection, [job_id])[0].state
        raise ConflictError(f"job {job_id} is {state}; only a failed or cancelled job is retried")
    return to_ticket(row)


def retry_failed(connection: Connection) -> list[Ticket]:
    statement = update(JobRow).where(JobRow.state == JobState.FAILED)
    statement = statement.values(_afresh(now(connection))).returning(*TICKET_COLUMNS)
    return [to_ticket(row) for row in connection.execute(statement)]


def dismiss(connection: Connection, job_id: str) -> None:
    """A failed job becomes a cancelled one, which keeps its error."""
    connection.execute(_DISMISS.where(JobRow.id == job_id))
    state = get(connection, [job_id])[0].state
    if state is not JobState.CANCELLED:
        raise ConflictError(f"job {job_id} is {state}; only a failed job is dismissed")


def dismiss_failed(connection: Connection) -> int:
    return connection.execute(_DISMISS).rowcount


def headline(connection: Connection, job_id: str) -> str:
    """The title of the job's story, or else how its first article is headed or begins."""
    job = select(StoryRow.title, JobRow.payload["revisions"][0].as_string())
    job = job.outerjoin_from(JobRow, StoryRow, StoryRow.id == JobRow.story_id)
    title, revision = connection.execute(job.where(JobRow.id == job_id)).first() or ("", "")
    opening = func.substr(ArticleRow.text, 1, _OPENING_CHARS)
    first = select(func.coalesce(func.nullif(ArticleRow.title, ""), opening))
    return title or connection.scalar(first.where(ArticleRow.revision == revision)) or ""


def cancel(connection: Connection, job_id: str) -> None:
    """A worker that is running it finds its lease gone, and stores nothing."""
    connection.execute(
        update(JobRow)
        .where(JobRow.id == job_id, JobRow.state.in_([JobState.QUEUED, JobState.RUNNING]))
        .values(state=JobState.CANCELLED, finished=now(connection), **NO_LEASE)
    )
    state = get(connection, [job_id])[0].state
    if state is not JobState.CANCELLED:
        raise ConflictError(f"job {job_id} is {state}, so it cannot be cancelled")


def set_result(connection: Connection, job_id: str, result: Mapping[str, Any]) -> None:
    connection.execute(update(JobRow).where(JobRow.id == job_id).values(result=result))


def to_ticket(row: Row[*tuple[Any, ...]]) -> Ticket:
    return Ticket(row.id, tuple(map(Step, row.steps[row.steps.index(row.step) :])), row.articles)


def _afresh(ready: datetime) -> dict[str, Any]:
    fresh = {"state": JobState.QUEUED, "attempts": 0, "error": None, "finished": None}
    return fresh | {"ready": ready, "reminder": ready + REMINDER}


def _to_job(row: Row[*tuple[Any, ...]]) -> Job:
    job_id, story, state, kind, step, *rest, _ = row
    return Job(job_id, story, JobState(state), JobKind(kind), Step(step), *rest)
