"""How often the judge of facts and the reader are right, on outlets held out."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.common import make_pipeline, parser, print_table
from newsloom.kinds import TRAINED_LANGUAGES, Kind
from newsloom.models.extraction.reader import Reader, Verdicts
from newsloom.models.text.facts import FactJudge, Relations
from newsloom.training import facts
from newsloom.training.extraction import reader
from newsloom.training.run import TrainingRun
from recipes import developments
from recipes.facts import real_pairs
from recipes.reader import records

Row = dict[str, Any]


def is_held_out(outlet: str) -> bool:
    return crc32(outlet.encode()) % 3 == 0


def fact_rows(data: Path, language: str) -> Iterator[Row]:
    """A pair is learned from only if neither of its outlets is held out."""
    runtime, pairs = make_pipeline().runtime, list(real_pairs(data, language))
    unseen = [pair for pair in pairs if any(map(is_held_out, pair["outlets"]))]
    lessons = [pair for pair in pairs if not any(map(is_held_out, pair["outlets"]))]
    lessons += [each for each in developments.records() if facts.usable(each, language)]
    artifact = facts.fit(lessons, TrainingRun(Kind.FACTS, "network", language, runtime))
    judge = FactJudge(artifact, runtime, language)
    chances = np.array([np.ravel(judge.compare([each["a"]], [each["b"]])) for each in unseen])
    targets = np.array([facts.Pair(**each).targets()[0] for each in unseen])
    yield from _rows(language, Relations._fields, chances, targets)


def reader_rows(data: Path, language: str) -> Iterator[Row]:
    """Sentences of the held-out outlets are never learned from, though their stories are."""
    pipeline, stories = make_pipeline(), list(records(language, data))
    lessons, unseen = ([_judged_in(each, held) for each in stories] for held in (False, True))
    run = TrainingRun(Kind.READER, "network", language, pipeline.runtime)
    model = Reader(reader.fit([each for each in lessons if each["steps"]], run))
    examples = [
        example
        for story in unseen
        if story["steps"]
        for example in reader.labelled_features(story, pipeline)
    ]
    features, targets = reader.stacked(examples)
    yield from _rows(language, Verdicts._fields, model.chances(features).T, targets)


def _judged_in(story: Row, held_out: bool) -> Row:
    wanted = [is_held_out(each["source"]) == held_out for each in story["documents"]]
    steps = (
        step | {"next": [each for each in step["next"] if wanted[each["document"]]]}
        for step in story["steps"]
    )
    return story | {"steps": [step for step in steps if step["next"]]}


def _rows(
    language: str, names: tuple[str, ...], chances: np.ndarray, targets: np.ndarray
) -> Iterator[Row]:
    for name, chance, target in zip(names, chances.T, targets.T, strict=True):
        chance, target = chance[~np.isnan(target)], target[~np.isnan(target)]
        yield {
            "language": language,
            "judgement": name,
            "examples": len(target),
            "true": float(target.mean()),
            "accuracy": float(np.mean((chance > 0.5) == target)),
            "AUC": float(roc_auc_score(target, chance)),
        }


def main() -> None:
    data = parser(__doc__).parse_args().data
    for table in (fact_rows, reader_rows):
        print_table(row for language in TRAINED_LANGUAGES for row in table(data, language))


if __name__ == "__main__":
    main()
