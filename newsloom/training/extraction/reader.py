"""Trains the reader: what is wrong with a sentence, or right, where a summary puts it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field

from newsloom.artifact import Artifact, Card
from newsloom.domain import Options, Record
from newsloom.errors import InputError, TooLittleDataError
from newsloom.kinds import Kind
from newsloom.models.extraction import Extractor
from newsloom.models.extraction.features import Features, own_features
from newsloom.models.extraction.reader import Continuations, Reader, Tables
from newsloom.models.extraction.story import Story
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.text.draft import story_language
from newsloom.models.text.length import Budget
from newsloom.training.extraction.events import fit_events
from newsloom.training.feature_network import DEFAULT_SCHEDULE, fit_network
from newsloom.training.records import read_articles, read_labelled
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 30
# The targets of each verdict, in the order of `Verdicts`. One fault may hide another.
_TARGETS = {
    "main": (0, 0, 0, 1),
    "minor": (0, 0, 0, 0),
    "unclear": (1, np.nan, np.nan, np.nan),
    "repeat": (np.nan, 1, np.nan, 0),
    "weak": (np.nan, 0, 1, 0),
}


class Quote(BaseModel):
    """A sentence, by its document's place in the record and the offset of its end."""

    document: int = Field(ge=0)
    end: int
    field: Literal["text", "title"] = "text"


class Judged(Quote):
    verdict: Literal["main", "minor", "unclear", "repeat", "weak"]


class Step(BaseModel):
    """A summary so far, and sentences that were each judged as its next."""

    after: list[Quote] = []
    next: list[Judged] = Field(min_length=1)


class Steps(BaseModel):
    steps: list[Step] = Field(min_length=1)


class Settings(TrainerSettings):
    epochs: float = Field(12, gt=0, le=1_000)


def usable(record: Record, language: str) -> bool:
    try:
        read_labelled(record, Steps)
        return story_language(read_articles(record)) == language
    except InputError:
        return False


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings, pipeline = run.read_settings(Settings), _pipeline(run)
    examples: list[tuple[Features, np.ndarray]] = []
    for number, record in enumerate(records):
        run.report(0.7 * number / len(records), "reading stories")
        examples += labelled_features(record, pipeline)
    if not examples:
        raise TooLittleDataError("no judged sentence ends where one of its document's does")
    features, targets = stacked(examples)
    schedule = replace(DEFAULT_SCHEDULE, epochs=settings.epochs, weight_decay=0.4)
    active = run.active.get(Kind.READER)
    start = active.arrays if active else None
    arrays = fit_events([_read_story(each, pipeline)[0] for each in records], run, start)
    arrays |= fit_network(
        "reader",
        features,
        targets,
        run,
        hidden=(64,),
        dropout=0.5,
        schedule=schedule,
        start=start,
        progress=(0.8, 1),
    )
    return Artifact(Card(run.kind, run.method, run.language, None, settings.model_dump()), arrays)


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """One less the mean squared error of the probabilities."""
    reader, pipeline, quality = Reader(artifact), _pipeline(run), []
    for record in records:
        run.report(1.0, "scoring on held-out records")
        errors = [
            (reader.chances(features).T - targets) ** 2
            for features, targets in labelled_features(record, pipeline)
        ]
        quality.append(1 - float(np.nanmean(np.vstack(errors))) if errors else 0.0)
    return {"quality": quality}


def labelled_features(record: Record, pipeline: Pipeline) -> Iterator[tuple[Features, np.ndarray]]:
    """For each step, its judged sentences' features and targets."""
    steps = read_labelled(record, Steps).steps
    story, extractor = _read_story(record, pipeline)
    spans = (line.analysed.span for line in story.lines)
    lines = {(span.document, span.field, span.end): line for line, span in enumerate(spans)}

    def line_of(quote: Quote) -> int | None:
        return lines.get((str(quote.document), quote.field, quote.end))

    quoted = {line_of(each) for step in steps for each in (*step.after, *step.next)}
    if not (wanted := [line for line in quoted if line is not None]):
        return
    candidates = extractor.candidates(story, Budget.of(Options(), story.language), including=wanted)
    tables = Tables(candidates, own_features(candidates), completing=True)
    number = {line: place for place, line in enumerate(candidates.lines.tolist())}
    for step in steps:
        judged = [each for each in step.next if line_of(each) in number]
        if judged and all(line_of(each) in number for each in step.after):
            summary = tuple(number[line_of(each)] for each in step.after)
            features = Continuations(tables, [summary]).features()
            rows = [number[line_of(each)] for each in judged]
            targets = np.array([_TARGETS[each.verdict] for each in judged])
            yield {name: column[rows] for name, column in features.items()}, targets


def stacked(examples: Sequence[tuple[Features, np.ndarray]]) -> tuple[Features, np.ndarray]:
    features = {
        name: np.concatenate([each[name] for each, _ in examples]) for name in examples[0][0]
    }
    return features, np.vstack([targets for _, targets in examples])


def _read_story(record: Record, pipeline: Pipeline) -> tuple[Story, Extractor]:
    articles = read_articles(record)
    draft, pins = pipeline.start(articles, Options())
    extractor = pipeline.extractor(draft.language, pins)
    return Story(draft, articles, extractor.judges), extractor


def _pipeline(run: TrainingRun) -> Pipeline:
    others = (artifact for kind, artifact in run.active.items() if kind is not Kind.READER)
    return Pipeline(run.runtime, FixedRegistry(*others))
