"""The check on every output. It is given only text, and trusts nothing that the decoder did.

An output passes if it can be read as its sources' own words, in their order, with only cuts that
lose no meaning. So nothing can be added: no name, number or claim.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from newsloom.models.fusion.guard.agreement import disagree
from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.cuts import cuts_of, mend
from newsloom.models.fusion.guard.joins import joins
from newsloom.models.fusion.layout import Group
from newsloom.models.fusion.writing import write
from newsloom.models.text.words import tidy_space

_STOPS = ".。!！?？ "
_ARTICLE_FORMS = {"a": "an", "an": "a"}


class Reading(NamedTuple):
    faults: tuple[Fault, ...]
    path: tuple[int, ...]


def check(output: str, sources: Sequence[str], language: str) -> Fault | None:
    """Why `output` may not stand for `sources`, or None if it may."""
    output, group = tidy_space(output), Group([tidy_space(each) for each in sources], language)
    if any(disagree(a, b, language) for a, b in combinations(group.sentences, 2)):
        return Fault.DISAGREEMENT
    if output in group.sentences:
        return None
    if not group.fits or not output.strip(_STOPS):
        return Fault.FRAGMENT
    reading = read(output, group)
    if reading is None:
        return Fault.ADDITION
    if reading.faults:
        return reading.faults[0]
    return None if write(group, mend(group, reading.path)) == output else Fault.SPELLING


def read(output: str, group: Group) -> Reading | None:
    """The path through the reports that gives these words with the fewest faults, if any does."""
    text = _Text(output, spaced=group.language != "zh")
    best = None
    for report in range(len(group.places)):
        for reading in _readings(text, group, report):
            if not reading.faults:
                return reading
            best = min(best or reading, reading, key=lambda each: len(each.faults))
    return best


def _readings(text: "_Text", group: Group, report: int) -> Iterator[Reading]:
    """From one report alone, and then from its opening and the rest of another."""
    places = group.places[report]
    if alone := _follow(text, group, 0, places.start, (text.end, places.stop)):
        yield alone
    for other, theirs in enumerate(group.places):
        for last, resume in joins(group, places, other) if other != report else ():
            for offset in text.ends_of(group.tokens[last].key):
                head = _follow(text, group, 0, places.start, (offset, last + 1))
                tail = head and _follow(text, group, offset, resume, (text.end, theirs.stop))
                said = head.path[:-1] if head else ()
                if head and tail and said and (last, resume) in joins(group, said, other):
                    yield Reading(head.faults + tail.faults, (*said, *tail.path))


def _follow(
    text: "_Text", group: Group, offset: int, start: int, goal: tuple[int, int]
) -> Reading | None:
    """Read the text from `offset` in one report from `start`, to the offset and place of `goal`."""
    end, stop = goal
    report = group.report_of[start]
    first = group.places[report].start

    def faults(start: int, stop: int) -> tuple[Fault, ...]:
        fault = cuts_of(group.sentences[report], group.language).fault(start - first, stop - first)
        return (fault,) if fault else ()

    @cache
    def rest(offset: int, start: int) -> Reading | None:
        if offset >= end:
            return Reading(faults(start, stop), (stop,)) if offset == end else None
        best = None
        for place in range(start, stop):
            after = text.after(group.tokens[place].key, offset)
            if later := after and rest(after, place + 1):
                reading = Reading(faults(start, place) + later.faults, (place, *later.path))
                if not reading.faults:
                    return reading
                best = min(best or reading, reading, key=lambda each: len(each.faults))
        return best

    return rest(offset, start)


class _Text:
    """Matches characters and not tokens, because a cut can change how Chinese is segmented."""

    def __init__(self, output: str, *, spaced: bool) -> None:
        self._text, self._spaced = output.lower().replace("’", "'"), spaced
        self.end = len(self._text.rstrip(_STOPS))

    def after(self, key: str, offset: int) -> int | None:
        """Where the next word starts, if this one is at `offset`."""
        for form in (key, _ARTICLE_FORMS.get(key, key)):
            end = offset + len(form)
            if self._text.startswith(form, offset):
                pair = self._text[end - 1 : end + 1]
                if not (self._spaced and len(pair) == 2 and pair.isalnum()):
                    return min(end + self._text.startswith(" ", end), self.end)
        return None

    def ends_of(self, key: str) -> list[int]:
        return [end for offset in range(self.end) if (end := self.after(key, offset))]
