"""Training runs: their history, and the state that lets another worker resume one."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from newsloom.db import codec, jobs, leases
from newsloom.db.leases import Claim
from newsloom.db.paging import number_in, page_of
from newsloom.db.portable import batches, lock, now
from newsloom.db.tables.artifacts import ActivationRow, ArtifactRow
from newsloom.db.tables.jobs import JobRow
from newsloom.db.tables.training import BlobChunkRow, RunRow
from newsloom.domain import JobKind, JobState, Page, Step, Ticket
from newsloom.errors import NotFoundError
from newsloom.kinds import Kind

STORED_ARTICLES = "stored articles"
_WITH_JOB = select(RunRow, JobRow.state, JobRow.error, JobRow.result, JobRow.finished.label("end"))
_WITH_JOB = _WITH_JOB.outerjoin(JobRow, JobRow.id == RunRow.id)
_UNFINISHED = JobRow.state.in_([JobState.QUEUED, JobState.RUNNING])


class RunState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PROMOTED = "promoted"
    # The gate kept the active version. The candidate is stored all the same.
    REFUSED = "refused"
    SKIPPED = "skipped"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (RunState.QUEUED, RunState.RUNNING)


@dataclass(frozen=True)
class Plan:
    """What to train. With no `language`, that of most of the records."""

    kind: Kind
    method: str
    language: str | None = None
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    from_scratch: bool = False


@dataclass(frozen=True)
class Run:
    """`id` is also its job's. `detail` says what it is doing, or why it ended as it did."""

    id: str
    state: RunState
    detail: str
    progress: float
    plan: Plan
    slot: str | None
    version: str | None
    source: str
    schedule: str | None
    created: datetime
    finished: datetime | None
    # The quality of its version and of the one that was active, on the same held-out records.
    # Another run has other records, so its scores do not compare with these.
    score: float | None = None
    active_score: float | None = None


@dataclass(frozen=True)
class NewRun:
    request: str
    plan: Plan
    source: str = STORED_ARTICLES
    schedule: str | None = None
    records: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(12))


@dataclass(frozen=True)
class Saved:
    """What a run has so far. `pins` are the versions that its checkpoint was made against."""

    records: str | None
    checkpoint: str | None
    pins: list[str] | None


def add(connection: Connection, run: NewRun, *, resume: bool = True) -> tuple[str, list[Ticket]]:
    """Queue a run, and return its id and its ticket.

    A run of the same request stands in for it if that is under way or, with `resume`, if it was
    stopped after a checkpoint.
    """
    lock(connection, "training")
    resumable: ColumnElement[bool] = _UNFINISHED
    if resume:
        resumable |= JobRow.state.is_not(None) & RunRow.checkpoint.is_not(None)
    same = _WITH_JOB.where(RunRow.request == run.request, RunRow.outcome.is_(None), resumable)
    if earlier := connection.execute(same.order_by(RunRow.number.desc()).limit(1)).first():
        discard_blobs(connection, run.id)
    else:
        _insert(connection, run)
    job = jobs.NewJob(earlier.id if earlier else run.id, JobKind.TRAINING, (Step.TRAIN,), {})
    return job.id, jobs.add(connection, [job])


def add_skipped(connection: Connection, run: NewRun, reason: str) -> None:
    _insert(connection, run)
    finish(connection, run.id, RunState.SKIPPED, reason)


def get(connection: Connection, run: str) -> Run:
    if row := connection.execute(_WITH_JOB.where(RunRow.id == run)).first():
        return _to_run(row)
    raise NotFoundError(f"there is no training run {run!r}")


def page(
    connection: Connection,
    *,
    schedule: str | None = None,
    version: str | None = None,
    cursor: str | None = None,
    limit: int,
) -> Page[Run]:
    """Newest first."""
    query = _WITH_JOB.order_by(RunRow.number.desc()).limit(limit + 1)
    if schedule:
        query = query.where(RunRow.schedule == schedule)
    if version:
        query = query.where(RunRow.version == version)
    if cursor:
        query = query.where(RunRow.number < number_in(cursor))
    return page_of(connection.execute(query).all(), limit, _to_run, lambda row: str(row.number))


def under_way(connection: Connection, request: str) -> str | None:
    unfinished = select(RunRow.id).join(JobRow, JobRow.id == RunRow.id).where(_UNFINISHED)
    return connection.scalar(unfinished.where(RunRow.request == request).limit(1))


