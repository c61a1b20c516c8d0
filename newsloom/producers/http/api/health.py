"""What monitoring asks."""

from dataclasses import replace

from anyio import to_thread
from fastapi import APIRouter, Request, Response

from newsloom.domain import JobState
from newsloom.producers.http.access import jobs_for
from newsloom.producers.http.api.routing import READ, api_router
from newsloom.producers.http.context import TheClient, context_of
from newsloom.producers.http.problems import Problem
from newsloom.producers.metrics import CONTENT_TYPE, render_metrics
from newsloom.services.status import Status

router = api_router("operations", prefix="")
probes = APIRouter(tags=["operations"])


@router.get("/api/status", dependencies=READ)
def get_status(request: Request, client: TheClient) -> Status:
    """Workers, backlog, throughput and failures."""
    status = client.status()
    failures = jobs_for(request).list(state=JobState.FAILED, limit=len(status.failures) or 1)
    return replace(status, failures=failures.items)


@router.get("/metrics", dependencies=READ, responses={200: {"content": {"text/plain": {}}}})
def get_metrics(client: TheClient) -> Response:
    """The status, for Prometheus."""
    return Response(render_metrics(client), media_type=CONTENT_TYPE)


@probes.get("/healthz")
async def check_alive() -> dict[str, str]:
    """The server answers."""
    return {"status": "ok"}


@probes.get("/readyz", responses={503: {"model": Problem}})
async def check_ready(request: Request, client: TheClient) -> dict[str, str]:
    """The database can store work. That is enough to read and submit, even without the broker."""
    await to_thread.run_sync(client.check_health, limiter=context_of(request).probing)
    return {"status": "ok"}
