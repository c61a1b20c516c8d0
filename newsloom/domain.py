"""The values that every layer shares. Nothing here does input or output."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Generic, Literal, TypeVar

from newsloom.errors import InputError, TooLargeError
from newsloom.kinds import METHODS, Kind, choose_method

MAX_ARTICLE_CHARS = 1_000_000
MAX_STORY_ARTICLES = 2_000
MAX_STORY_CHARS = 10_000_000
# A larger story is summarised from a choice of this many.
MOST_ARTICLES_READ = 25
MAX_LOOSE_ARTICLES = 100_000
MAX_QUERY_CHARS = 2_000
MAX_SEARCH_CHARS = 300
MAX_METADATA_FILTERS = 20
MAX_SOURCE_CHARS = 300
MAX_METADATA_BYTES = 16_000
MAX_METADATA_DEPTH = 16
MAX_ID_CHARS = 600  # At four bytes each, the most that fits a PostgreSQL index entry.
# The jobs that travel in one message, and that a worker claims together, have about this many.
BATCH_ARTICLES = 64

# One JSON object of a training or evaluation file.
Record = Mapping[str, Any]
Item = TypeVar("Item")


class Stage(StrEnum):
    EXTRACT = "extract"
    FUSE = "fuse"
    COHERE = "cohere"


class Step(StrEnum):
    """Work that has a queue of its own."""

    EXTRACT = "extract"
    FUSE = "fuse"
    COHERE = "cohere"
    GROUP = "group"
    FETCH = "fetch"
    TRAIN = "train"


class Grouping(StrEnum):
    """How loose articles become stories."""

    AUTO = "auto"
    ONE_STORY = "one-story"
    EACH = "each"


class JobKind(StrEnum):
    SUMMARY = "summary"
    GROUPING = "grouping"
    TRAINING = "training"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (JobState.QUEUED, JobState.RUNNING)


def digest(*parts: Any) -> str:
    """An id that depends on nothing but `parts`, so that repeating a request repeats no work."""
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]


def story_id_for(article_ids: Iterable[str]) -> str:
    """The id of a story that these articles found."""
    return f"story-{digest(sorted(article_ids))[:16]}"


def checked_metadata(given: Any) -> dict[str, Any]:
    """A copy of a producer's `metadata`, or `InputError` unless it is a small JSON object."""
    if not isinstance(given, Mapping):
        raise InputError('metadata must be an object, such as {"client": "acme"}')
    try:
        written = json.dumps(
            dict(given), ensure_ascii=False, allow_nan=False, separators=(",", ":")
        ).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"metadata must hold only JSON values: {error}") from None
    if len(written) > MAX_METADATA_BYTES:
        raise TooLargeError(f"metadata is over the limit of {MAX_METADATA_BYTES:,} bytes as JSON")
    metadata = json.loads(written)
    level = [metadata]
    for _ in range(MAX_METADATA_DEPTH):
        inner = (v for each in level for v in (each.values() if isinstance(each, dict) else each))
        level = [value for value in inner if isinstance(value, dict | list)]
    if level:
        raise TooLargeError(f"metadata is nested over the limit of {MAX_METADATA_DEPTH} levels")
    return metadata


@dataclass(frozen=True, slots=True)
class Article:
    """One report. `published` is in UTC, and `source` is the name of the outlet."""

    id: str
    text: str
    title: str = ""
    published: datetime | None = None
    url: str | None = None
    source: str | None = None
    # The producer's own JSON object, which is returned as it was given.
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class ReadyStory:
    """Articles that their producer has already grouped."""

    id: str
    documents: tuple[Article, ...]


