"""The projection, cluster centres and transition probabilities of the dimension grid."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from newsloom.models.coherence.grid import nearest_clusters, project

_ITERATIONS = 10
_MOST_POINTS = 3_000
# Points times cells that k-means holds at once.
_CHUNK = 250_000


def fit_projection(texts: Sequence[np.ndarray], dimensions: int) -> dict[str, np.ndarray]:
    """Principal components of unit variance, from each text's sentence vectors."""
    vectors = np.vstack(texts)
    mean = vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(np.cov(vectors.T))
    scaled = directions / np.sqrt(np.maximum(variances, 1e-6))
    return {"mean": mean, "projection": scaled[:, ::-1][:, :dimensions].astype(np.float32)}


def fit_grid(
    texts: Sequence[np.ndarray],
    projection: dict[str, np.ndarray],
    *,
    dimensions: int,
    clusters: int,
    rng: np.random.Generator,
    device: str,
    report: Callable[[float], None],
) -> dict[str, np.ndarray]:
    """Run k-means in every cell at once, on the points that adjacent sentences give."""
    points = [project(vectors, projection)[:, :dimensions] for vectors in texts]
    pairs = np.concatenate([np.stack([each[:-1], each[1:]], axis=1) for each in points])
    sample = torch.asarray(rng.permutation(pairs)[:_MOST_POINTS], device=device)

    seeds = torch.asarray(rng.integers(len(sample), size=(clusters, dimensions, dimensions)))
    axis = torch.arange(dimensions)
    centres = torch.stack([sample[seeds, 0, axis[:, None]], sample[seeds, 1, axis]])
    for iteration in range(_ITERATIONS):
        report(iteration / _ITERATIONS)
        counts = torch.zeros_like(centres[0])
        sums = torch.zeros_like(centres)
        for chunk in sample.split(max(1, _CHUNK // dimensions**2)):
            first, second = chunk.unbind(1)
            nearest = nearest_clusters(first, second, centres, torch).long()
            counts.scatter_add_(0, nearest, counts.new_ones(1).expand_as(nearest))
            sums[0].scatter_add_(0, nearest, first[:, :, None].expand_as(nearest))
            sums[1].scatter_add_(0, nearest, second[:, None, :].expand_as(nearest))
        centres = torch.where(counts > 0, sums / counts.clamp(min=1), centres)
    return {
        "centres": centres.half().cpu().numpy(),
        "probabilities": (counts / len(sample)).half().cpu().numpy(),
    }
