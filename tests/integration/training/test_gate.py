import random

import numpy as np
import pytest

from newsloom.artifact import Artifact, Card
from newsloom.errors import TooLittleDataError
from newsloom.kinds import Kind
from newsloom.training import gate
from newsloom.training.coherence import trainer as coherence
from newsloom.training.gate import is_worse, judge, train
from newsloom.training.run import TrainingRun
from tests.integration.training.desk import reports


class Memoriser:
    """A trainer that knows the opening words of what it was shown, and nothing else."""

    def __init__(self):
        self.learned, self.tried, self.began_with = [], [], []

    def fit(self, records, run):
        self.learned.append({record["id"] for record in records})
        self.began_with.append(run.active.get(run.kind))
        known = np.frombuffer(" ".join(each["text"] for each in records).encode(), np.uint8)
        return Artifact(Card(run.kind, run.method, run.language, None), {"known": known})

    def score(self, artifact, records, run):
        self.tried.append({record["id"] for record in records})
        known = artifact.arrays["known"].tobytes().decode()
        return {"quality": [float(record["text"][:50] in known) for record in records]}


@pytest.fixture
def trainer(monkeypatch):
    memoriser = Memoriser()
    monkeypatch.setattr(coherence, "fit", memoriser.fit)
    monkeypatch.setattr(coherence, "score", memoriser.score)
    monkeypatch.setattr(gate, "fixed_examples", lambda kind, language: [])
    return memoriser


def trained(records, active=None, **choices):
    active = {Kind.COHERENCE: active.candidate} if active else {}
    return train(
        records, TrainingRun(Kind.COHERENCE, "ranker", "en", None, active=active, **choices)
    )


@pytest.mark.parametrize("size", [5, 12, 200])
def test_noise_passes_no_more_than_one_time_in_twenty(size):
    rng = np.random.default_rng(size)
    trials = 400 if size < 100 else 60
    passes = [judge(*({"quality": rng.random(size)} for _ in "ab"))[0] for _ in range(trials)]

    assert np.mean(passes) <= 0.05 + 2 * np.sqrt(0.05 * 0.95 / trials)


@pytest.mark.parametrize(
    ("quality", "faithfulness", "reason"),
    [
        ([0.6] * 8, [1] * 8, "better beyond noise"),
        ([0.5] * 8, [1] * 8, "not better"),
        ([1.0] + [0.5] * 7, [1] * 8, "not better"),
        ([float("nan")] * 8, [1] * 8, "not better"),
        ([0.9] * 8, [0] + [1] * 7, "less faithful"),
    ],
)
def test_only_a_steady_gain_with_no_loss_of_faithfulness_passes(quality, faithfulness, reason):
    active = {"quality": [0.5] * 8, "faithfulness": [1] * 8}

    passed, said = judge({"quality": quality, "faithfulness": faithfulness}, active)

    assert said.startswith(reason)
    assert passed == reason.startswith("better")


@pytest.mark.parametrize(("lost", "won", "worse"), [(1, 0, False), (2, 0, True), (5, 4, False)])
def test_one_unlucky_fixed_example_is_no_regression(lost, won, worse):
    same = [1] * (30 - lost - won)

    assert is_worse([0] * lost + [1] * won + same, [1] * lost + [0] * won + same) == worse


def test_small_losses_on_the_fixed_examples_cannot_add_up(monkeypatch):
    def version(generation):
        card = Card(Kind.COHERENCE, "ranker", "en", None, {"generation": generation})
        return Artifact(card, {gate.TRAINED_ON: np.zeros(0)})

    def score(artifact, records, run):
        """Each generation is better on the operator's records, and fails one more example."""
        generation = artifact.card.settings["generation"]
        if "better" in records[0]:
            return {"quality": [number >= generation for number in range(len(records))]}
        return {"quality": [generation] * len(records)}

    def succeed(generation):
        monkeypatch.setattr(coherence, "fit", lambda records, run: version(generation + 1))
        active = {Kind.COHERENCE: version(generation)}
        return train(reports(), TrainingRun(Kind.COHERENCE, "ranker", "en", None, active=active))

    monkeypatch.setattr(coherence, "score", score)
    monkeypatch.setattr(gate, "shipped", lambda *slot: version(0))

    assert succeed(0).passed
    assert succeed(1).reason.startswith("worse than the shipped version")


def test_both_are_scored_on_the_same_records_which_no_ancestor_has_learned(trainer):
    verdict = None
    for first, count in ((0, 60), (40, 60), (0, 120)):
        verdict = trained(reports(count, first), verdict)
        assert not trainer.tried[-1] & set().union(*trainer.learned)

    assert trainer.tried[-1] == trainer.tried[-2]


def test_rows_of_the_test_split_are_never_used(trainer):
    trained(reports(30) + [each | {"split": "test"} for each in reports(30, first=30)])

    assert trainer.learned[0] | trainer.tried[0] == {each["id"] for each in reports(30)}


def test_knowing_reprints_by_heart_does_not_pass(trainer):
    active = trained(reports(30, first=500))
    reprints = [each | {"text": each["text"] + " Wire staff."} for each in reports(60)]

    verdict = trained(reports(120) + reprints, active)

    assert verdict.candidate.card.scores["quality"] > verdict.active_scores["quality"] + 0.3
    assert not verdict.passed


def test_records_that_the_active_version_has_all_learned_are_refused(trainer):
    active = trained(reports())
    learned = [each for each in reports() if each["id"] in trainer.learned[0]]

    with pytest.raises(TooLittleDataError, match="too little new data"):
        trained(learned, active)


def test_from_scratch_the_same_records_in_any_order_give_the_same_file(trainer):
    records = reports() + [each | {"id": f"copy of {each['id']}"} for each in reports(10)]
    first = trained(records)

    again = trained(random.Random(0).sample(records, len(records)), first, from_scratch=True)

    assert again.candidate.to_bytes() == first.candidate.to_bytes()
    assert trainer.learned[0] == trainer.learned[1]
    assert trainer.began_with == [None, None]
