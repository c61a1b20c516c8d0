"""The one reader of the records that training, evaluation, `fuse` and `coherence` are given."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from newsloom.domain import MAX_ARTICLE_CHARS, Article, Record
from newsloom.errors import InputError, TooLargeError
from newsloom.kinds import Kind
from newsloom.lexical.words import tidy_space
from newsloom.models.text.language import detect_language
from newsloom.models.text.sentences import sentence_texts

MAX_SENTENCES = 10_000
TEXT_FIELDS = ("text", "sentences", "better", "worse")
_FIXED_EXAMPLES = Path(__file__).with_name("fixed_examples")
# A stop with a space before it, and the closing marks after it.
_SPACED_STOP = re.compile(r""" [.!?](?: (?:[.!?)”’]|''?|-rrb-|-RRB-))*(?!\S)""")
_ATTACHED_STOP = re.compile(r"[a-z]{4}[.!?](?!\S)|[。！？]")

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Referenced:
    """A story with people's summaries of it or, if `headline`, only with its headlines."""

    articles: tuple[Article, ...]
    references: tuple[str, ...]
    query: str | None
    headline: bool


def read_articles(record: Record) -> tuple[Article, ...]:
    """Read `{"documents": [article]}`, or one article. Their ids are their places in the list."""
    documents = record.get("documents", [record])
    if not isinstance(documents, list | tuple) or not all(map(_has_text, documents)):
        raise InputError('it needs "text", or "documents" that each have "text"')
    return tuple(
        Article(str(number), each["text"], str(each.get("title") or ""), _date(each))
        for number, each in enumerate(documents)
    )


def read_references(record: Record) -> tuple[str, ...] | None:
    """None if the record has no such field."""
    given = record.get("references", record.get("reference"))
    if given is None:
        return None
    given = [given] if isinstance(given, str) else given
    if not _is_texts(given):
        raise InputError('"references" must be a list of texts')
    return tuple(each for each in given if each.strip())


def read_referenced(record: Record) -> Referenced:
    """Without references, the headlines stand in for them, and are hidden from the model."""
    articles, references = read_articles(record), read_references(record)
    headline = references is None
    if headline:
        references = tuple(each.title for each in articles if each.title.strip())
        articles = tuple(replace(each, title="") for each in articles)
    if not references:
        raise InputError('it needs "references", a list of summaries to compare with')
    return Referenced(articles, references, str(record.get("query") or "") or None, headline)


def read_sentences(record: Record, *fields: str, blanks: bool = False) -> list[str]:
    """The sentences of the first of `fields` that is given, as a text or as a list.

    Each is on one line. With `blanks`, an empty one keeps its place and is no error.
    """
    field = next((name for name in fields if record.get(name) is not None), None)
    if field is None:
        raise InputError(f"the record needs {' or '.join(map(repr, fields))}")
    given = record[field]
    parts = [given] if isinstance(given, str) else given
    if not _is_texts(parts):
        raise InputError(f"{field!r} must be a text or a list of sentences")
    if sum(map(len, parts)) > MAX_ARTICLE_CHARS:
        raise TooLargeError(f"{field!r} is longer than {MAX_ARTICLE_CHARS:,} characters")
    try:
        "".join(parts).encode()
    except UnicodeEncodeError:
        raise InputError(f"{field!r} has half of a surrogate pair, which is not text") from None
    sentences = [tidy_space(part) for part in (_split(given) if isinstance(given, str) else parts)]
    if not any(sentences):
        raise InputError(f"{field!r} is empty")
    if not blanks and not all(sentences):
        raise InputError(f"sentence {sentences.index('') + 1} of {field!r} is empty")
    if len(sentences) > MAX_SENTENCES:
        raise TooLargeError(f"{field!r} has more than {MAX_SENTENCES:,} sentences")
    return sentences


def read_labelled(record: Record, schema: type[M]) -> M:
    """A record with a trainer's own fields."""
    try:
        return schema.model_validate(record)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the record"
        raise InputError(f"{place}: {first['msg'].lower()}") from None


def language_of(texts: Iterable[str]) -> str:
    """The same for every order of the texts, although only the start of the whole is sampled."""
    return detect_language(" ".join(sorted(texts, key=lambda each: (-len(each), each))))


def text_of(record: Record) -> str:
    """All the text of a record of any kind."""
    fields = [record.get(name) for name in TEXT_FIELDS]
    parts = [*_texts_within(fields), *document_texts(record)]
    return "\n".join(parts or _texts_within(record))


def document_texts(record: Record) -> Iterator[str]:
    documents = record.get("documents")
    if isinstance(documents, list | tuple):
        usable = filter(_has_text, documents)
        yield from (each["text"] or str(each.get("title") or "") for each in usable)


def fixed_examples(kind: Kind, language: str) -> list[Record]:
    """The invented records that come with the package, on which no candidate may be worse."""
    if kind is Kind.KEYWORDS:  # The tagger learns from the generator's records.
        kind = Kind.FUSION
    path = _FIXED_EXAMPLES / f"{kind}-{language}.jsonl"
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def _texts_within(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from _texts_within(part)


def _is_texts(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, str) for each in value)


def _has_text(document: object) -> bool:
    return isinstance(document, Mapping) and isinstance(document.get("text"), str)


def _date(document: Record) -> datetime | None:
    if not (published := document.get("published")):
        return None
    try:
        date = datetime.fromisoformat(str(published))
    except ValueError:
        raise InputError(f'"published" must be an ISO 8601 date, not {published!r:.60}') from None
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def _split(text: str) -> list[str]:
    """In tokenised text, a stop that stands alone always ends a sentence, and no other does."""
    ends = [stop.end() for stop in _SPACED_STOP.finditer(text)]
    if len(ends) <= len(_ATTACHED_STOP.findall(text)):
        return sentence_texts(text, detect_language(text))
    parts = [text[start:end] for start, end in pairwise([0, *ends, len(text)])]
    return [part for part in parts if any(map(str.isalnum, part))]
