"""What a submission may do to the articles and stories that are stored under its ids."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection

from newsloom.db import arrivals, articles, members, takedowns
from newsloom.db.intake import Aside
from newsloom.db.members import Holding
from newsloom.db.portable import lock_ids
from newsloom.domain import Article, ReadyStory, story_id_for
from newsloom.errors import ConflictError
from newsloom.ingest.cleaning import quoted
from newsloom.search.likeness import has_grown, likeness, opening_terms

# Of two articles drawn from one day's news, 1 pair in 100 reaches 0.2, and 1 in 1,000 reaches 0.35.
# A teaser and its full text reach 0.4.
_CORRECTION = 0.35
_SAME_EVENT = 0.2
_ARTICLES_COMPARED = 10
_REMEDY = "give it another id or none, or ask to replace (--replace, or replace=true)"

Item = Article | ReadyStory


class Gathered(ReadyStory):
    """Loose articles taken as one story. Nobody chose its id, so it may get another."""


class Sifted(NamedTuple):
    admitted: list[Item]
    refused: list[ConflictError]


@dataclass(frozen=True)
class Admission:
    """`live` and `listed` are the submission's. With `replace`, other news may take a used id."""

    live: bool
    listed: bool
    replace: bool

    def reserve(self, connection: Connection, items: Sequence[Item]) -> Sifted:
        """As `sift`, and no other submission can use the ids until this transaction ends."""
        lock_ids(connection, (item.id for item in items))
        return self.sift(connection, items)

    def sift(self, connection: Connection, items: Sequence[Item]) -> Sifted:
        """The items that may be stored, and why each of the others may not."""
        stories = [item.id for item in items if isinstance(item, ReadyStory)]
        held = members.holdings(connection, stories)
        deleted: set[Article] = set()
        earlier: dict[str, Article] = {}
        if not self.replace:
            deleted = takedowns.repeated(connection, list(_documents(items)))
            loose = [item.id for item in items if isinstance(item, Article)]
            earlier = arrivals.articles(connection, loose) if self.live else {}

        refused = []
        admitted: list[Item] = []
        given: dict[str, ReadyStory] = {}
        for item in items:
            try:
                for article in _documents([item]):
                    if article in deleted:
                        raise ConflictError(
                            f"article {quoted(article.id)} was taken down; "
                            "to store it again, ask to replace (--replace, or replace=true)"
                        )
                if isinstance(item, Article):
                    _check_correction(earlier.get(item.id), item)
                    admitted.append(item)
                else:
                    before = held.get(item.id), given.get(item.id)
                    admitted.append(self._story(connection, item, *before))
                    given[item.id] = item
            except ConflictError as error:
                refused.append(error)
        return Sifted(admitted, refused)

    def _story(
        self,
        connection: Connection,
        story: ReadyStory,
        held: Holding | None,
        given: ReadyStory | None,
    ) -> Item:
        """`given` is an earlier story of this submission with the same id."""
        revisions = sorted(map(articles.revision_of, story.documents))
        gathered = isinstance(story, Gathered)
        if held and sorted(held.revisions) == revisions and (gathered or not held.live):
            return story
        if held and (held.live or not (self.listed or held.private)):
            cause = (
                "is a live story, which only loose articles join; give the ready story another "
                "id, or submit its articles without one"
            )
        elif self.replace or self._continues(connection, story, revisions, held, given):
            return story
        else:
            cause = f"already holds other news, which this would replace; {_REMEDY}"
        if gathered:
            return ReadyStory(story_id_for([story.id, *revisions]), story.documents)
        if not self.listed:
            return Aside(story.id, story.documents)
        raise ConflictError(f"story {quoted(story.id)} {cause}")

    def _continues(
        self,
        connection: Connection,
        story: ReadyStory,
        revisions: list[str],
        held: Holding | None,
        given: ReadyStory | None,
    ) -> bool:
        """Whether it keeps one of the articles that its id has, or reports their event again."""
        before: Sequence[Article]
        if given:
            before = given.documents
        elif held and held.revisions and set(held.revisions).isdisjoint(revisions):
            before = articles.load(connection, held.revisions[-_ARTICLES_COMPARED:])
        else:
            return True
        if len(before) == len(story.documents) == 1:
            return is_same_news(before[0], story.documents[0])
        if {_words(each) for each in before} & {_words(each) for each in story.documents}:
            return True
        old = [(each, opening_terms(each)) for each in before[-_ARTICLES_COMPARED:]]
        return any(
            likeness(new_terms, old_terms) >= _SAME_EVENT and not _is_another_notice(other, one)
            for one in story.documents
            for new_terms in [opening_terms(one)]
            for other, old_terms in old
        )


def is_same_news(earlier: Article, later: Article) -> bool:
    """Whether the later one is a correction or an update. At one address, it may differ more."""
    if (earlier.title, earlier.text) == (later.title, later.text):
        return True
    least = _SAME_EVENT if later.url and later.url == earlier.url else _CORRECTION
    is_alike = (
        _words(earlier) == _words(later)
        or likeness(opening_terms(earlier), opening_terms(later)) >= least
        or has_grown(earlier, later)
    )
    return is_alike and not _is_another_notice(earlier, later)


def _is_another_notice(earlier: Article, later: Article) -> bool:
    from newsloom.models.text.notices import is_another_notice  # Few submissions need it.

    return is_another_notice(earlier, later)


def _check_correction(earlier: Article | None, article: Article) -> None:
    if earlier and not is_same_news(earlier, article):
        raise ConflictError(
            f"article {quoted(article.id)} reads as other news than the one stored under that id; "
            + _REMEDY
        )


def _words(article: Article) -> str:
    return article.text.strip() or article.title


def _documents(items: Sequence[Item]) -> Iterator[Article]:
    for item in items:
        yield from item.documents if isinstance(item, ReadyStory) else (item,)
