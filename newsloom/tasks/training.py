"""A training run as a leased job: whichever worker holds the lease goes on from what SQL holds."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

import numpy as np
import safetensors.numpy
from celery import current_task
from sqlalchemy import Connection

from newsloom.artifact import Artifact, slot_name
from newsloom.db import artifacts, leases, training, training_data
from newsloom.db.leases import Claim
from newsloom.db.training import RunState
from newsloom.domain import Record
from newsloom.errors import TooLittleDataError
from newsloom.kinds import KINDS, Kind, choose_method
from newsloom.services.registry import describe
from newsloom.services.training_articles import (
    LANGUAGE_SAMPLE,
    articles_in,
    as_records,
    commonest_language,
    corrected_stories,
)
from newsloom.services.training_records import read_records, write_records
from newsloom.tasks.context import WorkerContext
from newsloom.tasks.leased import JobByJob, Store
from newsloom.training import gate
from newsloom.training.records import text_of
from newsloom.training.run import TrainingRun

_REPORT_SECONDS = 0.5
# After a checkpoint, training goes on for at least this many times as long as it took to save.
_WORK_PER_SAVE = 5


class Runs(JobByJob):
    def prepare(self, claim: Claim) -> Store:
        attempt = _Attempt(self.context, claim)
        try:
            return attempt.make_candidate()
        except TooLittleDataError as error:
            if attempt.run.schedule is None:
                raise
            reason = str(error)  # For a schedule it is no fault: the next run may find more.
        return lambda connection: training.finish(connection, claim.job, RunState.SKIPPED, reason)


class _Attempt:
    def __init__(self, context: WorkerContext, claim: Claim) -> None:
        self._context, self._claim = context, claim
        self._database = context.backend.database
        self.run = self._database.read(training.get, claim.job)
        self._next_report = self._next_save = 0.0

    def make_candidate(self) -> Store:
        plan = self.run.plan
        records = self._records()
        sample = records[:: 1 + len(records) // LANGUAGE_SAMPLE]
        language = plan.language or commonest_language(map(text_of, sample))
        self._wait_for_turn(slot_name(plan.kind, plan.method, language))
        self._report(0, "loading the trainer")
        active = self._active_versions(language)
        pins = sorted(each.id for each in active.values())
        run = TrainingRun(
            *(plan.kind, plan.method, language, self._context.pipeline.runtime),
            seed=plan.seed,
            settings=plan.settings,
            from_scratch=plan.from_scratch,
            active=active,
            checkpoint=self._checkpoint_for(pins),
            report=self._report,
            save=self._save,
        )
        return _storing(self._claim.job, gate.train(self._counted(records), run), pins)

    def _records(self) -> list[Record]:
        """Stored articles are copied at first, so that a resumed run reads the same ones."""
        blob = self._database.read(training.saved, self._claim.job).records
        return read_records(self._database, blob or self._copy_articles())

    def _copy_articles(self) -> str:
        database, job, plan = self._database, self._claim.job, self.run.plan
        self._report(0, "reading the stored articles")
        if KINDS[plan.kind].stored == "corrected story":
            blob, _ = write_records(database, job, corrected_stories(database))
            database.write(training.save, self._claim, records=blob)
            return blob
        stored = articles_in(database, plan.language)
        if (newest := next(stored, None)) is None:
            which = f" in {plan.language!r}" if plan.language else ""
            raise TooLittleDataError(f"too little data: no articles{which} are stored yet")
        until = database.read(training.learned_until, job)
        if self.run.schedule and until and newest.received <= until:
            raise TooLittleDataError("no new articles since the last run")
        blob, _ = write_records(database, job, as_records(chain([newest], stored), plan.kind))
        database.write(training.save, self._claim, records=blob, newest=newest.received)
        return blob

    def _wait_for_turn(self, slot: str) -> None:
        while other := self._database.write(training.take_turn, self._claim, slot):
            self._report(0, f"waiting for run {other}, which is training {slot}")
            time.sleep(2 * _REPORT_SECONDS)

    def _active_versions(self, language: str) -> dict[Kind, Artifact]:
        """The candidate's rival, and the versions of other kinds that its trainer uses."""
        plan, registry = self.run.plan, self._context.pipeline.registry
        methods = {kind: choose_method(kind, None) for kind in KINDS[plan.kind].uses}
        methods[plan.kind] = plan.method
        active = registry.active()
        slots = {kind: slot_name(kind, method, language) for kind, method in methods.items()}
        return {kind: registry.load(active[slot]) for kind, slot in slots.items() if slot in active}

    def _checkpoint_for(self, pins: list[str]) -> dict[str, np.ndarray] | None:
        """One that was made against other versions has other held-out records, and is dropped."""
        saved = self._database.read(training.saved, self._claim.job)
        if saved.checkpoint and saved.pins == pins:
            chunks = training_data.read_blob(self._database, saved.checkpoint)
            return safetensors.numpy.load(b"".join(chunks))
        self._database.write(training.save, self._claim, pins=pins, checkpoint=None)
        return None

    def _counted(self, records: Sequence[Record]) -> Iterator[Record]:
        for number, record in enumerate(records, 1):
            self._report(0, f"reading record {number:,} of {len(records):,}")
            yield record

    def _report(self, share: float, activity: str) -> None:
        """Also how the trainer learns that it was cancelled: this then raises `LeaseLostError`."""
        if time.monotonic() < self._next_report:
            return
        progress = {"progress": round(float(share), 4), "activity": activity}
        self._database.write(leases.report, self._claim, progress)
        # Flower shows a task's last event as its state, and has a column for the result.
        with suppress(Exception):  # A broker that is away must not cost the run.
            current_task.send_event("task-progress", retry=False, result=f"{share:.0%}: {activity}")
        self._next_report = time.monotonic() + _REPORT_SECONDS

    def _save(self, arrays: dict[str, np.ndarray]) -> None:
        if (started := time.monotonic()) < self._next_save:
            return
        content = safetensors.numpy.save({k: np.asarray(v, order="C") for k, v in arrays.items()})
        chunks = artifacts.chunks_of(content)
        blob = training_data.write_blob(self._database, self._claim.job, chunks)
        self._database.write(training.save, self._claim, checkpoint=blob)
        self._next_save = time.monotonic() + _WORK_PER_SAVE * (time.monotonic() - started)


def _storing(run: str, verdict: gate.Verdict, beaten: list[str]) -> Store:
    """The candidate, its promotion and the run's end are one transaction."""
    candidate = verdict.candidate
    row, content = describe(candidate.card, candidate.checksum, "trained"), candidate.to_bytes()

    def store(connection: Connection) -> None:
        artifacts.store(connection, row, content)
        outcome, reason = RunState.REFUSED, verdict.reason
        if verdict.passed and artifacts.promote_over(connection, row["slot"], row["id"], beaten):
            outcome = RunState.PROMOTED
        elif verdict.passed:
            reason = f"another version became active during the run ({reason})"
        training.finish(connection, run, outcome, reason, row["id"], verdict.compared)

    return store
