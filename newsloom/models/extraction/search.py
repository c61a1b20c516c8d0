"""The set of sentences that covers the most salience within a budget."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.candidates import Candidate
from newsloom.models.extraction.standalone import polish
from newsloom.models.extraction.terms import SURNAME, WANTED, function_stems, gist_key, merit_key
from newsloom.models.text.length import Budget

# Worths and costs are in matched words.
PAIR_WORTH = 1.5
FUNCTION_WORTH = 0.8
# A summary that keeps returning to one content word gains little by it.
REPEAT_WORTH = 0.7
OPENING_WORTH = 3.0
# A surname without the full name, or "the accord" without another word about one.
STRANGER_COST = 1.2
# What the unspent budget is likely to earn, as a share of a good sentence's rate of return.
PRICE = 0.7
# Leaving this share of an ordinary sentence unspent is better than adding next to nothing.
_UNSPENT = 0.6
FILLER_WORTH = 1.0
# A short sentence may share the lead's words and still say little. It needs this share of the best.
_WEAKEST_GIST = 0.45
# A sentence cut down to "The airline is to resume flights" has lost its news.
_FEWEST_CONTENT_WORDS = 5
_STUB_MERIT = 0.6
_COUNTED_USES = 8
_OPENING, _MENTION, _INTRODUCTION = "^", "?", "="
# Under a ceiling on sentences alone, one longer than this many words is no bargain.
_PLAIN_LENGTH = 25
_REMEMBERED = 20


class Effort(NamedTuple):
    beam: int
    # Makes a few full sentences beat many scraps.
    sentence_cost: float


CHOOSING = Effort(beam=16, sentence_cost=1.0)
# Wordings of one sentence crowd the beam, and the scraps have been sifted out by then.
REWORDING = Effort(beam=64, sentence_cost=0.3)


class Coverage:
    """A summary's value is its expected overlap with a person's, in words and word pairs.

    A term with rate `r` is in that summary a Poisson number of times, so our `k`th use of it is
    matched with probability `P(Poisson(r) >= k)`. A fact said again therefore earns little.
    """

    def __init__(
        self,
        candidates: Sequence[Candidate],
        salience: Mapping[str, float],
        budget: Budget,
        effort: Effort = CHOOSING,
    ) -> None:
        self._candidates, self._effort = candidates, effort
        marks, held = _marks(candidates, salience)
        terms = list(dict.fromkeys(chain(*(each.terms for each in candidates))))
        ids = {name: number for number, name in enumerate([*terms, *marks])}
        counts = np.zeros((len(candidates), len(ids)), dtype=np.int16)
        for row, each, own in zip(counts, candidates, held, strict=True):
            np.add.at(row, list(map(ids.__getitem__, each.terms + own)), np.int16(1))
        worth = np.zeros((_COUNTED_USES + 1, len(ids)), dtype=np.float32)
        worth[:-1, : len(terms)] = _worth_of_uses(terms, salience, budget.language)
        worth[0, len(terms) :] = list(marks.values())

        # Most terms occur once, and earn the same whatever else is chosen.
        once = counts.sum(axis=0) == 1
        self._sure = counts @ (worth[0] * once)
        self._counts, self._worth = counts[:, ~once].astype(np.float32), worth[:, ~once]
        # A column for each first, second or later use that some candidate makes of another term.
        most = self._counts.max(axis=0)
        self._earlier, self._term = np.nonzero(np.arange(_COUNTED_USES)[:, None] < most)
        self._makes_use = (self._counts[:, self._term] > self._earlier).T.astype(np.float32)

        self._costs = np.array([budget.cost(each.sentence.text) for each in candidates])
        self._merit = np.array([_merit(each, salience) for each in candidates])
        lengths = np.array([max(1, len(each.stems)) for each in candidates])
        wordy = ((self._costs / budget.ceiling).argmax(axis=1) == 2) & (lengths > _PLAIN_LENGTH)
        self._merit[wordy] *= (_PLAIN_LENGTH / lengths[wordy]) ** 0.8
        self.alone = self._gains(np.zeros((1, len(candidates)), dtype=bool))[0]

        free = np.array([each.needs is None for each in candidates])
        gist = free & [gives_gist(each.sentence, salience) for each in candidates]
        says_enough = self.alone >= _WEAKEST_GIST * (self.alone * gist).max()
        says_enough |= [each.opens for each in candidates]
        self._gist = gist & says_enough if gist.any() else free

    def gists(self) -> list[int]:
        """The candidates that say what the story is, best first, whatever their length."""
        return sorted(np.flatnonzero(self._gist).tolist(), key=lambda n: -self.alone[n])

    def best(
        self, budget: Budget, clash: np.ndarray, start: Sequence[int] = (), *, gist: bool = True
    ) -> list[int]:
        """Add to the candidates `start` by beam search, and return the best set that was seen.

        With `gist`, the set must say what the story is. It is empty if no such set fits.
        """
        count, ceiling = len(self._candidates), np.array(budget.ceiling)
        shares = (self._costs / ceiling).max(axis=1)
        price = PRICE * np.quantile(self.alone / shares, 0.8)
        places = np.array([each.place for each in self._candidates])
        needs = np.array([-1 if each.needs is None else each.needs for each in self._candidates])
        unlocks = np.equal.outer(places, needs)
        # A set is known by the sum of its members' labels, in whatever order they were added.
        labels = np.random.default_rng(0).integers(2**55, size=count)
        smallest, beam = self._costs.min(axis=0), self._effort.beam

        chosen = np.isin(np.arange(count), start)[None]
        values = np.zeros(1)
        best, best_value = chosen[0], 0.0 if len(start) else -np.inf
        while True:
            room = ceiling - chosen @ self._costs
            allowed = (self._costs <= room[:, None]).all(axis=2) & ~(chosen @ clash)
            allowed &= (needs < 0) | (chosen @ unlocks)
            if gist and not chosen.any():
                allowed &= self._gist
            parents, added = np.nonzero(allowed)
            if not len(added):
                return self._without_fillers(np.flatnonzero(best).tolist(), budget, start)
            totals = values[parents] + self._gains(chosen)[parents, added]
            top = totals.argmax()
            if totals[top] > best_value:
                best, best_value = chosen[parents[top]].copy(), totals[top]
                best[added[top]] = True

            promise = totals - price * ((chosen @ shares)[parents] + shares[added])
            # A set with no room for another sentence has been scored, and needs no place.
            promise[(room[parents] - self._costs[added] < smallest).any(axis=1)] = -np.inf
            order = np.argsort(-promise, kind="stable")[: 4 * beam]
            sets = (chosen @ labels)[parents[order]] + labels[added[order]]
            kept = order[np.sort(np.unique(sets, return_index=True)[1])[:beam]]
            chosen, values = chosen[parents[kept]], totals[kept]
            chosen[np.arange(len(kept)), added[kept]] = True

    def _without_fillers(self, chosen: list[int], budget: Budget, kept: Sequence[int]) -> list[int]:
        if len(chosen) < 2:
            return chosen
        others = np.zeros((len(chosen), len(self._candidates)), dtype=bool)
        others[:, chosen] = ~np.eye(len(chosen), dtype=bool)
        adds = (self._gains(others) / self._merit)[np.arange(len(chosen)), chosen]
        enough = np.subtract(budget.ceiling, _UNSPENT * np.array(budget.ordinary_sentence))
        needed = {self._candidates[number].needs for number in chosen}
        for gain, number in sorted(zip(adds.tolist(), chosen, strict=True)):
            rest = [each for each in chosen if each != number]
            spare = number not in kept and self._candidates[number].place not in needed
            full = (self._costs[rest].sum(axis=0) >= enough).any() and self._gist[rest].any()
            if gain < FILLER_WORTH and spare and full:
                chosen = rest
        return chosen

    def _gains(self, chosen: np.ndarray) -> np.ndarray:
        """What each candidate would add to each set, a set being a row of `chosen`."""
        counts = (chosen @ self._counts).astype(int)
        use = np.minimum(counts[:, self._term] + self._earlier, _COUNTED_USES)
        earned = self._worth.take(use * self._worth.shape[1] + self._term)
        gains = earned @ self._makes_use + self._sure
        # Any sentence beats an empty budget.
        least = 0.01 + 0.05 * gains.clip(0)
        return self._merit * np.maximum(gains - self._effort.sentence_cost, least)


def fill(ranked: Sequence[Candidate], budget: Budget) -> list[Candidate]:
    """Take in order whatever fits and is new: for budgets so large that searching gains nothing."""
    chosen: dict[int, Candidate] = {}
    room = np.array(budget.ceiling)
    users: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    waiting: dict[int, list[Candidate]] = defaultdict(list)
    queue = deque(ranked)
    while queue:
        each = queue.popleft()
        if each.needs is not None and each.needs not in chosen:
            waiting[each.needs].append(each)
            continue
        cost = budget.cost(each.sentence.text)
        if each.place in chosen or (cost > room).any():
            continue
        alike = Counter(place for stem in sorted(each.content) for place in users[stem])
        if not any(each.repeats(chosen[place]) for place, _ in alike.most_common(3)):
            chosen[each.place] = each
            room -= cost
            for stem in each.content:
                users[stem].append(each.place)
            queue.extendleft(reversed(waiting.pop(each.place, ())))
    return list(chosen.values())


def gives_gist(sentence: Sentence, salience: Mapping[str, float]) -> bool:
    return any(gist_key(span) in salience for span in sentence.sources)


def _merit(candidate: Candidate, salience: Mapping[str, float]) -> float:
    keys = [key for key in map(merit_key, candidate.sentence.sources) if key in salience]
    stub = candidate.sentence.fused and len(candidate.content) < _FEWEST_CONTENT_WORDS
    merit = polish(candidate.sentence.text) * (_STUB_MERIT if stub else 1)
    return merit * max((salience[key] for key in keys), default=1)


def _marks(
    candidates: Sequence[Candidate], salience: Mapping[str, float]
) -> tuple[dict[str, float], list[list[str]]]:
    """What a summary earns or pays once, and which of these marks each candidate holds.

    Any mention of a stranger costs, and an introduction pays the cost back.
    """
    wanted = {key[1:] for key in salience if key[0] == WANTED}
    surnames = {key[1:] for key in salience if key[0] == SURNAME}
    unexplained = [each.strangers(surnames) for each in candidates]
    strangers = set().union(*unexplained)
    worths, held = {_OPENING: OPENING_WORTH}, []
    for each, own in zip(candidates, unexplained, strict=True):
        mentioned = sorted(each.content & strangers)
        marks = {WANTED + stem: salience[WANTED + stem] for stem in sorted(each.content & wanted)}
        marks |= {_MENTION + stem: -STRANGER_COST for stem in mentioned}
        marks |= {_INTRODUCTION + stem: STRANGER_COST for stem in mentioned if stem not in own}
        worths |= marks
        held.append([*marks, _OPENING] if each.opens else list(marks))
    return worths, held


def _worth_of_uses(terms: list[str], salience: Mapping[str, float], language: str) -> np.ndarray:
    """A column for each term: what its first, second and later uses earn."""
    rates = np.fromiter(map(salience.get, terms, repeat(0.0)), dtype=float)
    worth = np.empty((_COUNTED_USES, len(terms)))
    exactly, more = np.exp(-rates), np.ones(len(terms))
    for uses in range(_COUNTED_USES):
        worth[uses] = more = (more - exactly).clip(0)
        exactly = exactly * rates / (uses + 1)
    grammatical = np.fromiter(map(function_stems(language).__contains__, terms), dtype=bool)
    worth[1:] *= np.where(grammatical, 1, REPEAT_WORTH)
    # A Chinese word says about as much as it has characters.
    sizes = [PAIR_WORTH if " " in t else len(t) if language == "zh" else 1 for t in terms]
    return worth * sizes * np.where(grammatical, FUNCTION_WORTH, 1)
