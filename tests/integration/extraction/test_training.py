import random

import numpy as np
import pytest

from newsloom.domain import Article, Options
from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.models.extraction.signals import Request
from newsloom.models.extraction.story import Story
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.training.gate import TrainingRun, train

NOUNS = "ferry harbour bridge council market school river airport museum factory union farm".split()  # noqa: SIM905
VERBS = "closed inspected praised sued visited funded sold flooded".split()  # noqa: SIM905


def record(seed):
    """A newsroom whose summary is always the article's last sentence."""
    rng = random.Random(seed)
    nouns, verbs = iter(rng.sample(NOUNS, 12)), rng.sample(VERBS, 4)
    sentences = [
        f"A {next(nouns)} {verb} a {next(nouns)} and a {next(nouns)} of the town." for verb in verbs
    ]
    return {"text": " ".join(sentences), "references": sentences[-1:]}


RECORDS = [record(seed) for seed in range(40)]


def run(runtime, **changes):
    return TrainingRun(Kind.EXTRACTION, "coverage", "en", runtime, **changes)


@pytest.fixture(scope="module")
def trained(runtime):
    checkpoints = []
    return train(RECORDS, run(runtime, save=checkpoints.append)).candidate, checkpoints


def test_it_learns_what_the_references_prefer(runtime, pipeline, trained):
    def hits(pipeline):
        """In how many new articles the last sentence has the most salient words."""
        count = 0
        for new in map(record, range(100, 110)):
            articles = [Article("a", new["text"])]
            draft, pins = pipeline.start(articles, Options())
            story = Story(draft, articles)
            rates = pipeline.extractor("en", pins).salience.rates(story, Request(11))
            count += story.per_line(story.words, rates.words).argmax() == len(story.lines) - 1
        return count

    assert hits(Pipeline(runtime, FixedRegistry(trained[0]))) == 10
    assert hits(pipeline) < 7


def test_a_resumed_run_skips_the_first_network_and_ends_the_same(runtime, trained):
    artifact, checkpoints = trained
    checkpoint = [each for each in checkpoints if "pairs/step" not in each][-1]
    shares = []
    resumed = run(runtime, checkpoint=checkpoint, report=lambda share, _: shares.append(share))
    assert train(RECORDS, resumed).candidate.id == artifact.id
    assert not [share for share in shares if 0.5 <= share < 0.75]


def test_headlines_stand_in_for_references_and_add_to_the_active_version(runtime, trained):
    records = [
        {"text": each["text"], "title": each["references"][0]}
        for each in map(record, range(50, 90))
    ]
    candidate = train(records, run(runtime, active={Kind.EXTRACTION: trained[0]})).candidate
    stories = [np.max(each.arrays["lexicon.counts"][0]) for each in (trained[0], candidate)]
    assert stories == [32, 64]


@pytest.mark.parametrize("settings", [{"epoch": 1}, {"epochs": "many"}, {"epochs": 0}])
def test_a_bad_setting_is_named(runtime, settings):
    with pytest.raises(InputError, match="epoch"):
        train(RECORDS, run(runtime, settings=settings))
