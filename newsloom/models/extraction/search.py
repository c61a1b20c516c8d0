"""The set of sentences that covers the most salience within a budget."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence

import numpy as np

from newsloom.models.extraction.candidates import Candidate
from newsloom.models.extraction.standalone import polish
from newsloom.models.extraction.terms import SURNAME, WANTED, function_stems, merit_key, terms_of
from newsloom.models.text.length import Budget

PAIR_WORTH = 1.5
# A summary that keeps returning to one content word gains little by it.
REPEAT_WORTH = 0.7
OPENING_WORTH = 1.5
BEAM = 24
SENTENCE_COST = 0.0
# What the unspent budget is likely to earn, as a share of a good sentence's rate of return.
PRICE = 0.7
_COUNTED_USES = 8
_OPENING, _FULL_NAME = "^", "="
# Under a ceiling on sentences alone, one longer than this many words is no bargain.
_PLAIN_LENGTH = 25
_REMEMBERED = 20


class Coverage:
    """A summary's value is its expected overlap with a person's, in words and word pairs.

    A term with rate `r` is in that summary a Poisson number of times, so our `k`th use of it is
    matched with probability `P(Poisson(r) >= k)`. A fact said again therefore earns little.
    """

    def __init__(
        self, candidates: Sequence[Candidate], salience: Mapping[str, float], budget: Budget
    ) -> None:
        self._candidates = candidates
        ids: dict[str, int] = {}
        uses = [
            [ids.setdefault(term, len(ids)) for term in _covered(each, salience)]
            for each in candidates
        ]
        self._worth = _worth_of_uses(list(ids), salience, budget.language)
        self._owner = np.repeat(np.arange(len(uses)), list(map(len, uses)))
        self._term = np.concatenate(uses).astype(int)
        self._counts = np.zeros((len(uses), len(ids)), dtype=np.int32)
        np.add.at(self._counts, (self._owner, self._term), 1)
        keys = self._owner * len(ids) + self._term
        order = np.argsort(keys, kind="stable")
        self._term, keys = self._term[order], keys[order]
        self._earlier = np.arange(len(keys)) - keys.searchsorted(keys)
        self._starts = self._owner.searchsorted(np.arange(len(uses)))

        self._costs = np.array([budget.cost(each.sentence.text) for each in candidates])
        self._kept = np.array([_merit(each, salience) for each in candidates])
        shares = self._costs / budget.ceiling
        lengths = np.array([max(1, len(each.stems)) for each in candidates])
        wordy = (shares.argmax(axis=1) == 2) & (lengths > _PLAIN_LENGTH)
        self._kept[wordy] *= (_PLAIN_LENGTH / lengths[wordy]) ** 0.8
        self.alone = self._gains(np.zeros((1, len(ids)), dtype=np.int32))[0]

    def best(self, budget: Budget, clash: np.ndarray, start: Sequence[int] = ()) -> list[int]:
        """Add to the candidates `start` by beam search, and return the best set that was seen."""
        count, ceiling = len(self._candidates), np.array(budget.ceiling)
        shares = (self._costs / ceiling).max(axis=1)
        price = PRICE * np.quantile(self.alone / shares, 0.8)
        places = np.array([each.place for each in self._candidates])
        needs = np.array([-1 if each.needs is None else each.needs for each in self._candidates])
        unlocks = np.equal.outer(places, needs)
        labels = np.random.default_rng(0).integers(2**55, size=count)

        chosen = np.isin(np.arange(count), start)[None]
        counts = self._counts[chosen[0]].sum(axis=0, dtype=np.int32)[None]
        values = np.zeros(1)
        best, best_value = chosen[0], 0.0 if len(start) else -np.inf
        while True:
            room = ceiling - chosen @ self._costs
            allowed = (self._costs <= room[:, None]).all(axis=2) & ~(chosen @ clash)
            allowed &= (needs < 0) | (chosen @ unlocks)
            parents, added = np.nonzero(allowed)
            if not len(added):
                return np.flatnonzero(best).tolist()
            totals = values[parents] + self._gains(counts)[parents, added]
            top = totals.argmax()
            if totals[top] > best_value:
                best, best_value = chosen[parents[top]].copy(), totals[top]
                best[added[top]] = True

            promise = totals - price * ((chosen @ shares)[parents] + shares[added])
            # A set with no room for another sentence has been scored, and needs no place.
            promise[(room[parents] - self._costs[added] < self._costs.min(axis=0)).any(1)] = -np.inf
            order = np.argsort(-promise, kind="stable")[: 4 * BEAM]
            sets = (chosen @ labels)[parents[order]] + labels[added[order]]
            kept = order[np.sort(np.unique(sets, return_index=True)[1])[:BEAM]]
            chosen, values = chosen[parents[kept]], totals[kept]
            chosen[np.arange(len(kept)), added[kept]] = True
            counts = counts[parents[kept]] + self._counts[added[kept]]

    def _gains(self, counts: np.ndarray) -> np.ndarray:
        """What each candidate would add to each set whose term counts are given."""
        use = np.minimum(counts[:, self._term] + self._earlier, _COUNTED_USES)
        earned = self._worth.take(self._term * (_COUNTED_USES + 1) + use)
        gains = np.add.reduceat(earned, self._starts, axis=1) * self._kept
        return np.maximum(gains - SENTENCE_COST, 0.05 * gains)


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


def _merit(candidate: Candidate, salience: Mapping[str, float]) -> float:
    keys = [key for key in map(merit_key, candidate.sentence.sources) if key in salience]
    return polish(candidate.sentence.text) * max((salience[key] for key in keys), default=1)


def _covered(candidate: Candidate, salience: Mapping[str, float]) -> list[str]:
    terms = terms_of(candidate.stems)
    for stem in dict.fromkeys(candidate.stems):
        if WANTED + stem in salience:
            terms.append(WANTED + stem)
        if SURNAME + stem in salience:
            terms.append(SURNAME + stem)
            if stem in candidate.full_names:
                terms.append(_FULL_NAME + stem)
    return [*terms, _OPENING if candidate.opens else ""]


def _worth_of_uses(terms: list[str], salience: Mapping[str, float], language: str) -> np.ndarray:
    """A row for each term: what its first, second and later uses earn."""
    rates = np.array([salience.get(term, 0.0) for term in terms])[:, None]
    steps = np.ones((len(terms), _COUNTED_USES + 1))
    steps[:, 1:] = rates / np.arange(1, _COUNTED_USES + 1)
    worth = (1 - np.exp(-rates) * steps.cumprod(axis=1).cumsum(axis=1)).clip(0)
    worth[:, -1] = 0
    skipped = function_stems(language)
    worth[[term not in skipped for term in terms], 1:] *= REPEAT_WORTH
    # A Chinese word says about as much as it has characters.
    sizes = [PAIR_WORTH if " " in t else len(t) if language == "zh" else 1 for t in terms]
    worth *= np.array(sizes)[:, None]
    for row, term in enumerate(terms):
        mark = term[:1]
        if mark in (WANTED, SURNAME, _FULL_NAME, _OPENING):
            value = salience.get(term.replace(_FULL_NAME, SURNAME), OPENING_WORTH)
            worth[row] = 0
            worth[row, 0] = -value if mark == SURNAME else value
    return worth.astype(np.float32)
