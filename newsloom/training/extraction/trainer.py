"""Training of the salience model, from reference summaries or from headlines."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from newsloom.artifact import Artifact, Card
from newsloom.domain import Options, Record, Stage
from newsloom.errors import InputError
from newsloom.kinds import Kind
from newsloom.models.extraction.salience import Arrays, Lexicon, network_rates
from newsloom.models.extraction.signals import Signals
from newsloom.models.pipeline import FixedRegistry, Pipeline
from newsloom.models.text.language import detect_language
from newsloom.training.extraction.examples import Example, examples_of
from newsloom.training.feature_network import fit_network
from newsloom.training.loop import Schedule
from newsloom.training.records import read_referenced
from newsloom.training.rouge import rouge
from newsloom.training.run import TrainerSettings, TrainingRun

FEWEST_RECORDS = 30
_LEXICON_SIZE = 50_000
HEADLINE_WEIGHT = 0.3
# Most terms occur once and are in no reference. This share of those is kept, with more weight.
_KEPT_UNUSED = 0.25
_HIDDEN = (48, 48)
_BATCH = 1024
_FEWEST_STEPS = 200
_LEARNING_RATE = 6e-3


class Settings(TrainerSettings):
    epochs: float = Field(3, gt=0, le=1_000)
    # Headlines beyond this many only teach how common each term is.
    headlines: int = Field(2_000, ge=1)


def usable(record: Record, language: str) -> bool:
    try:
        articles = read_referenced(record).articles
    except InputError:
        return False
    return detect_language(" ".join(each.text[:500] for each in articles[:3])) == language


def fit(records: Sequence[Record], run: TrainingRun) -> Artifact:
    settings, random = run.read_settings(Settings), np.random.default_rng(run.seed)
    examples: list[Example] = []
    vocabularies, headlines = [], 0
    for number, record in enumerate(map(read_referenced, records)):
        if number % 50 == 0:
            run.report(0.5 * number / len(records), "reading stories")
        views = [each for each in examples_of(record, random) if len(each.story.pairs)]
        vocabularies += [vocabulary(each) for each in views[:1]]
        headlines += record.headline
        if not record.headline or headlines <= settings.headlines:
            examples += views
    if not examples:
        raise InputError("no record holds a sentence to learn from")
    active = run.active.get(Kind.EXTRACTION)
    start = active.arrays if active else None
    arrays = fit_arrays(examples, vocabularies, start, settings.epochs, run)
    encoder = run.runtime.encoder_name(run.language)
    card = Card(run.kind, run.method, run.language, encoder, settings.model_dump())
    return Artifact(card, arrays)


def score(
    artifact: Artifact, records: Sequence[Record], run: TrainingRun
) -> dict[str, list[float]]:
    """Mean ROUGE-1 and ROUGE-2 F1. A headline is compared with a summary of one sentence."""
    pipeline, quality = Pipeline(run.runtime, FixedRegistry(artifact)), []
    for record in map(read_referenced, records):
        run.report(1.0, "scoring on held-out records")
        sentences = 1 if record.headline else None
        options = Options(sentences=sentences, query=record.query, stages=(Stage.EXTRACT,))
        text = pipeline.summarize("trial", record.articles, options).text
        scores = rouge(text, record.references, run.language, ("rouge1", "rouge2"))
        quality.append(float(np.mean([each.f1 for each in scores.values()])))
    return {"quality": quality}


def vocabulary(example: Example) -> np.ndarray:
    return np.union1d(example.story.words.hashes, example.story.pairs.hashes)


def fit_arrays(
    examples: Sequence[Example],
    vocabularies: Sequence[np.ndarray],
    start: Arrays | None,
    epochs: float,
    run: TrainingRun,
) -> dict[str, np.ndarray]:
    """Count the terms, then fit the words' network, and then the pairs' on top of it."""
    rate = _LEARNING_RATE / (5 if start else 1)
    schedule = Schedule(epochs, _BATCH, rate, weight_decay=0.1, fewest_steps=_FEWEST_STEPS)
    arrays = _count_stories(vocabularies, start)
    lexicon, random = Lexicon(arrays), np.random.default_rng(run.seed)
    signals = [Signals(e.story, lexicon.look_up(e.story.words).rarity, e.request) for e in examples]
    rates: list[np.ndarray] = []
    for stage, name in enumerate(("words", "pairs")):
        terms = [getattr(each.story, name) for each in examples]
        if name == "words":
            seen = [each.words() for each in signals]
        else:
            seen = [
                each.pairs(word_rates, lexicon.look_up(each.story.pairs).rarity)
                for each, word_rates in zip(signals, rates, strict=True)
            ]
        uses = [each.uses(own) for each, own in zip(examples, terms, strict=True)]
        rows = []
        for example, own, matrix, used in zip(examples, terms, seen, uses, strict=True):
            chance = np.where((used == 0) & (np.bincount(own.ids) == 1), _KEPT_UNUSED, 1)
            kept = random.random(len(used)) < chance
            rows.append((matrix[kept], used[kept], _weight(example) / chance[kept]))
        inputs, targets, weights = map(np.concatenate, zip(*rows, strict=True))
        arrays |= fit_network(
            name,
            {"signals": inputs},
            targets,
            run,
            loss="poisson",
            hidden=_HIDDEN,
            weights=weights,
            schedule=schedule,
            start=start,
            progress=(0.5 + stage / 4, 0.75 + stage / 4),
        )
        rates = [network_rates(arrays, name, matrix) for matrix in seen]
        for example, own, used, expected in zip(examples, terms, uses, rates, strict=True):
            if not example.request.headline:  # Headlines have habits of their own: no "the".
                _count_uses(arrays, own.hashes, used, expected, example.share)
    return arrays


def _weight(example: Example) -> float:
    return HEADLINE_WEIGHT if example.request.headline else float(np.sqrt(example.references))


def _count_stories(
    vocabularies: Sequence[np.ndarray], start: Arrays | None
) -> dict[str, np.ndarray]:
    """A lexicon of the commonest terms, which adds these stories to the one in `start`."""
    known = start["lexicon.hashes"] if start else np.zeros(0, dtype=np.uint32)
    hashes, rows = np.unique(np.concatenate([known, *vocabularies]), return_inverse=True)
    counts = np.zeros((3, len(hashes)), dtype=np.float32)
    counts[0] = np.bincount(rows[len(known) :], minlength=len(hashes))
    if start:
        counts[:, rows[: len(known)]] += start["lexicon.counts"]
    kept = np.sort(np.argsort(-counts[0], kind="stable")[:_LEXICON_SIZE])
    return {"lexicon.hashes": hashes[kept], "lexicon.counts": counts[:, kept]}


def _count_uses(
    arrays: Arrays, hashes: np.ndarray, used: np.ndarray, expected: np.ndarray, share: float
) -> None:
    """One story's topic must not pass for a habit, so its common words count for less."""
    known = arrays["lexicon.hashes"]
    rows = np.minimum(known.searchsorted(hashes), len(known) - 1)
    weight = share * (known[rows] == hashes) / np.maximum(1, np.maximum(used, expected) / 2)
    arrays["lexicon.counts"][1:, rows] += weight * np.stack([used, expected])
