"""Submitting."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from anyio import to_thread
from fastapi import Body, Header, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field, SkipValidation

from newsloom.client import Client
from newsloom.domain import (
    MAX_ARTICLE_CHARS,
    MAX_ID_CHARS,
    MAX_METADATA_BYTES,
    MAX_STORY_ARTICLES,
    Article,
    Grouping,
    Job,
    Options,
    Summary,
)
from newsloom.errors import InputError, TooLargeError
from newsloom.kinds import METHODS, Kind
from newsloom.producers.http.access import demand, jobs_for
from newsloom.producers.http.api.routing import DEFAULT_WAIT, SUBMIT, Timeout, Wait, api_router
from newsloom.producers.http.context import TheClient, context_of, holding
from newsloom.producers.http.problems import Problem
from newsloom.producers.http.waiting import wait_for
from newsloom.services.inputs import parse_inputs
from newsloom.services.tokens import Right

MAX_RECORDS = 10_000
router = api_router("articles")
Ceiling = Annotated[int | None, Field(ge=1, le=MAX_ARTICLE_CHARS, description="A hard ceiling.")]


class NewArticle(BaseModel):
    """Without an id, it gets one from its content. Other fields are ignored."""

    text: str = Field("", max_length=MAX_ARTICLE_CHARS, description="Needed unless it has a title.")
    id: str | None = Field(None, max_length=MAX_ID_CHARS)
    title: str | None = None
    published: datetime | None = None
    url: str | None = Field(None, description="Shown as a link, and never fetched.")
    source: str | None = Field(None, description="The outlet's name.")
    metadata: dict[str, Any] = Field(
        default_factory=dict,
        description=f"Your own fields, returned as given: up to {MAX_METADATA_BYTES:,} bytes.",
    )


class NewStory(BaseModel):
    """Articles that are known to report one story."""

    id: str | None = Field(None, max_length=MAX_ID_CHARS)
    documents: list[NewArticle] = Field(min_length=1, max_length=MAX_STORY_ARTICLES)


# The models only describe: records are read by the same code as those of a file.
Records = Annotated[
    SkipValidation[NewArticle | NewStory | list[NewArticle | NewStory] | str],
    Body(description="A record, a list of records, JSON Lines, or one `text/plain` article."),
]


class Wishes(BaseModel):
    # A misspelt ceiling must not pass for none.
    model_config = ConfigDict(extra="forbid")

    wait: Wait = False
    timeout: Timeout = DEFAULT_WAIT
    grouping: Grouping = Field(Grouping.AUTO, description="How loose articles become stories.")
    listed: bool = Field(True, description="If false, the stories are read only by their ids.")
    replace: bool = Field(False, description="Lets other news take an id that is in use.")
    words: Ceiling = None
    chars: Ceiling = None
    sentences: Ceiling = None
    method: Literal[METHODS[Kind.EXTRACTION]] = Options().method  # type: ignore[valid-type]
    stages: str | None = Field(None, description="The stages to run, in order.")
    query: str | None = Field(None, max_length=1_000, description="Steers the summary.")


@dataclass(frozen=True)
class Receipt:
    """`summaries` and `errors` are filled only with `wait`. `pending` jobs go on."""

    jobs: list[Job]
    summaries: list[Summary]
    errors: list[str]
    pending: int


@router.post(
    "/articles",
    dependencies=SUBMIT,
    status_code=202,
    response_description="Accepted, and not waited for to the end",
    responses={
        200: {"model": Receipt, "description": "Summarised"},
        409: {"model": Problem, "description": "An id holds other news, or a live story"},
        413: {"model": Problem, "description": "Past a limit"},
        424: {"model": Receipt, "description": "A job failed or was cancelled"},
        429: {"model": Problem, "description": "The backlog is full"},
    },
)
async def submit_articles(
    request: Request,
    response: Response,
    client: TheClient,
    records: Records,
    wishes: Annotated[Wishes, Query()],
    idempotency_key: Annotated[str | None, Header(max_length=MAX_ID_CHARS)] = None,
) -> Receipt:
    """Submit articles or ready stories: all of them or, if one is bad, none."""

    def accept() -> list[Job]:
        return _accept(client, request, records, wishes, idempotency_key)

    with holding(request):
        jobs = await to_thread.run_sync(accept, limiter=context_of(request).submitting)
    if not wishes.wait:
        response.headers["Location"] = f"/api/jobs/{jobs[0].id}"
        return Receipt(jobs, [], [], sum(not job.state.ended for job in jobs))

    ids = [job.id for job in jobs]
    with holding(request):
        outcome = await wait_for(request, ids, wishes.timeout)
    response.status_code = 202 if outcome.pending else 424 if outcome.errors else 200
    response.headers["Location"] = f"/api/jobs/{ids[0]}"
    return Receipt(await run_in_threadpool(jobs_for(request).get_many, ids), **vars(outcome))


def _accept(
    client: Client, request: Request, records: Any, wishes: Wishes, key: str | None
) -> list[Job]:
    records = _unwrapped(records)
    if len(records) > MAX_RECORDS:
        raise TooLargeError(f"body: over the limit of {MAX_RECORDS:,} records; send it in parts")
    token = request.state.token
    if (
        wishes.wait
        and wishes.listed
        and wishes.grouping is Grouping.AUTO
        and not token.allows(Right.READ)
        and any(isinstance(item, Article) for item in parse_inputs(records))
    ):
        demand(token, Right.READ, "waiting for articles that join the stored stories")
    jobs = client.submit(
        records, interactive=wishes.wait, key=key, **wishes.model_dump(exclude={"wait", "timeout"})
    )
    return jobs_for(request).shown(jobs)


def _unwrapped(body: Any) -> list[Any]:
    if isinstance(body, dict) and isinstance(body.get("articles"), list):
        if misplaced := sorted(body.keys() & Wishes.model_fields):
            raise InputError(f"{misplaced[0]}: it belongs in the query string, not in the body")
        return body["articles"]
    return body if isinstance(body, list) else [body]
