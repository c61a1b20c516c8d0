"""How well coherence scores agree with original orders and with people, beside simple baselines."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from newsloom.domain import Record
from newsloom.errors import InputError
from newsloom.kinds import Kind, choose_method
from newsloom.lexical.words import content_stems
from newsloom.models.pipeline import Pipeline
from newsloom.training.coherence.examples import Order, shuffled
from newsloom.training.coherence.records import is_rated_pair, passage_in, ranker_for
from newsloom.training.records import language_of, read_sentences

SHUFFLES = 20
BASELINES = ("adjacent cosine", "adjacent word overlap", "more sentences")


def evaluate(
    records: Iterable[Record], pipeline: Pipeline, method: str | None = None
) -> list[dict[str, Any]]:
    """One row for each task in the records and each scorer. A tie counts as wrong.

    A record is a rated pair (`better`, `worse`), a rating (`coherence`, with the same `id` for all
    summaries of one source), a summary with its sentences' `faults`, or a text to tell from its
    `permutations`, which by default are seeded shuffles.
    If some records have the `split` "test", only those count.
    """
    method = choose_method(Kind.COHERENCE, method)
    numbered = list(enumerate(records, 1))
    numbered = [each for each in numbered if each[1].get("split") == "test"] or numbered
    wins: dict[str, list[np.ndarray]] = {"permutations": [], "rated pairs": []}
    ratings: dict[str, list[list[float]]] = defaultdict(list)
    labelled: list[list[float]] = []
    for number, record in numbered:
        try:
            if is_rated_pair(record):
                better, worse = (
                    _scores(pipeline, method, read_sentences(record, side))[0]
                    for side in ("better", "worse")
                )
                wins["rated pairs"].append(better > worse)
            elif "faults" in record:
                passage = passage_in(record)
                score = passage.score(ranker_for(pipeline, passage.sentences, method))
                _, *baselines = _scores(pipeline, method, passage.sentences)[0]
                labelled.append([passage.clean, score, *baselines])
            elif "coherence" in record:
                sentences = read_sentences(record, "sentences", "summary", "text")
                row = [_rating(record), *_scores(pipeline, method, sentences)[0]]
                ratings[str(record.get("id"))].append(row)
            else:
                wins["permutations"] += _against_permutations(pipeline, method, record)
        except InputError as error:
            raise InputError(f"record {record.get('id', number)!r}: {error}") from None

    results = [(task, "accuracy", outcomes) for task, outcomes in wins.items()]
    results.append(("ratings", "Spearman", list(_correlations(ratings))))
    results.append(("faults", "AUC", _areas(labelled)))
    rows = [
        {"task": task, "scorer": scorer, "measure": measure, "value": value, "cases": len(outcomes)}
        for task, measure, outcomes in results
        if outcomes
        for scorer, value in zip((method, *BASELINES), np.mean(outcomes, 0).tolist(), strict=True)
        if (task, scorer) != ("permutations", "more sentences")
    ]
    if not rows:
        raise InputError(
            "nothing to evaluate: give texts of two or more sentences, rated pairs, "
            "ratings that differ, or both clean and faulty summaries"
        )
    return rows


def _scores(
    pipeline: Pipeline, method: str, sentences: list[str], others: Iterable[Order] = ()
) -> np.ndarray:
    """[order, scorer], the given order being the first."""
    text = ranker_for(pipeline, sentences, method).prepare(sentences)
    language, runtime = language_of(sentences), pipeline.runtime
    vectors = runtime.encoder(runtime.encoder_name(language)).encode(sentences)
    words = [set(content_stems(sentence, language)) for sentence in sentences]
    rows = []
    for order in (list(range(len(sentences))), *others):
        links = [
            (vectors[a] @ vectors[b], _jaccard(words[a], words[b])) for a, b in pairwise(order)
        ]
        # Rounded, so that a reversed text ties with its original whatever the order of the sum.
        means = np.mean(links or [(0, 0)], axis=0, dtype=float).round(9)
        rows.append([text.assess(order).score, *means, len(order)])
    return np.array(rows)


def _against_permutations(pipeline: Pipeline, method: str, record: Record) -> list[np.ndarray]:
    sentences = read_sentences(record, "sentences", "text")
    orders = record.get("permutations")
    if orders is None and record.get("sentences") is None:
        sentences = passage_in({"text": record["text"]}).sentences
    original = list(range(len(sentences)))
    if orders is None:
        rng = np.random.default_rng(sum(map(len, sentences)))
        orders = [shuffled(original, rng) for _ in range(SHUFFLES)]
    if not isinstance(orders, list) or not all(_permutes(order, original) for order in orders):
        raise InputError(f"each permutation must list the numbers 0 to {len(sentences) - 1} once")
    orders = [order for order in orders if order != original]
    if not orders:
        return []
    scores = _scores(pipeline, method, sentences, orders)
    return list(scores[0] > scores[1:])


def _permutes(order: Any, original: Order) -> bool:
    numbers = isinstance(order, list) and all(type(index) is int for index in order)
    return numbers and sorted(order) == original


def _rating(record: Record) -> float:
    rating = record["coherence"]
    if not isinstance(rating, int | float) or not np.isfinite(rating):
        raise InputError(f"'coherence' must be a number, not {rating!r}")
    return rating


def _correlations(ratings: dict[str, list[list[float]]]) -> Iterator[np.ndarray]:
    """Within each source, or over the whole file if no two summaries share one."""
    groups = [group for group in ratings.values() if len(group) > 1]
    for group in groups or [[rows[0] for rows in ratings.values()]]:
        if len({row[0] for row in group}) > 1:
            rated, *scores = np.array(group).T
            yield np.array([spearmanr(rated, s).statistic if np.ptp(s) else 0.0 for s in scores])


def _areas(labelled: list[list[float]]) -> list[np.ndarray]:
    """Each scorer's area under the ROC curve, given once for every summary that it counts."""
    if len({row[0] for row in labelled}) < 2:
        return []
    clean, *scores = np.array(labelled).T
    return [np.array([roc_auc_score(clean, each) for each in scores])] * len(labelled)


def _jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)
