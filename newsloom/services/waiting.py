"""Waiting for jobs. There is no result backend: the outcome is read from SQL."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from newsloom.db import intake, summaries
from newsloom.domain import Job, JobKind, JobState, Summary
from newsloom.errors import JobError, WaitTimeoutError
from newsloom.services.backend import Backend
from newsloom.services.jobs import Jobs

# How many of the jobs that are next in order one look reads.
_WINDOW = 64


class Waiter:
    """Gives the jobs' outcomes in order. A grouping job stands for the jobs that it makes."""

    def __init__(
        self,
        backend: Backend,
        job_ids: Sequence[str],
        *,
        private_worker: bool = False,
        jobs: Jobs | None = None,
    ) -> None:
        self._database, self._jobs = backend.database, jobs or Jobs(backend)
        self._private_worker = private_worker
        self._pending = deque(job_ids)
        self._made: set[str] = set()
        self._started = time.monotonic()
        # The next few jobs that had not ended at the last look.
        self.unfinished: list[Job] = []

    @property
    def remaining(self) -> int:
        return len(self._pending)

    @property
    def pause(self) -> float:
        """How long to sleep before the next look: little, beside the time already spent."""
        return min(max((time.monotonic() - self._started) / 25, 0.005), 0.15)

    def look(self) -> list[Summary | JobError]:
        """The outcomes that have become available since the last look. It does not block."""
        window = self._jobs.get_many(list(islice(self._pending, _WINDOW)))
        # Whoever has waited for a view expects the story to have its own summary too, but must not
        # wait for queues that nobody serves.
        behind = {}
        if beside := [job.result["beside"] for job in window if "beside" in job.result]:
            behind = self._database.read(intake.under_way, beside, self._private_worker)
        self.unfinished = [*(job for job in window if not job.state.ended), *behind.values()]
        ended = []
        for job in window:
            if not job.state.ended or job.result.get("beside") in behind:
                break
            self._pending.popleft()
            if (job.kind, job.state) == (JobKind.GROUPING, JobState.DONE):
                made = [each for each in job.result["jobs"] if each not in self._made]
                self._made.update(made)
                self._pending.extendleft(reversed(made))
                break
            if (job.kind, job.state) != (JobKind.TRAINING, JobState.DONE):
                ended.append(job)
        found = self._database.read(summaries.of_jobs, [job.id for job in ended]) if ended else {}
        return [found.get(job.id) or failure_of(job) for job in ended]

    def outcomes(
        self, timeout: float | None = None, watch: Callable[[list[Job]], None] | None = None
    ) -> Iterator[Summary | JobError]:
        """Block until each outcome is there. `watch` is shown the unfinished jobs meanwhile."""
        while True:
            yield from self.look()
            if not self._pending:
                return
            if not self.unfinished:
                continue
            if timeout is not None and time.monotonic() - self._started > timeout:
                job = self.unfinished[0]
                raise WaitTimeoutError(
                    f"job {job.id} is still {job.state} after {timeout:g} s; is a worker running?"
                )
            if watch:
                watch(self.unfinished)
            time.sleep(self.pause)


def failure_of(job: Job) -> JobError:
    name = f"story {job.story!r} (job {job.id})" if job.story else f"{job.kind} job {job.id}"
    if job.state is JobState.FAILED:
        return JobError(f"{name} failed: {job.error}")
    return JobError(f"{name} was {'cancelled' if job.state is JobState.CANCELLED else 'pruned'}")
