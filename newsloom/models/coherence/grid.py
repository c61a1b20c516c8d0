"""The dimension grid: how usual the step from one sentence to the next is, dimension by dimension.

`xp` is numpy on the inference path and torch in training, where the arrays may be on a GPU.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

import numpy as np

# A numpy array or a torch tensor.
Array = Any

MOST_CLUSTERS = 64
# Coordinates are within 8 standard deviations, so distances on this scale fit 24 bits.
_LIMIT = 8.0
_SCALE = 2**14


def project(
    vectors: np.ndarray, arrays: Mapping[str, np.ndarray], onto: str = "projection"
) -> np.ndarray:
    return ((vectors - arrays["mean"]) @ arrays[onto]).clip(-_LIMIT, _LIMIT)


def nearest_clusters(first: Array, second: Array, centres: Array, xp: ModuleType = np) -> Array:
    """For each cell (i, j), the cluster nearest to the point (first[i], second[j]).

    `first` and `second` are [..., dimensions] and broadcast; `centres` is [2, k, i, j]. A squared
    distance is one term for each sentence, so all pairs of sentences cost one sum each. With the
    cluster's number in the low bits, the smallest distance also names its cluster.
    """
    nearest = None
    for cluster, (across, up) in enumerate(zip(*centres, strict=True)):
        left = xp.asarray((first[..., :, None] - across) ** 2 * _SCALE, dtype=xp.int32)
        right = xp.asarray((second[..., None, :] - up) ** 2 * _SCALE, dtype=xp.int32)
        distance = (left * MOST_CLUSTERS + cluster) + right * MOST_CLUSTERS
        nearest = distance if nearest is None else xp.minimum(nearest, distance)
    return nearest % MOST_CLUSTERS  # type: ignore[operator]


class Grid:
    def __init__(self, arrays: Mapping[str, np.ndarray], xp: ModuleType = np, device: str = "cpu"):
        self._xp, self._device = xp, device
        self._centres = self._placed(arrays["centres"].astype(np.float32))
        dimensions = arrays["centres"].shape[-1]
        shares = arrays["probabilities"].astype(np.float32).reshape(-1, dimensions**2)
        # A training point falls in a cluster with that cluster's probability.
        mean = (shares**2).sum(axis=0)
        spread = np.sqrt(np.maximum((shares**3).sum(axis=0) - mean**2, 1e-8))
        self._standardised = self._placed((shares - mean) / (spread * dimensions))
        self._cells = self._placed(np.arange(dimensions**2))

    def transitions(self, points: np.ndarray) -> Array:
        """[a, b, cell]: the standardised transition probability, were b to follow a."""
        placed = self._placed(points)
        clusters = nearest_clusters(placed[:, None], placed[None], self._centres, self._xp)
        return self._standardised[clusters.reshape(len(points), len(points), -1), self._cells]

    def _placed(self, array: np.ndarray) -> Array:
        return self._xp.asarray(array, device=self._device)
