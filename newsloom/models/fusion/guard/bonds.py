"""What may not be cut from a sentence. A cut is a run of tokens, `start` to `stop`, left out."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from newsloom.models.fusion.tokens import Token

_CLOSERS = {
    "“": "”", "‘": "’", "``": "''", "`": "'", '"': '"', "'": "'", "「": "」", "『": "』",
    "《": "》", "(": ")", "（": "）", "[": "]", "【": "】",
}  # fmt: skip
MARKS = frozenset([*_CLOSERS, *_CLOSERS.values()])
BRACKETS = frozenset("(（[【")
_CLOSING_ONLY = frozenset(["”", "''", "」", "』", "》", ")", "）", "]", "】"])


class Fault(StrEnum):
    """Why the guard refuses an output."""

    ADDITION = "adds or reorders words"
    QUOTATION = "alters a quotation"
    NEGATION = "changes a negation"
    HEDGE = "drops a hedge"
    CONDITION = "drops a condition"
    ATTRIBUTION = "drops an attribution"
    NUMBER = "parts a number from its unit or owner"
    NAME = "cuts into a name"
    RESTRICTION = "drops a restriction"
    ATTACHMENT = "makes a cut that is not known to be safe"
    FRAGMENT = "is not a whole sentence"
    SPELLING = "changes the case, spacing or punctuation"
    DISAGREEMENT = "merges reports that disagree"


class Bond(NamedTuple):
    """A cut that touches `core` must take the whole of `scope`.

    So "allegedly" can go with the clause that it qualifies, but not by itself.
    """

    fault: Fault
    core: range
    scope: range

    def broken_by(self, start: int, stop: int) -> bool:
        touched = start < self.core.stop and stop > self.core.start
        return touched and (start > self.scope.start or stop < self.scope.stop)


def whole(fault: Fault, start: int, stop: int) -> Bond:
    """Tokens that stay or go together."""
    return Bond(fault, range(start, stop), range(start, stop))


def hull(span: range, token: int) -> range:
    """The shortest run that has both."""
    return range(min(span.start, token), max(span.stop, token + 1))


def enclosures(tokens: Sequence[Token]) -> Iterator[range]:
    """Each outermost quotation or bracket. One with a mark missing takes the whole sentence."""
    opened = 0
    closers: list[str] = []
    for index, token in enumerate(tokens):
        if token.is_word:
            continue
        mark = token.text
        if closers and (mark == closers[-1] or {mark, closers[-1]} <= {"”", '"', "''"}):
            closers.pop()
            if not closers:
                yield range(opened, index + 1)
        elif mark == "'" and index and tokens[index - 1].end == token.start:
            continue  # The players' union.
        elif mark in _CLOSERS:
            opened = opened if closers else index
            closers.append(_CLOSERS[mark])
        elif mark in _CLOSING_ONLY and not closers:
            yield range(len(tokens))
    if closers:
        yield range(len(tokens))


def enclosure_bonds(tokens: Sequence[Token]) -> Iterator[Bond]:
    for span in enclosures(tokens):
        fault = Fault.FRAGMENT if tokens[span.start].text in BRACKETS else Fault.QUOTATION
        yield Bond(fault, span, span)
