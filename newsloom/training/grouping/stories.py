"""Labelled stories, from the records that training and evaluation are given."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from newsloom.domain import Article, Record
from newsloom.errors import InputError
from newsloom.models.grouping.archive import AT_ONCE
from newsloom.models.grouping.pool import GENRES
from newsloom.training.records import read_articles

# Lists of reports, each list of one event.
Stories = list[list[Article]]

# Pairs grow with the square of a story, and more of them teach nothing new.
_MOST_IN_STORY = 200


@dataclass(frozen=True)
class Day:
    """Stories that were labelled together, so that articles of two of them are of two events."""

    language: str
    stories: Stories
    # The ids of the articles of each of `GENRES`.
    genres: Mapping[str, set[str]]
    # Written examples of events that look alike, to set among this day's articles.
    scenes: Sequence[Stories] = ()


def as_stories(records: Iterable[Record]) -> Iterator[Record]:
    """One record for each story. Loose articles name theirs by "story"; null is a one-off."""
    stories = defaultdict(list)
    for number, record in enumerate(records, 1):
        if "documents" in record:
            yield record
        elif "story" not in record:
            raise InputError(f'record {number}: needs "story" to name its true story, or null')
        else:
            label = number if record["story"] in (None, "") else str(record["story"])
            stories[str(record.get("day", "")), record.get("split") == "test", label].append(record)
    for (day, is_test, _), documents in stories.items():
        yield {"day": day, "documents": documents} | ({"split": "test"} if is_test else {})


def read_story(record: Record, number: int) -> list[Article]:
    """The articles' ids begin with the story's `number`."""
    articles = zip(read_articles(record), record.get("documents", [record]), strict=True)
    return [
        replace(
            article,
            id=f"{number}/{article.id}",
            source=str(given.get("source") or ""),
            url=str(given.get("url") or ""),
        )
        for article, given in articles
    ]


def read_days(records: Sequence[Record], language: str) -> list[Day]:
    """The stories by their "day", if they give one. A long day is cut up by date."""
    named: dict[str, Stories] = defaultdict(list)
    genres: dict[str, set[str]] = {genre: set() for genre in GENRES}
    for number, record in enumerate(records):
        named[str(record.get("day", ""))].append(story := read_story(record, number))
        for article, given in zip(story, record["documents"], strict=True):
            for genre in filter(given.get, GENRES):
                genres[genre].add(article.id)
    days: list[Stories] = []
    for stories in named.values():
        size = AT_ONCE
        for story in sorted(stories, key=lambda story: str(story[0].published)):
            if (size := size + len(story)) > AT_ONCE:
                days.append([])
                size = len(story)
            days[-1].append(story[:_MOST_IN_STORY])
    return [Day(language, day, genres) for day in days]
