"""Reading and steering jobs."""

from collections.abc import Sequence
from dataclasses import replace

from newsloom.db import drafts, jobs, summaries, visibility
from newsloom.db.drafts import StageResult
from newsloom.domain import Job, JobKind, JobState, Page, Summary
from newsloom.services.backend import DEFAULT_PAGE, Backend, page_size


class Jobs:
    """Without `secret`, nothing leads to an unlisted or hidden story whose id was not given."""

    def __init__(self, backend: Backend, *, secret: bool = True) -> None:
        self._backend, self._secret = backend, secret
        self._database = backend.database

    def for_readers(self) -> "Jobs":
        """The jobs as those may see them who are no administrators."""
        return Jobs(self._backend, secret=False)

    def get(self, job: str) -> Job:
        return self.get_many([job])[0]

    def get_many(self, ids: Sequence[str]) -> list[Job]:
        return self.shown(self._database.read(jobs.get, ids))

    def summary(self, job: str) -> Summary | None:
        """What the job made, once it is done."""
        return self._database.read(summaries.of_jobs, [job]).get(job)

    def stages(self, job: str) -> list[StageResult]:
        """The draft that each finished stage left, with its time and its models."""
        return self._database.read(drafts.of_job, job)

    def retry(self, job: str) -> Job:
        self._backend.dispatcher.publish([self._database.write(jobs.retry, job)])
        return self.get(job)

    def retry_failed(self) -> int:
        """Retry every failed job, and return how many there were."""
        tickets = self._database.write(jobs.retry_failed)
        self._backend.dispatcher.publish(tickets)
        return len(tickets)

    def dismiss(self, job: str) -> Job:
        """Give up on a failed job. It counts as cancelled, so it can still be retried."""
        self._database.write(jobs.dismiss, job)
        return self.get(job)

    def dismiss_failed(self) -> int:
        """Dismiss every failed job, and return how many there were."""
        return self._database.write(jobs.dismiss_failed)

    def headline(self, job: str) -> str:
        """What news the job is about. A training run is about none."""
        return self._database.read(jobs.headline, job)

    def cancel(self, job: str) -> Job:
        self._database.write(jobs.cancel, job)
        return self.get(job)

    def shown(self, found: Sequence[Job]) -> list[Job]:
        """A grouping job names the jobs that it made, and an article may join a hidden story."""
        made = [] if self._secret else [id for job in found for id in job.result.get("jobs", ())]
        if not (made and (hidden := self._database.read(visibility.jobs_of_hidden_stories, made))):
            return list(found)
        return [_without(job, hidden) for job in found]

    def list(
        self,
        *,
        state: JobState | None = None,
        kind: JobKind | None = None,
        story: str | None = None,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
    ) -> Page[Job]:
        """Newest first."""
        page = self._database.read(
            jobs.page,
            state=state,
            kind=kind,
            story=story,
            cursor=cursor,
            limit=page_size(limit),
            secret=self._secret,
        )
        return Page(tuple(self.shown(page.items)), page.next)


def _without(job: Job, hidden: set[str]) -> Job:
    if "jobs" not in job.result:
        return job
    made = [each for each in job.result["jobs"] if each not in hidden]
    return replace(job, result={**job.result, "jobs": made})
