"""Which articles each story holds."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import (
    Connection,
    bindparam,
    case,
    delete,
    func,
    insert,
    literal_column,
    null,
    select,
    tuple_,
    update,
)

from newsloom.db.portable import batches, now, upsert
from newsloom.db.tables.stories import ArticleRow, MemberRow, StoryRow, SummaryRow
from newsloom.domain import digest
from newsloom.errors import InputError

# Twice the sources are worth this much freshness.
_DOUBLING_SECONDS = 12 * 3_600
_FOLLOW_MEMBERS = ("live", "private", "fingerprint", "articles", "sources", "updated", "published")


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
    # Once saved: whether the story is one that its producer kept off the lists.
    private: bool = False

    @property
    def fingerprint(self) -> str:
        return digest(sorted(self.revisions))


@dataclass(frozen=True)
class Holding:
    live: bool
    private: bool
    revisions: list[str]


def save(
    connection: Connection, stories: Sequence[Membership], *, live: bool, private: bool = False
) -> list[Membership]:
    """Give each story these members, and a new version if they are not the ones it had.

    Only live grouping changes a live story, and a `private` submission changes only private ones.
    Any other submission publishes a private story, but leaves a hidden one hidden.
    """
    statement = upsert(connection, StoryRow)
    new = statement.excluded
    differs = StoryRow.fingerprint != new.fingerprint
    if live:
        changes = differs | ~StoryRow.live
    elif private:
        changes = differs & StoryRow.private
    else:
        changes = (differs | StoryRow.private) & ~StoryRow.live
    statement = statement.on_conflict_do_update(
        index_elements=[StoryRow.id],
        set_={name: new[name] for name in (*_FOLLOW_MEMBERS, "rank")}
        # Without parameters of its own, SQLAlchemy sends all the rows in one statement.
        | {"version": StoryRow.version + literal_column("1"), "merged_into": null()}
        | {"listed": case((StoryRow.private, new.listed), else_=StoryRow.listed)}
        | {"title": case((StoryRow.summary_number.is_(None), new.title), else_=StoryRow.title)},
        where=changes,
    ).returning(StoryRow.id, StoryRow.version)
    moment = now(connection)
    kind = {"live": live, "private": private, "listed": not private}

    saved: list[Membership] = []
    for batch in _without_repeats(stories):
        if not private:
            _set_private_summaries_aside(connection, [each.story for each in batch])
        rows = [_story_row(each, moment) | kind for each in batch]
        changed = {row.id: row.version for row in connection.execute(statement, rows)}
        _replace_members(connection, [each for each in batch if each.story in changed])
        found = {
            (each.story, each.fingerprint): (changed[each.story], private)
            for each in batch
            if each.story in changed
        }
        if kept := [each.story for each in batch if each.story not in changed]:
            stored = select(StoryRow.id, StoryRow.fingerprint, StoryRow.version, StoryRow.private)
            for row in connection.execute(stored.where(StoryRow.id.in_(kept))):
                found[row.id, row.fingerprint] = row.version, row.private
        for each in batch:
            version, is_private = found.get((each.story, each.fingerprint), (0, False))
            saved.append(replace(each, version=version, private=is_private))
    return saved


def current(connection: Connection, stories: Sequence[str]) -> list[Membership]:
    """The members and the version that each of these stories has now."""
    held = defaultdict(list)
    query = select(
        StoryRow.id, StoryRow.sources, StoryRow.version, StoryRow.private, MemberRow.revision
    )
    query = query.join(MemberRow, MemberRow.story_id == StoryRow.id).order_by(StoryRow.id)
    for batch in batches(stories):
        for row in connection.execute(query.where(StoryRow.id.in_(batch))):
            held[row.id, row.sources, row.version, row.private].append(row.revision)
    return [
        Membership(story, tuple(revisions), sources, version, private=private)
        for (story, sources, version, private), revisions in held.items()
    ]


def merge(connection: Connection, merges: Mapping[str, str]) -> None:
    """Empty each story in `merges`. Its id, and those that led to it, now lead to its survivor."""
    for story, survivor in merges.items():
        connection.execute(delete(MemberRow).where(MemberRow.story_id == story))
        hidden = connection.scalar(select(~StoryRow.listed).where(StoryRow.id == survivor))
        connection.execute(
            update(StoryRow)
            .where((StoryRow.id == story) | (StoryRow.merged_into == story))
            .values(merged_into=survivor, articles=0, sources=0, updated=now(connection))
            .values(listed=not hidden)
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


def bylines(connection: Connection, stories: Sequence[str]) -> list[tuple[str, str, str]]:
    """The story, the source and the address of these stories' articles: reprints last."""
    outlet, address = func.coalesce(ArticleRow.source, ""), func.coalesce(ArticleRow.url, "")
    query = select(MemberRow.story_id, outlet, address).where(MemberRow.story_id.in_(stories))
    query = query.join(ArticleRow, ArticleRow.revision == MemberRow.revision)
    query = query.order_by(MemberRow.copy_of.is_not(None), ArticleRow.published, ArticleRow.id)
    return [(story, source, url) for story, source, url in connection.execute(query)]


