"""Reading arrivals, and placing them among the live stories in SQL."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from newsloom.db import articles, grouping
from newsloom.db.database import Database
from newsloom.db.grouping import Placement
from newsloom.db.members import Membership
from newsloom.db.portable import batches, now
from newsloom.domain import Article, story_id_for
from newsloom.errors import ModelError
from newsloom.models.grouping.archive import group_profiles
from newsloom.models.grouping.judge import EventJudges
from newsloom.models.grouping.placing import POSTINGS, Group, Sample
from newsloom.models.grouping.profile import SECONDS_A_DAY, Profile, pack, unpack
from newsloom.models.text.analysis import analyse
from newsloom.models.text.copies import sketch
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.judge import Judges
from newsloom.models.text.language import article_language
from newsloom.models.text.stored_analysis import pack_analysis
from newsloom.services import archive
from newsloom.services.archive import Byline, Outline

_LOOKUPS_AT_ONCE = 100
_READ_AT_ONCE = 160


@dataclass(frozen=True, slots=True)
class Arrival:
    """An article as grouping has read it, without its text."""

    byline: Byline
    profile: Profile
    # Packed, for the stages. Without one, they read the article themselves.
    analysis: bytes | None = None

    def placed_in(self, story: str) -> Placement:
        byline = self.byline
        return Placement(
            byline.id, story, byline.revision, byline.sketch, pack(self.profile), byline.chars
        )


def read_arrivals(
    database: Database,
    revisions: Collection[str],
    judges: EventJudges,
    pause: Callable[[], None] = lambda: None,
    at_once: int = _READ_AT_ONCE,
) -> tuple[dict[str, Arrival], dict[str, Exception]]:
    """By revision, the articles in reading order, and why each of the others cannot be read.

    `pause` is called after each part of a long reading, which has `at_once` articles.
    """
    loaded = database.read(articles.load, list(revisions))
    revision_of = dict(zip(map(id, loaded), revisions, strict=True))
    ordered = in_reading_order(loaded)
    by_language = defaultdict(list)
    for article in ordered:
        by_language[article_language(article)].append(article)
    read: dict[str, Arrival] = {}
    faults: dict[str, Exception] = {}

    def attempt(batch: Sequence[Article], language: str) -> None:
        try:
            profiles = judges(language).read(batch)
        except Exception as error:
            if isinstance(error, ModelError) or len(batch) == 1:
                faults.update({revision_of[id(each)]: error for each in batch})
                return
            for article in batch:  # The fault may be one article's own.
                attempt([article], language)
            return
        for article, profile in zip(batch, profiles, strict=True):
            revision = revision_of[id(article)]
            read[revision] = _arrival(article, revision, profile, judges(language).junk)

    for language, ours in by_language.items():
        for number, part in enumerate(batches(ours, at_once)):
            if number:
                pause()
            attempt(part, language)
    in_order = (revision_of[id(article)] for article in ordered)
    return {revision: read[revision] for revision in in_order if revision in read}, faults


def group_alone(arrivals: Collection[Arrival], judges: EventJudges) -> list[Membership]:
    """The stories of a closed collection."""
    bylines = {each.byline.id: each.byline for each in arrivals}
    return [
        archive.membership(
            story_id_for(each.id for each in story),
            [bylines[each.id] for each in story],
            story[0].language,
        )
        for story in group_profiles([each.profile for each in arrivals], judges)
    ]


class SqlArchive:
    """Serves one decision, while its job has the turn."""

    def __init__(self, database: Database, judges: EventJudges) -> None:
        self._database, self._judges = database, judges
        self._now = database.read(now).timestamp()
        self._read_again: list[Placement] = []

    def stories_of(self, article_ids: Collection[str]) -> dict[str, str]:
        found = self._database.read(grouping.whereabouts, article_ids)
        return {article: story for article, (story, _) in found.items()}

    def postings(self, profiles: Sequence[Profile]) -> Iterator[list[list[str]]]:
        def wanted(profile: Profile) -> tuple[list[int], int]:
            moment = self._now if profile.day is None else profile.day * SECONDS_A_DAY
            return archive.index_keys(profile.keys, profile.language), round(moment)

        for batch in batches(profiles, _LOOKUPS_AT_ONCE):
            yield from self._database.read(grouping.postings, list(map(wanted, batch)), POSTINGS)

    def samples(self, stories: Collection[str]) -> dict[str, Sample]:
        entries = self._database.read(grouping.entries, stories)
        # The first release stored arrays after a line of JSON, and no sample.
        outdated = [story for story, (content, _) in entries.items() if b"\n" in content]
        held = self._database.read(archive.read_bylines, outdated) if outdated else {}
        outlines = {
            story: Outline.of(held[story]) if story in held else Outline(**json.loads(content))
            for story, (content, _) in entries.items()
        }
        profiles = self._profiles([id for each in outlines.values() for id in each.sample])
        return {
            story: Sample(
                [profiles[id] for id in each.sample],
                each.articles,
                each.chars,
                locked=each.corrected or not entries[story][1],
            )
            for story, each in outlines.items()
        }

    def profiles(self, story: str) -> list[Profile]:
        bylines = self._database.read(archive.read_bylines, [story]).get(story, [])
        return list(self._profiles([each.id for each in bylines]).values())

    def store(
        self, connection: Connection, groups: Sequence[Group], arrived: Mapping[str, Arrival]
    ) -> list[Membership]:
        """Return the stories, each with its version. `arrived` is by article id."""
        founded = iter(
            archive.new_story_ids(connection, [g.articles for g in groups if not g.stories])
        )
        named = {each.stories[0] if each.stories else next(founded): each for each in groups}
        grouping.place(
            connection, list({each.article_id: each for each in self._read_again}.values())
        )
        merges = {gone: story for story, group in named.items() for gone in group.stories[1:]}
        archive.merge_stories(connection, merges)
        placements = []
        for story, group in named.items():
            grouping.move(connection, [id for id in group.articles if id not in arrived], story)
            placements += [arrived[id].placed_in(story) for id in group.articles if id in arrived]
        grouping.place(connection, placements)
        return archive.save_stories(connection, list(named))

    def _profiles(self, article_ids: Sequence[str]) -> dict[str, Profile]:
        """Those that an earlier release or another encoder made are read again from their texts."""
        packed = self._database.read(grouping.profiles, article_ids)
        profiles = {id: unpack(id, content) for id, content in packed.items()}
        stale = defaultdict(list)
        for profile in profiles.values():
            if not self._judges(profile.language).is_current(profile):
                stale[profile.language].append(profile.id)
        for language, ids in stale.items():
            for batch in batches(
                self._database.read(grouping.whereabouts, ids).values(), _READ_AT_ONCE
            ):
                loaded = self._database.read(articles.load, [revision for _, revision in batch])
                read = self._judges(language).read(loaded)
                for (story, revision), article, profile in zip(batch, loaded, read, strict=True):
                    profiles[article.id] = profile
                    arrival = _arrival(article, revision, profile, self._judges(language).junk)
                    self._read_again.append(arrival.placed_in(story))
        return profiles


def _arrival(article: Article, revision: str, profile: Profile, judges: Judges) -> Arrival:
    analysis = analyse(article, judges)
    # Without a text, the analysis sketches the title less its outlet's name.
    phrases = analysis.sketch if article.text else sketch(article.title)
    byline = Byline(
        story="",
        id=article.id,
        revision=revision,
        sketch=np.array(phrases, "<i4").tobytes(),
        chars=len(article.text),
        corrected=False,
        copy_of=None,
        title=article.title,
        published=article.published,
        url=article.url,
        source=article.source,
        is_new=True,
    )
    return Arrival(byline, profile, pack_analysis(analysis))
