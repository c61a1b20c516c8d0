"""Learns to know the items that stand alone whatever they look like: round-ups and fixtures."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, compress

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from newsloom.models.grouping.profile import Profile, Role

_FEWEST_CUES = 3
# Headline words are held back harder than the vector, since each is seen only a few times.
_CUE_SCALE = 0.25
_FREEDOM = 3


def fit_genre(
    genre: str, profiles: Sequence[Profile], members: Collection[str]
) -> dict[str, np.ndarray]:
    """Weights for an article's vector and for its headline's words, which add up to a logit.

    Without examples of both sorts they are all zero.
    """
    truth = np.array([each.id in members for each in profiles])
    cues = [each.terms[each.roles & Role.CUE > 0].tolist() for each in profiles]
    counts = Counter(chain.from_iterable(compress(cues, truth)))
    terms = sorted(term for term, count in counts.items() if count >= _FEWEST_CUES)
    meanings = np.array([each.meaning for each in profiles], np.float32)
    weights, bias = np.zeros(len(terms) + meanings.shape[1]), np.zeros(1)
    if truth.any() and not truth.all():
        held = sparse.csr_array(np.array([np.isin(terms, ours) for ours in cues]))
        inputs = sparse.hstack([_CUE_SCALE * held, meanings], "csr")
        model = LogisticRegression(C=_FREEDOM, max_iter=500).fit(inputs, truth)
        weights, bias = model.coef_[0], model.intercept_
    return {
        f"{genre}.terms": np.array(terms, np.int32),
        f"{genre}.cues": (_CUE_SCALE * weights[: len(terms)]).astype(np.float32),
        f"{genre}.meaning": weights[len(terms) :].astype(np.float32),
        f"{genre}.bias": bias.astype(np.float32),
    }