def holdings(connection: Connection, stories: Sequence[str]) -> dict[str, Holding]:
    """What each of these ids holds, if it is a story's."""
    query = select(StoryRow.id, StoryRow.live, StoryRow.private, MemberRow.revision)
    query = query.outerjoin(MemberRow, MemberRow.story_id == StoryRow.id)
    found: dict[str, Holding] = {}
    for batch in batches(set(stories)):
        for row in connection.execute(query.where(StoryRow.id.in_(batch))):
            holding = found.setdefault(row.id, Holding(row.live, row.private, []))
            if row.revision:
                holding.revisions.append(row.revision)
    return found


def revisions(connection: Connection, story: str, after: str = "") -> list[str]:
    """Oldest first: all of them, or those that follow the revision `after`."""
    held = select(MemberRow.revision).join(ArticleRow, ArticleRow.revision == MemberRow.revision)
    held = held.where(MemberRow.story_id == story)
    published, id = ArticleRow.published, ArticleRow.id
    if after:
        last = connection.execute(select(published, id).where(ArticleRow.revision == after)).first()
        if last is None:
            raise InputError("cursor: not one that this list gave out, or its article was deleted")
        if last.published is None:
            held = held.where(published.is_not(None) | (id > last.id))
        else:
            held = held.where(tuple_(published, id) > tuple(last))
    return list(connection.scalars(held.order_by(published.nulls_first(), id)))


def _story_row(story: Membership, moment: datetime) -> dict[str, Any]:
    return {
        "id": story.story,
        "fingerprint": story.fingerprint,
        "version": 1,
        "articles": len(story.revisions),
        "sources": story.sources,
        "updated": moment,
        "published": story.published,
        "rank": rank_of(story.sources, min(story.published or moment, moment)),
        "title": next(iter(story.headlines), ""),
        "language": story.language,
    }


def _set_private_summaries_aside(connection: Connection, stories: list[str]) -> None:
    """Those of these stories that are private are about to be published, but not their past."""
    private = update(StoryRow).where(StoryRow.id.in_(stories), StoryRow.private)
    # A job for an earlier version that is still under way must not become current either.
    private = private.values(summary_number=None, summary_version=StoryRow.version + 1)
    if ids := connection.scalars(private.returning(StoryRow.id)).all():
        theirs = update(SummaryRow).where(SummaryRow.story_id.in_(ids))
        connection.execute(theirs.values(is_view=True))


def _replace_members(connection: Connection, stories: Sequence[Membership]) -> None:
    """Only the rows that differ are written, since a large story gains one article at a time."""
    if not stories:
        return
    columns = (MemberRow.story_id, MemberRow.revision, MemberRow.copy_of)
    held = select(*columns).where(MemberRow.story_id.in_([each.story for each in stories]))
    before = set(map(tuple, connection.execute(held)))
    after = {
        (each.story, revision, each.copies.get(revision))
        for each in stories
        for revision in each.revisions
    }
    if gone := before - after:
        one = delete(MemberRow).where(
            MemberRow.story_id == bindparam("story"), MemberRow.revision == bindparam("member")
        )
        connection.execute(one, [{"story": row[0], "member": row[1]} for row in gone])
    if added := after - before:
        names = [column.key for column in columns]
        connection.execute(insert(MemberRow), [dict(zip(names, row, strict=True)) for row in added])


def _without_repeats(stories: Sequence[Membership]) -> list[list[Membership]]:
    """PostgreSQL refuses a statement that upserts one row twice."""
    if len({each.story for each in stories}) < len(stories):
        return [[each] for each in stories]
    return list(batches(stories))
