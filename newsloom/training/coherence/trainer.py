"""Training of both coherence methods, on articles, rated pairs and labelled summaries."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from pydantic import Field

from newsloom.artifact import Artifact, Card
from newsloom.domain import Record
from newsloom.errors import InputError, TooLittleDataError
from newsloom.kinds import Kind
from newsloom.models.coherence.features import Describer
from newsloom.models.coherence.grid import MOST_CLUSTERS
from newsloom.models.coherence.networks import FAULTS, SOURCED_FAULTS, TEXT_FAULTS, NetworkModel
from newsloom.models.coherence.ranker import Ranker
from newsloom.models.coherence.search import steps_of
from newsloom.models.coherence.sources import Sources
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.runtime.feature_network import Arrays
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import Judges
from newsloom.training.coherence import grid_training, order_training
from newsloom.training.coherence.examples import draw_orders, make_examples
from newsloom.training.coherence.records import Passage, passage_in
from newsloom.training.feature_network import fit_network
from newsloom.training.gate import TRAINED_ON
from newsloom.training.loop import Schedule
from newsloom.training.records import language_of
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 25
_FEWEST_STEPS = 200
_BATCH = 16
# AdamW's learning rate at a `rate` of 1.
_RATE_UNIT = 0.05
# The ranker is small, and gains nothing from more records than these. It bounds the memory.
_MOST_LESSONS = 20_000
_FAULT_SCHEDULE = Schedule(10, 256, 0.03, weight_decay=0.05, fewest_steps=500)
_GATE_DRAWS, _GATE_RIVALS = 4, 5


class Settings(TrainerSettings):
    # These two shape the grid, and mean nothing to the ranker.
    dimensions: int = Field(50, ge=1, le=100)
    clusters: int = Field(20, ge=1, le=MOST_CLUSTERS)
    epochs: int = Field(ge=1, le=1_000)
    rate: float = Field(gt=0, le=100)
    penalty: float = Field(ge=0, le=100)


_DEFAULTS: dict[str, dict[str, Any]] = {
    "ranker": {"epochs": 6, "rate": 0.1, "penalty": 0.0005},
    "grid": {"epochs": 3, "rate": 1.0, "penalty": 0.0001},
}


def usable(record: Record, language: str) -> bool:
    try:
        passage = passage_in(record)
    except InputError:
        return False
    fewest = 1 if passage.faults else 2 if passage.worse else 3
    return len(set(passage.sentences)) >= fewest and language_of(passage.sentences) == language


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    chosen, grid = run.read_settings(Settings, _DEFAULTS[run.method]), run.method == "grid"
    schedule = Schedule(chosen.epochs, _BATCH, chosen.rate * _RATE_UNIT, 0, _FEWEST_STEPS)
    encoder = run.runtime.encoder_name(run.language)
    kept = records if grid else records[:_MOST_LESSONS]
    passages = [passage_in(each) for each in run.counted(kept, "reading sentences", 0, 0.1)]
    examples = make_examples([each for each in passages if not each.faults], order_only=grid)
    active = run.active.get(Kind.COHERENCE)
    # A ranker goes on from the active one, and a part that the records cannot teach stays as it is.
    alike = active and active.card.encoder == encoder and "order.columns" in active.arrays
    arrays = {k: v for k, v in active.arrays.items() if k != TRAINED_ON} if active and alike else {}
    if not arrays and len(examples) < FEWEST_RECORDS // 2:
        raise TooLittleDataError(f"a new {run.method} needs whole texts, not only labelled ones")
    if grid:
        shape = chosen.dimensions, chosen.clusters
        arrays = grid_training.fit(examples, shape, chosen.penalty, schedule, run)
    else:
        judges = _judges(run)
        describer = Describer(encoder, run.runtime, *judges)
        if examples:
            arrays |= order_training.fit(examples, describer, arrays, chosen.penalty, schedule, run)
        arrays |= _fit_faults(passages, NetworkModel(arrays, describer), judges, arrays, run)
    settings = chosen.model_dump(exclude=set() if grid else {"dimensions", "clusters"})
    return Artifact(Card(run.kind, run.method, run.language, encoder, settings), arrays)


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """The share of a record's worse versions that score lower, or one minus the squared error."""
    ranker, rng = Ranker(artifact, run.runtime, *_judges(run)), np.random.default_rng(0)
    passages, quality = [passage_in(record) for record in records], []
    examples = make_examples(passages, order_only=run.method == "grid")
    for passage, example in zip(run.counted(passages, "scoring", 1, 1), examples, strict=True):
        if passage.faults:
            quality.append(1 - (passage.score(ranker) - passage.clean) ** 2)
            continue
        costs, size = ranker.model.costs(example.pool), len(example.pool)
        # Several draws, because each may cut the text to another length.
        draws = [draw_orders(example, _GATE_RIVALS, rng) for _ in range(_GATE_DRAWS)]
        scores = [[ranker.model.score(costs(steps_of([o], size))) for o in each] for each in draws]
        quality.append(float(np.mean([np.less(rivals, own) for own, *rivals in scores])))
    return {"quality": quality}


def _fit_faults(
    passages: Sequence[Passage],
    model: NetworkModel,
    judges: tuple[Judges, FactJudge],
    start: Arrays,
    run: TrainingRun,
) -> dict[str, np.ndarray]:
    """A logistic regression for each fault, from the text alone and again with its sources."""
    rows, arrays = defaultdict(list), dict[str, np.ndarray]()
    for passage in run.counted([p for p in passages if p.faults], "describing summaries", 0.9, 0.9):
        steps = steps_of([range(len(passage.sentences))], len(passage.sentences))
        features = model.read(passage.sentences)(steps)
        labels = [[fault in each for fault in FAULTS] for each in passage.faults]
        rows[TEXT_FAULTS].append((features, labels))
        if passage.cited:
            sourced = Sources(passage.cited, passage.articles, *judges).features(steps)
            rows[SOURCED_FAULTS].append((features | sourced, labels))
    fit_linear = partial(fit_network, hidden=(), schedule=_FAULT_SCHEDULE, progress=(0.9, 1))
    for name, summaries in rows.items():
        described, targets = zip(*summaries, strict=True)
        columns = {key: np.concatenate([each[key] for each in described]) for key in described[0]}
        arrays |= fit_linear(name, columns, np.concatenate(targets), run, start=start)
    return arrays


def _judges(run: TrainingRun) -> tuple[Judges, FactJudge]:
    """The judges of sentences and of facts that are in use."""
    pipeline = Pipeline(run.runtime, FixedRegistry(*run.active.values()))
    return pipeline.judges(), pipeline.fact_judge(run.language)