def learned_until(connection: Connection, run: str) -> datetime | None:
    """When the newest article arrived that an earlier run of the same request was judged with."""
    request = select(RunRow.request).where(RunRow.id == run).correlate(None).scalar_subquery()
    judged = RunRow.outcome.in_([RunState.PROMOTED, RunState.REFUSED])
    newest = select(func.max(RunRow.newest)).where(RunRow.request == request, judged)
    return connection.scalar(newest)


def saved(connection: Connection, run: str) -> Saved:
    columns = select(RunRow.records, RunRow.checkpoint, RunRow.pins)
    return Saved(*connection.execute(columns.where(RunRow.id == run)).one())


def save(connection: Connection, claim: Claim, **columns: Any) -> None:
    """Change the run and drop the blobs that it no longer names, or raise `LeaseLostError`."""
    leases.report(connection, claim, jobs.get(connection, [claim.job])[0].result)
    connection.execute(update(RunRow).where(RunRow.id == claim.job).values(columns))
    kept = saved(connection, claim.job)
    discard_blobs(connection, claim.job, *filter(None, (kept.records, kept.checkpoint)))


def take_turn(connection: Connection, claim: Claim, slot: str) -> str | None:
    """Become the one run that trains this slot, or return the id of the one that is."""
    lock(connection, "training")
    holding = select(RunRow.id).join(JobRow, JobRow.id == RunRow.id)
    holding = holding.where(JobRow.state == JobState.RUNNING, JobRow.token == RunRow.token)
    if other := connection.scalar(holding.where(RunRow.slot == slot, RunRow.id != claim.job)):
        return other
    save(connection, claim, slot=slot, token=claim.token)
    return None


def finish(
    connection: Connection,
    run: str,
    outcome: RunState,
    reason: str,
    version: str | None = None,
    scores: tuple[float, float] | None = None,
) -> None:
    """`scores` are the candidate's and the active version's."""
    result = {"outcome": outcome, "reason": reason, "version": version}
    ended: dict[str, Any] = {"finished": now(connection), "records": None, "checkpoint": None}
    if scores:
        ended |= {"score": scores[0], "active_score": scores[1]}
    connection.execute(update(RunRow).where(RunRow.id == run).values(result | ended))
    jobs.set_result(connection, run, result)
    discard_blobs(connection, run)


def discard_blobs(connection: Connection, run: str, *kept: str) -> None:
    unused = (BlobChunkRow.run_id == run) & BlobChunkRow.blob.not_in(kept)
    connection.execute(delete(BlobChunkRow).where(unused))


def prune(connection: Connection, before: datetime) -> int:
    """Delete what ended before that time, and return how many artifacts went.

    Candidates that were never active go, with the runs that made them and those that made
    nothing. A version that was ever active stays, since a job or a rollback may need it.
    """
    lock(connection, "activations")
    unused = ArtifactRow.id.not_in(select(ActivationRow.artifact_id))
    candidates = unused & (ArtifactRow.origin == "trained") & (ArtifactRow.created < before)
    removed = connection.execute(delete(ArtifactRow).where(candidates)).rowcount

    recent = exists().where(JobRow.id == RunRow.id, _UNFINISHED | (JobRow.finished >= before))
    barren = func.coalesce(RunRow.version, "").not_in(select(ArtifactRow.id))
    stale = barren & (RunRow.created < before) & ~recent
    gone = list(connection.scalars(delete(RunRow).where(stale).returning(RunRow.id)))
    for batch in batches(gone):
        connection.execute(delete(JobRow).where(JobRow.id.in_(batch)))
    orphans = BlobChunkRow.run_id.not_in(select(RunRow.id)) & (BlobChunkRow.created < before)
    connection.execute(delete(BlobChunkRow).where(orphans))
    return removed


def _insert(connection: Connection, run: NewRun) -> None:
    row = vars(run) | {"plan": codec.encode(run.plan), "created": now(connection)}
    connection.execute(insert(RunRow), row)


def _to_run(row: Any) -> Run:
    # With neither an outcome nor a job, it had stopped and its job has been pruned.
    state = RunState(row.outcome or row.state or RunState.FAILED)
    progress = row.result or {}
    doing = progress.get("activity") if state is RunState.RUNNING else row.error
    return Run(
        id=row.id,
        state=state,
        detail=row.reason or doing or "",
        progress=1.0 if row.outcome else progress.get("progress", 0.0),
        plan=codec.decode(Plan, row.plan),
        slot=row.slot,
        version=row.version,
        source=row.source,
        schedule=row.schedule,
        created=row.created,
        finished=row.finished or row.end,
        score=row.score,
        active_score=row.active_score,
    )
