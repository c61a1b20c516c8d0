"""Jobs."""

from contextlib import nullcontext
from dataclasses import asdict, dataclass, field

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from newsloom.domain import Job, JobKind, JobState, Page, Summary
from newsloom.producers.http.access import jobs_for
from newsloom.producers.http.api.routing import (
    ADMIN,
    DEFAULT_WAIT,
    READ,
    Cursor,
    Limit,
    Timeout,
    Wait,
    api_router,
)
from newsloom.producers.http.context import TheClient, holding
from newsloom.producers.http.waiting import wait_for
from newsloom.services.backend import DEFAULT_PAGE

router = api_router("jobs")


@dataclass(frozen=True)
class JobOutcome(Job):
    """A grouping job stands for the jobs that it makes: all have ended when `pending` is 0."""

    summaries: list[Summary] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    pending: int = 0


@dataclass(frozen=True)
class Changed:
    """How many jobs were changed."""

    jobs: int


@router.get("/jobs", dependencies=READ)
def list_jobs(
    request: Request,
    state: JobState | None = None,
    kind: JobKind | None = None,
    story: str | None = None,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Page[Job]:
    """Jobs, newest first. Those of unlisted and hidden stories need `story`, or `admin`."""
    return jobs_for(request).list(state=state, kind=kind, story=story, cursor=cursor, limit=limit)


@router.get("/jobs/{job:id}", dependencies=READ)
async def get_job(
    request: Request,
    job: str,
    wait: Wait = False,
    timeout: Timeout = DEFAULT_WAIT,
) -> JobOutcome:
    """A job, with the summaries that it has led to."""
    with holding(request) if wait else nullcontext():
        outcome = await wait_for(request, [job], timeout if wait else 0)
    found = await run_in_threadpool(jobs_for(request).get, job)
    if found.state.ended and outcome.pending:  # It may have ended between the two looks.
        outcome = await wait_for(request, [job], 0)
    return JobOutcome(**asdict(found), **vars(outcome))


@router.post("/jobs/{job:id}/retry", dependencies=ADMIN)
def retry_job(client: TheClient, job: str) -> Job:
    """Run a failed or cancelled job again, from the step that it stopped at."""
    return client.jobs.retry(job)


@router.post("/jobs/{job:id}/dismiss", dependencies=ADMIN)
def dismiss_job(client: TheClient, job: str) -> Job:
    """Give up on a failed job, which then counts as cancelled."""
    return client.jobs.dismiss(job)


@router.post("/jobs/retry-failed", dependencies=ADMIN)
def retry_failed_jobs(client: TheClient) -> Changed:
    """Run every failed job again."""
    return Changed(client.jobs.retry_failed())


@router.post("/jobs/dismiss-failed", dependencies=ADMIN)
def dismiss_failed_jobs(client: TheClient) -> Changed:
    """Give up on every failed job."""
    return Changed(client.jobs.dismiss_failed())


@router.post("/jobs/{job:id}/cancel", dependencies=ADMIN)
def cancel_job(client: TheClient, job: str) -> Job:
    """Stop a queued or running job."""
    return client.jobs.cancel(job)
