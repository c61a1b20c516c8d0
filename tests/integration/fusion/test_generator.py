from copy import copy
from itertools import pairwise

import numpy as np
import pytest

from newsloom.artifact import shipped
from newsloom.kinds import Kind
from newsloom.models.fusion.layout import Group, Mark, source_prior
from newsloom.models.fusion.networks.generator import (
    Decoder,
    Generator,
    attention_mask,
    torch_backend,
)
from newsloom.models.fusion.networks.search import Beam, search
from newsloom.models.fusion.writing import write

FIRE = (
    "A fire destroyed a furniture warehouse on the edge of Leeds late on Tuesday night, "
    "sending thick smoke over nearby homes and roads."
)
GROUP = Group([FIRE], "en")
ARTIFACT = shipped(Kind.FUSION, "transformer", "en")


@pytest.fixture(scope="module")
def generator(runtime):
    return Generator(ARTIFACT, runtime)


@pytest.fixture(scope="module")
def exact(generator):
    """The same weights on the backend that a GPU uses, in full precision."""
    twin = copy(generator)
    twin.run = torch_backend(ARTIFACT, "cpu")
    return twin


def read(generator, group=GROUP, **marked):
    marks = np.full(len(group), Mark.UNTAGGED if not marked else Mark.NONE)
    for mark, words in marked.items():
        marks[[token.text in words for token in group.tokens]] = Mark[mark.upper()]
    return Decoder(generator, group, marks)


def best(decoder, allowed=None):
    return write(decoder.group, search(decoder, Beam(), allowed)[0].path)


def test_the_source_sees_itself_and_the_target_sees_its_past():
    assert attention_mask(2, 2).astype(int).tolist() == [
        [1, 1, 0, 0],
        [1, 1, 0, 0],
        [1, 1, 1, 0],
        [1, 1, 1, 1],
    ]


def test_the_prior_of_a_move_is_keeping_its_word_and_dropping_those_between():
    keep = np.array([0.5, 0.9, 0.2, 0.4, 0.8])
    ahead = Group(["one two three"], "en").ahead.astype(float)

    prior = np.exp(source_prior(np.log(keep), np.log(1 - keep), ahead))

    assert prior[0, 1] == pytest.approx(0.9)
    assert prior[1, 4] == pytest.approx(0.8 * 0.6 * 0.8)


def test_a_run_checked_in_one_call_scores_as_it_does_word_by_word(exact):
    run = (1, 2, 3, 4, 6)
    [(together, _, _)] = read(exact).extend([((), run, [])])

    decoder, slots = read(exact), []
    for taken in range(len(run)):
        [(alone, _, own)] = decoder.extend([(run[:taken], run[taken : taken + 1], slots)])
        slots = [*slots, *own]
        assert np.allclose(np.exp(alone[0]), np.exp(together[taken]), atol=1e-4)


def test_runs_in_one_call_do_not_see_each_other(exact):
    first, second = ((), (1, 2, 3), []), ((), (5, 6, 7), [])

    [_, (beside, _, _)] = read(exact).extend([first, second])
    [(alone, _, _)] = read(exact).extend([second])

    assert np.allclose(np.exp(beside), np.exp(alone), atol=1e-4)


def test_eight_bits_agree_with_full_precision(generator, exact):
    decoders = read(generator), read(exact)

    keeps = [np.exp(each.log_keep) for each in decoders]
    steps = [np.exp(each.extend([((), tuple(range(1, 12)), [])])[0][0]) for each in decoders]

    assert np.abs(keeps[0] - keeps[1]).max() < 0.1
    assert np.abs(steps[0] - steps[1]).max() < 0.15


def test_a_long_sentence_is_shortened_to_its_news_in_a_few_calls(generator):
    calls, counted = [], copy(generator)
    counted.run = lambda *inputs: calls.append(1) or generator.run(*inputs)

    text = best(read(counted))

    assert text.startswith("A fire destroyed a")
    assert "warehouse" in text
    assert "smoke" not in text
    assert len(calls) <= 4


def test_important_words_pull_the_output_towards_them(generator):
    core = ("fire", "destroyed", "warehouse")
    place = [token.text for token in GROUP.tokens].index("Leeds")

    plain = read(generator, important=core)
    pulled = read(generator, important=(*core, "edge", "Leeds"))

    assert pulled.log_keep[place] > plain.log_keep[place]


@pytest.mark.parametrize("seed", range(10))
def test_steering_is_obeyed_and_always_gets_to_the_end(generator, seed):
    size = len(GROUP)
    cuts = np.random.default_rng(seed).random((size, size)) < 0.02 * seed
    allowed = GROUP.ahead & (cuts | np.eye(size, k=1, dtype=bool))

    found = search(read(generator), Beam(), allowed)

    assert found
    for _, path in found:
        copied = [0, *(step for step in path if isinstance(step, int))]
        assert all(allowed[move] for move in pairwise(copied))
        assert copied[-1] in GROUP.ends


def test_steering_with_no_way_through_finds_nothing(generator):
    allowed = np.eye(len(GROUP), k=1, dtype=bool)
    allowed[5] = False

    assert search(read(generator), Beam(), allowed) == []


def test_of_several_reports_the_output_says_what_they_share(generator):
    reports = [
        "Despite the protests, the dam was completed in 2006.",
        "The dam was completed in 2006 at a cost that alarmed economists.",
    ]

    assert best(read(generator, Group(reports, "en"))) == "The dam was completed in 2006."
