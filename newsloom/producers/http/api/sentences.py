"""One stage on the caller's own sentences. These run in the server, and store nothing."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import anyio
from fastapi import Query, Request
from pydantic import AfterValidator, BaseModel, Field

from newsloom.errors import TooLargeError
from newsloom.ingest.cleaning import clean_text
from newsloom.kinds import METHODS, Kind
from newsloom.producers.http.api.routing import SUBMIT, api_router
from newsloom.producers.http.context import context_of, holding

MAX_CHARS = 100_000
router = api_router("sentences")
Text = Annotated[str, AfterValidator(clean_text)]
Id = Annotated[Text | int | None, Field(description="Comes back in the answer.")]


class Reports(BaseModel):
    """Sentences that report one fact."""

    id: Id = None
    sentences: list[Text] = Field(min_length=1)


class Fused(BaseModel):
    id: Id
    text: str
    language: str
    fused: bool = Field(description="False if the text is one of the sentences, unchanged.")
    keywords: list[str]
    sources: list[int] = Field(description="The sentences that the text stands for, from 0.")


class Passage(BaseModel):
    """Give `sentences` or `text`."""

    id: Id = None
    sentences: list[Text] | None = None
    text: Text | None = None


class Assessment(BaseModel):
    id: Id
    score: float = Field(description="From 0 to 1.")
    weakest: dict[str, int | str] | None = Field(description="The poorest transition.")
    order: list[int] | None = None
    reordered_score: float | None = None
    sentences: list[str] | None = None


@router.post("/fuse", dependencies=SUBMIT, response_model=Fused)
async def fuse_sentences(request: Request, reports: Reports, method: str | None = None) -> Any:
    """Fuse sentences into one that says nothing they do not."""

    def fuse(pipeline: Any, record: dict[str, Any]) -> Any:
        from newsloom.services.fusing import fuse_record

        return fuse_record(pipeline, record, method)

    return await _run(request, fuse, reports)


@router.post(
    "/coherence", dependencies=SUBMIT, response_model=Assessment, response_model_exclude_unset=True
)
async def score_coherence(
    request: Request,
    passage: Passage,
    method: Literal[METHODS[Kind.COHERENCE]] | None = None,  # type: ignore[valid-type]
    reorder: Annotated[bool, Query(description="Add the best order.")] = False,
) -> Any:
    """Score how well a text's sentences follow one another."""

    def assess(pipeline: Any, record: dict[str, Any]) -> Any:
        from newsloom.services.assessing import assess_record

        return assess_record(pipeline, record, method, reorder)

    return await _run(request, assess, passage)


async def _run(request: Request, stage: Callable[..., Any], given: BaseModel) -> Any:
    """One at a time, which leaves the other cores to the workers."""
    context, record = context_of(request), given.model_dump()
    for name in ("text", "sentences"):
        if sum(map(len, record.get(name) or ())) > MAX_CHARS:
            raise TooLargeError(f"{name}: over the limit of {MAX_CHARS:,} characters")
    with holding(request):
        return await anyio.to_thread.run_sync(
            lambda: stage(context.pipeline, record), limiter=context.inference
        )
