"""The kinds of model that can be trained, and the methods of each."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from newsloom.errors import InputError


class Kind(StrEnum):
    """What an artifact has learned."""

    EXTRACTION = "extraction"
    KEYWORDS = "keywords"
    FUSION = "fusion"
    CUTS = "cuts"
    SYNTAX = "syntax"
    COHERENCE = "coherence"
    FACTS = "facts"
    READER = "reader"
    SENTENCES = "sentences"
    GROUPING = "grouping"


@dataclass(frozen=True)
class KindSpec:
    """How a kind is trained. Commands, schedules, the gate and imports all follow this."""

    # The first is the default.
    methods: tuple[str, ...]
    # The module, which `training.run.Trainer` describes.
    trainer: str
    # What a usable record is, for messages.
    needs: str
    # What one record made of stored articles holds. None if the kind needs labelled records.
    stored: Literal["article", "story", "corrected story"] | None = None
    # Other kinds whose active versions the trainer is given.
    uses: tuple[Kind, ...] = ()


_ALIGNED = 'an article whose "title" its opening supports, or "sentences" with "references"'
KINDS = {
    Kind.EXTRACTION: KindSpec(
        ("coverage", "overview", "etsdg", "lead"),
        "newsloom.training.extraction.trainer",
        'an article with a "title", or "documents" with "references"',
        stored="story",
    ),
    Kind.KEYWORDS: KindSpec(
        ("crf",),
        "newsloom.training.fusion.tagger",
        _ALIGNED,
        stored="article",
        uses=(Kind.CUTS, Kind.SYNTAX),
    ),
    Kind.FUSION: KindSpec(
        ("transformer",),
        "newsloom.training.fusion.generator",
        _ALIGNED,
        stored="article",
        uses=(Kind.KEYWORDS, Kind.CUTS, Kind.SYNTAX),
    ),
    Kind.CUTS: KindSpec(
        ("linear",),
        "newsloom.training.fusion.cuts",
        'a sentence as "text", with phrases of it listed as "sound", "needed" or "broken"',
        uses=(Kind.SYNTAX,),
    ),
    Kind.SYNTAX: KindSpec(
        ("bilstm",),
        "newsloom.training.fusion.parser",
        'an English sentence as "text", with "heads", "roles" and "tags" for its tokens',
    ),
    Kind.COHERENCE: KindSpec(
        ("ranker", "grid"),
        "newsloom.training.coherence.trainer",
        "a text of three sentences or more",
        stored="article",
        uses=(Kind.SENTENCES, Kind.FACTS),
    ),
    Kind.FACTS: KindSpec(
        ("network",),
        "newsloom.training.facts",
        'sentences "a" and "b", with "a_tells_b" and "b_tells_a" from 0 to 3',
    ),
    Kind.GROUPING: KindSpec(
        ("linkage",),
        "newsloom.training.grouping.trainer",
        'a corrected story, one with "documents", or the articles with one "story" label',
        stored="corrected story",
    ),
    Kind.SENTENCES: KindSpec(
        ("network",),
        "newsloom.training.sentences.trainer",
        'an article with "labels" that each have "start", "end" and "kind"',
    ),
    Kind.READER: KindSpec(
        ("network",),
        "newsloom.training.extraction.reader",
        '"documents", and "steps" in which sentences are judged',
        uses=(Kind.SENTENCES, Kind.EXTRACTION, Kind.FACTS),
    ),
}
METHODS = {kind: spec.methods for kind, spec in KINDS.items()}
TRAINED_LANGUAGES = ("en", "zh")


def choose_method(kind: Kind, method: str | None) -> str:
    """Return `method`, or the kind's default for None."""
    if method is not None and method not in METHODS[kind]:
        raise InputError(f"unknown {kind} method {method!r}; choose {', '.join(METHODS[kind])}")
    return method or METHODS[kind][0]
