"""The sequence of sentences that gives a reader most for the least risk of a fault."""

from dataclasses import dataclass

import numpy as np

from newsloom.models.extraction.candidates import Candidates
from newsloom.models.extraction.corrections import OVERTAKEN
from newsloom.models.extraction.features import Features, own_features
from newsloom.models.extraction.reader import Choice, Continuations, Reader, Tables
from newsloom.models.extraction.weights import Weights
from newsloom.models.text.length import Budget

_BEAM = 6
# A summary that has used less of its room than this is bare.
_BARE = 0.45
# A summary of more words than this is built without looking ahead.
_LONGEST_SEARCHED = 250
# Fusion can free about this much more room, and is offered so many sentences for it.
_STRETCH, _RESERVE = 1.2, 4
# A sentence that is this likely a repeat is left out of a summary of any length.
_REPEAT = 0.6
# A toll that the summary lacks is news, however much of the rest is told again.
_TOLL_REPEAT = 0.2
_ENOUGH_COMPANY = 0.85
_A_DAY = 24


@dataclass(frozen=True)
class Selection:
    chosen: Choice
    # Each would make a good last sentence, if there were room.
    reserve: Choice = ()


class Search:
    """A beam search. `merits` add to each candidate's gain, as relevance to a query does."""

    def __init__(
        self,
        candidates: Candidates,
        reader: Reader,
        budget: Budget,
        weights: Weights,
        *,
        merits: np.ndarray | float = 0.0,
        completing: bool = False,
    ) -> None:
        self._candidates, self._reader, self._weights = candidates, reader, weights
        self._own = own_features(candidates)
        self._tables = Tables(candidates, self._own, completing=completing)
        self._ceiling = np.array(budget.ceiling)
        self._costs = np.array([budget.cost(text) for text in candidates.printed])
        self._completion_costs = np.array(
            [
                np.subtract(budget.cost(each.completion or ""), budget.cost(each.short)).clip(0)
                for each in candidates.mentions
            ]
        ).reshape(-1, 3)
        self._merits = merits + weights.sentence - weights.change * candidates.changed
        self._merits -= weights.old_figure * candidates.recalls_old
        self._merits -= weights.fault * candidates.outlets_voice
        self._merits -= weights.depth * self._own["position"]
        self._merits -= weights.headline * _needless_headlines(candidates, self._own)
        self._opening_costs = _opening_costs(candidates, weights)
        self._mutual = np.minimum(candidates.relations.told, candidates.relations.told.T)
        self._could_open = np.zeros(len(candidates))
        self._unfit = _unfit(candidates, weights.one_event)
        # The column cannot come straight after the row.
        self._out_of_place = candidates.bound & ~candidates.follows
        self._out_of_place |= candidates.homebound & ~(candidates.steps > 0)
        unfit_to_open = self._unfit | (
            (candidates.outsider | candidates.left_behind) & weights.one_event
        )
        self._unfit_to_open = self._unfit if unfit_to_open.all() else unfit_to_open
        # Fusion weighs words by the sources that have them, and with one seldom finds room to make.
        self._reserving = candidates.story.sources > 1
        self._width = _BEAM if budget.words <= _LONGEST_SEARCHED else 1

    def run(self) -> Selection:
        """If the best opening is too long, it alone is returned, to be shortened."""
        beam: list[Choice] = [()]
        totals, spent = np.zeros(1), np.zeros((1, 3))
        best, best_total = Selection(()), -np.inf
        while beam:
            if beam[0] and not self._reserving and not self._has_room(beam, spent):
                return Selection(beam[0]) if totals[0] > best_total else best
            gains, costs = self._extend(beam)
            used = ((spent[:, None] + costs) / self._ceiling).max(axis=2)
            # By the room filled, since a gain for each sentence would favour a thin opening.
            filled = np.minimum(used, _BARE) - (spent / self._ceiling).max(axis=1)[:, None]
            gains += self._weights.bare / _BARE * np.maximum(filled, 0)
            fits = used <= 1
            if beam == [()] and (opener := self._too_long_opener(gains[0], fits[0])) is not None:
                return Selection((opener,))
            if beam[0] and totals[0] > best_total:
                nearly = (spent[0] + costs[0] <= _STRETCH * self._ceiling).all(axis=1)
                as_written = (costs[0] == self._costs).all(axis=1)
                wanting = np.where(~fits[0] & nearly & as_written & self._reserving, gains[0], 0)
                reserve = [n for n in np.argsort(-wanting)[:_RESERVE].tolist() if wanting[n] > 0]
                best, best_total = Selection(beam[0], tuple(reserve)), totals[0]
            scores = np.where(fits, totals[:, None] + gains, -np.inf)
            rows, columns = self._prune(beam, scores, best_total)
            beam = [(*beam[row], column) for row, column in zip(rows, columns, strict=True)]
            totals, spent = scores[rows, columns], spent[rows] + costs[rows, columns]
        return best

    def _has_room(self, beam: list[Choice], spent: np.ndarray) -> bool:
        fits = (spent[:, None] + self._costs <= self._ceiling).all(axis=2) & ~self._unfit
        fits[np.arange(len(beam))[:, None], beam] = False
        return bool(fits.any())

    def _extend(self, beam: list[Choice]) -> tuple[np.ndarray, np.ndarray]:
        """The gain and the cost of every candidate after each summary."""
        candidates, weights = self._candidates, self._weights
        next_ones = Continuations(self._tables, beam)
        verdicts = self._reader.judge(next_ones)
        repeat = np.where(
            next_ones.adds_toll > 0, verdicts.repeat.clip(max=_TOLL_REPEAT), verdicts.repeat
        )
        if not beam[0]:
            self._could_open = (1 - verdicts.unclear[0]) * (1 - verdicts.weak[0])
        weakness = weights.filler if beam[0] else weights.opening
        gains = (
            verdicts.main_fact
            + weights.salience * next_ones.new_salience
            + weights.toll * next_ones.adds_toll
            + weights.correction * candidates.corrects * (1 - repeat)
            - weights.fault * (_risk(verdicts.unclear) + _risk(repeat) + self._retelling(beam))
            - weakness * _risk(verdicts.weak)
            + self._merits
            - (0 if beam[0] else self._opening_costs)
        )
        barred = next_ones.chosen | (repeat > _REPEAT) | next_ones.stated
        barred |= next_ones.contradicted > OVERTAKEN
        barred |= self._unfit if beam[0] else self._unfit_to_open
        barred |= next_ones.misread | (next_ones.apart & weights.one_event)
        barred |= (next_ones.chosen @ candidates.rival_toll) & (next_ones.adds_toll == 0)
        if beam[0]:
            barred |= self._out_of_place[[each[-1] for each in beam]]
        completions = next_ones.completed[:, None, :] & candidates.makes_mention
        return np.where(barred, -np.inf, gains), self._costs + completions @ self._completion_costs

    def _retelling(self, beam: list[Choice]) -> np.ndarray | float:
        """The further risk that another article's sentence is the same news in other words."""
        if not beam[0]:
            return 0.0
        read = np.array(beam)
        risk = self._weights.retelling * self._mutual[read].max(axis=1)
        risk += self._weights.second_opening * self._could_open
        return risk * ~self._candidates.same_article[read[:, 0]]

    def _too_long_opener(self, gains: np.ndarray, fits: np.ndarray) -> int | None:
        """The start of the main news says more than a lesser sentence that happens to fit."""
        best = int(gains.argmax())
        if fits[best] or (fits.any() and gains[fits].max() > gains[best] - 2 * self._weights.fault):
            return None
        return best

    def _prune(
        self, beam: list[Choice], scores: np.ndarray, best_total: float
    ) -> tuple[list[int], list[int]]:
        """The best extensions, with each set of sentences in one order only."""
        kept: dict[frozenset[int], tuple[int, int]] = {}
        for flat in np.argsort(-scores, axis=None, kind="stable")[: 4 * self._width].tolist():
            row, column = divmod(flat, scores.shape[1])
            # One poor sentence may open the way to a good one, but a summary far behind is lost.
            hopeless = not scores[row, column] > best_total - self._weights.fault / 2
            if hopeless or len(kept) == self._width:
                break
            kept.setdefault(frozenset((*beam[row], column)), (row, column))
        return [row for row, _ in kept.values()], [column for _, column in kept.values()]


