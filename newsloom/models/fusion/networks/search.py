"""Beam search that takes a whole run of copied words at each step.

Most of an output is copied in a few long runs. One call scores a run, and with it every way to
leave the run early, so a sentence takes three or four calls and not one for each word.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from newsloom.models.fusion.layout import MOST_TOKENS, Path
from newsloom.models.fusion.networks.generator import Reading

_MOST_ROUNDS = 12
_BRANCHES = 8


class Found(NamedTuple):
    score: float
    path: Path


@dataclass(frozen=True)
class Beam:
    width: int = 2
    # Hypotheses further behind the best finished one than this, in log-probability, are dropped.
    margin: float = 1.0
    # Finished ones cost nothing more to keep, so they may be this far behind.
    finished_margin: float = 3.0
    # Added for each word, since likelihood alone favours short outputs.
    word_bonus: float = 0.0
    # How far a step's probability is shared out among the steps that steering leaves open.
    renormalise: float = 0.5


@dataclass(order=True)
class _Hypothesis:
    """All but the last step of `path` are in the cache, at `slots`."""

    score: float
    path: Path = field(compare=False)
    slots: list[int] = field(compare=False)


def search(reading: Reading, beam: Beam, allowed: np.ndarray | None = None) -> list[Found]:
    """Finished paths, best first. `allowed[i, j]` steers: whether j may be copied after i."""
    group, vocabulary = reading.group, reading.generator.vocabulary
    finished: list[Found] = []
    waiting: list[_Hypothesis] = []

    def branch(
        parent: _Hypothesis, run: Path, scores: np.ndarray, origins: np.ndarray, own: range
    ) -> None:
        """Queue the likeliest ways to go on from each word of a run."""
        if allowed is not None:
            scores = _steered(scores, allowed, origins, run, beam.renormalise)
        scores = scores + beam.word_bonus
        along = np.arange(len(scores) - 1), len(vocabulary) + origins[1:]
        totals = scores + (parent.score + np.append(0, np.cumsum(scores[along])))[:, None]
        totals[along] = -np.inf
        flat = totals.ravel()
        count = min(_BRANCHES, len(flat) - 1)
        for index in np.argpartition(-flat, count)[:count].tolist():
            if flat[index] == -np.inf:
                continue
            taken, choice = divmod(index, totals.shape[1])
            step = vocabulary[choice] if choice < len(vocabulary) else choice - len(vocabulary)
            path = (*parent.path[:-1], *run[: taken + 1], step)
            if step not in group.ends:
                slots = [*parent.slots, *own[: taken + 1]]
                waiting.append(_Hypothesis(float(flat[index]), path, slots))
            elif len(path) > 1:
                finished.append(Found(float(flat[index]), path))

    branch(_Hypothesis(0.0, (), []), (), reading.opening[None], np.zeros(1, int), range(0))
    # Without the prior there are no runs, and each round writes one word.
    for _ in range(_MOST_ROUNDS if reading.generator.has_prior else MOST_TOKENS):
        waiting.sort(reverse=True)
        best = max((each.score for each in (*finished, *waiting[:1])), default=0.0)
        active = [each for each in waiting[: beam.width] if each.score >= best - beam.margin]
        if not active:
            break
        del waiting[: len(active)]
        if not reading.generator.has_prior:
            waiting.clear()
        runs = [_run_from(each.path, reading, allowed) for each in active]
        requests = [(h.path[:-1], run, h.slots) for h, run in zip(active, runs, strict=True)]
        for parent, run, result in zip(active, runs, reading.extend(requests), strict=True):
            branch(parent, run, *result)
    finished.sort(key=lambda each: -each.score)
    return [each for each in finished if each.score >= finished[0].score - beam.finished_margin]


def _run_from(path: Path, reading: Reading, allowed: np.ndarray | None) -> Path:
    """The last step, and the words that may be copied straight after it."""
    start = path[-1]
    if isinstance(start, str):
        return (start,)
    stop = reading.group.places[reading.group.report_of[start]].stop
    if allowed is not None:
        stop = next((n for n in range(start + 1, stop) if not allowed[n - 1, n]), stop)
    return tuple(range(start, stop))


def _steered(
    scores: np.ndarray, allowed: np.ndarray, origins: np.ndarray, run: Path, renormalise: float
) -> np.ndarray:
    """Close the steps that the guard would refuse. A written word can only bridge a cut."""
    places = allowed[origins]
    written = bool(run) and isinstance(run[0], str)
    cuts = places & (np.arange(len(allowed)) != origins[:, None] + 1)
    may_write = cuts.any(axis=1, keepdims=True) & (bool(run) and not written)
    words = np.repeat(may_write, scores.shape[1] - len(allowed), axis=1)
    scores = np.where(np.hstack([words, cuts if written else places]), scores, -np.inf)
    return scores - renormalise * np.log(np.exp(scores).sum(axis=1, keepdims=True) + 1e-30)
