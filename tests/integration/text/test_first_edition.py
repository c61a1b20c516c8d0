"""Judges that users trained before the features grew go on working."""

import zlib

import numpy as np
import pytest

from newsloom.artifact import Artifact, shipped
from newsloom.domain import Article, Options
from newsloom.kinds import Kind
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.storage import unpack_all
from newsloom.models.text.features import FIRST_MEASURES, MEASURES, read_features
from newsloom.training.run import TrainingRun
from newsloom.training.sentences import trainer

NEWS = "Police arrested two men on Monday after a raid on a farm."


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path, "unused", "unused", "cpu", 1)


@pytest.fixture
def early():
    """The shipped judge, in the first edition's shapes and types."""
    judge = shipped(Kind.SENTENCES, "network", "en")
    arrays = {name: each.astype(np.float16) for name, each in unpack_all(judge.arrays).items()}
    arrays["sentence.weight"] = arrays["sentence.weight"][:, : len(FIRST_MEASURES) - len(MEASURES)]
    old = Artifact(judge.card, arrays | {"keys": judge.arrays["keys"]})
    return old.with_card(settings={"measures": list(FIRST_MEASURES)})


def test_the_features_are_those_that_the_first_edition_computed():
    text = "Ann Lee leads the Port union.\nLee said the port would open. The port opened."
    features = read_features("Port opens", text, [(0, 29), (30, 59), (60, 76)], first_edition=True)
    assert zlib.crc32(features.keys.tobytes()) == 2972514807
    assert features.measures.sum(axis=1) == pytest.approx([7.519026, 7.391438, 7.4356])


def test_an_early_judge_reads_articles(early, runtime):
    articles = [Article("a", f"HALDEN (AP) — {NEWS}\nSubscribe to keep reading.")]
    draft, pins = Pipeline(runtime, FixedRegistry(early)).start(articles, Options())
    assert [each.text for each in draft.sentences] == [NEWS]
    assert pins["sentences"] == early.id


def test_an_early_judge_is_trained_further_and_scored(early, runtime):
    records = [{"text": NEWS, "labels": [{"start": 0, "end": len(NEWS), "kind": "notice"}]}] * 5
    run = TrainingRun(Kind.SENTENCES, "network", "en", runtime, active={Kind.SENTENCES: early})
    before, after = (
        trainer.score(each, records, run)["quality"][0]
        for each in (early, trainer.fit(records, run))
    )
    assert before < 0.5 < after
