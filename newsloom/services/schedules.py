"""Retraining on the stored articles, at the times that a cron expression names."""

import re
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from newsloom.db import schedules
from newsloom.db.portable import now
from newsloom.db.schedules import Schedule
from newsloom.db.training import Run
from newsloom.errors import InputError
from newsloom.ingest.cleaning import quoted
from newsloom.kinds import Kind
from newsloom.services.backend import Backend
from newsloom.services.feed_options import check_zone
from newsloom.services.training import check_learns_from_articles, enqueue, make_plan

__all__ = ["Schedule", "Schedules"]

_NAME = re.compile(r"\w[\w.-]{0,63}")
_LONGEST_CRON = 500
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}


class Schedules:
    """Every change takes effect at a scheduler's next look, within a second."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._database = backend.database

    def add(
        self,
        kind: Kind | str,
        cron: str,
        *,
        timezone: str = "UTC",
        name: str | None = None,
        **choices: Any,
    ) -> Schedule:
        """`choices` are those of `training.make_plan`. The name defaults to what it trains."""
        plan = make_plan(kind, **choices)
        check_learns_from_articles(plan.kind)
        if name is None:
            name = "-".join(filter(None, (plan.kind, choices.get("method"), plan.language)))
        if not _NAME.fullmatch(name):
            raise InputError(f"a name is 1 to 64 letters, digits, . _ or -, not {quoted(name)}")
        cron, timezone = " ".join(cron.split()), check_zone(timezone)
        due = self._next_due(cron, timezone)
        return self._database.write(schedules.add, name, cron, timezone, plan, due)

    def get(self, name: str) -> Schedule:
        return self._database.read(schedules.get, name)

    def pause(self, name: str) -> Schedule:
        """A run that has started goes on."""
        return self._database.write(schedules.pause, name)

    def resume(self, name: str) -> Schedule:
        """The times that passed during the pause are not made up for."""
        schedule = self.get(name)
        due = self._next_due(schedule.cron, schedule.timezone)
        return self._database.write(schedules.resume, name, due)

    def remove(self, name: str) -> Schedule:
        """Its runs stay in the history."""
        return self._database.write(schedules.remove, name)

    def run(self, name: str) -> Run:
        """Start a run now, even if it is paused. Its next due time stays as it is."""
        return enqueue(self._backend, schedules.run_of(self.get(name)))

    def fire_due(self) -> None:
        """Start one run for each schedule that is due, however many times it has missed."""
        for schedule in self._database.read(schedules.every, only_due=True):
            following = self._next_due(schedule.cron, schedule.timezone, schedule.due)
            tickets = self._database.write(schedules.fire, schedule, following)
            self._backend.dispatcher.publish(tickets)

    def list(self) -> list[Schedule]:
        return self._database.read(schedules.every)

    def _next_due(self, cron: str, timezone: str, passed: datetime | None = None) -> datetime:
        """Later than now, and than the time that has `passed`, should the clock have gone back."""
        time = self._database.read(now)
        return next_due(cron, timezone, max(time, passed or time))


def next_due(cron: str, timezone: str, after: datetime) -> datetime:
    """In UTC. As in Debian's cron, a fixed time of day comes once when the clocks change."""
    fields = _SHORTHANDS.get(cron.lower(), cron)
    try:
        # With a field for seconds, cronsim would not keep that promise.
        if len(fields.split()) != 5 or len(fields) > _LONGEST_CRON:
            raise CronSimError("five fields are needed: minute, hour, day, month and weekday")
        times = CronSim(fields, after.astimezone(ZoneInfo(timezone)))
        # Asked during an hour that repeats, cronsim offers that hour's first pass again.
        return next(due for time in times if (due := time.astimezone(UTC)) > after)
    except CronSimError as error:
        cause = str(error).lower()
    except StopIteration:
        cause = "that time never comes"
    raise InputError(f'{quoted(cron)} is not a cron expression such as "30 3 * * *": {cause}')
