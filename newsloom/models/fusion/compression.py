"""Shortens a selected summary: to drop what it has told already, or to make room for a fact."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from newsloom.domain import Article, Draft, Precedence, Sentence
from newsloom.lexical.vocabulary import PRONOUNS
from newsloom.lexical.words import content_stems, lower_words
from newsloom.models.fusion.cuts.judge import Cut, CutJudge
from newsloom.models.fusion.writing import without
from newsloom.models.text.analysis import analyse
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import Judges
from newsloom.models.text.length import Budget, separator
from newsloom.models.text.names import find_names
from newsloom.models.text.numbers import read_numbers
from newsloom.models.text.qualifiers import days

_MOST_CUTS = 3
_MOST_CANDIDATES = 12
_RESERVES_TRIED = 4
_LEAST_INTACT_TO_FIT = 0.7
# Sound cuts seldom free more of a summary than this, so a wider gap is not worth a parse.
_WIDEST_GAP = 0.25
# A phrase repeats what is above it when this share of its words is there.
_TOLD_SHARE = 0.7
_FEWEST_TOLD = 3
# A word's worth is the share of the newest articles that have it near their top.
_ARTICLES_READ, _OPENING_CHARS = 12, 600
_LEAST_WORTH = 0.1
# What is added must be worth this many times what is cut.
_MARGIN = 1.5
# On the sentence judge's scale, where 1 is a detail and 2 is a fact for a brief.
_LEAST_NEWS = 1.4
_CLAUSE_START = re.compile(r"[,;，；—–(（]| (?=(?:after|as|and|that|when|while|following) )")
_DEFINITE = re.compile(
    r"\b(?:the|this|that|these|those)((?: [\w’'-]+){1,2})|[该此这該這](\w{2,5})", re.I
)


@dataclass(frozen=True)
class _Choice:
    """A cut in the summary's sentence number `place`."""

    place: int
    cut: Cut
    # The content words that the summary would no longer have up to that point.
    lost: frozenset[str]


