"""What every recipe shares: its command line, and training through the product's own gate."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from newsloom.artifact import SHIPPED, Artifact, shipped
from newsloom.domain import Record
from newsloom.kinds import KINDS, TRAINED_LANGUAGES, Kind, choose_method
from newsloom.models.runtime import Runtime
from newsloom.settings import Settings
from newsloom.training.gate import train
from newsloom.training.run import TrainingRun
from recipes import data as sets

_SECONDS_PER_LINE = 10


@dataclass(frozen=True)
class Weight:
    """One shipped file. `records` takes the data folder, and reads it through `recipes.data`."""

    kind: Kind
    language: str
    records: Callable[[Path], Iterable[Record]]
    method: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    # Sets that `records` reads in some other way. The card names these too.
    other_sets: tuple[str, ...] = ()


def rebuild(*weights: Weight) -> None:
    """A recipe's `main`. The weights are built in the order given."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("data", type=Path, help="the folder of the sets that manifest.toml lists")
    parser.add_argument("--language", choices=TRAINED_LANGUAGES, help="only this language")
    parser.add_argument("--method", help="only this method")
    parser.add_argument("--out", type=Path, default=SHIPPED, help="where to write the files")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for weight in weights:
        method = choose_method(weight.kind, weight.method)
        if given.language in (None, weight.language) and given.method in (None, method):
            artifact = build(weight, given.data)
            path = given.out / f"{artifact.card.slot}.safetensors"
            path.write_bytes(artifact.to_bytes())
            print(f"{path}: {artifact.card.data}, {artifact.card.scores}")


def build(weight: Weight, data: Path) -> Artifact:
    """Train from nothing, as `newsloom train` would with no version active."""
    sets.used.clear()
    sets.articles_by_id.cache_clear()
    records = list(weight.records(data))
    names = sorted(sets.used.union(weight.other_sets))
    helpers = {
        kind: shipped(kind, choose_method(kind, None), weight.language)
        for kind in KINDS[weight.kind].uses
    }
    run = TrainingRun(
        weight.kind,
        choose_method(weight.kind, weight.method),
        weight.language,
        make_runtime(),
        settings=weight.settings,
        active={kind: artifact for kind, artifact in helpers.items() if artifact},
        report=_progress_printer(),
    )
    candidate = train(records, run).candidate
    return candidate.with_card(data={**candidate.card.data, "sets": names})


def make_runtime() -> Runtime:
    settings = Settings()
    encoders = settings.encoder, settings.multilingual_encoder
    return Runtime(settings.cache, *encoders, settings.device, settings.threads)


def _progress_printer() -> Callable[[float, str], None]:
    due = 0.0

    def report(share: float, activity: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            print(f"{share:.0%}: {activity}", file=sys.stderr)
            due = time.monotonic() + _SECONDS_PER_LINE

    return report
