"""A sentence as the search sees it, and which sentences may not share a summary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.figures import tolls
from newsloom.models.extraction.terms import (
    function_stems,
    is_name_part,
    token_stem,
    tokens_of,
)

# A sentence repeats another when this share of the shorter one's content words is in both.
REPEAT_SHARE = 0.6
_FEWEST_SHARED = 3
# Characters between two sentences that are neighbours: white space, or a short credit.
_WIDEST_GAP = 20


@dataclass(frozen=True)
class Candidate:
    """One wording of the draft's sentence at `place`, which may need the one at `needs`."""

    sentence: Sentence
    language: str
    place: int
    needs: int | None = None
    # Whether it can open the summary, as the first sentence of an article can.
    opens: bool = False

    @cached_property
    def tokens(self) -> list[str]:
        return tokens_of(self.sentence.text, self.language)

    @cached_property
    def stems(self) -> list[str]:
        return [found for token in self.tokens if (found := token_stem(token, self.language))]

    @cached_property
    def content(self) -> frozenset[str]:
        return frozenset(self.stems) - function_stems(self.language) or frozenset(self.stems)

    @cached_property
    def full_names(self) -> set[str]:
        """The last stem of each name of several words."""
        return {
            token_stem(token, self.language)
            for before, token in pairwise(self.tokens)
            if token[0].isupper() and is_name_part(before)
        }

    def repeats(self, other: "Candidate") -> bool:
        sizes = len(self.content), len(other.content)
        return bool(_is_repeat(len(self.content & other.content), min(sizes), max(sizes)))


def follows(sentence: Sentence, previous: Sentence) -> bool:
    """Whether `sentence` comes straight after `previous` in some article."""
    return any(
        span.document == before.document and 0 <= span.start - before.end <= _WIDEST_GAP
        for span in sentence.sources
        for before in previous.sources
    )


def shared_content(candidates: Sequence[Candidate]) -> np.ndarray:
    """How many content words each two candidates have in common."""
    columns: dict[str, int] = {}
    held = [[columns.setdefault(s, len(columns)) for s in each.content] for each in candidates]
    matrix = np.zeros((len(candidates), len(columns)), dtype=np.float32)
    for row, ids in enumerate(held):
        matrix[row, ids] = 1
    return matrix @ matrix.T


def clashes(candidates: Sequence[Candidate]) -> np.ndarray:
    """True for two wordings of one sentence, two reports of one fact, and two articles' tolls."""
    shared = shared_content(candidates)
    sizes = shared.diagonal()
    places = np.array([each.place for each in candidates])
    clash = _is_repeat(shared, np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes))
    clash |= np.equal.outer(places, places)
    counted = [
        (number, figure.kind, each.sentence.sources[0].document)
        for number, each in enumerate(candidates)
        for figure in tolls(each.sentence.text)
    ]
    for (first, kind, article), (second, other_kind, other_article) in combinations(counted, 2):
        if kind == other_kind and article != other_article:
            clash[first, second] = clash[second, first] = True
    return clash


def _is_repeat(
    shared: np.ndarray | int, fewer: np.ndarray | int, more: np.ndarray | int
) -> np.ndarray:
    enough = np.maximum(_FEWEST_SHARED, REPEAT_SHARE * fewer)
    return (shared >= enough) | (shared == more)
