"""Counts for watching. None reads the archive, so their cost does not grow with it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from newsloom.db.portable import now
from newsloom.db.tables.feeds import FeedPauseRow, FeedRow
from newsloom.db.tables.jobs import DraftRow, JobRow
from newsloom.domain import JobState, Stage, Step

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_TIMED_RUNS = 3_000


@dataclass(frozen=True)
class Backlog:
    """Jobs at one step; at `fetch`, feeds that are due. The wait is counted from this step."""

    queued: int
    running: int
    oldest_wait_seconds: float


@dataclass(frozen=True)
class Throughput:
    """How many jobs ended lately."""

    done_last_minute: int
    done_last_hour: int
    failed_last_hour: int


@dataclass(frozen=True)
class Hour:
    """How many jobs ended in the hour from `start`."""

    start: datetime
    done: int
    failed: int


@dataclass(frozen=True)
class StageTimes:
    """The seconds that a stage took for one story, in the latest `runs` of the last hour."""

    stage: Stage
    runs: int
    mean: float
    median: float
    p95: float


@dataclass(frozen=True)
class FeedCounts:
    """`broken` counts those whose last poll failed, or that are gone."""

    subscribed: int
    broken: int


def backlog(connection: Connection, step: Step) -> Backlog:
    time = now(connection)
    counts = _due_feeds(time) if step is Step.FETCH else _unfinished_jobs(step)
    queued, running, *since = _one_row(connection, counts)
    oldest = min([time, *filter(None, since)])
    return Backlog(queued, running, (time - oldest).total_seconds())


def failed(connection: Connection) -> int:
    return connection.execute(select(_count(JobRow.state == JobState.FAILED))).scalar_one()


def throughput(connection: Connection) -> Throughput:
    time = now(connection)
    windows = ((JobState.DONE, _MINUTE), (JobState.DONE, _HOUR), (JobState.FAILED, _HOUR))
    counts = [_count(JobRow.state == state, JobRow.finished > time - age) for state, age in windows]
    return Throughput(*_one_row(connection, counts))


def hourly(connection: Connection) -> list[Hour]:
    """The last 24 hours of the clock, oldest first. The last is still under way."""
    latest = now(connection).replace(minute=0, second=0, microsecond=0)
    hours = []
    for start in (latest - ago * _HOUR for ago in reversed(range(24))):
        within = (JobRow.finished >= start) & (JobRow.finished < start + _HOUR)
        counts = [_count(JobRow.state == end, within) for end in (JobState.DONE, JobState.FAILED)]
        hours.append(Hour(start, *_one_row(connection, counts)))
    return hours


def stage_times(connection: Connection) -> list[StageTimes]:
    latest = (
        select(DraftRow.stage, DraftRow.seconds)
        .where(DraftRow.finished > now(connection) - _HOUR)
        .order_by(DraftRow.finished.desc())
        .limit(_TIMED_RUNS)
    )
    runs: dict[str, list[float]] = defaultdict(list)
    for stage, seconds in connection.execute(latest):
        runs[stage].append(seconds)
    return [_times(stage, sorted(runs[stage])) for stage in Stage if stage in runs]


def feeds(connection: Connection) -> FeedCounts:
    broken = func.count().filter((FeedRow.failures > 0) | FeedRow.due.is_(None))
    return FeedCounts(*connection.execute(select(func.count(FeedRow.id), broken)).one())


def _unfinished_jobs(step: Step) -> list[ColumnElement[Any]]:
    queued, running = (
        (JobRow.state == state) & (JobRow.step == step)
        for state in (JobState.QUEUED, JobState.RUNNING)
    )
    # With `urgent` fixed, each minimum is the first entry of a range of the claiming index.
    oldest = (
        select(func.min(JobRow.ready)).where(queued, JobRow.urgent == urgent).scalar_subquery()
        for urgent in (True, False)
    )
    return [_count(queued), _count(running), *oldest]


def _due_feeds(time: datetime) -> list[ColumnElement[Any]]:
    paused = select(FeedPauseRow.host).where(FeedPauseRow.until > time)
    free = FeedRow.lease_until.is_(None) | (FeedRow.lease_until <= time)
    due = (FeedRow.due <= time) & free & FeedRow.host.not_in(paused)
    oldest = select(func.min(FeedRow.due)).where(due).scalar_subquery()
    return [_count(due), _count(FeedRow.lease_until > time), oldest]


def _one_row(connection: Connection, columns: Sequence[ColumnElement[Any]]) -> Sequence[Any]:
    return connection.execute(select(*columns)).one()


def _count(*conditions: ColumnElement[bool]) -> ColumnElement[int]:
    return select(func.count()).where(*conditions).scalar_subquery()


def _times(stage: Stage, ascending: list[float]) -> StageTimes:
    runs = len(ascending)
    median, p95 = ascending[runs // 2], ascending[runs * 95 // 100]
    return StageTimes(stage, runs, fmean(ascending), median, p95)
