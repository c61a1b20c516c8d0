import numpy as np
import pytest
import torch

from newsloom.artifact import shipped
from newsloom.domain import Article, Options
from newsloom.kinds import Kind
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.storage import unpack_all
from newsloom.models.text.features import read_features
from newsloom.models.text.judge import PatternIndex, SentenceJudge
from newsloom.models.text.sentences import split_sentences
from newsloom.training.gate import train
from newsloom.training.run import TrainingRun
from newsloom.training.sentences import trainer

HOUSE_LINE = "The harbour lights were burning all night."
SHIPPED = shipped(Kind.SENTENCES, "network", "en")


OUTCOMES = [
    "The men were taken to a police station {} miles away.",
    "None of the {} officers was hurt.",
    "The farm has been closed for {} days.",
    "Officers seized {} trucks.",
    "The suspects will appear in court in {} days.",
]


def page(number, news="report"):
    """From an outlet that puts a line which reads like news into every article."""
    lead = f"Police arrested {number + 2} men on Monday after a raid on a farm."
    lines = [lead, *(OUTCOMES[(number + n) % 5].format(number + 3) for n in (0, 2))]
    lines.insert(1 + number % 3, HOUSE_LINE)
    text = "\n".join(lines)
    labels = [
        {"start": text.index(line), "end": text.index(line) + len(line)}
        | {"kind": "notice" if line == HOUSE_LINE else news}
        for line in lines
    ]
    return {"text": text, "labels": labels}


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path, "unused", "unused", "cpu", 1)


def retrain(records, runtime, **settings):
    active = {Kind.SENTENCES: SHIPPED}
    run = TrainingRun(Kind.SENTENCES, "network", "en", runtime, active=active, settings=settings)
    return train(records, run)


def test_a_retrained_judge_learns_an_outlets_own_furniture_and_is_pinned(runtime):
    verdict = retrain(map(page, range(60)), runtime)
    assert verdict.passed, verdict.reason

    articles = [Article("a", page(98)["text"])]
    before, _ = Pipeline(runtime, FixedRegistry()).start(articles, Options())
    after, pins = Pipeline(runtime, FixedRegistry(verdict.candidate)).start(articles, Options())
    assert before.sentences[-1].text == HOUSE_LINE
    assert after.sentences == before.sentences[:-1]
    assert pins["sentences"] == verdict.candidate.id


def test_the_gate_refuses_a_judge_that_forgets_what_news_is(runtime):
    records = [page(number, "plug") for number in range(60)]
    verdict = retrain(records, runtime, anchor=0)
    assert not verdict.passed
    assert "fixed examples" in verdict.reason


def test_a_judge_can_be_trained_from_nothing(runtime):
    run = TrainingRun(Kind.SENTENCES, "network", "en", runtime, settings={"epochs": 15})
    assert train(map(page, range(40)), run).candidate.card.scores["quality"] > 0.9


@pytest.mark.parametrize(
    "record",
    [
        {"text": HOUSE_LINE},
        {"text": HOUSE_LINE, "labels": [{"start": 0, "end": 999, "kind": "report"}]},
        {"text": HOUSE_LINE, "labels": [{"start": 0, "end": 9, "kind": "poem"}]},
    ],
)
def test_a_record_without_sound_labels_is_not_used(record):
    assert not trainer.usable(record, "en")


def test_numpy_and_torch_compute_the_same_network():
    text = f"By Ann Lee\nHALDEN (AP) — {page(1)['text']}"
    features = read_features("Raid on a farm", text, split_sentences(text, "en"))
    network = trainer.Network(len(SHIPPED.arrays["keys"]), 0.5).eval()
    network.load_state_dict({k: torch.tensor(w) for k, w in unpack_all(SHIPPED.arrays).items()})
    rows = PatternIndex(SHIPPED.arrays["keys"]).rows(features.keys)

    *scores, _ = network(features._replace(keys=rows), [len(features.lengths)])

    for ours, theirs in zip(SentenceJudge(SHIPPED).judge(features), scores, strict=False):
        np.testing.assert_allclose(ours, theirs.softmax(1).detach(), atol=1e-4)


def test_the_index_finds_every_known_pattern_and_no_other():
    known = np.array([0, 5, 6, 7, 2**20, 2**31 + 3], np.uint32)
    keys = np.array([[7, 4, 2**31 + 3], [2**20, 2**32 - 1, 6]], np.uint32)
    assert PatternIndex(known).rows(keys).tolist() == [[3, 0, 5], [4, 0, 2]]
