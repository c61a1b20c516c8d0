"""The written scenes that teach grouping what real days have too little of."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from newsloom.domain import Article
from newsloom.training.grouping.stories import Stories
from recipes.data import LABELS

# How often each scene is staged, and how many are put together for each event.
_STAGINGS = 5
_MIXED = 3
_FLASHES = 2
_TEMPLATE_SHARE = 0.3


class Event(NamedTuple):
    """Reports, the plainest first, with "{A}" for the actor. Any actor of its `kind` will do."""

    kind: str
    deed: str
    actor: str
    reports: list[list[str]]

    def told_of(self, actor: str) -> list[Article]:
        return [
            Article(f"{actor}/{number}", text.replace("{A}", actor), title.replace("{A}", actor))
            for number, (title, text) in enumerate(self.reports)
        ]


def read_scenes(path: Path) -> list[Stories]:
    """Each has a heading, then lines of "event | headline | text"."""
    scenes = []
    for _, *lines in _blocks(path):
        events = defaultdict(list)
        for number, (event, title, text) in enumerate(lines):
            events[event].append(Article(str(number), text, title))
        scenes.append(list(events.values()))
    return scenes


def read_events(language: str) -> dict[str, list[Event]]:
    """By kind of actor. Each has a line "# kind | deed | actor", then "headline | text"."""
    events = defaultdict(list)
    for (kind, deed, actor), *reports in _blocks(LABELS / f"deeds-{language}.txt"):
        events[kind].append(Event(kind, deed, actor, reports))
    return events


def training_scenes(language: str, chance: random.Random) -> list[Stories]:
    """One for each time that it is to be staged."""
    scenes = _STAGINGS * read_scenes(LABELS / f"lookalikes-{language}.txt")
    for events in read_events(language).values():
        for event in _MIXED * events:
            told = _of_one_actor(event, events, chance)
            scenes.append([chance.sample(each, chance.choice((1, 1, 2, 3, 4))) for each in told])
        # A bare flash is mostly its actor's name, so two of them look the most alike.
        for event in _FLASHES * events:
            told = _of_one_actor(event, events, chance)
            scenes.append([each[: chance.randint(1, 2)] for each in told])
    return [scene for scene in scenes if sum(map(len, scene)) > 1]


def _of_one_actor(
    event: Event, events: Sequence[Event], chance: random.Random
) -> Iterator[list[Article]]:
    """The event, other deeds of its actor, and at times the same deed of another actor."""
    actor = chance.choice(events).actor
    drawn = [*chance.sample(events, chance.choice((1, 1, 2, 3))), event]
    for each in {each.deed: each for each in drawn}.values():
        yield each.told_of(actor)
    twins = [e for e in events if e.deed == event.deed and e is not event and e.actor != actor]
    if twins and chance.random() < _TEMPLATE_SHARE:
        twin = chance.choice(twins)
        yield twin.told_of(twin.actor)


def _blocks(path: Path) -> Iterator[list[list[str]]]:
    """The fields of each line. Blank lines part the blocks."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.removeprefix("#").splitlines()
        yield [[field.strip() for field in line.split("|")] for line in lines]
