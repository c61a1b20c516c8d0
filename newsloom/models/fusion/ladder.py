"""One sentence at several lengths, for the final selection to choose from.

Extraction knows what each word is worth to this story, and the generator's source prior knows which
words a sentence is built on. Each rung is the wording, among those that the guard allows, with the
most

    sum over its words of (1 - trust) * worth + trust * prior - price

where worth and prior both average 1. A higher price gives a shorter wording.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from newsloom.models.extraction.terms import WANTED
from newsloom.models.fusion.guard.cuts import cuts_of
from newsloom.models.fusion.layout import Group

PRICES = (0.6, 0.8, 1.0, 1.25)
TRUST = 0.35
# Each cut risks a seam, so it must gain this much.
_CUT_COST = 0.2
# A pair of words is shared between its two members.
_PAIR_WORTH = 0.75


class Ladder:
    """`sentences` are groups of one report each. Together they set the average worth of a word."""

    def __init__(self, sentences: Sequence[Group], salience: Mapping[str, float]) -> None:
        self._salience = salience
        worth = sum(self._worth(each).sum() for each in sentences)
        self._average = worth / max(sum(_sizes(each).sum() for each in sentences), 1) or 1.0

    def rungs(self, sentence: Group, prior: np.ndarray) -> list[list[int]]:
        """The tokens of each wording, longest first. `prior` has a chance for each place."""
        sizes = _sizes(sentence)
        expected = prior[1:-1] * sizes
        value = (1 - TRUST) * self._worth(sentence) / self._average
        value += TRUST * expected * sizes.sum() / max(expected.sum(), 1e-9)
        gains = value - np.multiply.outer(PRICES, sizes)
        return _best_wordings(gains, cuts_of(sentence.sentences[0], sentence.language).table)

    def _worth(self, sentence: Group) -> np.ndarray:
        """For each token, the chance that a person's summary has it, and has its pairs."""
        stems, salience = sentence.stems[1:-1], self._salience
        words = -np.expm1([-salience.get(stem, 0.0) for stem in stems])
        pairs = -np.expm1([-salience.get(f"{a} {b}", 0.0) for a, b in pairwise(["", *stems, ""])])
        wanted = [salience.get(WANTED + stem, 0.0) for stem in stems]
        return words + _PAIR_WORTH * (pairs[:-1] + pairs[1:]) + wanted


def _sizes(sentence: Group) -> np.ndarray:
    """What each token takes from the budget: a word, or its Chinese characters."""
    chinese = sentence.language == "zh"
    return np.array([t.is_word * (len(t.text) if chinese else 1) for t in sentence.reports[0]])


def _best_wordings(gains: np.ndarray, allowed: np.ndarray) -> list[list[int]]:
    """For each row of `gains`, the tokens with the highest total that allowed cuts can leave."""
    count, size = gains.shape
    costs = np.where(allowed, -_CUT_COST, -np.inf)
    np.fill_diagonal(costs, 0)
    # [row, n]: the best total with token n - 1 kept last.
    best, previous = np.zeros((count, size + 1)), []
    for token in range(size + 1):
        totals = best[:, : token + 1] + costs[: token + 1, token]
        previous.append(totals.argmax(axis=1).tolist())
        if token < size:
            best[:, token + 1] = totals.max(axis=1) + gains[:, token]
    wordings = []
    for row in range(count):
        kept = [size]
        while previous[kept[-1]][row]:
            kept.append(previous[kept[-1]][row] - 1)
        wordings.append(kept[:0:-1])
    return wordings
