"""What Python callers may pass as articles."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from newsloom.domain import Article, ReadyStory, story_id_for
from newsloom.errors import InputError
from newsloom.ingest.records import UniqueIds, check_story_size, content_id, read_record

# A string is always the text itself, never a path or an address.
Input = str | Mapping[str, Any] | Article | ReadyStory


def parse_inputs(given: Input | Iterable[Input]) -> list[Article | ReadyStory]:
    """Clean and check every input, or raise `InputError` for the first that is bad.

    Blank strings in a list are passed over.
    """
    one = isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable)
    inputs: Iterable[Any] = [given] if one else given  # type: ignore[assignment]
    ids = UniqueIds()
    parsed = []
    for number, each in enumerate(inputs, 1):
        if not one and isinstance(each, str) and not each.strip():
            continue
        where = f"article {number}"
        record = asdict(each) if isinstance(each, Article | ReadyStory) else each
        for read in read_record({"text": record} if isinstance(record, str) else record, where):
            for item in ids.admit(read, where) if isinstance(read, Article) else [read]:
                if isinstance(item, InputError):
                    raise item
                parsed.append(item)
    if not parsed:
        raise InputError("no articles were given, or all were blank")
    return parsed


def as_one_story(articles: list[Article], *, listed: bool = False) -> ReadyStory:
    """An unlisted story is guarded by its id, and anyone can guess a file's name or a row's."""
    check_story_size(articles)
    names = (article.id if listed else content_id(article) for article in articles)
    return ReadyStory(story_id_for(names), tuple(articles))
