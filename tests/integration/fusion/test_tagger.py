from itertools import pairwise, product

import numpy as np
import pytest
import torch

from newsloom.artifact import shipped
from newsloom.kinds import Kind
from newsloom.models.fusion.layout import Group
from newsloom.models.fusion.networks.tagger import Tagger, tagger_inputs, viterbi
from newsloom.models.runtime.storage import unpack
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.training.fusion.tagger import TaggerNetwork, crf_loss

SENTENCE = "A fire destroyed a warehouse in Leeds late on Tuesday night, a spokeswoman said."


def all_scores(emissions, transitions):
    return {
        labels: emissions[range(len(labels)), labels].sum()
        + sum(transitions[step] for step in pairwise(labels))
        for labels in product((0, 1), repeat=len(emissions))
    }


@pytest.mark.parametrize("length", range(1, 8))
def test_viterbi_finds_the_best_of_all_labellings(length):
    random = np.random.default_rng(length)
    emissions, transitions = random.normal(size=(length, 2)), random.normal(size=(2, 2))
    scores = all_scores(emissions, transitions)

    assert tuple(viterbi(emissions, transitions)) == max(scores, key=scores.get)


def test_the_loss_is_the_labels_share_of_all_labellings_whatever_the_padding():
    random = np.random.default_rng(0)
    emissions, transitions = random.normal(size=(6, 2)), random.normal(size=(2, 2))
    scores = all_scores(emissions[:4], transitions)
    expected = np.logaddexp.reduce(list(scores.values())) - scores[1, 0, 0, 1]

    labels = torch.tensor([[1, 0, 0, 1, -1, -1]])
    loss = crf_loss(torch.tensor(emissions[None]), torch.tensor(transitions), labels)

    assert 4 * loss.item() == pytest.approx(expected)


def test_numpy_computes_what_torch_trained(runtime):
    artifact, group = shipped(Kind.KEYWORDS, "crf", "en"), Group([SENTENCE], "en")
    vectors = word_vectors(artifact.card.encoder, runtime.cache)
    network = TaggerNetwork(vectors.dimensions).eval()
    network.load_state_dict(
        {name: torch.tensor(unpack(artifact.arrays, name)) for name in network.state_dict()}
    )
    embedded, rows = (torch.tensor(each[None]) for each in tagger_inputs(group, 0, vectors))

    expected = network(embedded, rows, torch.tensor([rows.shape[1]]))[0].detach()

    assert np.allclose(Tagger(artifact, runtime.cache).emissions(group, 0), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("language", "sentence", "news", "aside"),
    [
        ("en", SENTENCE, {"fire", "destroyed", "warehouse"}, {"a", "night", "spokeswoman"}),
        (
            "zh",
            "记者从有关部门了解到，我国首艘大型邮轮今天在上海交付。",
            {"邮轮", "交付"},
            {"记者", "了解", "在"},
        ),
    ],
)
def test_the_shipped_taggers_pick_out_the_news(runtime, language, sentence, news, aside):
    group = Group([sentence], language)

    tags = Tagger(shipped(Kind.KEYWORDS, "crf", language), runtime.cache).tag(group)

    words = {token.text for token, tag in zip(group.tokens, tags, strict=True) if tag}
    assert news <= words
    assert not aside & words
