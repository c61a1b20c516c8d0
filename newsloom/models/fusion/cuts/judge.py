"""The learned judge of cuts: two logistic regressions over named cues and word vectors."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from newsloom.artifact import Artifact
from newsloom.models.fusion.cuts.candidate import Candidate
from newsloom.models.fusion.cuts.chinese import Chinese
from newsloom.models.fusion.cuts.english import English
from newsloom.models.fusion.cuts.rules import may_cut
from newsloom.models.fusion.layout import is_readable
from newsloom.models.fusion.networks.parser import Parser
from newsloom.models.fusion.tokens import NAME_TAGS, Token, tokenize
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.runtime.feature_network import sigmoid, unpack_names
from newsloom.models.runtime.word_vectors import WordVectors, word_vectors

# Precision on outlets held out is in docs/fusion-models.md. A cut that is missed costs little.
LEAST_INTACT = 0.94
LEAST_SOUND = 0.7


class Cut(NamedTuple):
    """Tokens `span`, which are characters `start` to `end`, left out of a sentence."""

    span: range
    start: int
    end: int
    # The chance that a whole sentence is left, and that it says nothing that the source did not.
    intact: float
    # The chance that it also keeps all that a reader needs.
    sound: float
    # The name that the phrase describes, or "".
    describes: str

    @property
    def is_intact(self) -> bool:
        return self.intact >= LEAST_INTACT

    @property
    def is_sound(self) -> bool:
        return self.is_intact and self.sound >= LEAST_SOUND


class CutJudge:
    """`syntax` is the parser's artifact, which only English needs."""

    def __init__(self, artifact: Artifact, syntax: Artifact | None, runtime: Runtime) -> None:
        self.language = artifact.card.language
        self._parser = Parser(syntax) if syntax else None
        self._vectors = word_vectors(str(artifact.card.encoder), runtime.cache)
        self._columns = {name: n for n, name in enumerate(unpack_names(artifact.arrays["columns"]))}
        self._weights = artifact.arrays["weights"]
        self._vector_weights = artifact.arrays["vector_weights"]
        # A story is summarised again with each new article, mostly in the same sentences.
        self.cuts = lru_cache(1_024)(self._cuts)

    def chances(self, tokens: Sequence[Token], candidate: Candidate) -> tuple[float, float]:
        """That the cut is intact, and that it is sound."""
        logits = seam_vectors(tokens, candidate.span, self._vectors) @ self._vector_weights
        for name, value in features(tokens, candidate).items():
            if name in self._columns:
                logits += value * self._weights[self._columns[name]]
        intact, sound = sigmoid(logits).tolist()
        return intact, sound

    def _cuts(self, text: str) -> tuple[Cut, ...]:
        """Every candidate that the rules allow, judged."""
        found = []
        for candidate in candidates(text, self.language, self._parser):
            tokens, span = tokenize(text, self.language), candidate.span
            if may_cut(text, tokens, span):
                start, end = tokens[span.start].start, tokens[span[-1]].end
                chances = self.chances(tokens, candidate)
                found.append(Cut(span, start, end, *chances, candidate.describes))
        return tuple(found)


def candidates(text: str, language: str, parser: Parser | None) -> list[Candidate]:
    if not is_readable(text, language):
        return []
    tokens = tokenize(text, language)
    if language == "zh":
        return Chinese(tokens).candidates()
    return English(tokens, parser.parse(tokens)).candidates() if parser else []


def features(tokens: Sequence[Token], candidate: Candidate) -> dict[str, float]:
    """By name: 1 for each cue, and the measurements."""
    span = candidate.span
    tags = [tokens[n].tag for n in span]
    values = {
        "bias": 3,
        "cut_tokens": np.log(len(span)),
        "kept_tokens": np.log(len(tokens) - len(span)) * 3,
        "tokens_before": np.log1p(span.start),
        "tokens_after": np.log1p(len(tokens) - span.stop),
        "has_figure": "number" in tags,
        "name_share": 4 * sum(tag in NAME_TAGS for tag in tags) / len(tags),
        **candidate.values,
    }
    # Doubled, so that the same penalty restrains these less than it does a rare cue.
    return dict.fromkeys(candidate.cues, 1.0) | {k: 2 * float(v) for k, v in values.items()}


def seam_vectors(tokens: Sequence[Token], span: range, vectors: WordVectors) -> np.ndarray:
    """The word before the cut, its first word and all its words, which speak for unseen cues."""
    rows = 2 * unit_vectors(vectors(tokens[n].text for n in (span.start - 1, *span)))
    first = next((n for n, index in enumerate(span, 1) if tokens[index].is_word), 1)
    return np.hstack([rows[0] * bool(span.start), rows[first], rows[1:].sum(0) / len(span) ** 0.5])
