"""The check on every output. It is given only text, and trusts nothing that the decoder did.

An output passes if it can be read as its sources' own words, in their order, with only cuts that
lose no meaning. So nothing can be added: no name, number or claim.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from newsloom.models.fusion.guard.agreement import disagree
from newsloom.models.fusion.guard.bonds import Fault
from newsloom.models.fusion.guard.cuts import cuts_of, says_opening
from newsloom.models.fusion.layout import Group
from newsloom.models.fusion.tokens import WRITABLE
from newsloom.models.text.sentences import ends_sentence
from newsloom.models.text.words import tidy_space

_STOPS = ".。!！?？ "
_ARTICLE_FORMS = {"a": "an", "an": "a"}


def check(output: str, sources: Sequence[str], language: str) -> Fault | None:
    """Why `output` may not stand for `sources`, or None if it may."""
    output, group = tidy_space(output), Group([tidy_space(each) for each in sources], language)
    if any(disagree(a, b, language) for a, b in combinations(group.sentences, 2)):
        return Fault.DISAGREEMENT
    if output in group.sentences:
        return None
    if not group.fits or not output.strip(_STOPS) or not ends_sentence(output):
        return Fault.FRAGMENT
    if all(text.endswith(("?", "？")) != output.endswith(("?", "？")) for text in group.sentences):
        return Fault.HEDGE
    faults = _Reader(output.rstrip(_STOPS), group).faults()
    return Fault.ADDITION if faults is None else next(iter(faults), None)


class _Reader:
    """Matches characters and not tokens, because a cut can change how Chinese is segmented."""

    def __init__(self, text: str, group: Group) -> None:
        self._text, self._group = text, group
        self._lower = text.lower().replace("’", "'")
        self._cuts = [cuts_of(sentence, group.language) for sentence in group.sentences]

    def faults(self) -> tuple[Fault, ...] | None:
        """Those of the reading with the fewest, or None if there is no reading at all."""
        group = self._group

        @cache
        def rest(offset: int, last: int) -> tuple[Fault, ...] | None:
            if offset == len(self._text):
                return self._judge(last, group.places[group.report_of[last]].stop, offset)
            best = None
            for place, after, bridged in self._next_words(offset, last):
                later = rest(after, place)
                if later is None or (bridged and place == last + 1):
                    continue
                faults = self._judge(last, place, offset) + later
                if not faults:
                    return faults
                best = faults if best is None or len(faults) < len(best) else best
            return best

        return rest(0, 0)

    def _next_words(self, offset: int, last: int) -> Iterator[tuple[int, int, bool]]:
        """Each place that the text may go on with, where it ends, and if a word came between."""
        group = self._group
        bridges = (self._after(word, offset) for word in WRITABLE[group.language] if last)
        starts = [offset, *(after for after in bridges if after)]
        places = group.moves[last].nonzero()[0].tolist()
        for start in starts:
            for place in places:
                key = group.tokens[place].key
                after = self._after(key, start) or self._after(_ARTICLE_FORMS.get(key, key), start)
                if after and place not in group.ends:
                    yield place, after, start != offset

    def _after(self, key: str, offset: int) -> int | None:
        text = self._lower
        if not text.startswith(key, offset):
            return None
        end = offset + len(key)
        joined = text[end - 1 : end + 1]
        if (
            len(joined) == 2
            and joined.isascii()
            and joined.isalnum()
            and self._group.language != "zh"
        ):
            return None
        return end + text.startswith(" ", end)

    def _judge(self, last: int, place: int, offset: int) -> tuple[Fault, ...]:
        """What is wrong with going from one place to the next."""
        group = self._group
        report = group.report_of[place]
        first = group.places[report].start
        if not last or group.report_of[last] == report:
            fault = self._cuts[report].fault(last + 1 - first if last else 0, place - first)
        else:
            ours = group.places[group.report_of[last]]
            fault = self._cuts[group.report_of[last]].broken_bond(last + 1 - ours.start, len(ours))
            head = group.tokens[ours.start : last + 1]
            said = [token.key for token in head if token.key in self._lower[:offset]]
            fault = fault or (None if says_opening(said, group, place) else Fault.ATTACHMENT)
        return (fault,) if fault else ()
