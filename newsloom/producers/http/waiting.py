"""Waiting for jobs without holding a thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import monotonic

import anyio
from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from newsloom.domain import Summary
from newsloom.producers.http.access import jobs_for
from newsloom.producers.http.context import context_of
from newsloom.services.waiting import Waiter


@dataclass
class Outcome:
    summaries: list[Summary] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    pending: int = 0


async def wait_for(request: Request, job_ids: Sequence[str], seconds: float) -> Outcome:
    """What the jobs have made, in order, when all have ended or the time is up."""
    context, outcome = context_of(request), Outcome()
    waiter = Waiter(context.client.backend, job_ids, jobs=jobs_for(request))
    deadline = monotonic() + seconds
    while waiter.remaining:
        for each in await run_in_threadpool(waiter.look):
            if isinstance(each, Summary):
                outcome.summaries.append(each)
            else:
                outcome.errors.append(str(each))
        if waiter.remaining and waiter.unfinished:
            if monotonic() >= deadline or context.stopping() or await request.is_disconnected():
                break
            await anyio.sleep(waiter.pause)
    outcome.pending = waiter.remaining
    return outcome
