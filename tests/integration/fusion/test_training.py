"""Trains real networks, on a tiny random backbone, to drop a sentence's last clause."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from newsloom.errors import InputError, ModelError
from newsloom.kinds import Kind
from newsloom.models.fusion import Rewriter
from newsloom.models.fusion.layout import FEATURE_OFFSETS, POSITION, SEGMENT
from newsloom.models.fusion.networks.transformer import Network
from newsloom.models.runtime import Runtime
from newsloom.training import loop
from newsloom.training.fusion import generator, tagger
from newsloom.training.fusion.evaluation import unguarded
from newsloom.training.gate import train
from newsloom.training.run import TrainingRun

NEWS = [
    f"The {who} {did} the {what}"
    for who, did, what in product(
        ("council", "company", "local school", "new mayor"),
        ("opened", "closed", "sold"),
        ("bridge", "library", "old harbour", "city market"),
    )
]
ASIDE = ", ending a long debate."
RECORDS = [{"sentences": [news + ASIDE], "references": [f"{news}."]} for news in NEWS]
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
QUICK = {"epochs": 1, "batch_size": 8, "learning_rate": 3e-3}


def make_backbone(folder, family, **config):
    words = " ".join([*NEWS, ASIDE]).lower().replace(".", "").split()
    vocabulary = {
        word: n for n, word in enumerate(["[CLS]", "[UNK]", "[SEP]", *sorted(set(words))])
    }
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    torch.manual_seed(0)
    sizes = transformers.AutoConfig.for_model(family, vocab_size=len(vocabulary), **SIZES, **config)
    model = transformers.AutoModel.from_config(sizes).eval()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return model


@pytest.fixture(scope="module")
def tagging(tmp_path_factory, runtime):
    folder = tmp_path_factory.mktemp("backbone")
    make_backbone(folder, "bert", intermediate_size=64)
    tiny = Runtime(runtime.cache, str(folder), str(folder))
    return TrainingRun(Kind.KEYWORDS, "crf", "en", tiny, settings=QUICK | {"epochs": 4})


@pytest.fixture(scope="module")
def keywords(tagging):
    return train(RECORDS, tagging).candidate


@pytest.fixture(scope="module")
def run(tagging, keywords):
    active = {Kind.KEYWORDS: keywords}
    return replace(tagging, kind=Kind.FUSION, method="transformer", settings=QUICK, active=active)


@pytest.fixture(scope="module")
def trained(run):
    return train(RECORDS, replace(run, settings=QUICK | {"epochs": 12})).candidate


def fused(artifact, run, sentence):
    return unguarded([sentence], Rewriter(artifact, run.active[Kind.KEYWORDS], run.runtime))


def test_the_tagger_learns(keywords):
    assert keywords.card.scores["quality"] > 0.95


def test_the_generator_learns_and_copies_words_that_it_has_never_seen(trained, run):
    assert trained.card.scores["quality"] > 0.9
    assert fused(trained, run, f"The Zürich school sold the library{ASIDE}") == (
        "The Zürich school sold the library."
    )


def test_without_the_prior_it_writes_from_its_vocabulary(run):
    settings = QUICK | {"epochs": 12, "prior": False, "important_words": False}

    artifact = train(RECORDS, replace(run, settings=settings)).candidate

    text = fused(artifact, run, f"The Zürich school sold the library{ASIDE}")
    assert text.startswith("The ")
    assert "Zürich" not in text


def test_fine_tuning_starts_from_the_active_version_and_can_prune_it(trained, run):
    settings = QUICK | {"learning_rate": 1e-9, "inner": 48}
    further = replace(run, settings=settings, active={**run.active, Kind.FUSION: trained})

    pruned = generator.fit(RECORDS, further)

    assert pruned.arrays["layers.0.up.weight"].shape == (48, 32)
    assert fused(pruned, run, NEWS[0] + ASIDE) == f"{NEWS[0]}."


@pytest.mark.parametrize("trainer", [tagger, generator])
def test_a_resumed_run_ends_where_an_unbroken_one_does(trainer, run, monkeypatch):
    monkeypatch.setattr(loop, "_STEPS_PER_CHECKPOINT", 2)
    saved, resaved = [], []

    whole = trainer.fit(RECORDS, replace(run, save=saved.append))
    resumed = trainer.fit(RECORDS, replace(run, checkpoint=saved[0], save=resaved.append))

    assert len(resaved) == len(saved) - 1
    assert resumed.checksum == whole.checksum
    assert trainer.fit(RECORDS, replace(run, seed=1)).checksum != whole.checksum


@pytest.mark.parametrize("trainer", [tagger, generator])
def test_articles_with_headlines_and_stories_with_summaries_are_training_data(trainer, run):
    articles = [{"title": news, "text": news + ASIDE} for news in NEWS[:5]]
    stories = [
        {"documents": [{"text": news + ASIDE}], "references": [f"{news}."]} for news in NEWS[5:8]
    ]

    assert trainer.fit(articles + stories, run).card.data["pairs"] == 8


@pytest.mark.parametrize(
    ("family", "config"),
    [
        ("bert", {"intermediate_size": 64}),
        ("roberta", {"intermediate_size": 64}),
        ("distilbert", {"hidden_dim": 64}),
    ],
)
def test_each_family_of_backbone_computes_what_it_did_before(tmp_path, family, config):
    model = make_backbone(tmp_path, family, initializer_range=0.3, **config)
    network = Network.pretrained(str(tmp_path), layers=6).eval()
    network.head = torch.nn.Identity()
    network.features.weight.data[FEATURE_OFFSETS[POSITION + 1] :] = 0
    words = torch.tensor([[0, 5, 9, 4, 2]])
    rows = torch.zeros(1, 5, SEGMENT + 1, dtype=torch.int64)
    rows[0, :, POSITION] = torch.arange(5)

    with torch.no_grad():
        ours = network(model.get_input_embeddings()(words), rows, torch.zeros(1, 5, 5))[0]
        assert np.allclose(ours, model(words).last_hidden_state, atol=2e-3)


def test_a_backbone_of_another_layout_is_refused(tmp_path, run):
    make_backbone(tmp_path, "mpnet", intermediate_size=64)

    with pytest.raises(ModelError, match="not laid out like BERT"):
        generator.fit(RECORDS, replace(run, settings={"backbone": str(tmp_path)}))


@pytest.mark.parametrize("settings", [{"epochs": 0}, {"depth": 3}, {"learning_rate": "fast"}])
def test_a_bad_setting_is_named(run, settings):
    with pytest.raises(InputError, match=f"setting '{next(iter(settings))}'"):
        generator.fit(RECORDS, replace(run, settings=settings))
