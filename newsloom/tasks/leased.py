"""What every job's task does around its own work: claim, keep the lease, store, pass on."""

import logging
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pkgutil import resolve_name
from typing import NoReturn

from sqlalchemy import Connection

from newsloom.db import jobs, leases
from newsloom.db.leases import Claim, Holder
from newsloom.domain import BATCH_ARTICLES, Step, Ticket
from newsloom.errors import InputError, LeaseLostError, ModelError, UnavailableError
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.health import (
    HAND_BACK_SECONDS,
    describe,
    is_cuda_error,
    is_explained,
    replace_process,
)

log = logging.getLogger(__name__)

# By name, so that a worker imports only what its queues need.
HANDLERS = {
    Step.EXTRACT: "newsloom.tasks.stages:Stages",
    Step.FUSE: "newsloom.tasks.stages:Stages",
    Step.COHERE: "newsloom.tasks.stages:Stages",
    Step.GROUP: "newsloom.tasks.grouping:Groupings",
    Step.TRAIN: "newsloom.tasks.training:Runs",
}
# In articles. Grouping's encoder does best on a few hundred, and a training run goes alone.
_BATCHES = {Step.GROUP: 300, Step.TRAIN: 0}
# So that a stream of urgent jobs cannot starve the backlog.
_MOST_OVERTAKING = 8
# A batch that takes longer stores what it has, and more often than that lets interactive jobs pass.
_SLICE_SECONDS, _PAUSE_SECONDS = 1.0, 0.1

# Runs in the transaction that ends a job's step. It returns the tickets of any jobs that it adds.
Store = Callable[[Connection], Sequence[Ticket] | None]


class Batch(ABC):
    """The work of jobs that were claimed together. They are `hurried` if others are waiting."""

    def __init__(self, context: WorkerContext, claims: Sequence[Claim], hurried: bool) -> None:
        self.context, self.claims, self.hurried = context, claims, hurried

    @abstractmethod
    def run(self, claim: Claim) -> Claim:
        """Do a job's slow part, outside any transaction. Return its claim at the last step done."""

    @abstractmethod
    def store(self, connection: Connection, claims: Sequence[Claim]) -> Sequence[Ticket]:
        """Store what `run` made for these, perhaps more than once, and return any new jobs."""


class JobByJob(Batch):
    """For work that each job stores by itself."""

    @abstractmethod
    def prepare(self, claim: Claim) -> Store: ...

    def run(self, claim: Claim) -> Claim:
        self._stores[claim.job] = self.prepare(claim)
        return claim

    def store(self, connection: Connection, claims: Sequence[Claim]) -> Sequence[Ticket]:
        return [ticket for each in claims for ticket in self._stores[each.job](connection) or ()]

    @cached_property
    def _stores(self) -> dict[str, Store]:
        return {}


def run_step(context: WorkerContext, step: Step, named: Sequence[str]) -> bool:
    """Do `step` for the jobs that a message names, and for any that should go with or before them.

    Return whether any named job is now at its next step, for Celery's chain to carry further.
    Other unfinished jobs get chains of their own.
    """
    context.health.prove()
    database, holder = context.backend.database, _holder(context, step)
    for turn in range(_MOST_OVERTAKING + 1):
        overtake = context.picks_up and turn < _MOST_OVERTAKING
        claims, overtook = database.write(leases.claim, step, named, holder, overtake=overtake)
        moved = _work(context, claims, hurried=overtook or len(claims) > 1) if claims else []
        in_chain = {c.job for c in moved if c.later and c.step is step and c.job in named}
        _pass_on(context, [claim for claim in moved if claim.job not in in_chain])
        if not overtook:
            break
    return bool(in_chain)


def give_way(context: WorkerContext, holding: Claim) -> None:
    """In a pause of long work, do the interactive jobs that have come meanwhile."""
    if holding.interactive or not (context.picks_up and context.steps):
        return
    database = context.backend.database
    for _ in range(_MOST_OVERTAKING):
        if not (step := database.read(leases.awaited, context.steps)):
            return
        if claims := database.write(leases.claim_awaited, step, _holder(context, step)):
            _pass_on(context, _work(context, claims, hurried=True))


def _holder(context: WorkerContext, step: Step) -> Holder:
    batch = _BATCHES.get(step, BATCH_ARTICLES) if context.picks_up and step in context.steps else 0
    return Holder(context.name, context.settings.lease_seconds, batch)


def _pass_on(context: WorkerContext, moved: Sequence[Claim]) -> None:
    unfinished = [claim.onward for claim in moved if claim.later]
    context.backend.dispatcher.publish(unfinished, batch=BATCH_ARTICLES)


