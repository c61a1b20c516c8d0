"""The pages behind a feed's teasers: the first reading, and later looks for corrections."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from datetime import datetime, timedelta

from newsloom.db import feed_entries
from newsloom.db.feed_entries import KnownEntry
from newsloom.domain import MAX_ID_CHARS, Article, digest
from newsloom.ingest.browser import Browser, Reading, Visit
from newsloom.ingest.entries import Entry
from newsloom.ingest.identity import Marks
from newsloom.services.admission import is_same_news
from newsloom.services.backend import Backend
from newsloom.services.feed_changes import Change

# Each look waits as long as the page has been known, so a page gets eight at most.
_FIRST_LOOK = timedelta(minutes=30)
_LOOKED_AT_FOR = timedelta(days=3)
_LEAST_KEPT = 0.6
_JUDGING = threading.Lock()


class Pages:
    """Serves one poll, which `started` then. A request that fails raises `InputError`."""

    def __init__(
        self, backend: Backend, browser: Browser, known: Mapping[str, KnownEntry], started: datetime
    ) -> None:
        self._backend, self._browser, self._known, self._started = backend, browser, known, started

    def read(self, change: Change) -> list[Change]:
        """The change with its page's text in place of the teaser, and then a live blog's posts."""
        teaser = replace(change.article, text=change.teaser or "")
        reading = self._browser.fetch_full_text(Entry(teaser, None, teaser.url, True))
        change = replace(change, page_tries=0)
        if reading is None:
            return [change]
        has_page_text = bool(change.page) and change.article.text != teaser.text
        if reading.page.posts or not has_page_text or self._has_changed(change.article, reading):
            change = replace(change, article=reading.page.article)
        change = self._noted(change, reading)
        return [change, *self._posts(change, reading)]

    def look_again(self, change: Change) -> list[Change]:
        """As `read`, but the article changes only if its page now reports something else."""
        stored = change.article
        reading = self._browser.read_again(Visit(**change.page), stored.id)
        if reading is None:
            return [self.put_off(change)]
        if reading.page.posts:
            return [self._noted(change, reading), *self._posts(change, reading)]
        fresh = replace(stored, text=reading.page.article.text)
        if fresh != stored and not _may_replace(stored, fresh):
            return [self.put_off(change)]
        if self._has_changed(stored, reading):
            change = replace(change, article=fresh)
        return [self._noted(change, reading)]

    def put_off(self, change: Change) -> Change:
        """Schedule the next look. A live blog is as young as its newest post."""
        newest = Visit(**change.page).newest_post
        born = (
            max(change.first_seen, datetime.fromisoformat(newest)) if newest else change.first_seen
        )
        due = self._started + max(_FIRST_LOOK, self._started - born)
        return replace(change, look_at=due if is_recent(change.article, due) else None)

    def _noted(self, change: Change, reading: Reading) -> Change:
        return self.put_off(replace(change, page=asdict(reading.visit)))

    def _posts(self, blog: Change, reading: Reading) -> Iterator[Change]:
        """Each new or edited post is an article with its own time, by which it is known again."""
        posts: dict[str, Article] = {}
        at_that_time: Counter[datetime | None] = Counter()
        for post in reversed(reading.page.posts):
            at_that_time[post.published] += 1
            own = digest(post.published, at_that_time[post.published])[:8]
            id = f"{blog.article.id[: MAX_ID_CHARS - 9]}#{own}"
            published = min(post.published or self._started, self._started)
            url = post.url or blog.article.url
            posts[id] = replace(blog.article, id=id, text=post.text, published=published, url=url)
        known = {id: self._known[id] for id in posts if id in self._known}
        stored = self._backend.database.read(feed_entries.stored_articles, list(known.values()))
        for id, post in posts.items():
            marks = Marks(id, None, "", None, None, None, "")
            if id not in known:
                yield Change(post, marks, self._started)
            elif id in stored and self._differs(stored[id], replace(stored[id], text=post.text)):
                yield Change(replace(stored[id], text=post.text), marks, known[id].first_seen)

    def _has_changed(self, stored: Article, reading: Reading) -> bool:
        """Counters and offers change with every load, and a correction is there both times."""
        fresh = replace(stored, text=reading.page.article.text)
        if not self._differs(stored, fresh):
            return False
        again = self._browser.read_again(Visit(reading.visit.url), stored.id) or reading
        return self._differs(stored, fresh, replace(stored, text=again.page.article.text))

    def _differs(self, stored: Article, *loads: Article) -> bool:
        """Whether every load has a reported sentence that was not stored, or has lost one."""
        if any(each.text == stored.text for each in loads):
            return False
        from newsloom.models.text.analysis import analyse  # Most polls need no model.

        with _JUDGING:
            judges = self._backend.pipeline.judges()
            analyses = [analyse(each, judges) for each in (stored, *loads)]
            had, *has = ({s.text for s in each.sentences} for each in analyses)
            reported, *reports = ({s.text for s in each.reports} for each in analyses)
        steady = set.intersection(*has)
        # What takes a new form at each load accounts for its stored form too.
        lost = len(reported.difference(*has)) - len(has[0] - steady)
        return bool((reports[0] & steady) - had) or lost > 0


def is_recent(article: Article, moment: datetime) -> bool:
    return article.published is not None and moment - article.published <= _LOOKED_AT_FOR


def _may_replace(stored: Article, fresh: Article) -> bool:
    """A page that has gone behind a paywall shows only its first lines, or something else."""
    return len(fresh.text) >= _LEAST_KEPT * len(stored.text) and is_same_news(stored, fresh)
