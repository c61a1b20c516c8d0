"""What may be cut from a Chinese sentence.

Chinese marks neither case nor clause, so a cut inside a clause easily moves a verb to another
subject. Only whole clauses go, and a few kinds of phrase that nothing else depends on.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from newsloom.models.fusion.guard.bonds import BRACKETS, Bond, Fault, enclosure_bonds
from newsloom.models.fusion.guard.chinese import lexicon
from newsloom.models.fusion.guard.chinese.clauses import Clause, Clauses
from newsloom.models.fusion.guard.chinese.phrases import optional_phrases
from newsloom.models.fusion.tokens import Token

_NAMES = ("nr", "ns", "nt")
_NOUNS = (*_NAMES, "n", "nz", "j", "m", "upper", "title", "mark")
_FEWEST_SAID = 8
_SHORT_HEDGE = 7
# A name may have a rare character. More of them mean traditional script, which no rule here reads.
_MOST_RARE_CHARACTERS = 1


class Chinese:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.clauses = Clauses(tokens)

    def bonds(self) -> Iterator[Bond]:
        yield from enclosure_bonds(self.tokens)
        for number in range(len(self.clauses.all)):
            yield from self._clause_bonds(number)
        qualifiers = (lexicon.DENIAL, lexicon.CONDITION, lexicon.HEDGE, lexicon.NEGATION)
        for span in self.clauses.enclosed:
            text = self.clauses.text(span.start, span.stop)
            if text[0] in BRACKETS and any(each.search(text) for each in qualifiers):
                yield Bond(Fault.CONDITION, span, range(max(span.start - 1, 0), span.stop))

    def attachable(self) -> np.ndarray:
        """[start, stop]: whether that cut leaves the remaining words in their own roles."""
        cuts = np.eye(self.size + 1, dtype=bool)
        if not self._is_simplified():
            return cuts
        spans = [*self._optional_clauses(), *optional_phrases(self.clauses)]
        for span in sorted(spans, key=lambda each: -each.start):
            cuts[span.start] |= cuts[span.stop]
        # Nothing above may run to the end, where a clause would be left without its predicate.
        cuts[:-1, -1] = False
        for number, clause in enumerate(self.clauses.all[:-1]):
            if self._can_end(number):
                cuts[:, -1] |= cuts[:, clause.stop]
        return cuts

    def punctuate(self, kept: Collection[int]) -> list[int]:
        """A clause goes with its own comma, so there is nothing to mend."""
        return sorted(kept)

    def _clause_bonds(self, number: int) -> Iterator[Bond]:
        clause, later = self.clauses.all[number], self.clauses.all[number + 1 :]
        text, span = clause.text, range(clause.start, clause.stop)
        everything, onwards = range(self.size), range(clause.start, self.size)
        # A date may go from the clause, so its last word stands for all of it.
        head = span[-1:] if self.tokens[span[-1]].is_word else span
        if lexicon.DENIAL.search(text):
            yield Bond(Fault.NEGATION, span, everything)
        elif lexicon.NEGATION.search(text):
            yield Bond(Fault.NEGATION, span, onwards)
        if number and (lexicon.CONTRAST.search(text) or lexicon.DEATH.search(text)):
            yield Bond(Fault.RESTRICTION, range(clause.start, clause.start + 1), everything)
        if lexicon.HEDGE.search(text):
            yield Bond(Fault.HEDGE, head, everything if len(text) < _SHORT_HEDGE else onwards)
        if lexicon.CONDITION.search(text):
            yield Bond(Fault.CONDITION, span, everything)
        speaks = lexicon.SPEAKS.search(text)
        if not later and (
            lexicon.CITES.match(text) or (speaks and lexicon.INTRODUCES.search(text))
        ):
            yield Bond(Fault.ATTRIBUTION, head, everything)
        elif speaks or clause.before_colon or text.startswith(("据", "另据", "根据")):
            yield Bond(Fault.ATTRIBUTION, head, onwards)
        if clause.leans and not (speaks or lexicon.LINK.match(text) or text.startswith("为")):
            # 在上海，房价涨了5%: the scene is part of the figure.
            counted = (each for each in later if lexicon.AMOUNT.search(each.text))
            if figure := next(counted, None):
                yield Bond(Fault.NUMBER, span, range(clause.start, figure.stop))

    def _optional_clauses(self) -> Iterator[range]:
        """Runs of clauses, short of the last one, each with the comma after it."""
        clauses = self.clauses.all
        for first, clause in enumerate(clauses):
            only_scene = True
            for following in range(first + 1, len(clauses)):
                last = clauses[following - 1]
                # 为…，促进…，某部发布: an aim runs on until a clause has a subject.
                aim = clause.text.startswith("为") and self.tokens[last.start].tag in ("v", "d")
                only_scene &= self._is_scene(last) or (aim and not first)
                if only_scene:
                    free = self._can_follow_scene(first, following)
                else:
                    whole = not last.leans and not (first and clauses[first - 1].leans)
                    free = whole and self._opens(following)
                if free:
                    yield range(clause.start, clauses[following].start)

    def _is_scene(self, clause: Clause) -> bool:
        """A date, link, aim or background, which holds no subject that a later clause may need."""
        if lexicon.DATE.match(clause.text):
            return self.clauses.is_only_date(clause.start, clause.stop)
        return any(each.match(clause.text) for each in (lexicon.BACKGROUND, lexicon.LINK))

    def _can_follow_scene(self, first: int, following: int) -> bool:
        clauses = self.clauses.all
        main = self._main_from(following)
        if main is None:
            return False
        if all(_is_slight(each) for each in clauses[first:following]):
            return bool(first) or self.tokens[clauses[following].start].tag not in ("d", "c")
        if lexicon.BACK_REFERENCE.match(main.text) or lexicon.LIMITED.search(main.text):
            return False
        return self.tokens[main.start].tag in _NOUNS

    def _opens(self, number: int) -> bool:
        """Whether the sentence could begin here: with a name, and nothing that points back."""
        main = self._main_from(number)
        if main is None or main.leans or self.tokens[main.start].tag not in _NAMES:
            return False
        ties = (lexicon.BACK_REFERENCE, lexicon.AMOUNT, lexicon.LIMITED)
        return not any(each.search(main.text) for each in ties)

    def _main_from(self, number: int) -> Clause | None:
        return next((each for each in self.clauses.all[number:] if not _is_slight(each)), None)

    def _can_end(self, number: int) -> bool:
        """Whether the clauses up to this one make a statement."""
        clauses = self.clauses.all[: number + 1]
        if clauses[-1].leans:
            return False
        if lexicon.RESUMES.match(self.clauses.all[number + 1].text) and "的" in clauses[-1].text:
            return False
        subjects = [self.tokens[each.start].tag in _NOUNS for each in clauses]
        if not any(subjects) and self.tokens[0].tag not in ("r", "t", "number"):
            return False  # 让城市更安全，需要…: all of this may be the subject of what follows.
        for index, clause in enumerate(clauses):
            # An aim or a concession may run over several clauses, until one has a subject.
            leads = all(each.leans for each in clauses[:index]) or clause.text.startswith("为")
            if leads and lexicon.SUBORDINATE.match(clause.text):
                runs_on = clause.text.startswith(("虽", "尽管", "随着"))
                if runs_on or not any(subjects[index + 1 :]):
                    return False
        return sum(len(each.text) for each in clauses if not each.leans) >= _FEWEST_SAID

    def _is_simplified(self) -> bool:
        words = "".join(token.text for token in self.tokens if token.is_word)
        return words.encode("gb2312", "replace").count(b"?") <= _MOST_RARE_CHARACTERS


def _is_slight(clause: Clause) -> bool:
    return bool(lexicon.DATE.match(clause.text) or lexicon.LINK.match(clause.text))
