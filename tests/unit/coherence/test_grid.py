from pathlib import Path

import numpy as np
import pytest
import torch

from newsloom.kinds import Kind
from newsloom.models.coherence.grid import Grid, nearest_clusters, project
from newsloom.models.runtime import Runtime
from newsloom.training.coherence.grid_training import fit_grid, fit_projection
from newsloom.training.run import TrainingRun


@pytest.mark.parametrize("xp", [np, torch])
def test_every_cell_finds_its_nearest_centre(xp):
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=(2, 4))
    centres = rng.normal(size=(2, 7, 4, 4))
    distances = (first[:, None] - centres[0]) ** 2 + (second - centres[1]) ** 2

    nearest = nearest_clusters(*map(xp.asarray, (first, second, centres)), xp)

    assert nearest.tolist() == distances.argmin(axis=0).tolist()


def test_a_transition_probability_is_the_share_of_its_cluster():
    rising, falling = np.array([[-2.0], [2.0]]), np.array([[2.0], [-2.0]])
    run = TrainingRun(Kind.COHERENCE, "grid", "en", Runtime(Path(), "", ""))

    arrays = fit_grid([rising] * 30 + [falling] * 10, 8, np.random.default_rng(0), run)

    assert sorted(arrays["probabilities"].ravel())[-2:] == [0.25, 0.75]
    transitions = Grid(arrays).transitions(rising)
    assert transitions[0, 1] > 0 > transitions[1, 0]


def test_the_projection_finds_a_faint_direction_that_tells_place():
    rng = np.random.default_rng(0)
    texts = rng.normal(size=(200, 6, 40))
    texts[:, :, 0] = np.linspace(-0.5, 0.5, 6)

    arrays = fit_projection(texts, 20, rng)

    points = project(np.vstack(texts), arrays)
    assert points.std(axis=0) == pytest.approx(1, abs=0.01)
    assert np.abs(np.corrcoef(points.T, texts[:, :, 0].ravel())[-1, :-1]).max() > 0.5
