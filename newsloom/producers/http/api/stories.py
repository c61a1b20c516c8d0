"""Stories, their history, and the stream of new summaries."""

from collections.abc import AsyncIterable, AsyncIterator
from functools import partial
from typing import Annotated, Literal

import anyio
from fastapi import Depends, Header, HTTPException, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.sse import EventSourceResponse, ServerSentEvent

from newsloom.domain import MAX_QUERY_CHARS, Article, Page, Story, Summary, SummaryVersion
from newsloom.errors import NotFoundError, UnavailableError
from newsloom.producers.formats import to_json
from newsloom.producers.http.access import caller, demand, is_administrator
from newsloom.producers.http.api.articles import Ceiling
from newsloom.producers.http.api.filters import Wanted, refuse_unknown_parameters
from newsloom.producers.http.api.routing import (
    LARGEST_NUMBER,
    READ,
    Cursor,
    Limit,
    api_router,
)
from newsloom.producers.http.context import TheClient, context_of, holding
from newsloom.services.backend import DEFAULT_PAGE, LARGEST_PAGE
from newsloom.services.tokens import Right

router = api_router("stories")
_LOOK_SECONDS = 0.25
PageLimit = Annotated[
    int | None, Query(ge=1, le=LARGEST_PAGE, description="With it, the answer is a page.")
]


@router.get("/stories", dependencies=READ)
def list_stories(
    request: Request,
    client: TheClient,
    wanted: Wanted,
    order: Literal["latest", "top", "match"] = "latest",
    unlisted: Annotated[bool, Query(description="Only those that lists leave out.")] = False,
    cursor: Cursor = None,
    limit: Limit = DEFAULT_PAGE,
) -> Page[Story]:
    """Stories with their summaries: last changed first, by sources and freshness, or by match."""
    if unlisted:
        demand(request.state.token, Right.ADMIN, "listing unlisted stories")
    stories = client.stories
    read = {"latest": stories.list, "top": stories.top, "match": stories.best}[order]
    return read(wanted, unlisted=unlisted, cursor=cursor, limit=limit)


@router.get("/stories/{story:id}", dependencies=READ)
def get_story(client: TheClient, story: str) -> Story:
    """A story. The id of one that was merged into another gives that other."""
    return client.stories.get(story)


@router.get("/stories/{story:id}/summary", dependencies=[*READ, Depends(refuse_unknown_parameters)])
async def view_story(
    request: Request,
    client: TheClient,
    story: str,
    words: Ceiling = None,
    chars: Ceiling = None,
    sentences: Ceiling = None,
    query: Annotated[
        str | None, Query(max_length=MAX_QUERY_CHARS, description="Steers the summary.")
    ] = None,
) -> Summary:
    """A story at another length or under a question. It changes nothing for others."""
    view = partial(
        client.stories.view, story, words=words, chars=chars, sentences=sentences, query=query
    )
    with holding(request):
        return await anyio.to_thread.run_sync(view, limiter=context_of(request).inference)


@router.get("/stories/{story:id}/articles", dependencies=READ)
def get_articles(
    client: TheClient, story: str, cursor: Cursor = None, limit: PageLimit = None
) -> list[Article] | Page[Article]:
    """A story's articles as they are now, oldest first."""
    if limit or cursor:
        return client.stories.page_articles(story, cursor=cursor, limit=limit or DEFAULT_PAGE)
    return client.stories.articles(story)


@router.get("/stories/{story:id}/history", dependencies=READ)
def get_history(
    client: TheClient, story: str, cursor: Cursor = None, limit: Limit = DEFAULT_PAGE
) -> Page[SummaryVersion]:
    """Every summary that a story has had, newest first, with those of stories merged into it."""
    return client.stories.history(story, cursor=cursor, limit=limit)


@router.get("/summaries/{number}/sources", dependencies=READ)
def get_sources(
    request: Request,
    client: TheClient,
    number: Annotated[int, Path(ge=1, le=LARGEST_NUMBER)],
    story: Annotated[str | None, Query(description="Its id, if it is unlisted or hidden.")] = None,
    cursor: Cursor = None,
    limit: PageLimit = None,
) -> list[Article] | Page[Article]:
    """The articles as they were when a summary was made. Its spans count in these."""
    # Numbers run on from 1, so anyone could try them all.
    is_open = client.stories.version(story, number) if story else client.stories.is_listed(number)
    if not (is_open or is_administrator(request)):
        raise NotFoundError(f"there is no summary {number}; for an unlisted story, add story=ID")
    if limit or cursor:
        return client.stories.page_sources(number, cursor=cursor, limit=limit or DEFAULT_PAGE)
    return client.stories.sources(number)


async def _starting_point(
    request: Request,
    client: TheClient,
    after: Annotated[
        int | None, Query(ge=0, le=LARGEST_NUMBER, description="0 starts at the first summary.")
    ] = None,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_NUMBER)] = None,
) -> AsyncIterator[int]:
    """Settled before the response starts, so that nothing stored after it is missed."""
    given = after if last_event_id is None else last_event_id
    with holding(request):
        yield (await run_in_threadpool(client.stories.last_number) if given is None else given)


@router.get("/events", dependencies=READ, response_class=EventSourceResponse)
async def follow_summaries(
    request: Request, number: Annotated[int, Depends(_starting_point)], wanted: Wanted
) -> AsyncIterable[ServerSentEvent]:
    """Each new summary as a server-sent event. Connecting again resumes without a gap."""
    context = context_of(request)
    yield ServerSentEvent(id=str(number), retry=1_000)
    while not context.stopping():
        try:
            versions, reached = await run_in_threadpool(
                context.client.stories.follow, number, wanted
            )
            if versions:
                await run_in_threadpool(caller, request)  # The token may have been revoked.
        except (HTTPException, UnavailableError):
            return
        for version in versions:
            yield ServerSentEvent(
                event="summary", id=str(version.number), raw_data=to_json(version)
            )
        if reached == number:
            await anyio.sleep(_LOOK_SECONDS)
        number = reached
