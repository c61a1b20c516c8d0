"""A story's page."""

import logging
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated

from fastapi import Query, Request, Response

from newsloom.client import Client
from newsloom.domain import Story, SummaryVersion
from newsloom.errors import ModelError
from newsloom.news import Changes
from newsloom.producers.digest.edition import Source
from newsloom.producers.formats import citation_numbers
from newsloom.producers.http.access import jobs_for
from newsloom.producers.http.api.routing import LARGEST_NUMBER
from newsloom.producers.http.context import TheClient
from newsloom.producers.http.page.changes import compare
from newsloom.producers.http.page.evidence import Evidence
from newsloom.producers.http.page.forms import only_for
from newsloom.producers.http.page.rendering import page_router, render
from newsloom.producers.http.page.sources import list_sources
from newsloom.services.tokens import Right

log = logging.getLogger(__name__)
router = page_router()
_VERSIONS_LISTED = 20
Number = Annotated[int | None, Query(ge=0, le=LARGEST_NUMBER)]


@dataclass(frozen=True)
class Development:
    """A step of a story that brought news. `dated` is when the newest of its articles appeared."""

    dated: datetime
    news: Changes


@router.get("/story", dependencies=only_for(Right.READ))
def show_story(
    request: Request,
    client: TheClient,
    id: str,
    version: Number = None,
    job: str | None = None,
    sentence: int | None = None,
    page: Annotated[int, Query(ge=1)] = 1,
    older: Number = None,
) -> Response:
    """The current summary, or the one with this `version` number, or the one that `job` made.

    `page` is of its sources, and the versions that are listed are `older` than that number.
    """
    story = client.stories.get(id)
    current, asked = client.stories.current(story.id), _asked_for(client, story, version, job)
    if (shown := asked or current) is None:
        jobs = jobs_for(request).list(story=story.id, limit=1).items
        return render(request, "unsummarised.html", story=story, job=jobs[0] if jobs else None)
    summary = shown.summary
    is_lost = asked is None and bool(version or job)
    is_view = client.stories.version(story.id, shown.number) is None
    is_current = current is not None and shown.number == current.number

    numbers = citation_numbers(summary.sentences)
    sources = list_sources(client, story.id, shown.number, list(numbers), page)
    comparison = None if is_view else compare(shown, client.stories.before(story.id, shown.number))
    cursor = str(older) if older else None
    return render(
        request,
        "story.html",
        story=story,
        shown=shown,
        is_view=is_view,
        is_current=is_current,
        is_lost=is_lost,
        was_merged=id != story.id,
        this_version={"job": shown.job} if is_view else {"version": shown.number},
        versions=client.stories.history(story.id, cursor=cursor, limit=_VERSIONS_LISTED),
        older=older,
        comparison=comparison,
        developments=_developments(client, story.id) if is_current and comparison else [],
        numbers=numbers,
        sources=sources,
        bylines={article.id: Source.of(article) for article in sources.articles},
        evidence=Evidence(summary.sentences, sources.articles),
        chosen=sentence if not is_lost and 0 < (sentence or 0) <= len(summary.sentences) else None,
    )


def _asked_for(
    client: Client, story: Story, version: int | None, job: str | None
) -> SummaryVersion | None:
    if version:
        return client.stories.version(story.id, version)
    made = client.stories.made_by(job) if job else None
    return made if made and (made.merged_into or made.summary.id) == story.id else None


def _developments(client: Client, story: str) -> list[Development]:
    """Newest first. A story that has had no news since it broke has none."""
    try:
        steps = client.changes.timeline(story, limit=_VERSIONS_LISTED)
    except ModelError as error:  # The summary can be read all the same.
        log.error("%s", error)
        return []
    found = []
    for step in steps:
        if step.sentences and step.created:
            dates = (each.published for each in step.sources if each.published)
            dated = min(max(dates, default=step.created), step.created)
            # Everything was new when the story broke, and its opening stands for that.
            news = step if step.after else replace(step, sentences=step.sentences[:1])
            found.append(Development(dated, news))
    if not any(each.news.after for each in found):
        return []
    return sorted(found, key=lambda each: each.dated, reverse=True)
