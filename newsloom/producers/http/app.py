"""The application: routes, and how failures are shown."""

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse

from newsloom import __version__
from newsloom.producers.http.api import articles, feeds, health, jobs, sentences, stories
from newsloom.producers.http.context import Context
from newsloom.producers.http.envelope import Envelope, refuse_nul
from newsloom.producers.http.problems import EXPLAINED, explain


def create_app(context: Context) -> FastAPI:
    app = FastAPI(
        title="Newsloom",
        summary="Short, sourced summaries of news stories, in English and Chinese.",
        version=__version__,
        # FastAPI's own reference pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(refuse_nul)],
        exception_handlers=dict.fromkeys(EXPLAINED, _refuse),
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.context = context
    app.add_middleware(Envelope)
    for subject in (articles, jobs, stories, sentences, feeds, health):
        app.include_router(subject.router)
    app.include_router(health.probes)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    refusal = explain(error)
    return JSONResponse({"detail": refusal.detail}, refusal.status, refusal.headers)
