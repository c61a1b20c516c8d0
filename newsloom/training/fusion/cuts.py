"""Trains the judge of cuts, on sentences with labelled phrases."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from pydantic import BaseModel, Field
from torch import Tensor, nn
from torch.nn import functional

from newsloom.artifact import Artifact, Card
from newsloom.domain import Record
from newsloom.errors import InputError, TooLittleDataError
from newsloom.kinds import Kind
from newsloom.lexical.words import WORD, tidy_space
from newsloom.models.fusion.cuts.candidate import Candidate
from newsloom.models.fusion.cuts.judge import CutJudge, candidates, features, seam_vectors
from newsloom.models.fusion.networks.parser import Parser
from newsloom.models.fusion.tokens import Token, tokenize
from newsloom.models.runtime.feature_network import pack_names, unpack_names
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.models.text.language import detect_language
from newsloom.training.fusion.shared import syntax_for
from newsloom.training.loop import Schedule, optimize, padded
from newsloom.training.records import read_labelled
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 30
# Whether a cut with each label is intact, and whether it is sound.
TARGETS = {"sound": (1, 1), "needed": (1, 0), "broken": (0, 0)}
_SCHEDULE = Schedule(40, 256, 1e-2, weight_decay=0, fewest_steps=300)


class LabelledSentence(BaseModel):
    """Each list has phrases of the text, by what leaving one out would do."""

    text: str
    sound: list[str] = []
    needed: list[str] = []
    broken: list[str] = []


class CutSettings(TrainerSettings):
    # How strongly the weights are held to the active version's, or to nought.
    penalty: float = Field(10, gt=0)


class Example(NamedTuple):
    tokens: Sequence[Token]
    candidate: Candidate
    label: str


def usable(record: Record, language: str) -> bool:
    try:
        given = read_labelled(record, LabelledSentence)
    except InputError:
        return False
    phrases = [*given.sound, *given.needed, *given.broken]
    return any(each in given.text for each in phrases) and detect_language(given.text) == language


def examples_of(records: Sequence[Record], run: TrainingRun) -> Iterator[list[Example]]:
    """For each record, those of its phrases that fusion would consider, punctuation aside."""
    syntax = syntax_for(run)
    parser = Parser(syntax) if syntax else None
    for record in records:
        text = tidy_space(record["text"])
        labels = {tuple(WORD.findall(each)): k for k in TARGETS for each in record.get(k, ())}
        found = []
        for candidate in candidates(text, run.language, parser):
            tokens, span = tokenize(text, run.language), candidate.span
            words = WORD.findall(text[tokens[span.start].start : tokens[span[-1]].end])
            if label := labels.get(tuple(words)):
                found.append(Example(tokens, candidate, label))
        yield found


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings, active = run.read_settings(CutSettings), run.active.get(Kind.CUTS)
    examples = [each for found in examples_of(records, run) for each in found]
    if not examples:
        raise TooLittleDataError("no labelled phrase is a whole phrase or clause that could be cut")
    encoder = str(active.card.encoder) if active else run.runtime.encoder_name(run.language)
    vectors, device = word_vectors(encoder, run.runtime.cache), run.runtime.device
    rows = [features(each.tokens, each.candidate) for each in examples]
    seams = np.array([seam_vectors(e.tokens, e.candidate.span, vectors) for e in examples])

    known = unpack_names(active.arrays["columns"]) if active else ()
    uses = Counter(name for row in rows for name in row)
    names = list(dict.fromkeys([*known, *sorted(name for name in uses if uses[name] > 1)]))
    column = {name: number for number, name in enumerate(names)}
    start = np.zeros((len(names) + seams.shape[1], 2), np.float32)
    if active:
        start[: len(known)] = active.arrays["weights"]
        start[len(names) :] = active.arrays["vector_weights"]
    indices = padded([np.array([column.get(name, 0) for name in row]) for row in rows], device)
    # A cue that was seen only once has no column, and counts as nought.
    kept = [[value * (name in column) for name, value in row.items()] for row in rows]
    values = padded([np.array(each, np.float32) for each in kept], device)
    dense = torch.as_tensor(seams, dtype=torch.float32, device=device)
    truth = torch.tensor([TARGETS[each.label] for each in examples], device=device).float()
    change = nn.ParameterDict({"change": nn.Parameter(torch.zeros(start.shape))})
    origin = torch.from_numpy(start).to(device)

    def loss_of(batch: np.ndarray, _: np.random.Generator) -> Tensor:
        weights = origin + change["change"]
        logits = (weights[indices[batch]] * values[batch][..., None]).sum(1)
        logits = logits + dense[batch] @ weights[len(names) :]
        penalty = settings.penalty * change["change"].square().sum() / (4 * len(examples))
        return functional.binary_cross_entropy_with_logits(logits.float(), truth[batch]) + penalty

    weights = start + optimize(change, loss_of, len(examples), _SCHEDULE, run)["change"]
    arrays = {"weights": weights[: len(names)], "vector_weights": weights[len(names) :]}
    data = {"cuts": len(examples)}
    card = Card(Kind.CUTS, run.method, run.language, encoder, settings.model_dump(), data)
    return Artifact(card, {"columns": pack_names(names), **arrays})


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """One less the Brier score of each record's cuts."""
    judge, quality = CutJudge(artifact, None, run.runtime), []
    for examples in examples_of(records, run):
        errors = [np.subtract(judge.chances(*each[:2]), TARGETS[each.label]) for each in examples]
        quality.append(1 - fmean(np.square(errors).flat) if errors else 1.0)
    return {"quality": quality}
