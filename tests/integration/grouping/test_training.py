import random
from datetime import UTC, datetime, timedelta
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

from newsloom.artifact import Artifact, shipped
from newsloom.domain import Article, Step
from newsloom.errors import InputError
from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.models.grouping.archive import group_articles
from newsloom.models.grouping.judge import EventJudge
from newsloom.models.pipeline import Pipeline
from newsloom.services.registry import SqlRegistry
from newsloom.services.training_records import as_examples
from newsloom.tasks.leased import run_step
from newsloom.training import gate
from newsloom.training.grouping import trainer
from newsloom.training.records import fixed_examples
from newsloom.training.run import TrainingRun
from tests.integration.grouping.news import by_event, reports

DEEDS = (
    ("{} ferry runs aground", "Passengers rescued from grounded ferry off {}"),
    ("Teachers strike in {}", "{} schools shut as teachers walk out"),
    ("Fire destroys {} warehouse", "Warehouse blaze in {} put out overnight"),
)


def labelled_articles(stories):
    chance = random.Random(0)
    for number in range(stories):
        place = "".join(chance.sample(["tor", "vel", "ash", "mun", "dri", "ko", "zen"], 3)).title()
        for title in DEEDS[number % len(DEEDS)]:
            yield {"title": title.format(place), "text": "", "story": number}


def run_for(runtime, language="en", **more):
    return TrainingRun(Kind.GROUPING, "linkage", language, runtime, **more)


def test_a_judge_trained_from_nothing_groups_stories_that_it_has_not_seen(runtime):
    records = as_examples(labelled_articles(50), Kind.GROUPING)

    verdict = gate.train(records, run_for(runtime))

    # Leaving each article alone scores 0.67.
    assert verdict.candidate.card.scores["quality"] > 0.85
    assert verdict.candidate.card.data["held_out"] >= gate.FEWEST_HELD_OUT


def test_a_judge_that_learned_from_wrong_labels_is_refused(runtime):
    articles = list(labelled_articles(40))
    wrong = [
        each | {"story": number // 2} for number, each in enumerate(articles[::2] + articles[1::2])
    ]
    active = {Kind.GROUPING: shipped(Kind.GROUPING, "linkage", "en")}

    verdict = gate.train(as_examples(wrong, Kind.GROUPING), run_for(runtime, active=active))

    assert not verdict.passed


def test_an_operators_corrections_train_a_judge_that_is_promoted_and_used(desk, runtime):
    """This operator keeps an inquiry with its event, months later. The shipped judge does not."""
    desk.context.pipeline = Pipeline(runtime, SqlRegistry(desk.database))
    syllables = permutations(["tor", "vel", "ash", "mun", "dri", "ko", "zen"], 3)
    *towns, unseen = random.Random(0).sample(["".join(each).title() for each in syllables], 51)
    day = datetime(2025, 1, 1, tzinfo=UTC)

    def news(town):
        event, inquiry = f"{town} ferry runs aground", f"Inquiry into {town} ferry blames its pilot"
        later = day + timedelta(days=150)
        return Article(town, "", event, day), Article(f"{town} inquiry", "", inquiry, later)

    desk.arrive(*(article for town in towns for article in news(town)))
    for town in towns:
        desk.client.stories.move([article.id for article in news(town)])

    run = desk.client.training.start("grouping")
    run_step(desk.context, Step.TRAIN, [run.id])

    run = desk.client.training.get(run.id)
    assert run.state == "promoted", run.detail
    desk.arrive(*news(unseen))
    assert [unseen, f"{unseen} inquiry"] in desk.groups()


def test_a_judge_that_was_trained_with_0_2_groups_and_trains_on(runtime):
    """That release knew nothing of places, subjects, recurring features and deeds."""
    ours = shipped(Kind.GROUPING, "linkage", "en")
    lexicon = {name: each for name, each in ours.arrays.items() if name.startswith("lexicon")}
    networks = load_file(Path(__file__).with_name("networks-0.2.0.safetensors"))
    old = Artifact(ours.card, lexicon | networks)
    records = list(as_examples(labelled_articles(30), Kind.GROUPING))

    new = trainer.fit(records, run_for(runtime, active={Kind.GROUPING: old}))

    before, after = (each.arrays["pairs.weight0"].ravel() for each in (old, new))
    assert np.corrcoef(before, after)[0, 1] > 0.9
    for artifact in (old, new):
        judge = EventJudge(artifact, "en", runtime)
        groups = group_articles(reports("recall", "strike"), lambda _, judge=judge: judge)
        assert sorted(sorted(a.id for a in each) for each in groups) == by_event("recall", "strike")


@pytest.mark.parametrize("language", TRAINED_LANGUAGES)
def test_the_shipped_judge_gets_the_fixed_examples_right(runtime, language):
    artifact = shipped(Kind.GROUPING, "linkage", language)
    examples = fixed_examples(Kind.GROUPING, language)

    scores = trainer.score(artifact, examples, run_for(runtime, language))["quality"]

    assert scores == [1] * len(examples)


def test_an_article_without_a_label_is_named():
    with pytest.raises(InputError, match='record 2: needs "story"'):
        list(as_examples([{"text": "A.", "story": None}, {"text": "B."}], Kind.GROUPING))
