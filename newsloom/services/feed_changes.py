"""What a feed's entries change: new articles, edits, and the pages still to be fetched."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from typing import Any

from newsloom.db.articles import revision_of
from newsloom.db.feed_entries import KnownEntry
from newsloom.domain import MAX_ID_CHARS, Article, digest
from newsloom.ingest.entries import Entry
from newsloom.ingest.identity import Marks
from newsloom.services.admission import is_same_news

PAGE_TRIES = 3


@dataclass(frozen=True, slots=True)
class Change:
    """An article as it is to be stored. `teaser` is the feed's text, while its page is wanted.

    `page` holds the fields of the last `Visit` to its page, which is due again at `look_at`.
    """

    article: Article
    marks: Marks
    first_seen: datetime
    teaser: str | None = None
    page_tries: int = 0
    page: dict[str, Any] = field(default_factory=dict)
    look_at: datetime | None = None

    @property
    def known(self) -> KnownEntry:
        teaser = self.teaser if self.page_tries else None
        identity = self.article.id, asdict(self.marks), revision_of(self.article)
        return KnownEntry(
            *identity, self.first_seen, teaser, self.page_tries, self.page, self.look_at
        )


def new_id(marks: Marks, feed: str, free_links: Collection[str]) -> str:
    """The link where possible, because summaries cite articles by id."""
    if marks.link in free_links:
        return str(marks.link)
    own = digest(feed, asdict(marks))
    return f"{marks.link[: MAX_ID_CHARS - 9]}#{own[:8]}" if marks.link else own


def first_version(entry: Entry, marks: Marks, id: str, first_seen: datetime) -> Change:
    """Nothing is published after it was seen, whatever a wrong clock or time zone says."""
    published = min(entry.article.published or first_seen, first_seen)
    article = replace(entry.article, id=id, published=published)
    tries = PAGE_TRIES if entry.is_teaser and entry.link else 0
    return Change(article, marks, first_seen, article.text, tries)


def next_version(
    entry: Entry, marks: Marks, known: KnownEntry, stored: Article | None, *, trust_time: bool
) -> Change:
    """With `trust_time`, a new time alone says that the page has something new."""
    change = first_version(entry, marks, known.article_id, known.first_seen)
    if stored is None:
        return change
    before, article = Marks(**known.marks), change.article
    if replace(marks, guid=before.guid, revised=before.revised) == before:
        article = stored
    if marks.link == before.link:
        article = replace(article, url=stored.url)
    # A page's text outlives a new headline, but not a new teaser, which may be a correction.
    if marks.text == before.text and stored.text not in ("", stored.title):
        article = replace(article, text=stored.text)
    edited = (marks.title, marks.text, marks.revised) != (before.title, before.text, before.revised)
    edited |= trust_time and marks.time != before.time
    tries = change.page_tries if edited else known.page_tries
    change = replace(change, article=article, page_tries=tries)
    # An entry that now has its whole text has no more need of its page.
    return replace(change, page=known.page, look_at=known.look_at) if entry.is_teaser else change


def as_stored(known: KnownEntry, stored: Article) -> Change:
    state = known.teaser, known.page_tries, known.page, known.look_at
    return Change(stored, Marks(**known.marks), known.first_seen, *state)


def kept_apart(change: Change, entry: Entry, earlier: Article, feed: str, seen: datetime) -> Change:
    """The change, under an id of its own if it is other news than the `earlier` article.

    Some feeds give each day's notice the GUID or the link of the last one.
    """
    own = first_version(entry, change.marks, new_id(change.marks, feed, ()), seen).article
    is_same_entry = own.published == earlier.published and own.url == earlier.url
    # A live blog's headline and teaser follow its newest post.
    if is_same_entry or change.page.get("newest_post"):
        return change
    if is_same_news(earlier, replace(change.article, published=own.published)):
        return change
    if change.article.text != earlier.text:
        own = replace(own, text=change.article.text)
    return replace(change, article=own, first_seen=seen)
