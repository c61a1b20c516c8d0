"""The texts that a record of a coherence file holds."""

from collections.abc import Sequence
from typing import Any

from newsloom.domain import MAX_ARTICLE_CHARS, Record
from newsloom.errors import InputError, TooLargeError
from newsloom.models.text.language import detect_language
from newsloom.models.text.sentences import sentence_texts
from newsloom.models.text.words import tidy_space

MAX_SENTENCES = 10_000


def is_rated_pair(record: Record) -> bool:
    return "better" in record and "worse" in record


def sentences_in(record: Record, *fields: str) -> list[str]:
    """The sentences of the first of `fields` that is given, as a text or as a list."""
    field = next((name for name in fields if record.get(name) is not None), None)
    if field is None:
        raise InputError(f"the record needs {' or '.join(map(repr, fields))}")
    given: Any = record[field]
    parts = [given] if isinstance(given, str) else given
    if not isinstance(parts, list | tuple) or not all(isinstance(part, str) for part in parts):
        raise InputError(f"{field!r} must be a text or a list of sentences")
    if sum(map(len, parts)) > MAX_ARTICLE_CHARS:
        raise TooLargeError(f"{field!r} is longer than {MAX_ARTICLE_CHARS:,} characters")
    if isinstance(given, str):
        parts = sentence_texts(given, detect_language(given))
    sentences = [tidy_space(part) for part in parts]
    if not any(sentences):
        raise InputError(f"{field!r} is empty")
    if not all(sentences):
        raise InputError(f"sentence {sentences.index('') + 1} of {field!r} is empty")
    if len(sentences) > MAX_SENTENCES:
        raise TooLargeError(f"{field!r} has more than {MAX_SENTENCES:,} sentences")
    return sentences


def language_of(sentences: Sequence[str]) -> str:
    """The same for every order of the sentences, although only the start of a text is sampled."""
    return detect_language(" ".join(sorted(sentences, key=lambda each: (-len(each), each))))
