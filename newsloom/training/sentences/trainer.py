"""Fits the network of `models.text.judge` to labelled articles."""

from collections.abc import Sequence

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from newsloom.artifact import Artifact, Card
from newsloom.domain import Article, Record
from newsloom.errors import InputError
from newsloom.models.runtime.storage import pack, unpack_all
from newsloom.models.text.features import MEASURES, PATTERNS, Features
from newsloom.models.text.judge import (
    KINDS,
    NEEDS,
    WORTHS,
    PatternIndex,
    SentenceJudge,
    is_first_edition,
    trim_candidates,
)
from newsloom.models.text.language import article_language
from newsloom.training.loop import Schedule, optimize, seeded
from newsloom.training.records import read_labelled
from newsloom.training.run import TrainerSettings, TrainingRun
from newsloom.training.sentences.examples import (
    UNLABELLED,
    Example,
    LabelledArticle,
    read_example,
    word_vectors,
)

FEWEST_RECORDS = 30
_PATTERN_WIDTH, _PIECE_WIDTH, _SENTENCE_WIDTH = 24, 48, 96
_DROPOUT = 0.25
_ARTICLES_AT_ONCE = 32
# The active version knows much that a few new articles do not show. So further training changes
# only the patterns' vectors, and holds those that it knew near their old values.
_FURTHER_TRAINING = {"epochs": 12, "learning_rate": 0.03, "fewest_articles": 4, "dropout": 0.5}


class Settings(TrainerSettings):
    epochs: float = Field(5, gt=0, le=100)
    learning_rate: float = Field(6e-3, gt=0, le=1)
    # The share of patterns hidden at each step, so that no one outlet's wording decides.
    dropout: float = Field(0.6, ge=0, lt=1)
    # In further training, the cost of moving a known pattern's vector, per squared unit.
    anchor: float = Field(1, ge=0)
    # A pattern gets a vector only if this many articles show it.
    fewest_articles: int = Field(30, ge=1)


class Network(nn.Module):
    def __init__(self, patterns: int, dropout: float, measures: int = len(MEASURES)) -> None:
        super().__init__()
        self.patterns = nn.EmbeddingBag(patterns, _PATTERN_WIDTH, mode="sum", padding_idx=0)
        self.piece = nn.Linear(3 * _PATTERN_WIDTH, _PIECE_WIDTH)
        self.trim = nn.Linear(_PIECE_WIDTH, 2)
        self.sentence = nn.Linear(_PATTERN_WIDTH + 3 * _PIECE_WIDTH + measures, _SENTENCE_WIDTH)
        self.context = nn.Linear(3 * _SENTENCE_WIDTH, _SENTENCE_WIDTH)
        self.kind = nn.Linear(_SENTENCE_WIDTH, len(KINDS))
        self.needs = nn.Linear(_SENTENCE_WIDTH, len(NEEDS))
        self.worth = nn.Linear(_SENTENCE_WIDTH, len(WORTHS))
        self.dropout = nn.Dropout(_DROPOUT)
        self.hidden_share = dropout

    def forward(self, features: Features, counts: Sequence[int]) -> list[Tensor]:
        """Scores for each column of the targets. `counts` are the sentences of each article."""
        device = self.patterns.weight.device
        rows, _, lengths, measures, _ = (torch.as_tensor(each, device=device) for each in features)
        starts = lengths.cumsum(0) - lengths
        article = torch.repeat_interleave(torch.tensor(counts, device=device))
        vectors = self.patterns(rows) / (1 - self.hidden_share * self.training)
        pieces = self.piece(_with_neighbours(vectors, article.repeat_interleave(lengths))).relu()

        opens, junk = self.trim(pieces).T
        places, allowed = (
            torch.as_tensor(each, device=device) for each in trim_candidates(features.lengths)
        )
        trims = opens[places] + junk[places].cumsum(1) - junk[places]
        trims = functional.pad(trims[:, 1:], (1, 0)).masked_fill(~allowed, -torch.inf)

        pooled = [
            torch.segment_reduce(vectors, "sum", lengths=lengths) / lengths.sqrt()[:, None],
            torch.segment_reduce(pieces, "max", lengths=lengths),
            pieces[starts + trims.argmax(1)],
            pieces[starts + lengths - 1],
        ]
        alone = self.sentence(torch.hstack([self.dropout(torch.hstack(pooled)), measures])).relu()
        in_context = alone + self.context(self.dropout(_with_neighbours(alone, article))).relu()
        return [self.kind(in_context), self.needs(in_context), self.worth(in_context), trims]


