"""Trains the generator."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import fmean

import numpy as np
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from newsloom.artifact import Artifact, Card
from newsloom.domain import Record
from newsloom.kinds import Kind
from newsloom.models.fusion.layout import Group, Mark, Outputs, Path, source_prior, target_rows
from newsloom.models.fusion.networks.generator import BLOCKED, attention_mask
from newsloom.models.fusion.networks.tagger import Tagger
from newsloom.models.fusion.networks.transformer import Network
from newsloom.models.fusion.rewriter import Rewriter
from newsloom.models.fusion.tokens import WRITABLE
from newsloom.models.fusion.writing import write
from newsloom.models.runtime.storage import pack
from newsloom.models.runtime.word_vectors import WordVectors, word_vectors
from newsloom.models.text.qualifiers import NEGATION
from newsloom.training.fusion.evaluation import token_f1
from newsloom.training.fusion.pairs import Pair
from newsloom.training.fusion.shared import NetworkSettings, all_pairs, helper, pairs_of, usable
from newsloom.training.loop import optimize, padded, seeded
from newsloom.training.run import TrainingRun

__all__ = ["FEWEST_RECORDS", "fit", "score", "usable"]

FEWEST_RECORDS = 30
_NO_LABEL = -100
_LARGEST_VOCABULARY = 20_000
# The tagger has seen these pairs, so the generator must not come to lean on it.
_UNTAGGED = 0.3
# Feed-forward units are ranked on this many small batches.
_RANKING_BATCHES, _RANKING_BATCH_SIZE = 150, 2


class GeneratorSettings(NetworkSettings):
    learning_rate: float = Field(1e-4, gt=0)
    layers: int = Field(6, ge=1)
    # The feed-forward units that each layer keeps. By default, all of them.
    inner: int | None = Field(None, ge=1)
    important_words: bool = True
    prior: bool = True


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings = GeneratorSettings.of(run)
    vectors, device = word_vectors(settings.backbone, run.runtime.cache), run.runtime.device
    pairs = all_pairs(records, run)
    tags = _tags(pairs, settings, run)
    vocabulary = list(WRITABLE[run.language]) if settings.prior else _common_words(pairs)
    with seeded(run.seed):
        network = _starting_point(settings, run).to(device)
    objective = Objective(network, vectors, vocabulary, settings.prior, device)

    def loss_of(batch: np.ndarray, random: np.random.Generator) -> Tensor:
        return objective(
            [(pairs[n].group, _marks(pairs[n], tags[n], random), pairs[n].path) for n in batch]
        )

    def ranking_losses() -> Iterator[Tensor]:
        random = np.random.default_rng(run.seed)
        for _ in range(min(_RANKING_BATCHES, len(pairs))):
            run.report(0.0, "ranking feed-forward units")
            yield loss_of(random.choice(len(pairs), _RANKING_BATCH_SIZE), random)

    if settings.inner and settings.inner < network.shape.inner:
        network.eval().narrow(settings.inner, ranking_losses())
    lengths = [len(pair.group) + len(pair.path) for pair in pairs]
    new = ("features", "head")
    weights = optimize(network, loss_of, lengths, settings.schedule, run, boosted=new)
    kept = settings.model_dump(exclude={"backbone", "layers", "inner"})
    kept |= {"shape": asdict(network.shape), "vocabulary": vocabulary}
    card = Card(run.kind, run.method, run.language, settings.backbone, kept, {"pairs": len(pairs)})
    return Artifact(card, pack(weights))


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """For each record, the free output's token F1, and whether it keeps a negation if it should."""
    rewriter = Rewriter(artifact, helper(Kind.KEYWORDS, run), run.runtime)
    scores: dict[str, list[float]] = {"quality": [], "faithfulness": []}
    for done, pairs in enumerate(pairs_of(records, run)):
        if done % 50 == 0:
            run.report(1.0, f"scoring record {done + 1} of {len(records)}")
        texts = [(write(p.group, rewriter.rewrite(p.group)), write(p.group, p.path)) for p in pairs]
        scores["quality"].append(fmean(token_f1(*each) for each in texts))
        denials = [[bool(NEGATION.search(text)) for text in each] for each in texts]
        scores["faithfulness"].append(fmean(ours >= wanted for ours, wanted in denials))
    return scores


