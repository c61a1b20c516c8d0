"""The learned judgements of a sentence: its kind, its true start, its needs and its worth.

Each piece of text gets the sum of its patterns' vectors, and is read with its two neighbours. A
sentence pools its pieces, and is read with its own two neighbours. `training.sentences` holds the
same network in PyTorch.
"""

from collections.abc import Callable, Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from newsloom.artifact import Artifact, shipped
from newsloom.kinds import METHODS, Kind
from newsloom.models.runtime.storage import unpack_all
from newsloom.models.text.features import FIRST_MEASURES, Features, read_apart

KINDS = ("report", "broken", "caption", "credit", "heading", "biography", "notice", "plug")
# What a reader must have been told: nothing, the story's main event, who a surname or a short
# name is, the sentence before, or more than these.
NEEDS = ("nothing", "event", "name", "previous", "more")
WORTHS = (0, 1, 2, 3)
# A sentence's true start is sought among this many pieces.
LONGEST_TRIM = 90
# "Amid fears American banks would fail" looks like a heading and a sentence, and to cut a word of
# the report is far worse than to leave a heading on it. In log odds.
_UNMARKED_TRIM_COST = 2.5
_LAST_BITS = 13
_REMEMBERED = 256


class Judgements(NamedTuple):
    """A row for each sentence. The first three hold probabilities; `starts` are text offsets."""

    kinds: np.ndarray
    needs: np.ndarray
    worths: np.ndarray
    starts: np.ndarray


class PatternIndex:
    """Finds keys among the sorted `known`. Row 0 holds zeros, and stands for the unknown.

    A binary search for each key would take longer than the network. Keys are spread evenly, so
    their first bits lead straight to the row of nearly all of them.
    """

    def __init__(self, known: np.ndarray) -> None:
        self._known = np.append(known, np.iinfo(np.uint32).max).astype(np.uint32)
        sizes = np.bincount(known >> _LAST_BITS, minlength=2 ** (32 - _LAST_BITS))
        self._firsts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def rows(self, keys: np.ndarray) -> np.ndarray:
        flat = keys.ravel()
        rows = self._firsts.take(flat >> _LAST_BITS)
        further = np.flatnonzero(self._known.take(rows) < flat)
        rows[further] = self._known.searchsorted(flat[further])
        is_known = (self._known.take(rows) == flat) & (rows < len(self._known) - 1)
        return (rows * is_known).reshape(keys.shape)


class SentenceJudge:
    def __init__(self, artifact: Artifact) -> None:
        self.version = artifact.id
        self.first_edition = is_first_edition(artifact)
        self._index = PatternIndex(artifact.arrays["keys"])
        self._weights = unpack_all(artifact.arrays)
        self._recent: LRUCache[str, Judgements] = LRUCache(_REMEMBERED)
        self._lock = Lock()

    def judge_apart(self, sentences: Sequence[str]) -> list[Judgements]:
        """Each as if it were a whole text. Recent ones are remembered; the rest take one pass."""
        with self._lock:
            found = {each: self._recent[each] for each in sentences if each in self._recent}
        if new := [each for each in dict.fromkeys(sentences) if each not in found]:
            features = read_apart(new, first_edition=self.first_edition)
            *chances, starts = self.judge(features, apart=True)
            kinds, needs, worths = (each.astype(np.float32)[:, None] for each in chances)
            fresh = dict(
                zip(new, map(Judgements, kinds, needs, worths, starts[:, None]), strict=True)
            )
            found |= fresh
            with self._lock:
                self._recent.update(fresh)
        return [found[each] for each in sentences]

    def judge(self, features: Features, *, apart: bool = False) -> Judgements:
        rows = self._index.rows(features.keys)
        vectors = self._weights["patterns.weight"].take(rows.T, axis=0).sum(axis=0)
        lengths = features.lengths
        starts = np.cumsum(lengths) - lengths
        if apart:  # In single precision, the rounding would depend on what else is judged.
            vectors = vectors.astype(float)
        cuts = starts if apart else starts[:1]
        pieces = np.maximum(self._layer("piece", _with_neighbours(vectors, cuts)), 0)

        # A start scores for how it opens a sentence, and for how each piece before it is junk.
        opens, junk = self._layer("trim", pieces).T
        places, allowed = trim_candidates(lengths)
        scores = opens[places] + np.cumsum(junk[places], axis=1) - junk[places]
        scores -= _UNMARKED_TRIM_COST * features.runs_on[places]
        scores[:, 0] = 0
        opening = starts + np.where(allowed, scores, -np.inf).argmax(axis=1)

        pooled = [
            np.add.reduceat(vectors, starts) / np.sqrt(lengths, dtype=np.float32)[:, None],
            np.maximum.reduceat(pieces, starts),
            pieces[opening],
            pieces[starts + lengths - 1],
            features.measures,
        ]
        alone = np.maximum(self._layer("sentence", np.concatenate(pooled, axis=1)), 0)
        beside = _with_neighbours(alone, np.arange(len(cuts)))
        in_context = alone + np.maximum(self._layer("context", beside), 0)
        heads = (_softmax(self._layer(name, in_context)) for name in ("kind", "needs", "worth"))
        kinds, needs, worths = heads
        return Judgements(kinds, needs, worths, features.offsets[opening])

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]


# Gives a language's judge, or None if it has none.
Judges = Callable[[str], SentenceJudge | None]


@cache
def shipped_judge(language: str) -> SentenceJudge | None:
    artifact = shipped(Kind.SENTENCES, METHODS[Kind.SENTENCES][0], language)
    return SentenceJudge(artifact) if artifact else None


def is_first_edition(artifact: Artifact) -> bool:
    """Such a judge must be shown the features that it learned from."""
    return tuple(artifact.card.settings.get("measures", ())) == FIRST_MEASURES


def trim_candidates(lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first pieces of each sentence, padded to one width, and which may be its start."""
    steps = np.arange(min(LONGEST_TRIM, lengths.max()))
    # What is left must be long enough to be a sentence.
    allowed = steps < np.maximum(lengths[:, None] - 3, 1)
    return (np.cumsum(lengths) - lengths)[:, None] + steps * allowed, allowed


def _with_neighbours(rows: np.ndarray, cuts: np.ndarray) -> np.ndarray:
    """A text starts at each of `cuts`, and has zeros on either side."""
    joined = np.empty((len(rows), 3, rows.shape[1]), rows.dtype)
    joined[1:, 0], joined[:, 1], joined[:-1, 2] = rows[:-1], rows, rows[1:]
    joined[cuts, 0] = joined[cuts - 1, 2] = 0
    return joined.reshape(len(rows), -1)


def _softmax(scores: np.ndarray) -> np.ndarray:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
