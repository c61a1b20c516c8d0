"""Which articles each story holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, insert, select

from newsloom.db.portable import batches, now, upsert
from newsloom.db.tables.stories import MemberRow, StoryRow
from newsloom.domain import digest


@dataclass(frozen=True)
class Membership:
    """A story's articles. `sources` counts them without the reprints."""

    story: str
    revisions: tuple[str, ...]
    sources: int
    # The story's version that has these members, once saved; 0 if it does not have them.
    version: int = 0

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
        set_={name: new[name] for name in ("live", "fingerprint", "articles", "sources", "updated")}
        | {"version": StoryRow.version + 1, "merged_into": None},
        where=(differs | ~StoryRow.live) if live else (differs & ~StoryRow.live),
    ).returning(StoryRow.id, StoryRow.version)
    common = {"live": live, "version": 1, "updated": now(connection)}

    saved: list[Membership] = []
    for batch in _without_repeats(stories):
        rows = [
            {"id": each.story, "fingerprint": each.fingerprint, "sources": each.sources}
            | {"articles": len(each.revisions), **common}
            for each in batch
        ]
        changed = dict(connection.execute(statement, rows).tuples().all())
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


def revisions(connection: Connection, story: str) -> list[str]:
    held = select(MemberRow.revision).where(MemberRow.story_id == story)
    return list(connection.scalars(held.order_by(MemberRow.revision)))


def _replace_members(connection: Connection, stories: Sequence[Membership]) -> None:
    if stories:
        ids = [each.story for each in stories]
        connection.execute(delete(MemberRow).where(MemberRow.story_id.in_(ids)))
    rows = [{"story_id": each.story, "revision": r} for each in stories for r in each.revisions]
    if rows:
        connection.execute(insert(MemberRow), rows)


def _without_repeats(stories: Sequence[Membership]) -> list[list[Membership]]:
    """PostgreSQL refuses a statement that upserts one row twice."""
    if len({each.story for each in stories}) < len(stories):
        return [[each] for each in stories]
    return list(batches(stories))
