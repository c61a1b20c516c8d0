"""Labelled articles, as the arrays that the sentence judge learns from."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from newsloom.domain import MAX_ARTICLE_CHARS
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.text.analysis import SENTENCES_AT_ONCE
from newsloom.models.text.features import PATTERNS, Features, read_features
from newsloom.models.text.judge import KINDS, LONGEST_TRIM, NEEDS
from newsloom.models.text.sentences import split_sentences

UNLABELLED = -1
_NEIGHBOUR_WORDS = 400
_FEWEST_USES = 4


class Label(BaseModel):
    """Characters `start` to `end` of the text. The first `trim` are no part of the sentence."""

    start: int = Field(ge=0)
    end: int = Field(gt=0)
    kind: Literal[KINDS]  # type: ignore[valid-type]
    trim: int | None = Field(0, ge=0)
    needs: Literal[NEEDS] | None = None  # type: ignore[valid-type]
    worth: int | None = Field(None, ge=0, le=3)


class LabelledArticle(BaseModel):
    text: str = Field(pattern=r"\S", max_length=MAX_ARTICLE_CHARS)
    title: str | None = None
    labels: list[Label] = Field(min_length=1)


class Example(NamedTuple):
    """`targets` has the columns kind, needs, worth and the number of pieces to trim."""

    features: Features
    targets: np.ndarray
    # The keys of all the article's words, labelled or not.
    words: np.ndarray


def read_example(article: LabelledArticle, language: str, first_edition: bool) -> Example:
    """The labelled sentences and their neighbours. Labels need not be cut as the splitter cuts."""
    bounds = split_sentences(article.text, language)[:SENTENCES_AT_ONCE]
    features = read_features(article.title or "", article.text, bounds, first_edition=first_edition)
    offsets = np.split(features.offsets, np.cumsum(features.lengths)[:-1])
    targets = np.full((len(bounds), 4), UNLABELLED)
    for number, (start, end) in enumerate(bounds):
        for label in article.labels:
            if label.start < end <= label.end:
                targets[number] = _targets(label, start, end, offsets[number])
    labelled = targets[:, 0] != UNLABELLED
    kept = np.convolve(labelled, [1, 1, 1])[1:-1] > 0
    pieces = np.repeat(kept, features.lengths)
    keys, places, lengths, measures, runs_on = features
    shown = Features(keys[pieces], places[pieces], lengths[kept], measures[kept], runs_on[pieces])
    return Example(shown, targets[kept], keys[:, PATTERNS.index("word")].copy())


def word_vectors(words: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the words that recur, and vectors that are alike for words with like neighbours.

    Starting from these, what the judge learns of "speaks" holds for "testifies" too. They are the
    Hellinger principal components of the neighbours' counts (Lebret and Collobert, 2014).
    """
    keys, ids, counts = np.unique(words, return_inverse=True, return_counts=True)
    # The commonest words have a column each, and the rest share the last.
    column = np.argsort(np.argsort(-counts, kind="stable")).clip(max=_NEIGHBOUR_WORDS)[ids]
    shares, shape = 1 / counts[ids], (len(keys), _NEIGHBOUR_WORDS + 1)
    sides = [sparse.csr_array((shares, (ids, np.roll(column, n))), shape) for n in (-2, -1, 1, 2)]
    recurs = counts >= min(_FEWEST_USES, counts.max())
    left, sizes, _ = randomized_svd(sparse.hstack(sides)[recurs].sqrt(), width + 1, random_state=0)
    # The first component tells only how common a word is.
    vectors = (left * np.sqrt(sizes))[:, 1:]
    return keys[recurs], unit_vectors(vectors)


def _targets(label: Label, start: int, end: int, offsets: np.ndarray) -> list[int]:
    kind = KINDS.index(label.kind)
    needs = worth = trim = UNLABELLED
    true_start = label.start + (label.trim or 0)
    if end <= true_start:
        # The splitter has made a sentence of the dateline.
        kind = KINDS.index("credit")
    elif label.kind == "report":
        pieces = int(np.searchsorted(offsets, true_start))
        if label.trim is not None and pieces < min(LONGEST_TRIM, max(1, len(offsets) - 3)):
            trim = pieces
        if start <= true_start and end == label.end:
            needs = NEEDS.index(label.needs) if label.needs else UNLABELLED
            worth = UNLABELLED if label.worth is None else label.worth
    elif start < label.start or (label.kind == "broken" and end < label.end):
        kind = UNLABELLED
    return [kind, needs, worth, trim]
