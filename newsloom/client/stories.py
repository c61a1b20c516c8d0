"""Reading stories and their summaries."""

from datetime import datetime

from newsloom.client.backend import DEFAULT_PAGE, Backend, page_size
from newsloom.db import articles, members, stories, summaries
from newsloom.domain import Article, Page, Story, SummaryVersion


class Stories:
    def __init__(self, backend: Backend) -> None:
        self._database = backend.database

    def get(self, story: str) -> Story:
        """The id of a story that was merged into another gives that other."""
        return self._database.read(stories.get, story)

    def articles(self, story: str) -> list[Article]:
        """The story's articles as they are now."""
        revisions = self._database.read(members.revisions, self.get(story).id)
        return self._database.read(articles.load, revisions)

    def history(
        self, story: str, *, cursor: str | None = None, limit: int = DEFAULT_PAGE
    ) -> Page[SummaryVersion]:
        """The story's summaries, newest first."""
        return self._database.read(summaries.history, self.get(story).id, cursor, page_size(limit))

    def sources(self, number: int) -> list[Article]:
        """The articles as they were when that version was made. Its spans count in these."""
        return self._database.read(summaries.sources, number)

    def last_number(self) -> int:
        """The number of the newest summary of any story, from which `after` can follow."""
        return self._database.read(summaries.last_number)

    def after(self, number: int, limit: int = DEFAULT_PAGE) -> list[SummaryVersion]:
        """The summaries stored since the one with this number, oldest first."""
        return self._database.read(summaries.after, number, page_size(limit))

    def list(
        self,
        *,
        search: str | None = None,
        language: str | None = None,
        since: datetime | None = None,
        cursor: str | None = None,
        limit: int = DEFAULT_PAGE,
    ) -> Page[Story]:
        """Last changed first. Each word of `search` must be in the title or the summary."""
        return self._database.read(
            stories.page,
            search=search,
            language=language,
            since=since,
            cursor=cursor,
            limit=page_size(limit),
        )
