"""Scores texts and orders their sentences, with the weights of either method."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft
from newsloom.models.coherence.features import Describer
from newsloom.models.coherence.guidance import Sources, introduce_names
from newsloom.models.coherence.reading import Reading
from newsloom.models.coherence.scoring import BLOCK, Tables, margin, steps, tabulate, to_places
from newsloom.models.coherence.search import best_order
from newsloom.models.runtime import Runtime
from newsloom.models.text.words import tidy_space

# How many sentences of one block the next one looks back on.
_CONTEXT = 8
# A shortened sentence may use its source's vector if it keeps this share of the characters.
_LITTLE_CHANGED = 0.5


@dataclass(frozen=True)
class Assessment:
    """`weakest` is the sentence that follows least well on those before it."""

    score: float
    weakest: int | None


class Ranker:
    def __init__(self, artifact: Artifact, runtime: Runtime) -> None:
        card = artifact.card
        self.method = card.method
        self.arrays = {
            name: array.astype(np.float32) if name.startswith("w_") else array
            for name, array in artifact.arrays.items()
        }
        self.describer = Describer(self.arrays, card.language)
        self.encoder = runtime.encoder(card.encoder or runtime.encoder_name(card.language))

    def cohere(self, draft: Draft, articles: Sequence[Article]) -> Draft:
        """Put the sentences in their best order, and score the result."""
        if not draft.sentences:
            return draft
        readings = self.describer.read([sentence.text for sentence in draft.sentences])
        text = Text(self, readings, self._vectors(draft, articles))
        order = text.best_order(Sources(draft, articles))
        return replace(
            draft,
            sentences=tuple(draft.sentences[index] for index in order),
            coherence=round(text.assess(order).score, 4),
        )

    def prepare(self, sentences: Sequence[str]) -> "Text":
        return Text(self, self.describer.read(sentences), self.encoder.encode(sentences))

    def _vectors(self, draft: Draft, articles: Sequence[Article]) -> np.ndarray:
        """Encoding costs more than all the rest, so what extraction encoded is used again."""
        known = draft.vectors.get(self.encoder.name, {})
        texts = {article.id: article.text for article in articles}
        encoded = []
        for sentence in draft.sentences:
            span = sentence.sources[0]
            source = tidy_space(texts[span.document][span.start : span.end])
            alike = _LITTLE_CHANGED * len(source) <= len(sentence.text) <= len(source)
            encoded.append(source if alike and source in known else sentence.text)
        return self.encoder.encode(encoded, draft.vectors)


class Text:
    """Sentences that have been read once, so that any order of them is cheap to judge."""

    def __init__(self, ranker: Ranker, readings: list[Reading], vectors: np.ndarray) -> None:
        self._ranker, self._readings, self.vectors = ranker, readings, vectors
        self._given = list(range(len(vectors)))
        self._whole = self._tabulate(self._given) if len(vectors) <= BLOCK else None

    def assess(self, order: list[int] | None = None) -> Assessment:
        order = self._given if order is None else order
        gains = self._gains(order)
        # A text longer than any in training counts as one of that length, with its mean step.
        length = min(len(order), self._ranker.arrays["longest"].item())
        total = gains.sum() if length == len(order) else gains[0] + (length - 1) * gains[1:].mean()
        slope, intercept = self._ranker.arrays["calibration"].tolist()
        logit = slope * margin(total, length, self._ranker.method) + intercept
        weakest = order[1 + gains[1:].argmin()] if len(order) > 1 else None
        return Assessment(float(np.exp(-np.logaddexp(0, -logit))), weakest)

    def best_order(self, sources: Sources | None = None) -> list[int]:
        """The best order, or for a long text the best found within each block."""
        order: list[int] = []
        for block, fixed in _blocks(self._given, sources.dependent if sources else ()):
            block = order[len(order) - fixed :] + block[fixed:]
            readings = self._read(block)
            tables = self._whole or self._tabulate(block)
            if sources:
                tables = sources.guide(tables, block, readings, self.vectors[block])
            if readings:
                tables = introduce_names(tables, readings)
            order += [block[index] for index in best_order(tables, fixed)[fixed:]]
        return order

    def _gains(self, order: list[int]) -> np.ndarray:
        """What each sentence adds in turn."""
        gains = []
        for block, fixed in _blocks(order):
            tables = self._whole or self._tabulate(block)
            rows = block if self._whole else list(range(len(block)))
            gains.append(steps(tables, to_places([rows], len(tables.adjacent)))[0, rows[fixed:]])
        return np.concatenate(gains)

    def _read(self, block: list[int]) -> list[Reading]:
        return [self._readings[index] for index in block] if self._readings else []

    def _tabulate(self, block: list[int]) -> Tables:
        features = self._ranker.describer.describe(self._read(block), self.vectors[block])
        return tabulate(features, self._ranker.arrays)


def _blocks(order: list[int], dependent: Container[int] = ()) -> Iterator[tuple[list[int], int]]:
    """Overlapping runs of `order`, each with the number of sentences that the last one covered.

    If it can be helped, no run ends just before a `dependent` sentence.
    """
    start = 0
    while start < len(order):
        fixed = min(start, _CONTEXT)
        ends = range(start + BLOCK - fixed, start, -1)
        end = next((e for e in ends if e >= len(order) or order[e] not in dependent), ends[0])
        yield order[start - fixed : end], fixed
        start = end
