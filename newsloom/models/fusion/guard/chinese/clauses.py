"""A Chinese sentence as a row of clauses."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from newsloom.models.fusion.guard.bonds import enclosures
from newsloom.models.fusion.guard.chinese import lexicon
from newsloom.models.fusion.tokens import Token

_PAUSES = frozenset("，,；;：:")
_SHORTEST_STATEMENT = 5


class Clause(NamedTuple):
    start: int
    stop: int
    text: str
    # It sets the scene for the next clause, and cannot end a sentence.
    leans: bool
    before_colon: bool


class Clauses:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.size = tokens, len(tokens)
        self.enclosed = list(enclosures(tokens))
        self._offsets = [0, *accumulate(len(token.text) for token in tokens)]
        self._token_at = {offset: index for index, offset in enumerate(self._offsets)}
        self._text = "".join(token.text for token in tokens)
        self._inside = {index for span in self.enclosed for index in span}
        pauses = [n for n in range(self.size) if n not in self._inside and self._is_pause(n)]
        self.all = [
            self._clause(before + 1, stop)
            for before, stop in pairwise([-1, *pauses, self.size])
            if stop > before + 1
        ]

    def text(self, start: int, stop: int) -> str:
        return self._text[self._offsets[start] : self._offsets[stop]]

    def find(self, pattern: re.Pattern[str], clause: Clause) -> Iterator[range]:
        """The matches that are made of whole words, and leave some of the clause after them."""
        for match in pattern.finditer(clause.text):
            start, stop = (
                self._token_at.get(self._offsets[clause.start] + n) for n in match.span()
            )
            if start is not None and stop is not None and stop < clause.stop:
                yield range(start, stop)

    def is_only_date(self, start: int, stop: int) -> bool:
        """Without its own date an event takes an earlier one, and 当天 points at nothing."""
        earlier, later = self.text(0, start), self.text(stop, self.size)
        return not (lexicon.ANY_DATE.search(earlier) or lexicon.SAME_DAY.search(later))

    def _clause(self, start: int, stop: int) -> Clause:
        text, tags = self.text(start, stop), [token.tag for token in self.tokens[start:stop]]
        verbs = [n for n, tag in enumerate(tags, start) if tag in ("v", "i", "l")]
        has_predicate = (
            # Not the verb of 编辑的书, nor one in a title.
            any(n not in self._inside and self.text(n + 1, min(n + 2, stop)) != "的" for n in verbs)
            or any(each.search(text) for each in (lexicon.PREDICATE, lexicon.AMOUNT))
            or (len(text) > 9 and tags[-1] == "vn")
        )
        before_colon = stop < self.size and self.tokens[stop].text in "：:"
        leans = (
            not has_predicate
            or before_colon
            or len(text) < _SHORTEST_STATEMENT
            or any(p.search(text) for p in (lexicon.SUBORDINATE, lexicon.CITES, lexicon.INTRODUCES))
            or any(p.match(text) for p in (lexicon.DATE, lexicon.LINK))
        )
        return Clause(start, stop, text, leans, before_colon)

    def _is_pause(self, index: int) -> bool:
        if self.tokens[index].text not in _PAUSES:
            return False
        around = self.tokens[max(index - 1, 0) : index + 2 : 2]
        # 20:00, 3:1 and 1,200 are numbers.
        return self.tokens[index].text in "，；;" or any(t.tag != "number" for t in around)
