"""What a feed holds."""

from dataclasses import dataclass

from newsloom.domain import Article
from newsloom.errors import InputError


@dataclass(frozen=True, slots=True)
class Entry:
    """`guid` and `link` are None where the feed has none, or gives one to several entries.

    `revised` is the feed's own note of the last edit, as it was spelled.
    """

    article: Article
    guid: str | None
    link: str | None
    is_teaser: bool
    revised: str = ""


@dataclass(frozen=True, slots=True)
class ParsedFeed:
    title: str
    entries: tuple[Entry, ...]
    faults: tuple[InputError, ...]
