"""Schedules of retraining. Each due time is taken by compare-and-set, so it fires once."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from newsloom.db import codec, training
from newsloom.db.portable import now, upsert
from newsloom.db.tables.training import ScheduleRow
from newsloom.db.training import NewRun, Plan, Run
from newsloom.domain import Ticket, digest
from newsloom.errors import ConflictError, NotFoundError


@dataclass(frozen=True)
class Schedule:
    """`due` is the time of its next run, and None while it is paused."""

    name: str
    cron: str
    timezone: str
    plan: Plan
    paused: bool
    due: datetime | None
    created: datetime
    last_run: Run | None


def add(
    connection: Connection, name: str, cron: str, timezone: str, plan: Plan, due: datetime
) -> Schedule:
    """Adding the same schedule again changes nothing."""
    row = {"name": name, "cron": cron, "timezone": timezone, "plan": codec.encode(plan)}
    times = {"due": due, "created": now(connection)}
    connection.execute(upsert(connection, ScheduleRow).on_conflict_do_nothing(), row | times)
    stored = get(connection, name)
    if (stored.cron, stored.timezone, stored.plan) != (cron, timezone, plan):
        raise ConflictError(f"another schedule is named {name!r}; remove it, or choose a name")
    return stored


def get(connection: Connection, name: str) -> Schedule:
    if row := connection.execute(select(ScheduleRow).where(ScheduleRow.name == name)).first():
        return _to_schedule(connection, row)
    raise NotFoundError(f"there is no schedule {name!r}")


def every(connection: Connection, *, only_due: bool = False) -> list[Schedule]:
    query = select(ScheduleRow).order_by(ScheduleRow.name)
    if only_due:
        query = query.where(ScheduleRow.due <= now(connection))
    return [_to_schedule(connection, row) for row in connection.execute(query).all()]


def remove(connection: Connection, name: str) -> Schedule:
    removed = get(connection, name)
    connection.execute(delete(ScheduleRow).where(ScheduleRow.name == name))
    return removed


def pause(connection: Connection, name: str) -> Schedule:
    connection.execute(update(ScheduleRow).where(ScheduleRow.name == name).values(due=None))
    return get(connection, name)


def resume(connection: Connection, name: str, due: datetime) -> Schedule:
    paused = (ScheduleRow.name == name) & ScheduleRow.due.is_(None)
    connection.execute(update(ScheduleRow).where(paused).values(due=due))
    return get(connection, name)


def fire(connection: Connection, schedule: Schedule, following: datetime) -> list[Ticket]:
    """Move on to the `following` due time and start a run, unless another scheduler just has."""
    unfired = (ScheduleRow.name == schedule.name) & (ScheduleRow.due == schedule.due)
    if not connection.execute(update(ScheduleRow).where(unfired).values(due=following)).rowcount:
        return []
    run = run_of(schedule)
    if earlier := training.under_way(connection, run.request):
        training.add_skipped(connection, run, f"run {earlier} has not ended")
        return []
    return training.add(connection, run, resume=False)[1]


def run_of(schedule: Schedule) -> NewRun:
    request = digest(schedule.name, codec.encode(schedule.plan))
    return NewRun(request, schedule.plan, schedule=schedule.name)


def _to_schedule(connection: Connection, row: Row[Any]) -> Schedule:
    plan = codec.decode(Plan, row.plan)
    last = next(iter(training.page(connection, schedule=row.name, limit=1).items), None)
    return Schedule(
        row.name, row.cron, row.timezone, plan, row.due is None, row.due, row.created, last
    )
