"""The few sentences that are worth searching among, found from the cheap signals."""

from collections.abc import Callable
from itertools import chain, compress, islice

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.candidates import Candidate, follows
from newsloom.models.extraction.figures import Corrections, tolls
from newsloom.models.extraction.salience import Rates
from newsloom.models.extraction.standalone import Standing, standing
from newsloom.models.extraction.story import Terms
from newsloom.models.extraction.terms import SURNAME, WANTED, stems_of

ROUNDS = 4
PER_ROUND = 12
# After each round its words count this much, so that the next one finds other facts.
FADE = 0.6
# Resemblance to the articles' leads, as a share of the greatest, that an article's first sentence
# needs to open the summary, and that any other needs to give the story's gist.
_ON_TOPIC = 0.45
_GIST = 0.7
_SHORT_SENTENCE = 16
_CORRECTION_WORTH = 4.0
_NOTABLE_RATE = 0.02
_REPORTS = 3
_SAME_FACT_COSINE = 0.5


class Shortlist:
    """Each candidate's `place` is its line in the story."""

    def __init__(self, rates: Rates) -> None:
        self.rates, self.story = rates, rates.signals.story
        self._corrections = Corrections(self.story)
        self._candidates: dict[int, Candidate] = {}
        self._judged: set[str] = set()
        self._wanted: dict[str, float] = {}

    def gather(self, sentences: float, fits: Callable[[str], bool]) -> list[Candidate]:
        """Enough candidates for a summary of about this many sentences.

        The first round takes the best of any length, in case one has to be shortened.
        """
        story = self.story
        chances = [-np.expm1(-each) for each in (self.rates.words, self.rates.pairs)]
        size = int(PER_ROUND * max(1, sentences / 5))
        for number in range(ROUNDS + 1):
            density = self._density(*chances)
            if number == ROUNDS:  # The last few words of a budget need short sentences.
                density *= story.length <= _SHORT_SENTENCE
            lines = (n for n in _best_first(density) if not number or fits(story.texts[n]))
            taken = list(islice(filter(self._admit_new, lines), size))
            for terms, chance in zip((story.words, story.pairs), chances, strict=True):
                chance[self._used(terms, taken)] *= FADE
        return sorted(self._or_fallback(), key=lambda each: each.place)

    def ranked(self) -> list[Candidate]:
        """Every candidate, best first."""
        density = self._density(-np.expm1(-self.rates.words), -np.expm1(-self.rates.pairs))
        for line in _best_first(density):
            self._admit(line)
        return sorted(self._or_fallback(), key=lambda each: (-density[each.place], each.place))

    def salience(self, lines: list[int], *, rewording: bool = False) -> dict[str, float]:
        """The terms of these lines and, for `rewording`, the notable pairs that it might form."""
        story, rates = self.story, self.rates
        words, pairs = (self._used(terms, lines) for terms in (story.words, story.pairs))
        if rewording:
            pairs |= words[story.first] & words[story.second] & (rates.pairs > _NOTABLE_RATE)
        names = chain(compress(story.stems, words), story.pair_names(pairs))
        values = np.concatenate([rates.words[words], rates.pairs[pairs]]).round(4).tolist()
        surnames = [SURNAME + stem for stem in compress(story.stems, words & story.surnames)]
        marks = dict.fromkeys(surnames, 1.0) | self._wanted
        return dict(zip(names, values, strict=True)) | marks

    def gists(self) -> list[Candidate]:
        gist = self.rates.signals.gist
        return [
            each for each in self._candidates.values() if each.opens or gist[each.place] >= _GIST
        ]

    def reports(self, line: int) -> list[int]:
        """Other sources' lines that state the same fact, with no other toll."""
        story = self.story
        cosines = self.rates.signals.cosines(line) * (story.weight > 0)
        alike = np.flatnonzero(cosines > _SAME_FACT_COSINE)
        counted = {each.kind: each.value for each in tolls(story.texts[line])}
        found = {story.source[line]: line}
        for other in alike[np.argsort(-cosines[alike], kind="stable")][: 4 * _REPORTS].tolist():
            text = story.texts[other]
            if (
                story.source[other] not in found
                and all(text != story.texts[each] for each in found.values())
                and all(counted.get(each.kind, each.value) == each.value for each in tolls(text))
                and not story.mid_quotation[other]
                and standing(text, story.language) is Standing.ALONE
                and not self._corrections.of(other)
            ):
                found[story.source[other]] = other
        return list(found.values())[1 : 1 + _REPORTS]

    def _used(self, terms: Terms, lines: list[int]) -> np.ndarray:
        among = np.zeros(len(self.story.texts), dtype=bool)
        among[lines] = True
        used = np.zeros(len(terms), dtype=bool)
        used[terms.ids[among[self.story.line[terms.at]]]] = True
        return used

    def _density(self, words: np.ndarray, pairs: np.ndarray) -> np.ndarray:
        story = self.story
        words = words * np.where(story.content, 1, 0.5)
        value = story.per_line(story.words, words) + 1.5 * story.per_line(story.pairs, pairs)
        value += story.position == 0
        asked = 0.3 + self.rates.signals.like_query
        return value * asked * (story.weight > 0) / (story.length + 8)

    def _admit_new(self, line: int) -> bool:
        return self.story.texts[line] not in self._judged and self._admit(line)

    def _admit(self, line: int, *, may_depend: bool = True) -> bool:
        """Make the line a candidate if it can stand alone, or after the line before it."""
        story, sentence = self.story, self.story.sentences[line]
        if sentence.text in self._judged:
            return line in self._candidates and self._candidates[line].needs is None
        stands = standing(sentence.text, story.language)
        if stands is Standing.DEPENDENT and not may_depend:
            return False
        self._judged.add(sentence.text)
        if stands > Standing.DEPENDENT or story.mid_quotation[line] or self._is_corrected(line):
            return False
        needs = None
        # An article's first sentence has nothing to lean on, whatever word it starts with.
        if stands is Standing.DEPENDENT and line and story.article[line - 1] == story.article[line]:
            needs = line - 1
            adjacent = follows(sentence, story.sentences[needs])
            if not (adjacent and self._admit(needs, may_depend=False)):
                return False
        elif stands is Standing.DEPENDENT and story.sources > 1:
            return False
        on_topic = self.rates.signals.gist[line] >= _ON_TOPIC
        opens = needs is None and on_topic and self._opens(line)
        self._candidates[line] = Candidate(sentence, story.language, line, needs, opens=opens)
        return True

    def _opens(self, line: int) -> bool:
        """Whether no sentence of news comes before this one in its article."""
        story = self.story
        if story.position[line] >= 4:
            return False
        earlier = range(story.article.searchsorted(story.article[line]), line)
        return not any(
            story.prose[n] and standing(story.texts[n], story.language) <= Standing.DEPENDENT
            for n in earlier[-20:]
        )

    def _is_corrected(self, line: int) -> bool:
        """A correction takes the line's place, and is sought out if the line led its article."""
        correction = self._corrections.of(line)
        if not correction:
            return False
        later, figure = correction
        self._admit(later)
        if self.story.position[line] < 2 and later in self._candidates:
            for stem in self._candidates[later].stems:
                if stem.startswith(stems_of(figure.written, self.story.language)[0]):
                    self._wanted[WANTED + stem] = _CORRECTION_WORTH
                    break
        return True

    def _or_fallback(self) -> list[Candidate]:
        """Text without one sound sentence still gets a summary, from the least bad that it has."""
        if self._candidates:
            return list(self._candidates.values())
        story = self.story
        first = islice(enumerate(story.sentences), ROUNDS * PER_ROUND)
        judged: list[tuple[Standing, int, Sentence]] = [
            (max(Standing.FRAGMENT, standing(each.text, story.language)), line, each)
            for line, each in first
        ]
        best = min(stands for stands, _, _ in judged)
        return [Candidate(each, story.language, n) for stands, n, each in judged if stands == best]


def _best_first(density: np.ndarray) -> list[int]:
    return np.argsort(-density, kind="stable")[: np.count_nonzero(density)].tolist()
