"""The live stories' index. Profiles and sketches are bytes here; `models.grouping` reads them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import (
    JSON,
    BigInteger,
    Connection,
    Row,
    Text,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    true,
    type_coerce,
    update,
)

from newsloom.db import grouping_turn
from newsloom.db.portable import batches, json_elements, upsert
from newsloom.db.tables.grouping import ArrivalRow, PlacementRow, StoryKeyRow, StoryProfileRow
from newsloom.db.tables.stories import ArticleRow, MemberRow, StoryRow


class Placement(NamedTuple):
    article_id: str
    story_id: str
    revision: str
    sketch: bytes
    profile: bytes
    chars: int


class IndexEntry(NamedTuple):
    story_id: str
    moment: int
    keys: list[int]
    profile: bytes


def whereabouts(connection: Connection, article_ids: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The story and the revision of each of these articles that is in a live story."""
    query = select(PlacementRow.article_id, PlacementRow.story_id, PlacementRow.revision)
    return {
        article: (story, revision)
        for batch in batches(article_ids)
        for article, story, revision in connection.execute(
            query.where(PlacementRow.article_id.in_(batch))
        )
    }


def bylines(
    connection: Connection, stories: Iterable[str]
) -> dict[str, list[Row[*tuple[Any, ...]]]]:
    """Each story's articles, oldest first, without their texts and profiles."""
    member = (MemberRow.story_id == PlacementRow.story_id) & (
        MemberRow.revision == PlacementRow.revision
    )
    query = (
        select(
            *(PlacementRow.story_id, ArticleRow.id, PlacementRow.revision, PlacementRow.sketch),
            *(PlacementRow.chars, PlacementRow.corrected, MemberRow.copy_of),
            *(ArticleRow.title, ArticleRow.published, ArticleRow.url, ArticleRow.source),
            MemberRow.revision.is_(None).label("is_new"),
        )
        .join(ArticleRow, ArticleRow.revision == PlacementRow.revision)
        .outerjoin(MemberRow, member)
        .order_by(ArticleRow.published.nulls_first(), ArticleRow.id)
    )
    found = defaultdict(list)
    for batch in batches(stories):
        for row in connection.execute(query.where(PlacementRow.story_id.in_(batch))):
            found[row[0]].append(row)
    return found


def profiles(connection: Connection, article_ids: Iterable[str]) -> dict[str, bytes]:
    query = select(PlacementRow.article_id, PlacementRow.profile)
    return {
        article: profile
        for batch in batches(article_ids)
        for article, profile in connection.execute(query.where(PlacementRow.article_id.in_(batch)))
    }


def postings(
    connection: Connection, wanted: Sequence[tuple[Sequence[int], int]], most: int
) -> list[list[list[str]]]:
    """For each key of each (keys, moment), its stories: the `most` nearest on either side."""
    found: list[list[list[str]]] = [[[] for _ in keys] for keys, _ in wanted]
    asked = [
        (number, place, key, moment)
        for number, (keys, moment) in enumerate(wanted)
        for place, key in enumerate(keys)
    ]
    lookup = _lookup(connection.dialect.name, most)
    for number, place, before, after in connection.execute(lookup, {"asked": asked}):
        found[number][place] = sorted([*(before or ()), *(after or ())])
    return found


def entries(connection: Connection, stories: Iterable[str]) -> dict[str, tuple[bytes, bool]]:
    """What `index` stored for each story that is live, and whether the story is listed."""
    query = select(StoryProfileRow.story_id, StoryProfileRow.profile, StoryRow.listed)
    query = query.join(StoryRow, StoryRow.id == StoryProfileRow.story_id)
    return {
        story: (profile, listed)
        for batch in batches(stories)
        for story, profile, listed in connection.execute(query.where(StoryRow.id.in_(batch)))
    }


def taken_ids(connection: Connection, wanted: Iterable[str]) -> set[str]:
    """Those that a story has, or had before it was merged."""
    return {
        story
        for batch in batches(wanted)
        for story in connection.scalars(select(StoryRow.id).where(StoryRow.id.in_(batch)))
    }


def place(connection: Connection, arrived: Sequence[Placement]) -> None:
    if arrived:
        statement = upsert(connection, PlacementRow)
        replaced = ("story_id", "revision", "sketch", "profile", "chars")
        statement = statement.on_conflict_do_update(
            index_elements=[PlacementRow.article_id],
            set_={name: statement.excluded[name] for name in replaced},
        )
        connection.execute(statement, [each._asdict() for each in arrived])