def _work(context: WorkerContext, claims: list[Claim], *, hurried: bool) -> list[Claim]:
    """Return the claims whose results were stored, each at the last step that it got through."""
    moved: list[Claim] = []
    ready: list[Claim] = []
    batch: Batch | None = None
    with _renewing(context, claims):
        stored = paused = time.monotonic()
        for claim in claims:
            if batch and time.monotonic() > stored + _SLICE_SECONDS:
                moved += _store(batch, ready)
                ready, stored = [], time.monotonic()
            if batch and time.monotonic() > paused + _PAUSE_SECONDS:
                give_way(context, claim)
                paused = time.monotonic()
            started = time.perf_counter()
            try:
                # Imported under the lease, so that a broken installation hands jobs back.
                batch = batch or resolve_name(HANDLERS[claim.step])(context, claims, hurried)
                ready.append(done := batch.run(claim))
            except Exception as error:
                if _spoils_the_gpu(error):
                    _leave_the_gpu(context, claims, claim, error)
                _record_failure(context, claim, error)
            else:
                context.health.succeeded(claim.job)
                steps = claim.steps[
                    claim.steps.index(claim.step) : claim.steps.index(done.step) + 1
                ]
                seconds = time.perf_counter() - started
                log.info("%s in %.3f s", ", ".join(steps), seconds, extra=_of(claim))
        return moved + _store(batch, ready) if batch else []


def _store(batch: Batch, ready: list[Claim]) -> list[Claim]:
    def store(connection: Connection) -> tuple[list[Claim], Sequence[Ticket]]:
        still_held = leases.advance(connection, ready)
        held = [claim for claim in ready if claim.job in still_held]
        return held, batch.store(connection, held) if held else []

    backend = batch.context.backend
    try:
        moved, tickets = backend.database.write(store) if ready else ([], [])
    except Exception as error:
        for claim in ready:
            _record_failure(batch.context, claim, error)
        return []
    backend.dispatcher.publish(tickets)
    return moved


def _record_failure(context: WorkerContext, claim: Claim, error: Exception) -> None:
    cause = describe(error, claim.step)
    if isinstance(error, LeaseLostError):
        log.info("%s", error, extra=_of(claim))
    elif context.health.is_to_blame(error):
        log.warning("%s", cause, extra=_of(claim) | {"host_fault": True})
        _put_back(context, claim, cause, HAND_BACK_SECONDS)
        context.health.handed_back(claim.job, cause)
    else:
        _charge(context, claim, error)


def _charge(context: WorkerContext, claim: Claim, error: Exception) -> None:
    cause = describe(error, claim.step)
    # Whoever is waiting would rather hear of a broken artifact now than after every back-off.
    hopeless = isinstance(error, InputError | ModelError if claim.interactive else InputError)
    most = 1 if hopeless else context.settings.max_attempts
    extra = _of(claim) | {"final": claim.attempts >= most}
    log.warning("%s", cause, exc_info=not is_explained(error), extra=extra)
    context.backend.database.write(leases.fail, claim, cause, max_attempts=most)


def _put_back(context: WorkerContext, claim: Claim, cause: str | None, seconds: float) -> None:
    """It waits for the database, because a lease that lapses is charged."""
    while True:
        with suppress(UnavailableError):
            return context.backend.database.write(leases.put_back, claim, cause, seconds)
        time.sleep(1)


def _spoils_the_gpu(error: Exception) -> bool:
    return isinstance(error, RuntimeError) and is_cuda_error(str(error))


def _leave_the_gpu(
    context: WorkerContext, claims: list[Claim], failed: Claim, error: Exception
) -> NoReturn:
    """Only a job that breaks CUDA again, in a new process that has proved itself, is charged."""
    [job] = context.backend.database.read(jobs.get, [failed.job])
    if is_cuda_error(job.error or ""):
        _charge(context, failed, error)
    else:
        cause = describe(error, failed.step)
        log.warning("%s; replacing this process", cause, extra=_of(failed))
        _put_back(context, failed, cause, 0)
    for claim in claims:
        _put_back(context, claim, None, 0)
    replace_process()


@contextmanager
def _renewing(context: WorkerContext, claims: list[Claim]) -> Iterator[None]:
    seconds = context.settings.lease_seconds
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(seconds / 4):
            with suppress(UnavailableError):
                context.backend.database.write(leases.renew, claims, seconds)

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _of(claim: Claim) -> dict[str, object]:
    return {"job": claim.job, "step": claim.step, "attempt": claim.attempts}
