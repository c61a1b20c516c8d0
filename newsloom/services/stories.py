"""Reading stories and their summaries."""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from newsloom.db import articles, members, search, stories, summaries, visibility
from newsloom.db.paging import number_in
from newsloom.db.versions import unchanged
from newsloom.domain import Article, Filter, Page, Story, Summary, SummaryVersion
from newsloom.errors import InputError, NotFoundError
from newsloom.ingest.cleaning import clean_text
from newsloom.ingest.links import site_of, web_link
from newsloom.search.query import parse
from newsloom.services.backend import DEFAULT_PAGE, LARGEST_PAGE, Backend, page_size
from newsloom.services.corrections import Corrections

if TYPE_CHECKING:
    from newsloom.services.takedown import Takedown

# Inside the class, `list` names a method.
Articles = list[Article]
Versions = list[SummaryVersion]


class Stories(Corrections):
    """Each list takes a `Filter`, or its fields as keyword arguments, or both."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._database = backend.database

    def get(self, story: str) -> Story:
        """The id of a story that was merged into another gives that other."""
        return self._database.read(stories.get, clean_text(story))

    def list(
        self,
        wanted: Filter | None = None,
        *,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
        **filters: Any,
    ) -> Page[Story]:
        """Last changed first."""
        return self._page(stories.latest, filter_of(wanted, **filters), cursor, limit)

    def top(
        self,
        wanted: Filter | None = None,
        *,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
        **filters: Any,
    ) -> Page[Story]:
        """In a front page's order: twice the sources make up for 12 hours of age."""
        return self._page(stories.top, filter_of(wanted, **filters), cursor, limit)

    def best(
        self,
        wanted: Filter | None = None,
        *,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
        **filters: Any,
    ) -> Page[Story]:
        """Best match for the search first."""
        wanted = filter_of(wanted, **filters)
        if not parse(wanted.search or "").required:
            raise InputError("search: ranking by match needs a word to look for")
        return self._page(stories.best, wanted, cursor, limit)

    def view(self, story: str, **options: Any) -> Summary:
        """The story summarised with these options, in this process. Nothing is stored."""
        settings, found = self._backend.settings, self.get(story)
        wanted = settings.options(**options)
        if found.summary and all(value is None for value in options.values()):
            return found.summary
        if not (documents := self.articles(found.id)):
            raise NotFoundError(f"story {found.id!r} has no articles")
        return self._backend.pipeline.summarize(found.id, documents, wanted)

    def delete(self, story: str) -> "Takedown":
        """Take down a story for good, with its articles and its summaries."""
        from newsloom.services.takedown import delete_story

        return delete_story(self._backend, self.get(story).id)

    def articles(self, story: str) -> Articles:
        """The story's articles as they are now, oldest first."""
        revisions = self._database.read(members.revisions, self.get(story).id)
        return self._database.read(articles.load, revisions)

    def page_articles(
        self, story: str, *, cursor: str | None = None, limit: int = DEFAULT_PAGE
    ) -> Page[Article]:
        """As `articles`, a page at a time."""
        place = clean_text(cursor or "")
        revisions = self._database.read(members.revisions, self.get(story).id, after=place)
        more = len(revisions) > page_size(limit)
        return self._articles(revisions[:limit], revisions[limit - 1] if more else None)

    def copies(self, story: str) -> dict[str, str]:
        """The id of each of the story's near-duplicates, and that of the article it copies."""
        return self._database.read(members.copies, self.get(story).id)

    def current(self, story: str) -> SummaryVersion | None:
        """The story's summary, with its number."""
        return self._database.read(summaries.current, self.get(story).id)

    def cited(self, story_ids: Sequence[str]) -> dict[str, summaries.Cited]:
        """For a digest: these stories' current summaries, and the articles that they cite."""
        return self._database.read(summaries.cited, story_ids)

    def made_by(self, job: str) -> SummaryVersion | None:
        """The job's summary, with its number. A view is found only so."""
        return self._database.read(summaries.of_job, clean_text(job))

    def history(
        self, story: str, *, cursor: str | None = None, limit: int = DEFAULT_PAGE
    ) -> Page[SummaryVersion]:
        """The story's summaries, newest first, with those of the stories merged into it."""
        return self._database.read(summaries.history, self.get(story).id, cursor, page_size(limit))

    def version(self, story: str, number: int) -> SummaryVersion | None:
        """The summary with this number, if the story's history has it."""
        return self._database.read(summaries.numbered, self.get(story).id, number)

    def is_listed(self, number: int) -> bool:
        """Whether the summary with this number is a version of a listed story."""
        return self._database.read(visibility.is_listed_version, number)

    def before(self, story: str, number: int) -> Versions:
        """The last summary before that one of the story, and of each story merged into it."""
        return self._database.read(summaries.before, self.get(story).id, number)

    def outlets(self, story_ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """The outlets of each of these stories, by name or else by site. Reprints come last."""
        found: dict[str, dict[str, str]] = {story: {} for story in story_ids}
        for story, source, url in self._database.read(members.bylines, story_ids):
            if name := source or site_of(web_link(url)):
                found[story].setdefault(name.casefold(), name)
        return {story: tuple(names.values()) for story, names in found.items()}

    def sources(self, number: int, ids: Sequence[str] | None = None) -> Articles:
        """The articles as they were when that version was made, or just those with these `ids`.

        Its spans count in these.
        """
        return self._database.read(summaries.sources, number, ids)

    def source_ids(self, number: int) -> Sequence[str]:
        """The ids of that version's articles, newest first."""
        return list(self._database.read(summaries.source_revisions, number))

    def page_sources(
        self, number: int, *, cursor: str | None = None, limit: int = DEFAULT_PAGE
    ) -> Page[Article]:
        """As `sources`, a page at a time."""
        revisions = self._database.read(summaries.revisions, number)
        start = number_in(cursor or "0")
        end = start + page_size(limit)
        return self._articles(revisions[start:end], str(end) if end < len(revisions) else None)

    def last_number(self) -> int:
        """The number of the newest summary of any story, from which `after` can follow."""
        return self._database.read(summaries.last_number)

    def after(self, number: int, limit: int = DEFAULT_PAGE, **filters: Any) -> Versions:
        """The summaries stored since the one with this number, oldest first."""
        wanted, found = filter_of(None, **filters), list[SummaryVersion]()
        while len(found) < page_size(limit):
            more, reached = self.follow(
                number, wanted, limit if wanted == Filter() else LARGEST_PAGE
            )
            if reached == number:
                break
            found, number = found + more, reached
        return found[:limit]

    def follow(
        self, number: int, wanted: Filter, limit: int = DEFAULT_PAGE
    ) -> tuple[Versions, int]:
        """Of the next summaries after `number`, those that match; and the number reached."""
        if wanted.unlisted:
            raise InputError("unlisted: such stories send no events")
        versions = self._database.read(summaries.after, number, page_size(limit))
        reached = versions[-1].number if versions else number
        if versions:
            repeats = self._database.read(unchanged, versions)
            versions = [each for each in versions if each.number not in repeats]
        if versions and wanted != Filter():
            now_in = {each.number: each.merged_into or each.summary.id for each in versions}
            matching = self._database.read(search.matching_stories, wanted, set(now_in.values()))
            versions = [each for each in versions if now_in[each.number] in matching]
        return versions, reached

    def earliest_change(self, since: datetime) -> datetime:
        """How far back `list` must be read to reach every story that was summarised `since`."""
        return self._database.read(stories.earliest_change, since)

    def _page(
        self, read: Callable[..., Page[Story]], wanted: Filter, cursor: str | None, limit: int
    ) -> Page[Story]:
        page = self._database.read(read, wanted, clean_text(cursor or ""), page_size(limit))
        if not (wanted.search and page.items):
            return page
        found = self._database.read(search.matches, wanted, [story.id for story in page.items])
        items = tuple(replace(story, matches=found.get(story.id, ())) for story in page.items)
        return Page(items, page.next)

    def _articles(self, revisions: Sequence[str], following: str | None) -> Page[Article]:
        return Page(tuple(self._database.read(articles.load, revisions)), following)


def filter_of(wanted: Filter | None = None, **filters: Any) -> Filter:
    """`wanted` with these fields changed. A name that is no filter raises `InputError`."""
    known = [field.name for field in fields(Filter)]
    if unknown := sorted(filters.keys() - known):
        raise InputError(f"{unknown[0]}: there is no such filter; choose {', '.join(known)}")
    return replace(wanted or Filter(), **filters)
