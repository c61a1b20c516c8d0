"""A training run, and what it asks of a trainer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from newsloom.artifact import Artifact
from newsloom.domain import Item, Record
from newsloom.errors import InputError
from newsloom.kinds import KINDS, Kind
from newsloom.models.runtime import Runtime


class TrainerSettings(BaseModel):
    """The base of a trainer's own settings, which `--set` changes."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


S = TypeVar("S", bound=BaseModel)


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
    # The active version of its own kind is then only the candidate's rival.
    from_scratch: bool = False
    _kept: dict[str, np.ndarray] = field(default_factory=dict, init=False, repr=False)

    def keep(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Add to the checkpoint, which so holds every network that the run has fitted."""
        self._kept.update(arrays)
        self.save({**(self.checkpoint or {}), **self._kept})

    def counted(
        self, items: Sequence[Item], activity: str, first: float, last: float
    ) -> Iterator[Item]:
        """The items, while the reported progress goes from `first` to `last`."""
        for done, item in enumerate(items):
            self.report(first + (last - first) * done / len(items), activity)
            yield item

    def read_settings(self, schema: type[S], defaults: Mapping[str, Any] | None = None) -> S:
        try:
            return schema.model_validate({**(defaults or {}), **self.settings})
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"{self.kind} setting {first['loc'][0]!r}: {first['msg'].lower()}; "
                f"the settings are {', '.join(schema.model_fields)}"
            ) from None


class Trainer(Protocol):
    """What the module that a `KindSpec` names provides."""

    FEWEST_RECORDS: int

    def usable(self, record: Record, language: str) -> bool:
        """Whether the record is in this language, and has something to learn from."""

    def fit(self, records: Sequence[Record], run: TrainingRun) -> Artifact: ...

    def score(
        self, artifact: Artifact, records: Sequence[Record], run: TrainingRun
    ) -> dict[str, list[float]]:
        """Per-record scores, higher being better: "quality", and perhaps "faithfulness"."""


def trainer_of(kind: Kind) -> Trainer:
    """Imported only now, since most trainers need torch."""
    return cast(Trainer, import_module(KINDS[kind].trainer))
