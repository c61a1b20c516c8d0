"""Which articles each story holds."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, insert, select, update

from newsloom.db.portable import batches, now, upsert
from newsloom.db.tables.stories import ArticleRow, MemberRow, StoryRow
from newsloom.domain import digest

# Twice the sources are worth this much freshness.
_DOUBLING_SECONDS = 12 * 3_600
_SEARCHED_HEADLINES = 30
_FOLLOW_MEMBERS = (
    *("live", "fingerprint", "articles", "sources", "updated"),
    *("published", "rank", "headlines"),
)


@dataclass(frozen=True)
class Membership:
    """A story's articles. `sources` counts them without the reprints."""

    story: str
    revisions: tuple[str, ...]
    sources: int
    # The story's version that has these members, once saved; 0 if it does not have them.
    version: int = 0
    # For each near-duplicate's revision, the id of the article that it copies.
    copies: Mapping[str, str] = field(default_factory=dict)
    # Oldest first. The first is the story's title until it has a summary.
    headlines: tuple[str, ...] = ()
    language: str | None = None
    published: datetime | None = None

    @property
    def fingerprint(self) -> str:
        return digest(sorted(self.revisions))


def save(connection: Connection, stories: Sequence[Membership], *, live: bool) -> list[Membership]:
    """Give each story these members, and a new version if they are not the ones it had.

    Only live grouping changes a live story: a producer that happens to use its id gets a summary
    of what it sent, and takes no article out of the story.
    """
    statement = upsert(connection, StoryRow)
    new = statement.excluded
    differs = StoryRow.fingerprint != new.fingerprint
    statement = statement.on_conflict_do_update(
        index_elements=[StoryRow.id],
        set_={name: new[name] for name in _FOLLOW_MEMBERS}
        | {"version": StoryRow.version + 1, "merged_into": None},
        where=(differs | ~StoryRow.live) if live else (differs & ~StoryRow.live),
    ).returning(StoryRow.id, StoryRow.version)
    moment = now(connection)

    saved: list[Membership] = []
    for batch in _without_repeats(stories):
        rows = [_story_row(each, moment) | {"live": live} for each in batch]
        changed = {row.id: row.version for row in connection.execute(statement, rows)}
        _replace_members(connection, [each for each in batch if each.story in changed])
        versions = {
            (each.story, each.fingerprint): changed[each.story]
            for each in batch
            if each.story in changed
        }
        if kept := [each.story for each in batch if each.story not in changed]:
            stored = select(StoryRow.id, StoryRow.fingerprint, StoryRow.version)
            for story, mark, version in connection.execute(stored.where(StoryRow.id.in_(kept))):
                versions[story, mark] = version
        saved += [
            replace(each, version=versions.get((each.story, each.fingerprint), 0)) for each in batch
        ]
    return saved


def current(connection: Connection, stories: Sequence[str]) -> list[Membership]:
    """The members and the version that each of these stories has now."""
    held = defaultdict(list)
    query = select(StoryRow.id, StoryRow.sources, StoryRow.version, MemberRow.revision)
    query = query.join(MemberRow, MemberRow.story_id == StoryRow.id).order_by(StoryRow.id)
    for batch in batches(stories):
        for row in connection.execute(query.where(StoryRow.id.in_(batch))):
            held[row.id, row.sources, row.version].append(row.revision)
    return [
        Membership(story, tuple(revisions), sources, version)
        for (story, sources, version), revisions in held.items()
    ]


def merge(connection: Connection, merges: Mapping[str, str]) -> None:
    """Empty each story in `merges`. Its id, and those that led to it, now lead to its survivor."""
    for story, survivor in merges.items():
        connection.execute(delete(MemberRow).where(MemberRow.story_id == story))
        connection.execute(
            update(StoryRow)
            .where((StoryRow.id == story) | (StoryRow.merged_into == story))
            .values(merged_into=survivor, articles=0, sources=0, updated=now(connection))
        )


def rank_of(sources: int, newest: datetime) -> int:
    """Orders stories as `sources * 0.5 ** (age / 12 hours)` does, without ever going stale."""
    return round(max(newest.timestamp(), 0) + _DOUBLING_SECONDS * math.log2(max(sources, 1)))


def copies(connection: Connection, story: str) -> dict[str, str]:
    """The id of each of the story's near-duplicates, and that of the article it copies."""
    marked = (
        select(ArticleRow.id, MemberRow.copy_of)
        .join(MemberRow, MemberRow.revision == ArticleRow.revision)
        .where(MemberRow.story_id == story, MemberRow.copy_of.is_not(None))
    )
    return {row.id: row.copy_of for row in connection.execute(marked)}


def revisions(connection: Connection, story: str) -> list[str]:
    """Oldest first."""
    held = select(MemberRow.revision).join(ArticleRow, ArticleRow.revision == MemberRow.revision)
    held = held.where(MemberRow.story_id == story)
    return list(
        connection.scalars(held.order_by(ArticleRow.published.nulls_first(), ArticleRow.id))
    )


def _story_row(story: Membership, moment: datetime) -> dict[str, Any]:
    headlines = list(dict.fromkeys(story.headlines))
    return {
        "id": story.story,
        "fingerprint": story.fingerprint,
        "version": 1,
        "articles": len(story.revisions),
        "sources": story.sources,
        "updated": moment,
        "published": story.published,
        "rank": rank_of(story.sources, min(story.published or moment, moment)),
        "headlines": "\n".join(headlines[-_SEARCHED_HEADLINES:]).casefold(),
        "title": next(iter(headlines), ""),
        "language": story.language,
    }


def _replace_members(connection: Connection, stories: Sequence[Membership]) -> None:
    if stories:
        ids = [each.story for each in stories]
        connection.execute(delete(MemberRow).where(MemberRow.story_id.in_(ids)))
    rows = [
        {"story_id": each.story, "revision": revision, "copy_of": each.copies.get(revision)}
        for each in stories
        for revision in each.revisions
    ]
    if rows:
        connection.execute(insert(MemberRow), rows)


def _without_repeats(stories: Sequence[Membership]) -> list[list[Membership]]:
    """PostgreSQL refuses a statement that upserts one row twice."""
    if len({each.story for each in stories}) < len(stories):
        return [[each] for each in stories]
    return list(batches(stories))
