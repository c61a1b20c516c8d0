"""From the generator's paths to sentences, each with the reports that it stands for."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from newsloom.models.fusion.guard import Fault
from newsloom.models.fusion.guard.agreement import disagree
from newsloom.models.fusion.guard.cuts import mend, safe_moves
from newsloom.models.fusion.guard.joins import joins
from newsloom.models.fusion.layout import Group, Path
from newsloom.models.fusion.repeats import backers
from newsloom.models.fusion.writing import write


@dataclass(frozen=True)
class Fusion:
    """`sources` are the inputs that it stands for, the one that it opens with first."""

    text: str
    sources: tuple[str, ...]
    keywords: tuple[str, ...] = ()
    # Why the guard refused the generator's sentence, when `text` is an input in its place.
    refused: Fault | None = None


def steering(group: Group, openers: list[int]) -> np.ndarray:
    """The safe moves of a sentence that opens with one of these reports."""
    allowed = safe_moves(group, openers)
    for report in openers:
        for other in _agreeing_with(group, report):
            crossings = [*joins(group, group.places[report], other)]
            if crossings:
                allowed[1:] |= safe_moves(group, [other])[1:]
                allowed[tuple(zip(*crossings, strict=True))] = True
    return allowed & group.moves


def mended(group: Group, paths: Sequence[Path], keywords: Collection[str]) -> Iterator[Fusion]:
    """Each path once. After the first come those that add another report's ending to it."""
    seen = set()
    for path in chain(paths[:1], *(_extended(group, path) for path in paths[:1]), paths[1:]):
        tidy = mend(group, path)
        if tidy not in seen:
            seen.add(tidy)
            yield worded(group, tidy, keywords)


def _extended(group: Group, path: Path) -> Iterator[Path]:
    said = [step for step in path[:-1] if isinstance(step, int)]
    report = group.report_of[said[0]]
    for other in _agreeing_with(group, report) if report == group.report_of[said[-1]] else ():
        for last, resume in [*joins(group, said, other)][-1:]:
            yield (*said[: said.index(last) + 1], *range(resume, group.places[other].stop + 1))


def _agreeing_with(group: Group, report: int) -> Iterator[int]:
    for other, text in enumerate(group.sentences):
        if other != report and not disagree(group.sentences[report], text, group.language):
            yield other


def worded(group: Group, path: Path, keywords: Collection[str]) -> Fusion:
    text = write(group, path)
    copied = [step for step in path if isinstance(step, int)]
    used = [*dict.fromkeys(group.sentences[group.report_of[place]] for place in copied)]
    kept = dict.fromkeys(word for word in map(group.word, copied) if word in keywords)
    return Fusion(text, backers(text, used, group.sentences, group.language), tuple(kept))


def unchanged(group: Group, text: str) -> Fusion:
    return Fusion(text, backers(text, [text], group.sentences, group.language))
