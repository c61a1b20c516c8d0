"""Training of any kind of artifact, and the gate that a candidate must pass."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, cast

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Kind, Record
from newsloom.errors import InputError
from newsloom.models.runtime import Runtime

HELD_OUT_SHARE = 0.2
MOST_HELD_OUT = 400
FEWEST_HELD_OUT = 5
CONFIDENCE = 0.95
# The array in which an artifact remembers the records it has learned from.
TRAINED_ON = "trained_on"

_TRAINERS = {
    Kind.EXTRACTION: "newsloom.models.extraction.training",
    Kind.KEYWORDS: "newsloom.models.fusion.training.tagger",
    Kind.FUSION: "newsloom.models.fusion.training.generator",
    Kind.COHERENCE: "newsloom.models.coherence.training",
}


@dataclass
class TrainingRun:
    """One run's settings, and its line to whoever started it."""

    kind: Kind
    method: str
    language: str
    runtime: Runtime
    seed: int = 0
    # The trainer's own settings. It refuses names that it does not know.
    settings: Mapping[str, Any] = field(default_factory=dict)
    # The versions in use for this language. A trainer may start from that of its own kind.
    active: Mapping[Kind, Artifact] = field(default_factory=dict)
    # Takes the share done and what is being done. It raises when the run is cancelled.
    report: Callable[[float, str], None] = lambda share, activity: None
    # What `save` was last given, when the run resumes.
    checkpoint: dict[str, np.ndarray] | None = None
    save: Callable[[dict[str, np.ndarray]], None] = lambda arrays: None


class Trainer(Protocol):
    """What each module in `_TRAINERS` provides."""

    FEWEST_RECORDS: int

    def usable(self, record: Record, language: str) -> bool:
        """Whether the record is in this language, and has something to learn from."""

    def fit(self, records: Sequence[Record], run: TrainingRun) -> Artifact: ...

    def score(
        self, artifact: Artifact, records: Sequence[Record], run: TrainingRun
    ) -> dict[str, list[float]]:
        """Per-record scores, higher being better: "quality", and for fusion "faithfulness"."""


@dataclass(frozen=True)
class Verdict:
    candidate: Artifact
    passed: bool
    reason: str
    active_scores: dict[str, float]


def train(records: Iterable[Record], run: TrainingRun) -> Verdict:
    """Fit a candidate, and compare it with the active version on records new to both."""
    trainer = cast(Trainer, import_module(_TRAINERS[run.kind]))
    usable = {
        fingerprint(record): record
        for record in records
        if record.get("split") != "test" and trainer.usable(record, run.language)
    }
    if len(usable) < trainer.FEWEST_RECORDS:
        raise InputError(
            f"too little data to train {run.kind} for {run.language!r}: {len(usable)} usable "
            f"records, and at least {trainer.FEWEST_RECORDS} are needed"
        )
    active = run.active.get(run.kind)
    seen = set(active.arrays[TRAINED_ON].tolist()) if active else set()
    held_out = sorted(usable.keys() - seen)[: min(MOST_HELD_OUT, int(len(usable) * HELD_OUT_SHARE))]
    if len(held_out) < FEWEST_HELD_OUT:
        raise InputError(
            f"too little new data to judge a candidate: the active version was trained on all but "
            f"{len(held_out)} of these records"
        )
    learned = sorted(usable.keys() - set(held_out))
    fitted = trainer.fit([usable[key] for key in learned], run)

    run.report(1.0, "scoring on held-out records")
    trial = [usable[key] for key in held_out]
    scores = trainer.score(fitted, trial, run)
    rival = trainer.score(active, trial, run) if active else {}
    # A candidate may have started from the active weights, so it inherits what they have seen.
    memory = np.array(sorted(seen.union(learned)), dtype=np.uint32)
    candidate = Artifact(fitted.card, {**fitted.arrays, TRAINED_ON: memory}).with_card(
        settings={**fitted.card.settings, "seed": run.seed},
        data={**fitted.card.data, "records": len(learned), "held_out": len(held_out)},
        scores=_means(scores),
    )
    passed, reason = judge(scores, rival) if active else (True, "no version was active")
    return Verdict(candidate, passed, reason, _means(rival))


def judge(
    candidate: Mapping[str, Sequence[float]], active: Mapping[str, Sequence[float]]
) -> tuple[bool, str]:
    """Pass a candidate that is better beyond noise, by a paired bootstrap, and no less faithful."""
    if "faithfulness" in candidate:
        new, old = np.mean(candidate["faithfulness"]), np.mean(active["faithfulness"])
        if not new >= old:
            return False, f"less faithful: {new:.3f} against {old:.3f}"
    gains = np.subtract(candidate["quality"], active["quality"])
    resampled = np.random.default_rng(0).choice(gains, (2000, len(gains))).mean(axis=1)
    figures = f"{np.mean(candidate['quality']):.3f} against {np.mean(active['quality']):.3f}"
    if np.quantile(resampled, 1 - CONFIDENCE) > 0:
        return True, f"better beyond noise: {figures}"
    return False, f"not better beyond noise: {figures}"


def fingerprint(record: Record) -> int:
    """A hash of the record's text, whatever its id, its other fields or its place in the file."""
    parts = [record.get(name) for name in ("text", "sentences", "better", "worse")]
    parts += sorted(document["text"] for document in record.get("documents", ()))
    return int.from_bytes(hashlib.blake2b(json.dumps(parts).encode(), digest_size=4).digest())


def _means(scores: Mapping[str, Sequence[float]]) -> dict[str, float]:
    return {name: round(float(np.nan_to_num(np.mean(each))), 4) for name, each in scores.items()}