@dataclass(frozen=True, slots=True)
class Span:
    """Characters `start` to `end` of an article's stored text, or of its headline."""

    document: str
    start: int
    end: int
    field: Literal["text", "title"] = "text"

    def quote(self, article: Article) -> str:
        return (article.title if self.field == "title" else article.text)[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of a summary.

    Unless `fused`, it equals its first source span, white space aside. A fused sentence cites the
    whole of each sentence that it was made from, and `keywords` are the words it had to keep.
    A `written` sentence is a language model's, was checked against its sources, and is also fused.
    """

    text: str
    sources: tuple[Span, ...]
    fused: bool = False
    keywords: tuple[str, ...] = ()
    written: bool = False


@dataclass(frozen=True, slots=True)
class Precedence:
    """The sentence that first cites `later` needs the one that first cites `earlier` above it."""

    earlier: Span
    later: Span
    # Nothing may come between them, as between a pronoun and what it points at.
    adjacent: bool = False


@dataclass(frozen=True, slots=True)
class Draft:
    """What one stage hands to the next."""

    language: str
    sentences: tuple[Sentence, ...]
    # The sentences were chosen for a reader: they fit, the first opens, and none repeats another.
    selected: bool = False
    title: str | None = None
    precedences: tuple[Precedence, ...] = ()
    # Further facts that found no room, best first. Any one of them can end the summary.
    reserve: tuple[Sentence, ...] = ()
    coherence: float | None = None


@dataclass(frozen=True, slots=True)
class Options:
    """How to summarise. Each length is a hard ceiling; with none, the language's default holds."""

    words: int | None = None
    chars: int | None = None
    sentences: int | None = None
    method: str = METHODS[Kind.EXTRACTION][0]
    stages: tuple[Stage, ...] = tuple(Stage)
    query: str | None = None

    def __post_init__(self) -> None:
        choose_method(Kind.EXTRACTION, self.method)
        for name in ("words", "chars", "sentences"):
            ceiling = getattr(self, name)
            whole = isinstance(ceiling, int) and not isinstance(ceiling, bool)
            if ceiling is not None and not (whole and 1 <= ceiling <= MAX_ARTICLE_CHARS):
                raise InputError(f"{name} must be from 1 to {MAX_ARTICLE_CHARS:,}, not {ceiling!r}")
        if self.query is not None:
            if not isinstance(self.query, str) or len(self.query) > MAX_QUERY_CHARS:
                raise InputError(f"query must be text of at most {MAX_QUERY_CHARS:,} characters")
            object.__setattr__(self, "query", _printable(self.query) or None)
        names = self.stages.split(",") if isinstance(self.stages, str) else self.stages
        stages = [name.strip().lower() for name in names]
        if not stages or len(set(stages)) < len(stages) or not set(stages) <= set(Stage):
            raise InputError(
                f"stages must be some of {', '.join(Stage)}, each once, not {','.join(stages)!r}"
            )
        object.__setattr__(self, "stages", tuple(map(Stage, stages)))


@dataclass(frozen=True, slots=True)
class Summary:
    """A story's summary. `models` maps each kind of artifact to the version that was used."""

    id: str
    language: str
    title: str
    text: str
    coherence: float | None
    documents: tuple[str, ...]
    sentences: tuple[Sentence, ...]
    models: Mapping[str, str] = field(default_factory=dict)
    # The `source` of each cited article that has one, by the article's id.
    outlets: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class SummaryVersion:
    """A stored summary. `number` rises with each one that is stored, whatever its story."""

    number: int
    job: str
    created: datetime
    summary: Summary
    # If it is of a story that was later merged into another: that other, and when they merged.
    merged_into: str | None = None
    merged: datetime | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """Which stories to read. Every part that is given must hold.

    `since` is when a story last changed. A time without a zone is in UTC. With `unlisted`, it
    chooses among the stories that lists leave out.
    """

    search: str | None = None
    language: str | None = None
    since: datetime | None = None
    source: str | None = None
    # By key, or by a path such as "client.name". A list matches if one of its items does.
    metadata: Mapping[str, str | int | float | bool | None] = field(default_factory=dict)
    published_after: datetime | None = None
    published_before: datetime | None = None
    unlisted: bool = False

    def __post_init__(self) -> None:
        for name in ("search", "language", "source"):
            given = getattr(self, name) or ""
            if not isinstance(given, str) or len(given) > MAX_SEARCH_CHARS:
                raise InputError(f"{name} must be text of at most {MAX_SEARCH_CHARS} characters")
            plain = _printable(given.lower() if name == "language" else given)
            object.__setattr__(self, name, plain or None)
        for name in ("since", "published_after", "published_before"):
            if (moment := getattr(self, name)) is not None:
                object.__setattr__(self, name, _in_utc(name, moment))
        metadata = checked_metadata(self.metadata or {})
        if len(metadata) > MAX_METADATA_FILTERS:
            raise InputError(f"metadata: a filter has at most {MAX_METADATA_FILTERS} keys")
        if nested := [key for key, value in metadata.items() if isinstance(value, dict | list)]:
            raise InputError(f"metadata: give {nested[0]!r} one value; a.b names a nested key")
        object.__setattr__(self, "metadata", metadata)


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text).strip()


def _in_utc(name: str, given: Any) -> datetime:
    try:
        moment = given if isinstance(given, datetime) else datetime.fromisoformat(str(given))
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise InputError(
            f"{name} must be a time, such as 2026-03-01 or 2026-03-01T09:00Z"
        ) from None


@dataclass(frozen=True, slots=True)
class Match:
    """Where a search found an article. `excerpt` begins at `start` in its text or its headline."""

    document: str
    field: Literal["text", "title"]
    start: int
    excerpt: str
    # The matching words as the article spells them, and where each begins and ends in the excerpt.
    words: tuple[str, ...]
    marks: tuple[tuple[int, int], ...]


@dataclass(frozen=True, slots=True)
class Story:
    """A stored story. `sources` counts its articles without the reprints."""

    id: str
    title: str
    language: str | None
    articles: int
    sources: int
    updated: datetime
    summary: Summary | None
    # When its newest article appeared, if any is dated.
    published: datetime | None = None
    # If false, it is read only by its id: no list, search, digest, event or watch has it.
    listed: bool = True
    # In the results of a search, the matching words of its best few articles.
    matches: tuple[Match, ...] = ()


@dataclass(frozen=True, slots=True)
class Job:
    """Work that was accepted. `step` is the one that it is at, or that it ended at."""

    id: str
    story: str | None
    state: JobState
    kind: JobKind
    step: Step
    attempts: int
    error: str | None
    created: datetime
    finished: datetime | None
    # While it runs, how far it has come; afterwards, what it made.
    result: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Ticket:
    """What the broker is told: a job, and the steps that it has left."""

    job: str
    steps: tuple[Step, ...]
    # How many articles the job names, by which jobs are put together in batches.
    articles: int = field(default=0, compare=False)

    @property
    def weight(self) -> int:
        """A job that names no articles, such as a training run, fills a batch by itself."""
        return self.articles or BATCH_ARTICLES


@dataclass(frozen=True)
class Page(Generic[Item]):
    """Part of a list. Pass `next` as the cursor to get the rest; it is None at the end."""

    items: tuple[Item, ...]
    next: str | None
