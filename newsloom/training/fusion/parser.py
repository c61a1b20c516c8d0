"""Trains the English parser, on sentences with a head, a role and a tag for each token."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from newsloom.artifact import Artifact, Card
from newsloom.domain import Record
from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.models.fusion.layout import is_readable
from newsloom.models.fusion.networks.parser import FURTHEST, Parser, word_features
from newsloom.models.fusion.tokens import tokenize
from newsloom.models.runtime.feature_network import pack_names, unpack_names
from newsloom.models.runtime.storage import pack, unpack
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.training.loop import Schedule, optimize, padded, seeded
from newsloom.training.records import read_labelled
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 30
_WIDTH, _HIDDEN, _ARC_WIDTH = 64, 112, 64
_FEWEST_USES = 3
# News is full of unknown words, so this share is hidden in training.
_WORD_DROPOUT = 0.06
_NO_LABEL = -100


class ParsedSentence(BaseModel):
    """A head is the number of a token, and the root is its own."""

    text: str
    heads: list[int]
    roles: list[str]
    tags: list[str]


class ParserSettings(TrainerSettings):
    epochs: int = Field(3, ge=1)
    batch_size: int = Field(20, ge=1)
    learning_rate: float = Field(6e-3, gt=0)


class ParserNetwork(nn.Module):
    """What `Parser` runs on numpy."""

    def __init__(self, features: int, roles: int, tags: int) -> None:
        super().__init__()
        self.embed = nn.Embedding(features, _WIDTH)
        self.lstm = nn.LSTM(2 * _WIDTH, _HIDDEN, 2, batch_first=True, bidirectional=True)
        self.views = nn.Linear(2 * _HIDDEN, 4 * _ARC_WIDTH)
        self.arc, self.root = nn.Linear(_ARC_WIDTH, _ARC_WIDTH), nn.Linear(_ARC_WIDTH, 1)
        self.distance = nn.Parameter(torch.zeros(2 * FURTHEST + 1))
        self.role, self.tag = nn.Linear(_ARC_WIDTH, roles), nn.Linear(2 * _HIDDEN, tags)

    def forward(self, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The scores of each word's heads, roles and tags."""
        embedded = self.embed(rows)
        states = self.lstm(torch.cat([embedded[:, :, 0], embedded[:, :, 1:].sum(2)], -1))[0]
        child, head, own_role, head_role = self.views(states).split(_ARC_WIDTH, -1)
        places = torch.arange(rows.shape[1], device=rows.device)
        apart = (places - places[:, None]).clamp(-FURTHEST, FURTHEST)
        arcs = (
            self.arc(child.relu()) @ head.relu().transpose(1, 2) + self.distance[apart + FURTHEST]
        )
        arcs = torch.where(apart == 0, self.root(child.relu()), arcs)
        roles = self.role((own_role + arcs.softmax(-1).detach() @ head_role).relu())
        return arcs, roles, self.tag(states)


def usable(record: Record, language: str) -> bool:
    try:
        given = read_labelled(record, ParsedSentence)
    except InputError:
        return False
    if language != "en" or not is_readable(given.text, language):
        return False
    size = len(tokenize(given.text, language))
    is_complete = len(given.heads) == len(given.roles) == len(given.tags) == size
    return is_complete and all(0 <= head < size for head in given.heads)


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings, active = run.read_settings(ParserSettings), run.active.get(Kind.SYNTAX)
    parses = [read_labelled(record, ParsedSentence) for record in records]
    words = [[word_features(token) for token in tokenize(each.text, "en")] for each in parses]
    uses = Counter(name for sentence in words for word in sentence for name in word)
    names: dict[str, Sequence[str]] = {
        "features": ["", *sorted(name for name in uses if uses[name] >= _FEWEST_USES)],
        "roles": sorted({role for each in parses for role in each.roles}),
        "tags": sorted({tag for each in parses for tag in each.tags}),
    }
    if active:
        names = {kind: unpack_names(active.arrays[kind]) for kind in names}
    with seeded(run.seed):
        network = ParserNetwork(*map(len, names.values()))
    if active:
        state = {key: torch.from_numpy(unpack(active.arrays, key)) for key in network.state_dict()}
        network.load_state_dict(state)
    else:
        network.embed.weight.data = _pretrained_embeddings(names["features"], run)
    feature, role, tag = ({name: n for n, name in enumerate(each)} for each in names.values())
    inputs = [
        np.array([[feature.get(name, 0) for name in word] for word in each]) for each in words
    ]
    labels = [
        np.transpose(
            [
                each.heads,
                [role.get(name, _NO_LABEL) for name in each.roles],
                [tag.get(name, _NO_LABEL) for name in each.tags],
            ]
        )
        for each in parses
    ]

    def loss_of(batch: np.ndarray, _: np.random.Generator) -> Tensor:
        """A batch has sentences of nearly one length, so its little padding is not masked."""
        rows = padded([inputs[n] for n in batch], run.runtime.device)
        rows[..., 0] *= torch.rand(rows.shape[:2], device=rows.device) > _WORD_DROPOUT
        wanted = padded([labels[n] for n in batch], run.runtime.device, _NO_LABEL).flatten(0, 1)
        scores = [each.flatten(0, 1).float() for each in network(rows)]
        return torch.stack(list(map(cross_entropy, scores, wanted.T))).nansum()

    schedule = Schedule(**settings.model_dump())
    weights = optimize(network, loss_of, [len(each) for each in words], schedule, run)
    card = Card(Kind.SYNTAX, run.method, "en", None, settings.model_dump())
    return Artifact(card, pack(weights) | {kind: pack_names(each) for kind, each in names.items()})


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """The share of each sentence's tokens that get both the right head and the right role."""
    parser, quality = Parser(artifact), []
    for record in records:
        parse = parser.parse(tokenize(record["text"], "en"))
        right = np.equal(parse.heads, record["heads"]) & np.equal(parse.roles, record["roles"])
        quality.append(float(right.mean()))
    return {"quality": quality}


def _pretrained_embeddings(names: Sequence[str], run: TrainingRun) -> Tensor:
    """The encoder's vectors, by their principal components, give rare words a head start."""
    vectors = word_vectors(run.runtime.encoder_name("en"), run.runtime.cache)(names)
    vectors -= vectors.mean(axis=0)
    reduced = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, -_WIDTH:]
    # The name of a suffix or shape has a space in it, and means less to the encoder than a word.
    scale = np.array([[0.2 if " " in name else 0.7] for name in names])
    return torch.tensor(scale * reduced / (reduced.std(axis=0) + 1e-6), dtype=torch.float32)
