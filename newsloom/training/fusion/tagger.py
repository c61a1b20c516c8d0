"""Trains the important-word tagger."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from newsloom.artifact import Artifact, Card
from newsloom.domain import Record
from newsloom.kinds import METHODS, Kind
from newsloom.models.fusion.layout import FEATURE_COUNT
from newsloom.models.fusion.networks.tagger import Tagger, tagger_inputs
from newsloom.models.runtime.storage import pack, unpack
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.training.fusion.shared import NetworkSettings, all_pairs, pairs_of, usable
from newsloom.training.loop import optimize, padded, seeded
from newsloom.training.run import TrainingRun

__all__ = ["FEWEST_RECORDS", "fit", "score", "usable"]

FEWEST_RECORDS = 30
_WIDTH = 96


class TaggerSettings(NetworkSettings):
    learning_rate: float = Field(4e-3, gt=0)


class TaggerNetwork(nn.Module):
    def __init__(self, dimensions: int) -> None:
        super().__init__()
        self.project = nn.Linear(dimensions, _WIDTH, bias=False)
        self.features = nn.Embedding(FEATURE_COUNT, _WIDTH)
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, batch_first=True, bidirectional=True)
        self.emit = nn.Linear(2 * _WIDTH, 2)
        self.crf = nn.Parameter(torch.zeros(2, 2))
        self.dropout = nn.Dropout(0.35)
        nn.init.normal_(self.features.weight, std=0.1)

    def forward(self, vectors: Tensor, rows: Tensor, lengths: Tensor) -> Tensor:
        words = self.dropout(self.project(vectors) + self.features(rows).sum(2))
        packed = nn.utils.rnn.pack_padded_sequence(words, lengths, True, enforce_sorted=False)
        states, _ = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)
        return self.emit(self.dropout(states))


def crf_loss(emissions: Tensor, transitions: Tensor, labels: Tensor) -> Tensor:
    """The negative log-likelihood of the labels, per word. Padding is labelled -1."""
    real, labels = labels >= 0, labels.clamp(min=0)
    gold = (emissions.gather(2, labels[..., None])[..., 0] * real).sum()
    gold += (transitions[labels[:, :-1], labels[:, 1:]] * real[:, 1:]).sum()
    total, *rest = emissions.unbind(1)
    for step, emitted in enumerate(rest, 1):
        extended = (total[:, :, None] + transitions).logsumexp(1) + emitted
        total = torch.where(real[:, step, None], extended, total)
    return (total.logsumexp(1).sum() - gold) / real.sum()


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings = TaggerSettings.of(run)
    pairs = all_pairs(records, run)
    vectors, device = word_vectors(settings.backbone, run.runtime.cache), run.runtime.device
    with seeded(run.seed):
        network = TaggerNetwork(vectors.dimensions)
    active = run.active.get(Kind.KEYWORDS)
    if active and active.card.encoder == settings.backbone:
        network.load_state_dict(
            {name: torch.from_numpy(unpack(active.arrays, name)) for name in network.state_dict()}
        )
    reports = [(pair, report) for pair in pairs for report in range(len(pair.group.reports))]
    labels = [pair.important[pair.group.places[report]].astype(int) for pair, report in reports]

    def loss_of(batch: np.ndarray, _: np.random.Generator) -> Tensor:
        inputs = [tagger_inputs(reports[n][0].group, reports[n][1], vectors) for n in batch]
        embedded, rows = (padded(column, device) for column in zip(*inputs, strict=True))
        emissions = network(embedded, rows, torch.tensor([len(labels[n]) for n in batch]))
        return crf_loss(emissions, network.crf, padded([labels[n] for n in batch], device, -1))

    weights = optimize(network, loss_of, [len(each) for each in labels], settings.schedule, run)
    kept, data = settings.model_dump(exclude={"backbone"}), {"pairs": len(pairs)}
    card = Card(
        Kind.KEYWORDS, METHODS[Kind.KEYWORDS][0], run.language, settings.backbone, kept, data
    )
    return Artifact(card, pack(weights))


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """The F1 of each record's important words."""
    tagger = Tagger(artifact, run.runtime.cache)
    quality = []
    for pairs in pairs_of(records, run):
        tagged = np.concatenate([tagger.tag(pair.group) for pair in pairs])
        gold = np.concatenate([pair.important for pair in pairs])
        quality.append(float(2 * (tagged & gold).sum() / max(tagged.sum() + gold.sum(), 1)))
    return {"quality": quality}