def _unfit(candidates: Candidates, one_event: bool) -> np.ndarray:
    """Those never chosen, unless the story has nothing better.

    Part of a quotation would pass for the reporter's own words, or for another speaker's.
    """
    stray = candidates.stray & one_event
    misleading = stray | candidates.overtaken
    for unfit in (misleading | candidates.half_quoted, misleading, stray):
        if not unfit.all():
            return unfit
    return np.zeros(len(candidates), dtype=bool)


def _opening_costs(candidates: Candidates, weights: Weights) -> np.ndarray:
    """A follow-up has less company than the first reports, so a little less costs nothing."""
    fringe = np.maximum(_ENOUGH_COMPANY - candidates.company, 0) * weights.one_event
    return (
        weights.preview * candidates.preview
        + weights.fringe * fringe * ~candidates.moves_on
        + weights.age * np.log1p(np.minimum(candidates.hours_old, _A_DAY))
        + weights.opening * (candidates.bound | candidates.homebound)
    )


def _needless_headlines(candidates: Candidates, own: Features) -> np.ndarray:
    """From a half for any headline, to two for one that a lead which can stand alone tells."""
    can_open = own["lead"] * own["needs_nothing"] * own["report"] * ~candidates.overtaken
    told = (candidates.relations.told * can_open[:, None]).max(axis=0)
    return own["headline"] * (0.5 + 1.5 * told)


def _risk(chance: np.ndarray) -> np.ndarray:
    return -np.log1p(-np.minimum(chance, 0.99))
