from pathlib import Path

import numpy as np
import pytest
import torch

from newsloom.errors import ModelError
from newsloom.kinds import Kind
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.feature_network import FeatureNetwork
from newsloom.training.feature_network import fit_network
from newsloom.training.loop import Schedule, optimize, precision, seeded
from newsloom.training.run import TrainingRun

RANDOM = np.random.default_rng(0)
FEATURES = {"size": RANDOM.normal(500, 100, 400), "pair": RANDOM.normal(size=(400, 2))}
LARGE, ALIKE = FEATURES["size"] > 500, FEATURES["pair"].prod(axis=1) > 0


def run(**changes):
    return TrainingRun(Kind.COHERENCE, "ranker", "en", Runtime(Path(), "", ""), **changes)


def fit_line(fits_in_memory):
    inputs = torch.linspace(-1, 1, 64)[:, None]
    with seeded(0):
        line = torch.nn.Linear(1, 1)

    def loss_of(batch, _):
        if len(batch) > fits_in_memory:
            raise torch.OutOfMemoryError
        return ((line(inputs[batch]) - 3 * inputs[batch]) ** 2).mean()

    return optimize(line, loss_of, 64, Schedule(20, 32, 0.3), run())["weight"].item()


def test_running_out_of_memory_halves_the_batch_and_learns_the_same():
    assert fit_line(32) == pytest.approx(3, abs=0.2)
    assert fit_line(10) == pytest.approx(fit_line(32), abs=1e-3)
    with pytest.raises(torch.OutOfMemoryError):
        fit_line(0)


@pytest.mark.filterwarnings("ignore:.*CUDA")
@pytest.mark.parametrize("native", [False, True])
def test_bfloat16_is_not_used_where_the_card_only_emulates_it(monkeypatch, native):
    def supported(including_emulation=True):
        return native or including_emulation

    monkeypatch.setattr(torch.cuda, "is_bf16_supported", supported)

    assert isinstance(precision("cuda"), torch.autocast) == native


def test_a_run_of_two_networks_resumes_from_any_checkpoint_and_ends_the_same():
    def both(run):
        schedule = Schedule(1, 64, 0.01, fewest_steps=210)
        first = fit_network("a", FEATURES, LARGE, run, dropout=0.2, schedule=schedule)
        return first | fit_network("b", FEATURES, ALIKE, run, schedule=Schedule(2, 64, 0.01))

    saved, steps = [], []
    unbroken = both(run(save=saved.append))

    for checkpoint, steps_left in zip(saved, (24, 14, 0), strict=True):
        steps.clear()
        resumed = both(run(checkpoint=checkpoint, report=lambda share, _: steps.append(share)))
        assert all(np.array_equal(resumed[name], unbroken[name]) for name in unbroken)
        assert len(steps) == steps_left


def test_outputs_are_learned_from_partial_labels_and_columns_are_found_by_name():
    targets = np.column_stack([LARGE, ALIKE]).astype(float)
    targets[::2, 0] = np.nan
    schedule = Schedule(50, 128, 0.03)
    network = FeatureNetwork(fit_network("j", FEATURES, targets, run(), schedule=schedule), "j")

    said = network.probabilities({"new": LARGE, **dict(reversed(FEATURES.items()))}) > 0.5

    assert (said == np.column_stack([LARGE, ALIKE])).mean(axis=0).min() > 0.9
    with pytest.raises(ModelError, match="'pair'"):
        network.logits({"size": [1]})


def test_training_goes_on_from_a_start_that_has_the_same_columns():
    choices = {"loss": "classes", "hidden": ()}
    start = fit_network("j", FEATURES, 2 * LARGE, run(), schedule=Schedule(20, 64, 0.1), **choices)
    choices |= {"start": start, "schedule": Schedule(1, 64, 1e-6)}
    renamed = {"length": FEATURES["size"], "pair": FEATURES["pair"]}

    def accuracy(features):
        network = FeatureNetwork(fit_network("j", features, 2 * LARGE, run(), **choices), "j")
        return np.mean(network.class_probabilities(features).argmax(axis=1) == 2 * LARGE)

    assert accuracy(FEATURES) > 0.95 > accuracy(renamed)
