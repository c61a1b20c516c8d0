"""LexRank (Erkan and Radev, 2004): a sentence is central when central sentences resemble it."""

from collections.abc import Callable

import numpy as np

_DAMPING = 0.85
_MOST_STEPS = 100


def lexrank(
    spread: Callable[[np.ndarray], np.ndarray], weight: np.ndarray, tolerance: float = 1e-6
) -> np.ndarray:
    """Solve `p = (1 - d) u + d S (p / S 1)`, where `u` is `weight` scaled to sum to one.

    `spread(x)` is the symmetric similarity matrix `S` times `x`, so a caller need not form it.
    """
    jump = weight / weight.sum()
    degree = np.maximum(spread(np.ones(len(weight))), 1e-9)
    rank = jump
    for _ in range(_MOST_STEPS):
        previous, rank = rank, (1 - _DAMPING) * jump + _DAMPING * spread(rank / degree)
        if np.abs(rank - previous).sum() < tolerance:
            break
    return rank


def embedding_lexrank(vectors: np.ndarray, threshold: float) -> np.ndarray:
    """LexRank on the graph whose edges are the cosines above `threshold`."""
    cosines = vectors @ vectors.T
    cosines[cosines <= threshold] = 0
    return lexrank(lambda x: cosines @ x.astype(cosines.dtype), np.ones(len(vectors)))