def usable(record: Record, language: str) -> bool:
    try:
        article = read_labelled(record, LabelledArticle)
    except InputError:
        return False
    inside = all(label.start < label.end <= len(article.text) for label in article.labels)
    return inside and article_language(Article("", article.text, article.title or "")) == language


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    active = run.active.get(run.kind)
    examples = [each for each in _examples(records, run, active) if len(each.targets)]
    measures = MEASURES[: examples[0].features.measures.shape[1]]
    weights = unpack_all(active.arrays) if active else {}
    settings = run.read_settings(Settings, _FURTHER_TRAINING if active else {})
    shown = np.concatenate([np.unique(each.features.keys) for each in examples])
    keys, articles = np.unique(shown, return_counts=True)
    if active:
        known, vectors = active.arrays["keys"], weights["patterns.weight"]
    else:
        known, vectors = word_vectors(np.concatenate([e.words for e in examples]), _PATTERN_WIDTH)
        vectors = 2 * vectors
    # Key 0 takes row 0, which stands for every unknown pattern.
    keys = np.union1d(np.append(known, np.uint32(0)), keys[articles >= settings.fewest_articles])
    table = np.zeros((len(keys), _PATTERN_WIDTH), np.float32)
    table[np.searchsorted(keys, known), : vectors.shape[1]] = vectors
    with seeded(run.seed):
        network = Network(len(keys), settings.dropout, len(measures))
    start = weights | {"patterns.weight": table}
    network.load_state_dict({name: torch.tensor(start[name]) for name in start}, strict=False)
    if active:
        network.requires_grad_(False).patterns.requires_grad_(True)
    known_rows = torch.as_tensor(np.searchsorted(keys, known), device=run.runtime.device)
    anchors = torch.as_tensor(table, device=run.runtime.device)[known_rows]
    index = PatternIndex(keys)
    inputs = [each.features._replace(keys=index.rows(each.features.keys)) for each in examples]

    def loss_of(batch: np.ndarray, random: np.random.Generator) -> Tensor:
        features = Features(*map(np.concatenate, zip(*(inputs[n] for n in batch), strict=True)))
        targets = np.concatenate([examples[n].targets for n in batch])
        rows = features.keys * (random.random(features.keys.shape, np.float32) >= settings.dropout)
        scores = network(features._replace(keys=rows), [len(examples[n].targets) for n in batch])
        columns = torch.as_tensor(targets.T, device=run.runtime.device)
        losses = [
            functional.cross_entropy(score, column, ignore_index=UNLABELLED, reduction="sum")
            for score, column in zip(scores, columns, strict=True)
        ]
        loss = torch.stack(losses).sum() / len(targets)
        if active:
            loss += settings.anchor * (network.patterns.weight[known_rows] - anchors).square().sum()
        return loss

    # Decay would shift even the anchored vectors that no new article uses.
    decay = 0 if active else 0.01
    schedule = Schedule(settings.epochs, _ARTICLES_AT_ONCE, settings.learning_rate, decay)
    fitted = optimize(network, loss_of, len(examples), schedule, run)
    described = settings.model_dump() | {"patterns": PATTERNS, "measures": measures}
    return Artifact(
        Card(run.kind, run.method, run.language, None, described), pack(fitted) | {"keys": keys}
    )


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """Each article's mean accuracy, less squared errors, over all that its labels say."""
    judge, qualities = SentenceJudge(artifact), []
    for features, targets, _ in _examples(records, run, artifact):
        if not len(targets):
            qualities.append(0.0)
            continue
        *probabilities, starts = judge.judge(features)
        errors = [
            ((given - np.eye(given.shape[1])[column]) ** 2).sum(axis=1) / 2
            for given, column in zip(probabilities, targets.T, strict=False)
        ]
        firsts = np.cumsum(features.lengths) - features.lengths
        errors.append(starts != features.offsets[firsts + targets[:, -1]])
        qualities.append(1 - float(np.transpose(errors)[targets != UNLABELLED].mean()))
    return {"quality": qualities}


def _examples(records: Sequence[Record], run: TrainingRun, judge: Artifact | None) -> list[Example]:
    first_edition = judge is not None and is_first_edition(judge)
    articles = (read_labelled(each, LabelledArticle) for each in records)
    return [read_example(each, run.language, first_edition) for each in articles]


def _with_neighbours(rows: Tensor, article: Tensor) -> Tensor:
    same = (article[1:] == article[:-1])[:, None]
    before = functional.pad(rows[:-1] * same, (0, 0, 1, 0))
    return torch.hstack([before, rows, functional.pad(rows[1:] * same, (0, 0, 0, 1))])
