"""What one version of a summary says that the one before did not."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from newsloom.domain import Summary
from newsloom.models.text.words import WORD

_TOKEN = re.compile(rf"\s*(?:{WORD.pattern}|\S)")
_SAME_SENTENCE = 0.5
# Finding rewordings takes quadratic time. Past these, sentences are just added or removed.
_MOST_COMPARED = 30
_LONGEST_COMPARED = 1_000

Edit = Literal["kept", "added", "removed"]


@dataclass(frozen=True)
class Change:
    kind: Literal["added", "removed", "reworded"]
    parts: list[tuple[Edit, str]]


def changes(old: Summary, new: Summary) -> list[Change]:
    before, after = ([each.text for each in summary.sentences] for summary in (old, new))
    kept = set(before) & set(after)
    removed = [text for text in before if text not in kept]
    found = []
    for count, text in enumerate(text for text in after if text not in kept):
        earlier = _earlier_wording(text, removed) if count < _MOST_COMPARED else None
        if earlier is None:
            found.append(Change("added", [("added", text)]))
        else:
            removed.remove(earlier)
            found.append(Change("reworded", _edits(earlier, text)))
    return found + [Change("removed", [("removed", text)]) for text in removed]


def _earlier_wording(text: str, removed: list[str]) -> str | None:
    likeness = {
        each: _compare(each, text).ratio()
        for each in removed[:_MOST_COMPARED]
        if max(len(each), len(text)) <= _LONGEST_COMPARED
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return best if best and likeness[best] >= _SAME_SENTENCE else None


def _compare(old: str, new: str) -> SequenceMatcher[str]:
    before, after = ([token.strip() for token in _TOKEN.findall(text)] for text in (old, new))
    return SequenceMatcher(None, before, after)


def _edits(old: str, new: str) -> list[tuple[Edit, str]]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    parts: list[tuple[Edit, str]] = []
    for action, a, b, c, d in _compare(old, new).get_opcodes():
        if action == "equal":
            parts.append(("kept", "".join(after[c:d])))
        else:
            parts += [("removed", "".join(before[a:b])), ("added", "".join(after[c:d]))]
    return [part for part in parts if part[1]]
