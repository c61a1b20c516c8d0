"""Retraining the judge of cuts and the parser."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch

from newsloom.artifact import shipped
from newsloom.kinds import Kind
from newsloom.models.fusion import CutJudge
from newsloom.models.fusion.networks.parser import Parser, word_features
from newsloom.models.fusion.tokens import tokenize
from newsloom.models.runtime.feature_network import unpack_names
from newsloom.models.runtime.storage import unpack
from newsloom.training.fusion import cuts
from newsloom.training.fusion.parser import ParserNetwork
from newsloom.training.gate import train
from newsloom.training.records import fixed_examples
from newsloom.training.run import TrainingRun

SYNTAX = shipped(Kind.SYNTAX, "bilstm", "en")
NEWS = [
    f"The {who} {did} the {what}"
    for who, did, what in product(
        ("council", "company", "school", "mayor"),
        ("opened", "closed", "sold"),
        ("bridge", "library", "harbour", "market"),
    )
]


def labelled(label):
    endings = [f", ending {n} years of debate" for n in range(len(NEWS))]
    return [{"text": f"{a}{b}.", label: [b]} for a, b in zip(NEWS, endings, strict=True)]


def test_the_judge_learns_an_editors_labels_from_the_active_version(runtime):
    active = shipped(Kind.CUTS, "linear", "en")
    run = TrainingRun(Kind.CUTS, "linear", "en", runtime, active={Kind.CUTS: active})
    text = "The union sold the depot, ending 60 years of debate."

    candidate = cuts.fit(labelled("needed"), run)

    [before], [after] = (CutJudge(a, SYNTAX, runtime).cuts(text) for a in (active, candidate))
    assert after.sound < 0.5 < before.sound
    assert after.is_intact


def test_the_gate_refuses_a_judge_that_forgets_the_fixed_examples(runtime):
    active = {Kind.CUTS: shipped(Kind.CUTS, "linear", "en")}
    run = TrainingRun(Kind.CUTS, "linear", "en", runtime, active=active, from_scratch=True)

    verdict = train(labelled("broken"), run)

    assert not verdict.passed
    assert "fixed examples" in verdict.reason


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_shipped_judge_passes_no_broken_cut_of_the_fixed_examples(pipeline, language):
    judge, passed = pipeline.fuser(language).cuts, set()
    for record in fixed_examples(Kind.CUTS, language):
        [(label, [phrase])] = [each for each in record.items() if each[0] != "text"]
        text = record["text"]
        if any(text[cut.start : cut.end] == phrase and cut.is_sound for cut in judge.cuts(text)):
            passed.add(label)

    assert "sound" in passed
    assert "broken" not in passed


def test_the_parser_learns(runtime):
    parse = {"heads": [1, 2, 2, 4, 2], "roles": ["det", "nsubj", "ROOT", "det", "dobj"]}
    records = [
        {"text": f"{each}.", "tags": ["DT", "NN", "VBD", "DT", "NN"], **parse} for each in NEWS
    ]
    run = TrainingRun(Kind.SYNTAX, "bilstm", "en", runtime)

    candidate = train(records, replace(run, settings={"epochs": 15})).candidate

    assert Parser(candidate).parse(tokenize("The union sold the depot.", "en"))[:2] == (
        *parse.values(),
    )


def test_the_parser_on_numpy_computes_what_torch_trained():
    names = [unpack_names(SYNTAX.arrays[kind]) for kind in ("features", "roles", "tags")]
    network = ParserNetwork(*map(len, names))
    state = {key: torch.tensor(unpack(SYNTAX.arrays, key)) for key in network.state_dict()}
    network.load_state_dict(state)
    tokens = tokenize("The mayor, who is 61, resigned after a long row.", "en")
    rows = [[names[0].index(name) for name in word_features(token)] for token in tokens]

    arcs = network(torch.tensor([rows]))[0][0].softmax(-1).detach()

    assert np.allclose(Parser(SYNTAX).parse(tokens).chances, arcs, atol=1e-4)
