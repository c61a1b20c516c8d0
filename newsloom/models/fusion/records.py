"""Fusion of one record, `{"id", "sentences"}`, for the command line and HTTP."""

from typing import TYPE_CHECKING, Any

from newsloom.domain import Record
from newsloom.errors import InputError, TooLargeError
from newsloom.models.fusion.repeats import most_central
from newsloom.models.fusion.wordings import Fusion
from newsloom.models.text.language import detect_language
from newsloom.models.text.words import tidy_space

if TYPE_CHECKING:
    from newsloom.models.pipeline import Pipeline

# The first is the default. The others copy one input, as baselines.
FUSE_METHODS = ("transformer", "shortest", "central", "first")
MOST_SENTENCES = 20
MOST_SENTENCE_CHARS = 5_000


def fuse_record(pipeline: "Pipeline", record: Record, method: str | None = None) -> dict[str, Any]:
    """`sources` in the result are the indices of the sentences that its text stands for.

    A language without a trained generator gets its shortest sentence, unchanged.
    """
    method = method or FUSE_METHODS[0]
    if method not in FUSE_METHODS:
        raise InputError(f"unknown fusion method {method!r}; choose {', '.join(FUSE_METHODS)}")
    given = read_sentences(record)
    sentences = [text for text in given if text]
    language = language_of(sentences)
    # One report in another language must not reach this language's model.
    readable = [text for text in sentences if detect_language(text) == language] or sentences
    fuser = pipeline.fuser(language) if method == FUSE_METHODS[0] else None
    fusion = fuser.fuse_group(readable) if fuser else baseline(sentences, method, language)
    return {
        "id": record.get("id"),
        "text": fusion.text,
        "language": language,
        "fused": fusion.text not in sentences,
        "keywords": list(fusion.keywords),
        "sources": [index for index, text in enumerate(given) if text in fusion.sources],
    }


def baseline(sentences: list[str], method: str, language: str) -> Fusion:
    if method == "first":
        text = sentences[0]
    elif method == "central":
        text = most_central(sentences, language)[0]
    else:
        text = min(sentences, key=lambda each: (len(each), each))
    return Fusion(text, (text,))


def language_of(sentences: list[str]) -> str:
    return detect_language(" ".join(sorted(sentences)))


def read_sentences(record: Record) -> list[str]:
    """The record's sentences, each on one line. Blank ones keep their places."""
    sentences = record.get("sentences")
    if not isinstance(sentences, list | tuple) or not all(isinstance(s, str) for s in sentences):
        raise InputError('"sentences" must be a list of strings')
    if len(sentences) > MOST_SENTENCES:
        raise TooLargeError(
            f"{len(sentences):,} sentences are too many to fuse into one; the limit is "
            f"{MOST_SENTENCES}, and `summarize` takes whole articles"
        )
    longest = max(map(len, sentences), default=0)
    if longest > MOST_SENTENCE_CHARS:
        raise TooLargeError(
            f"a sentence has {longest:,} characters; the limit is {MOST_SENTENCE_CHARS:,}"
        )
    tidy = [tidy_space(text) for text in sentences]
    if not any(tidy):
        raise InputError('"sentences" has no text')
    try:
        "".join(tidy).encode()
    except UnicodeEncodeError:
        raise InputError('"sentences" has half of a surrogate pair, which is not text') from None
    return tidy