class Compressor:
    """Works on one draft. Nothing is parsed or judged until there is something to gain."""

    def __init__(
        self,
        draft: Draft,
        articles: Sequence[Article],
        cuts: CutJudge,
        facts: FactJudge,
        judges: Judges,
    ) -> None:
        self._judges = judges
        self._draft, self._articles, self._cuts, self._facts = draft, articles, cuts, facts
        self._language = draft.language
        self._texts = [sentence.text for sentence in draft.sentences]
        # A pronoun in the next sentence may point at any part of these.
        self._pointed_at = {each.earlier for each in draft.precedences if each.adjacent}

    def compress(self, budget: Budget) -> Draft:
        if not budget.fits(self._texts):
            return replace(self._draft, sentences=self._shortened(self._cuts_to_fit(budget)))
        repeats = [choice for place in range(1, len(self._texts)) for choice in self._repeat(place)]
        for addition in self._draft.reserve[:_RESERVES_TRIED]:
            chosen = self._room_for(addition, repeats, budget)
            if chosen is not None:
                sentences = (*self._shortened(chosen), addition)
                # It was chosen to be read last, so ordering must not move it up.
                last = Precedence(sentences[-2].sources[0], addition.sources[0], adjacent=True)
                precedences = (*self._draft.precedences, last)
                return replace(
                    self._draft, sentences=sentences, precedences=precedences, reserve=()
                )
        return replace(self._draft, sentences=self._shortened(repeats))

    def _cuts_to_fit(self, budget: Budget) -> list[_Choice]:
        """For an opening that is too long by itself. Uncut, it would simply be broken off."""
        text = self._texts[0]
        choices = [
            _Choice(0, cut, self._stems(text[cut.start : cut.end]))
            for cut in self._cuts.cuts(text)
            if cut.intact >= _LEAST_INTACT_TO_FIT and not days(text[cut.start : cut.end])
        ]
        for _, plan in self._plans(choices, []):
            if budget.fits(each.text for each in self._shortened(plan)):
                return plan
        return []

    def _repeat(self, place: int) -> list[_Choice]:
        """The longest phrase of this sentence that those above it have told, if there is one."""
        text, above = self._texts[place], self._texts[:place]
        told = self._stems(*above)

        def is_told(phrase: str) -> bool:
            words = self._stems(phrase)
            return len(words & told) >= max(_FEWEST_TOLD, _TOLD_SHARE * len(words))

        if not any(map(is_told, _CLAUSE_START.split(text))):
            return []
        found = []
        for choice in self._choices(place, self._texts[place + 1 :]):
            phrase = text[choice.cut.start : choice.cut.end]
            if choice.cut.is_intact and is_told(phrase):
                found += [choice] if self._facts.compare(above, [phrase]).told.max() > 0.5 else []
        return sorted(found, key=lambda each: -len(each.cut.span))[:1]

    def _room_for(
        self, addition: Sentence, repeats: list[_Choice], budget: Budget
    ) -> list[_Choice] | None:
        """The cuts that lose least and let `addition` fit, if it is worth them."""

        def fits(chosen: Sequence[_Choice]) -> bool:
            return budget.fits([*(each.text for each in self._shortened(chosen)), addition.text])

        if fits(repeats):
            return repeats
        whole = separator(self._language).join(self._texts)
        gap = budget.share(whole) + budget.share(addition.text) - 1
        if gap > _WIDEST_GAP or not budget.fits([""] * (len(self._texts) + 1)):
            return None
        if not self._is_news(addition):
            return None
        choices = [
            choice
            for place in range(len(self._texts))
            for choice in self._choices(place, [*self._texts[place + 1 :], addition.text])
            if choice.cut.is_sound
        ]
        gain = self._worth(self._stems(addition.text) - self._stems(*self._texts))
        for loss, plan in self._plans(choices, repeats):
            if _MARGIN * loss <= gain and fits(plan):
                return plan
        return None

    def _is_news(self, addition: Sentence) -> bool:
        """A summary may take a minor sentence where there is room, but is not cut for one."""
        span = addition.sources[0]
        article = next(each for each in self._articles if each.id == span.document)
        judged = analyse(article, self._judges).sentences
        return all(each.worth >= _LEAST_NEWS for each in judged if each.span == span)

    def _plans(
        self, choices: Sequence[_Choice], made: Sequence[_Choice]
    ) -> list[tuple[float, list[_Choice]]]:
        """Each way to add a few of the choices to those already `made`, the least loss first."""
        longest = sorted(choices, key=lambda each: each.cut.start - each.cut.end)
        plans = [
            (self._loss(plan), [*made, *plan])
            for count in range(1, _MOST_CUTS + 1)
            for plan in combinations(longest[:_MOST_CANDIDATES], count)
            if _can_combine([*made, *plan])
        ]
        return sorted(plans, key=lambda each: each[0])

    def _choices(self, place: int, later: Sequence[str]) -> Iterator[_Choice]:
        """The cuts of a sentence that take nothing that the summary needs."""
        text, above = self._texts[place], " ".join(self._texts[:place])
        is_pointed_at = self._draft.sentences[place].sources[0] in self._pointed_at or any(
            word in PRONOUNS for text in later[:1] for word in lower_words(text, self._language)[:2]
        )
        subject = self._subject(place)
        for cut in self._cuts.cuts(text):
            phrase, before = text[cut.start : cut.end], f"{above} {text[: cut.start]}"
            lost = self._stems(phrase) - self._stems(before)
            is_introduction = bool(cut.describes) and cut.describes not in above
            in_brackets, after = phrase[0] in "(（", [text[cut.end :], *later]
            # A figure by itself is an age, and one in brackets is a conversion.
            may_lose_figures = in_brackets or len(self._stems(phrase)) <= 1
            has_figure = not may_lose_figures and self._figures(phrase) - self._figures(before)
            if is_introduction or has_figure or days(phrase) - days(before):
                continue
            # Brackets give a short form or another name, which matters only if it is used again.
            needed = self._stems(*after) if in_brackets else self._presupposed(after) | subject
            if lost.isdisjoint(needed) and (in_brackets or not is_pointed_at):
                yield _Choice(place, cut, frozenset() if in_brackets else lost)

    def _subject(self, place: int) -> frozenset[str]:
        """The names that keep another article's sentence from passing for the opening's subject."""
        first, own = (self._draft.sentences[each].sources[0].document for each in (0, place))
        titles = [each.title for each in self._articles if each.id == own != first]
        return self._stems(*(n.text for each in titles for n in find_names(each, self._language)))

    def _presupposed(self, texts: Sequence[str]) -> frozenset[str]:
        """The words of names, and of phrases such as "the deal", which take the reader to know."""
        names = [name.text for text in texts for name in find_names(text, self._language)]
        definite = ["".join(found) for text in texts for found in _DEFINITE.findall(text)]
        return self._stems(*names, *definite)

    def _shortened(self, chosen: Sequence[_Choice]) -> tuple[Sentence, ...]:
        sentences = list(self._draft.sentences)
        for place in {each.place for each in chosen}:
            spans = [each.cut.span for each in chosen if each.place == place]
            text = without(self._texts[place], spans, self._language)
            sentences[place] = replace(sentences[place], text=text, fused=True)
        return tuple(sentences)

    def _loss(self, plan: Sequence[_Choice]) -> float:
        """Each cut also costs its risk, so of two like cuts the surer is made."""
        return sum(self._worth(each.lost) + 1 - each.cut.sound for each in plan)

    def _worth(self, stems: frozenset[str]) -> float:
        return sum(_LEAST_WORTH + self._support.get(stem, 0) for stem in sorted(stems))

    @cached_property
    def _support(self) -> dict[str, float]:
        newest = in_reading_order(self._articles)[-_ARTICLES_READ:]
        openings = [self._stems(each.title, each.text[:_OPENING_CHARS]) for each in newest]
        counts = Counter(stem for stems in openings for stem in stems)
        return {stem: count / len(openings) for stem, count in counts.items()}

    def _figures(self, text: str) -> set[float]:
        return {number.value for number in read_numbers(text, self._language)}

    def _stems(self, *texts: str) -> frozenset[str]:
        return frozenset(stem for text in texts for stem in content_stems(text, self._language))


def _can_combine(chosen: Sequence[_Choice]) -> bool:
    """The judge saw each cut alone, so no two may meet."""
    return all(
        a.place != b.place
        or a.cut.span.stop < b.cut.span.start
        or b.cut.span.stop < a.cut.span.start
        for a, b in combinations(chosen, 2)
    )
