"""The cuts that a sentence allows, in either language."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.chinese import Chinese
from newsloom.models.fusion.guard.english import meaning
from newsloom.models.fusion.guard.english.parse import Parse
from newsloom.models.fusion.guard.english.shapes import Shapes
from newsloom.models.fusion.layout import Group
from newsloom.models.fusion.tokens import tokenize

_SLIGHT = frozenset(["a", "an", "the", ",", "，"])


class Cuts:
    def __init__(self, sentence: str, language: str) -> None:
        tokens = tokenize(sentence, language)
        if language == "zh":
            clauses = Chinese(tokens)
            self.bonds, self._attachable = list(clauses.bonds()), clauses.attachable()
        else:
            parse = Parse(tokens)
            self.bonds, self._attachable = list(meaning.bonds(parse)), Shapes(parse).attachable()
        # A question cut short asks something else.
        self._attachable &= not sentence.endswith(("?", "？"))

    def fault(self, start: int, stop: int) -> Fault | None:
        """What is wrong with leaving out tokens `start` to `stop`, if anything."""
        if start == stop:
            return None
        shapely = self._attachable[start, stop]
        return self.broken_bond(start, stop) or (None if shapely else Fault.ATTACHMENT)

    def broken_bond(self, start: int, stop: int) -> Fault | None:
        return next((bond.fault for bond in self.bonds if bond.broken_by(start, stop)), None)

    def table(self) -> np.ndarray:
        """[start, stop]: whether that cut is free of faults, for all cuts at once."""
        allowed = np.triu(self._attachable)
        for _, core, scope in self.bonds:
            allowed[scope.start + 1 : core.stop, core.start + 1 :] = False
            allowed[: core.stop, core.start + 1 : scope.stop] = False
        allowed[0, -1] = False
        np.fill_diagonal(allowed, True)
        return allowed


@lru_cache(maxsize=256)
def cuts_of(sentence: str, language: str) -> Cuts:
    return Cuts(sentence, language)


def safe_moves(group: Group) -> np.ndarray:
    """[i, j]: whether copying j after i, within a report, makes a cut that is free of faults."""
    moves = np.zeros((len(group), len(group)), bool)
    for sentence, places in zip(group.sentences, group.places, strict=True):
        table = cuts_of(sentence, group.language).table()
        moves[0, places.start : places.stop + 1] = table[0]
        moves[places.start : places.stop, places.start : places.stop + 1] = table[1:]
    return moves


def safe_crossings(group: Group) -> list[tuple[int, int]]:
    """The moves from one report to the rest of another that keep every word in its role.

    The first must already have said all that the second says up to there, so that both speak of
    the same subject on the same authority, and the rest of it must be free to go.
    """
    safe = []
    for place, targets in group.crossings.items():
        ours = group.places[group.report_of[place]]
        cuts = cuts_of(group.sentences[group.report_of[place]], group.language)
        if cuts.broken_bond(place + 1 - ours.start, len(ours)):
            continue
        said = [token.key for token in group.tokens[ours.start : place + 1]]
        safe += [(place, target) for target in targets if says_opening(said, group, target)]
    return safe


def says_opening(said: Sequence[str], group: Group, place: int) -> bool:
    """Whether `said` holds, in order, the words of a report that come before `place`."""
    opening = group.tokens[group.places[group.report_of[place]].start : place]
    remaining = iter(said)
    return all(token.key in remaining for token in opening if token.key not in _SLIGHT)
