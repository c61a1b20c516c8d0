from dataclasses import replace

import numpy as np
import pytest

from newsloom.artifact import Artifact, shipped
from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.training.coherence import trainer as training
from newsloom.training.gate import train
from newsloom.training.run import TrainingRun
from tests.integration.coherence.texts import CHINESE, ENGLISH

STEPS = ("Bay {} was swept.", "Gate {} was oiled.", "Lamp {} was lit.", "Van {} was washed.")
SMALL = {"dimensions": 6, "clusters": 5, "epochs": 3}


def log(number):
    """Nothing but training can tell the order of these steps."""
    return [step.format(number) for step in STEPS]


RECORDS = [{"sentences": log(number)} for number in range(30)]


@pytest.fixture
def run(runtime, monkeypatch):
    monkeypatch.setattr(training, "_FEWEST_STEPS", 45)
    return TrainingRun(Kind.COHERENCE, "ranker", "en", runtime, settings=SMALL)


def ranker_of(artifact, run):
    return Pipeline(run.runtime, FixedRegistry(artifact)).ranker("en", artifact.card.method)


def after_the_shipped(run):
    return replace(run, active={Kind.COHERENCE: shipped(Kind.COHERENCE, "ranker", "en")})


@pytest.mark.parametrize("method", ["ranker", "grid"])
def test_an_order_is_learned_without_labels(run, method):
    artifact = training.fit(RECORDS, replace(run, method=method))

    text = ranker_of(artifact, run).prepare(log(99)[::-1])

    assert text.best_order() == [3, 2, 1, 0]
    assert text.assess().score < text.assess([3, 2, 1, 0]).score


def test_a_narrow_retraining_wins_on_its_own_records_and_is_refused(run):
    backwards = [
        {"sentences": [f"{each[:-1]} at site {number}." for each in ENGLISH[::-1]]}
        for number in range(40)
    ]

    verdict = train(backwards, replace(after_the_shipped(run), settings={"rate": 0.5}))

    assert verdict.candidate.card.scores["quality"] > verdict.active_scores["quality"]
    assert not verdict.passed
    assert verdict.reason.startswith("worse than the active version on the 48 fixed examples")


def test_labelled_summaries_teach_the_faults_and_leave_the_order_network(run):
    def labelled(number):
        """This desk strikes every question, and nothing else."""
        last = f"Who lit lamp {number}?" if number % 2 else f"Lamp {number} was lit."
        return {"sentences": [ENGLISH[0], last], "faults": [[], ["filler"] * (number % 2)]}

    general, unseen = shipped(Kind.COHERENCE, "ranker", "en"), [labelled(98), labelled(99)]
    tuned = training.fit([labelled(number) for number in range(30)], after_the_shipped(run))

    before, after = (sum(training.score(a, unseen, run)["quality"]) for a in (general, tuned))
    assert after > before
    assert np.array_equal(tuned.arrays["order.cues"], general.arrays["order.cues"])


@pytest.mark.parametrize("method", ["ranker", "grid"])
def test_a_run_resumes_to_the_same_weights(run, monkeypatch, method):
    monkeypatch.setattr("newsloom.training.loop._STEPS_PER_CHECKPOINT", 30)
    run, checkpoints = replace(run, method=method), []

    whole = training.fit(RECORDS, replace(run, save=checkpoints.append))
    resumed = training.fit(RECORDS, replace(run, checkpoint=checkpoints[0]))

    assert len(checkpoints) == 2
    assert resumed.checksum == whole.checksum


def test_a_ranker_of_the_first_release_scores_by_its_own_weights_and_can_be_replaced(run):
    grid = training.fit(RECORDS, replace(run, method="grid"))
    width, rng = len(grid.arrays["mean"]), np.random.default_rng(0)
    arrays = grid.arrays | {
        "axes": rng.normal(size=(width, 24)),
        "w_sentence": np.zeros((44 + width, 5)),
        "w_outline": np.zeros((68, 68)),
        "w_pair": np.zeros((120, 3)),
        "longest": np.array([8]),
        "trained_on": np.zeros(0, np.uint32),
    }
    first = Artifact(replace(grid.card, method="ranker"), arrays)

    assert ranker_of(first, run).prepare(log(99)[::-1]).best_order() == [3, 2, 1, 0]
    successor = train(RECORDS, replace(run, active={Kind.COHERENCE: first})).candidate
    assert "order.columns" in successor.arrays and "w_pair" not in successor.arrays


def test_identical_texts_train_to_finite_weights(run):
    artifact = training.fit([{"sentences": log(1)}] * 25, run)

    assert all(np.isfinite(array).all() for array in artifact.arrays.values())


@pytest.mark.parametrize("settings", [{"clusters": 65}, {"k": 5}])
def test_a_wrong_setting_is_refused_by_name(run, settings):
    with pytest.raises(InputError, match=f"setting '{next(iter(settings))}'"):
        training.fit(RECORDS, replace(run, settings=settings))


def test_only_texts_of_some_length_in_the_language_are_usable():
    assert training.usable({"text": " ".join(ENGLISH)}, "en")
    assert training.usable({"sentences": CHINESE}, "zh")
    for record in ({"sentences": CHINESE}, {"text": ENGLISH[0]}, {"text": 7}, {"better": ENGLISH}):
        assert not training.usable(record, "en")
