"""The cuts that a sentence allows, in either language."""

from functools import cached_property, lru_cache

import numpy as np

from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.chinese import Chinese
from newsloom.models.fusion.guard.english import English
from newsloom.models.fusion.layout import Group, Path
from newsloom.models.fusion.tokens import tokenize


class Cuts:
    def __init__(self, sentence: str, language: str) -> None:
        self.tokens = tokenize(sentence, language)
        self.grammar = (Chinese if language == "zh" else English)(self.tokens)
        self._bonds = list(self.grammar.bonds())
        # A question cut short asks something else, and what follows an ellipsis is unknown.
        self._is_open = sentence.rstrip("\"”’'。").endswith(("?", "？", "..", "…"))

    def fault(self, start: int, stop: int) -> Fault | None:
        """What is wrong with leaving out tokens `start` to `stop`, if anything."""
        if self.table[start, stop]:
            return None
        broken = (bond.fault for bond in self._bonds if bond.broken_by(start, stop))
        return next(broken, Fault.ATTACHMENT)

    @cached_property
    def table(self) -> np.ndarray:
        """[start, stop]: whether that cut is free of faults. So token i may be followed by j if
        [i + 1, j] is set."""
        allowed = self.grammar.attachable() & (not self._is_open)
        for _, core, scope in self._bonds:
            allowed[scope.start + 1 : core.stop, core.start + 1 :] = False
            allowed[: core.stop, core.start + 1 : scope.stop] = False
        allowed[0, -1] = False
        np.fill_diagonal(allowed, True)
        return allowed

    @cached_property
    def unavoidable(self) -> np.ndarray:
        """Which tokens no allowed cut leaves out."""
        stops = np.arange(len(self.table))
        furthest = np.maximum.accumulate((self.table * stops).max(axis=1))
        return furthest[:-1] <= stops[:-1]


@lru_cache(maxsize=256)
def cuts_of(sentence: str, language: str) -> Cuts:
    return Cuts(sentence, language)


def safe_moves(group: Group, reports: list[int] | None = None) -> np.ndarray:
    """[i, j]: whether copying j after i, within one of `reports`, makes a cut free of faults."""
    moves = np.zeros((len(group), len(group)), bool)
    for report in range(len(group.places)) if reports is None else reports:
        table, places = cuts_of(group.sentences[report], group.language).table, group.places[report]
        moves[0, places.start : places.stop + 1] = table[0]
        moves[places.start : places.stop, places.start : places.stop + 1] = table[1:]
    return moves


def mend(group: Group, path: Path) -> Path:
    """The path with the pauses that its phrases need, and without words of the generator's own."""
    copied = [step for step in path[:-1] if isinstance(step, int)]
    mended: list[int] = []
    for report in dict.fromkeys(group.report_of[copied].tolist()):
        places = group.places[report]
        kept = [place - places.start for place in copied if place in places]
        grammar = cuts_of(group.sentences[report], group.language).grammar
        if mended:
            # The first report has spoken for this one's opening.
            pivot = max((n for n in range(kept[0]) if group.reports[report][n].is_word), default=0)
            kept = [n for n in grammar.punctuate([*range(pivot + 1), *kept]) if n > pivot]
        else:
            kept = grammar.punctuate(kept)
        mended += [places[n] for n in kept]
    return (*mended, path[-1])
