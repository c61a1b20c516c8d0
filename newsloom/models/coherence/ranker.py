"""Scores texts and orders their sentences, with the weights of either method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Sentence
from newsloom.models.coherence.features import Describer
from newsloom.models.coherence.grid import FirstRanker, GridModel
from newsloom.models.coherence.networks import NetworkModel
from newsloom.models.coherence.search import EXACT, best_order, forces_order, steps_of
from newsloom.models.coherence.sources import Sources
from newsloom.models.runtime import Runtime
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import Judges

# The most sentences that are described at once. Longer texts go block by block.
BLOCK = 32
# How many sentences of one block the next one looks back on.
_CONTEXT = 8
# An order that was chosen for a reader gives way only to one that costs this much less.
_CLEAR_GAIN = 1.0


class Assessment(NamedTuple):
    """`weakest` is the sentence that follows least well on those before it."""

    score: float
    weakest: int | None


class Ranker:
    def __init__(
        self, artifact: Artifact, runtime: Runtime, judges: Judges, facts: FactJudge
    ) -> None:
        self._judges, self._facts, self.method = judges, facts, artifact.card.method
        encoder = artifact.card.encoder or runtime.encoder_name(artifact.card.language)
        self.model: NetworkModel | GridModel
        if "w_grid" in artifact.arrays:
            kind = GridModel if self.method == "grid" else FirstRanker
            self.model = kind(artifact.arrays, runtime.encoder(encoder))
        else:
            self.model = NetworkModel(artifact.arrays, Describer(encoder, runtime, judges, facts))

    def prepare(self, sentences: Sequence[str]) -> "Text":
        return Text(self.model, sentences)

    def with_sources(self, sentences: Sequence[Sentence], articles: Sequence[Article]) -> "Text":
        """A summary whose articles are known. A very long one is judged by its first block."""
        sources = Sources(sentences[:BLOCK], articles, self._judges, self._facts)
        return Text(self.model, sources.texts, sources)

    def cohere(self, draft: Draft, articles: Sequence[Article]) -> Draft:
        """Score a selected draft. Sentences after its first move if that clearly reads better."""
        text, size = self.with_sources(draft.sentences, articles), len(draft.sentences)
        written = any(sentence.written for sentence in draft.sentences)
        movable = not written and 2 < size <= EXACT
        rules = text.sources.rules(draft.precedences) if movable and text.sources else None
        if not rules or forces_order(rules, size):
            return replace(draft, coherence=round(text.assess().score, 4))
        given = list(range(size))
        costs = text.costs(tuple(given))
        best = best_order(lambda steps: np.hstack([costs(steps), rules(steps)]), size, fixed=1)
        gain = costs(steps_of([given], size)).sum() - costs(steps_of([best], size)).sum()
        order = best if gain > _CLEAR_GAIN else given
        sentences = tuple(draft.sentences[index] for index in order)
        return replace(draft, sentences=sentences, coherence=round(text.assess(order).score, 4))


class Text:
    """Sentences that are read once, so that any order of them is cheap to judge."""

    def __init__(
        self, model: NetworkModel | GridModel, texts: Sequence[str], sources: Sources | None = None
    ) -> None:
        self._model, self._given, self.sources = model, list(range(len(texts))), sources
        self.costs = lru_cache(1)(lambda block: model.costs([texts[n] for n in block], sources))

    def assess(self, order: list[int] | None = None) -> Assessment:
        order, parts = order or self._given, []
        for block, fixed in _blocks(order):
            members = sorted(block)
            steps = steps_of([list(map(members.index, block))], len(block))
            parts.append(self.costs(tuple(members))(steps)[fixed:])
        costs = np.concatenate(parts)
        weakest = order[1 + costs[1:].sum(axis=1).argmax()] if len(order) > 1 else None
        return Assessment(self._model.score(costs, self.sources is not None), weakest)

    def best_order(self) -> list[int]:
        """The best order, or for a long text the best found within each block."""
        order: list[int] = []
        for block, fixed in _blocks(self._given):
            block = order[len(order) - fixed :] + block[fixed:]
            best = best_order(self.costs(tuple(block)), len(block), fixed)
            order += [block[index] for index in best[fixed:]]
        return order


def _blocks(order: list[int]) -> Iterator[tuple[list[int], int]]:
    """Overlapping runs of `order`, each with the number of sentences that the last one covered."""
    yield order[:BLOCK], 0
    for start in range(BLOCK, len(order), BLOCK - _CONTEXT):
        yield order[start - _CONTEXT : start - _CONTEXT + BLOCK], _CONTEXT