def merge(connection: Connection, merges: Mapping[str, str]) -> None:
    """Give the articles of each story in `merges` to the story that it maps to."""
    unindex(connection, merges)
    for story, survivor in merges.items():
        ours = update(PlacementRow).where(PlacementRow.story_id == story)
        connection.execute(ours.values(story_id=survivor))


def move(connection: Connection, article_ids: Iterable[str], story: str) -> None:
    for batch in batches(article_ids):
        ours = update(PlacementRow).where(PlacementRow.article_id.in_(batch))
        connection.execute(ours.values(story_id=story))


def mark_corrected(connection: Connection, stories: Collection[str]) -> None:
    ours = update(PlacementRow).where(PlacementRow.story_id.in_(stories))
    connection.execute(ours.values(corrected=True))


def corrected(connection: Connection, most: int) -> dict[str, str]:
    """The story of each article that an operator has placed, by revision, newest first."""
    query = select(PlacementRow.revision, PlacementRow.story_id).where(PlacementRow.corrected)
    query = query.join(ArticleRow, ArticleRow.revision == PlacementRow.revision)
    rows = connection.execute(query.order_by(ArticleRow.received.desc()).limit(most))
    return {row.revision: row.story_id for row in rows}


def forget_articles(connection: Connection, article_ids: Iterable[str]) -> None:
    for batch in batches(article_ids):
        for table in (PlacementRow, ArrivalRow):
            connection.execute(delete(table).where(table.article_id.in_(batch)))


def index(connection: Connection, entries: Sequence[IndexEntry]) -> None:
    if not entries:
        return
    unindex(connection, [entry.story_id for entry in entries])
    connection.execute(insert(StoryProfileRow), [each._asdict() for each in entries])
    keys = json_elements(connection.dialect.name, StoryProfileRow.keys)
    key = cast(cast(keys.c.value, Text), BigInteger)
    rows = select(key, StoryProfileRow.moment, StoryProfileRow.story_id)
    rows = rows.join_from(StoryProfileRow, keys, true())
    for batch in batches(entry.story_id for entry in entries):
        theirs = rows.where(StoryProfileRow.story_id.in_(batch))
        connection.execute(insert(StoryKeyRow).from_select(["key", "moment", "story_id"], theirs))


def forget_stories(connection: Connection, stories: Collection[str]) -> None:
    """No later article joins these stories, and one of their own that comes again is new."""
    grouping_turn.revoke(connection)
    unindex(connection, stories)
    for batch in batches(stories):
        theirs = PlacementRow.story_id.in_(batch)
        # An edit that still waits for its job keeps its row.
        settled = select(PlacementRow.article_id).where(theirs)
        connection.execute(
            delete(ArrivalRow).where(
                ArrivalRow.article_id.in_(settled),
                ArrivalRow.revision.in_(select(PlacementRow.revision).where(theirs)),
            )
        )
        connection.execute(delete(PlacementRow).where(theirs))


def unindex(connection: Connection, stories: Iterable[str]) -> None:
    columns = (StoryProfileRow.story_id, StoryProfileRow.moment, StoryProfileRow.keys)
    one_key = delete(StoryKeyRow).where(
        *(column == bindparam(column.key) for column in StoryKeyRow.__table__.columns)
    )
    for batch in batches(stories):
        theirs = delete(StoryProfileRow).where(StoryProfileRow.story_id.in_(batch))
        if keys := _key_rows(connection.execute(theirs.returning(*columns))):
            connection.execute(one_key, keys)


def _key_rows(entries: Iterable[Any]) -> list[dict[str, Any]]:
    return [
        {"key": key, "moment": entry.moment, "story_id": entry.story_id}
        for entry in entries
        for key in entry.keys
    ]


@cache
def _lookup(dialect: str, most: int) -> Any:
    """Two short walks along the primary key for each key, all in one round trip."""
    asked = json_elements(dialect, bindparam("asked", type_=JSON))
    fields = (cast(type_coerce(asked.c.value, JSON)[n].as_string(), BigInteger) for n in range(4))
    number, place, key, at = fields
    moment, story = StoryKeyRow.moment, StoryKeyRow.story_id
    holders = select(story).where(StoryKeyRow.key == key).correlate(asked)
    walks = (
        holders.where(moment <= at).order_by(moment.desc(), story.desc()).limit(most).subquery(),
        holders.where(moment > at).order_by(moment, story).limit(most).subquery(),
    )
    gather = func.json_group_array if dialect == "sqlite" else func.json_agg
    sides = (select(gather(walk.c.story_id, type_=JSON)).scalar_subquery() for walk in walks)
    return select(number, place, *sides).select_from(asked).where(holders.exists())
