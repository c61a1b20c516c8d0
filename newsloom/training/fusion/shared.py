"""What the trainers of fusion share: their settings, their helpers and their pairs."""

from collections.abc import Iterator, Sequence
from typing import Self

from pydantic import Field

from newsloom.artifact import Artifact, shipped
from newsloom.domain import Record
from newsloom.errors import ModelError
from newsloom.kinds import Kind, choose_method
from newsloom.models.fusion.cuts.judge import CutJudge
from newsloom.training.fusion.pairs import Pair, build_pairs, supported_targets
from newsloom.training.loop import Schedule
from newsloom.training.run import TrainerSettings, TrainingRun


class NetworkSettings(TrainerSettings):
    backbone: str
    epochs: int = Field(4, ge=1)
    batch_size: int = Field(32, ge=1)
    learning_rate: float = Field(gt=0)

    @classmethod
    def of(cls, run: TrainingRun) -> Self:
        """The backbone is the active version's, or else the language's encoder."""
        active = run.active.get(run.kind)
        backbone = active.card.encoder if active else run.runtime.encoder_name(run.language)
        return run.read_settings(cls, {"backbone": backbone})

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.epochs, self.batch_size, self.learning_rate)


def helper(kind: Kind, run: TrainingRun) -> Artifact:
    """The version of another kind that a trainer works with."""
    artifact = run.active.get(kind) or shipped(kind, choose_method(kind, None), run.language)
    if artifact is None:
        raise ModelError(f"there is no {kind} model for {run.language!r}; train {kind} first")
    return artifact


def syntax_for(run: TrainingRun) -> Artifact | None:
    return helper(Kind.SYNTAX, run) if run.language == "en" else None


def usable(record: Record, language: str) -> bool:
    return bool(supported_targets(record, language))


def pairs_of(records: Sequence[Record], run: TrainingRun) -> Iterator[list[Pair]]:
    judge = CutJudge(helper(Kind.CUTS, run), syntax_for(run), run.runtime)
    return (build_pairs(record, judge) for record in records)


def all_pairs(records: Sequence[Record], run: TrainingRun) -> list[Pair]:
    found = []
    for done, pairs in enumerate(pairs_of(records, run)):
        if done % 200 == 0:
            run.report(0.0, f"aligning record {done + 1:,} of {len(records):,}")
        found += pairs
    return found