class Objective:
    """The cross-entropy of each step, plus that of which source words are kept."""

    def __init__(
        self, network: Network, vectors: WordVectors, words: list[str], prior: bool, device: str
    ) -> None:
        self._network, self._vectors, self._prior, self._device = network, vectors, prior, device
        self._index = {word: index for index, word in enumerate(words)}
        self._embeddings = torch.from_numpy(vectors(words)).to(device)

    def __call__(self, examples: Sequence[tuple[Group, np.ndarray, Path]]) -> Tensor:
        columns = zip(*(self._arrays(*example) for example in examples), strict=True)
        fills = (0, 0, False, 0, 0, False, False, -1, _NO_LABEL)
        vectors, rows, mask, steps, origins, ahead, moves, kept, labels = (
            padded(column, self._device, fill) for column, fill in zip(columns, fills, strict=True)
        )
        head = self._network(vectors, rows, ~mask * BLOCKED)[0].float()
        each = torch.arange(len(head), device=self._device)[:, None]
        places = torch.arange(kept.shape[1], device=self._device)
        source, target = Outputs.split(head[:, : len(places)]), Outputs.split(head[each, steps])
        prior = source_prior(
            functional.logsigmoid(source.keep), functional.logsigmoid(-source.keep), ahead.float()
        )
        pointer = target.pointer(
            source, prior[each, origins] * self._prior, places == origins[..., None] + 1
        )
        pointer = pointer.masked_fill(~moves[each, origins], BLOCKED)
        scores = torch.cat([target.vocabulary(self._embeddings), pointer], 2)
        keeping = functional.binary_cross_entropy_with_logits(
            source.keep[kept >= 0], kept[kept >= 0]
        )
        return functional.cross_entropy(scores.flatten(0, 1), labels.flatten()) + keeping

    def _arrays(self, group: Group, marks: np.ndarray, path: Path) -> tuple[np.ndarray, ...]:
        kept = np.isin(np.arange(len(group)), [step for step in path if isinstance(step, int)])
        moves = group.moves
        if not self._prior:
            path = (*map(group.word, path[:-1]), len(group) - 1)
            moves = np.broadcast_to(np.arange(len(group)) == path[-1], moves.shape)
        fed = (0, *path[:-1])
        source_rows = group.marked(marks)
        rows, origins = target_rows(source_rows, fed, 0)
        labels = [
            self._index.get(step, _NO_LABEL) if isinstance(step, str) else len(self._index) + step
            for step in path
        ]
        return (
            self._vectors(map(group.word, (*range(len(group)), *fed))),
            np.concatenate([source_rows, rows]),
            attention_mask(len(group), len(fed)),
            len(group) + np.arange(len(fed)),
            origins,
            group.ahead,
            moves,
            kept.astype(np.float32),
            np.array(labels),
        )


def _marks(pair: Pair, tags: np.ndarray | None, random: np.random.Generator) -> np.ndarray:
    if tags is None or random.random() < _UNTAGGED:
        return np.full(len(pair.group), Mark.UNTAGGED)
    return tags


def _tags(
    pairs: Sequence[Pair], settings: GeneratorSettings, run: TrainingRun
) -> Sequence[np.ndarray | None]:
    """The tagger's words, not the true ones, since those are what the generator will be given."""
    if not settings.important_words:
        return [None] * len(pairs)
    tagger, tags = Tagger(helper(Kind.KEYWORDS, run), run.runtime.cache), []
    for done, pair in enumerate(pairs):
        if done % 1000 == 0:
            run.report(0.0, f"tagging pair {done + 1:,} of {len(pairs):,}")
        tags.append(tagger.tag(pair.group))
    return tags


def _starting_point(settings: GeneratorSettings, run: TrainingRun) -> Network:
    active = run.active.get(Kind.FUSION)
    if active and active.card.encoder == settings.backbone:
        network = Network.of(active)
        if "layers" not in settings.model_fields_set or network.shape.layers == settings.layers:
            return network
    return Network.pretrained(settings.backbone, settings.layers)


def _common_words(pairs: Sequence[Pair]) -> list[str]:
    counts = Counter(pair.group.word(step) for pair in pairs for step in pair.path[:-1])
    return [word for word, _ in counts.most_common(_LARGEST_VOCABULARY)]
