import random

import pytest

from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.services.assessing import assess_record
from newsloom.training.coherence.records import MAX_GRID_SENTENCES
from newsloom.training.records import MAX_SENTENCES, fixed_examples, read_sentences
from tests.integration.coherence.texts import ENGLISH, REPORTS, UNRELATED


@pytest.fixture
def assess(pipeline):
    def assess(given, **options):
        field = "text" if isinstance(given, str) else "sentences"
        return assess_record(pipeline, {"id": "x", field: given}, **options)

    return assess


@pytest.mark.parametrize("language", REPORTS)
def test_each_fault_lowers_the_score(assess, language):
    report = REPORTS[language]
    faulty = {
        "reversed": report[::-1],
        "intruder": [*report[:2], UNRELATED[language], *report[3:]],
        "repeat": [*report[:-1], report[1]],
    }

    for name, sentences in faulty.items():
        assert assess(sentences)["score"] < assess(report)["score"], name


@pytest.mark.parametrize("language", REPORTS)
def test_losing_the_lead_nearly_always_lowers_the_score(assess, language):
    texts = [each["better"] for each in fixed_examples(Kind.COHERENCE, language)]

    lowered = [assess(each[1:])["score"] < assess(each[:-1])["score"] for each in texts]

    assert sum(lowered) > 0.8 * len(texts)


@pytest.mark.parametrize("language", REPORTS)
def test_the_weakest_transition_leads_to_a_repeat(assess, language):
    report = REPORTS[language]

    weakest = assess([*report[:3], report[1]])["weakest"]

    assert weakest == {"from": 2, "to": 3, "sentence": report[1]}


def test_sound_texts_of_every_length_beat_reversed_ones_of_every_length(assess):
    openings = [ENGLISH[:length] for length in range(2, len(ENGLISH) + 1)]

    sound = [assess(each)["score"] for each in openings]
    backwards = [assess(each[::-1])["score"] for each in openings]

    assert max(backwards) < min(sound)


def test_a_single_sentence_is_judged_as_an_opening(assess):
    lead, dangling = assess(ENGLISH[0], reorder=True), assess(ENGLISH[3])

    assert (lead["order"], lead["weakest"]) == ([0], None)
    assert lead["score"] > dangling["score"]


def test_text_may_be_tokenised_and_in_lower_case(assess):
    text = " ".join(ENGLISH)
    tokenised = text.lower().replace(",", " ,").replace(".", " .")

    result = assess(tokenised, reorder=True)

    assert result["order"][0] == 0
    assert result["score"] > assess(result["sentences"][::-1])["score"]
    assert result["score"] == assess(text.lower())["score"]


def test_tokenised_text_is_split_at_free_standing_stops_even_inside_quotations():
    sentences = ["she said : ` the u.s. team won .", "who knew ? '", "fans paid $ 3.50 ."]

    assert read_sentences({"text": " ".join(sentences)}, "text") == sentences


@pytest.mark.parametrize("method", ["ranker", "grid"])
@pytest.mark.parametrize("language", REPORTS)
def test_the_best_order_does_not_depend_on_the_given_one(assess, method, language):
    report = REPORTS[language]
    shuffles = [random.Random(seed).sample(report, len(report)) for seed in range(3)]

    results = [assess(each, method=method, reorder=True) for each in shuffles]

    for given, result in zip(shuffles, results, strict=True):
        assert [given[index] for index in result["order"]] == results[0]["sentences"]
        assert result["reordered_score"] >= result["score"]


def test_a_text_of_several_blocks_keeps_every_sentence(assess):
    sentences = [f"Crews cleared sector {number}." for number in range(70)]

    result = assess(sentences, reorder=True)

    assert sorted(result["order"]) == list(range(70))
    assert 0 <= result["score"] < assess(ENGLISH)["score"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({}, "needs 'sentences' or 'text'"),
        ({"text": " "}, "is empty"),
        ({"sentences": ["It rained.", ""]}, "sentence 2 of 'sentences' is empty"),
        ({"sentences": ["It rained.", 7]}, "must be a text or a list of sentences"),
        ({"sentences": ["It rained."] * (MAX_SENTENCES + 1)}, "more than 10,000 sentences"),
        ({"text": "Le maire a démissionné lundi après neuf années à la tête de la ville."}, "'fr'"),
    ],
)
def test_bad_records_are_refused_with_the_cause(pipeline, record, cause):
    with pytest.raises(InputError, match=cause):
        assess_record(pipeline, record)


def test_the_grid_refuses_a_text_that_would_take_it_minutes(assess):
    with pytest.raises(InputError, match="up to 500 sentences, and the text has 501"):
        assess([ENGLISH[0]] * (MAX_GRID_SENTENCES + 1), method="grid")
