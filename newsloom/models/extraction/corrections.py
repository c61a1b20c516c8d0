"""Which reports a later one has overtaken: a raised toll, a lifted order, people found.

The judge of facts finds changes of state. A stale figure does the most harm and is rare in the
judge's training, so for figures a rule backs it up.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from newsloom.lexical.scripts import fold
from newsloom.models.text.analysis import Analysis
from newsloom.models.text.facts import Relations, read_statement
from newsloom.models.text.plans import ALIKE_ON_THE_DAY, carries_out, read_tenses
from newsloom.models.text.roots import told_share

# The judge must be this sure before a sentence is left out.
OVERTAKEN = 0.5
# Without dates, it must also be this much surer than of the other way round.
_UNDATED_MARGIN = 0.15
_MOST_COMPARED = 40
_HOURS_TO_HAPPEN = 5
# An earlier lead has this share of a follow-up's background, and at most that of its news.
_RECALLED, _NEW = 0.4, 0.5
# As in "The ferry was refloated hours after it ran aground". After a bare "after", the news is more
# often someone's reaction, which should not open a summary.
_FOLLOW_UP = re.compile(r"(.*) (?:hours|days?|weeks?) after ((?:it|he|she|they) .*)")
# Two tolls of at least this many, and this close, are counts of the same people.
_LEAST_RIVAL, _RIVAL_RATIO = 5, 1.25
# A figure of another time is background, and corrects nothing.
_PAST = re.compile(
    r" (?:last (?:year|month)|years? ago|previous|in (?:19|20)\d\d)\b|^In \d{4}|去年|曾"
)
_REVISION = re.compile(
    r"\b(?:revis|correct|updat|upgrad|downgrad)|修正|更正|订正|核实"
    r"|(?P<toll>\b(?:r[io]sen?|rises|climb|raise|lower|now\b|up from|down from|increas|grew|grown"
    r"|jump|mount|reached)|[升增]至|上升|增加到|[上下][调調])"
)
_EARLIER_REPORT = re.compile(
    r"(?i)\b(?:earlier|initial|previous)(?:ly)? (?:reports?|reported|estimate[sd]?|put|counts?)\b"
    r"|(?:此前|早前|先前|稍早)(?:曾|有)?(?:消息|报[道导]|通报|传出)"
)
# Before a round number, these give only its order of size: "several hundred", 数百.
_VAGUE = re.compile(r"(?i)(?:\b(?:several|few) |[数几上])$")
_PLACE = re.compile(r" in ([A-Z][a-z]+)")
_CALENDAR_UNITS = frozenset("年月日号时点分岁") | {"year", "day", "month", "week"}


@dataclass(frozen=True)
class _Figure:
    """`kind` is a toll or a unit, and `since` when any report first gave it this value."""

    line: int
    kind: str
    value: float
    is_toll: bool
    is_vague: bool
    since: float
    revises: bool
    places: frozenset[str]


def find_corrections(
    texts: Sequence[str],
    language: str,
    relations: Relations,
    *,
    published: np.ndarray,
    prominent: np.ndarray,
    headline: np.ndarray,
    comparable: np.ndarray,
) -> np.ndarray:
    """True where the text of a column overtakes that of a row, among the `comparable` pairs.

    `published` is 0 if unknown.
    """
    if not comparable.any():
        return comparable.copy()
    later, undated = np.less.outer(published, published), np.equal.outer(published, published)
    surer = relations.overtaken - relations.overtaken.T > _UNDATED_MARGIN
    # A headline tells the past and the future in the present tense, so only a date can place it.
    found = (relations.overtaken > OVERTAKEN) & (later | (undated & surer & ~headline))

    by_kind = defaultdict(list)
    for figure in _figures(texts, language, published):
        by_kind[figure.kind].append(figure)
    ruled = np.zeros_like(found)
    for figures in by_kind.values():
        for old, new in permutations(figures[-_MOST_COMPARED:], 2):
            pair = old.line, new.line
            if old.value != new.value and old.line != new.line:
                same_count = _is_same_count(old, new, relations.told[pair], prominent[new.line])
                ruled[pair] |= same_count and _is_later(old, new)
                found[pair] &= not old.is_toll and new.since >= old.since
    found = (found & ~ruled.T | ruled) & comparable

    # Once the count of the dead has moved, an earlier count of the missing is out of date too.
    missing, dead = ([each.line for each in by_kind[kind]] for kind in ("missing", "dead"))
    recounts = [line for line in dead if found[dead, line].any()]
    found[np.ix_(missing, recounts)] |= (later & comparable)[np.ix_(missing, recounts)]
    return found


def find_outcomes(
    texts: Sequence[str], language: str, relations: Relations, can_follow: np.ndarray
) -> np.ndarray:
    """True where a column reports as done what a row expects, among the pairs that `can_follow`."""
    if not can_follow.any():
        return can_follow
    alike = np.maximum(relations.told, relations.told.T)
    plans = np.array([bool(read_tenses(text, language).plans) for text in texts])
    found = can_follow & plans[:, None] & (alike >= ALIKE_ON_THE_DAY)
    for plan, report in np.argwhere(found).tolist():
        found[plan, report] = carries_out(texts[plan], texts[report], language, alike[plan, report])
    return found


def find_follow_ups(
    texts: Sequence[str], language: str, hours: np.ndarray, leads: np.ndarray
) -> np.ndarray:
    """True where a much later one of the `leads` tells what became of the row's subject."""
    found = np.zeros((len(texts), len(texts)), dtype=bool)
    for later in np.flatnonzero(leads).tolist():
        if not (parts := _FOLLOW_UP.match(texts[later])):
            continue
        # Both reports name the subject, so only the other words can be new.
        news, background = " ".join(filter(str.islower, parts[1].split())), parts[2]
        earlier = leads & (hours > 0) & (hours < hours[later] - _HOURS_TO_HAPPEN)
        for row in np.flatnonzero(earlier).tolist():
            main = texts[row].partition(" after ")[0]
            recalls = told_share(background, main, language) >= _RECALLED
            found[row, later] = recalls and told_share(news, texts[row], language) <= _NEW
    return found


def preview_chances(
    leads: Sequence[str], language: str, told: np.ndarray, hours: np.ndarray
) -> np.ndarray:
    """For a lead that only looks ahead, how alike a much later one is that only looks back."""
    later = np.subtract.outer(hours, hours) < -_HOURS_TO_HAPPEN
    later &= hours[:, None] > 0
    if not later.any():
        return np.zeros(len(leads))
    tenses = [read_tenses(text, language) for text in leads]
    plans, done = np.array([(bool(each.plans), bool(each.done)) for each in tenses]).T
    return (np.maximum(told, told.T) * later * np.outer(plans & ~done, done & ~plans)).max(axis=1)


def recalls_old_figure(text: str, language: str) -> bool:
    """Whether the text repeats a figure that it knows to be superseded."""
    recalled = _EARLIER_REPORT.search(fold(text))
    numbers = read_statement(text, language).numbers
    return bool(recalled and any(each.start > recalled.start() for each in numbers))


def gives_latest_toll(texts: Sequence[str], language: str, current: np.ndarray) -> np.ndarray:
    """Which texts, oldest first, have the count of the dead that the last `current` one gives."""
    figures = _figures(texts, language, np.zeros(len(texts))) if current.any() else ()
    dead = {each.line: each.value for each in figures if each.kind == "dead"}
    latest = next((dead[line] for line in reversed(dead) if current[line]), None)
    return np.array([line in dead and dead[line] == latest for line in range(len(texts))])


def rival_tolls(texts: Sequence[str], language: str) -> np.ndarray:
    """Which two give much the same count of the dead, and so repeat or contradict each other."""
    dead = np.array([_count_of_dead(text, language) for text in texts])
    dead[dead < _LEAST_RIVAL] = np.nan
    return np.maximum.outer(dead, dead) <= _RIVAL_RATIO * np.minimum.outer(dead, dead)


def raised_elsewhere(
    texts: Sequence[str],
    language: str,
    hours: np.ndarray,
    foreign: Iterable[tuple[float, Analysis]],
) -> np.ndarray:
    """Which texts count fewer dead than the top of a later article in another language does."""
    raised = np.zeros(len(texts), dtype=bool)
    for published, analysis in foreign:
        top = " ".join([analysis.title, *(each.text for each in analysis.reports[:1])])
        latest = _count_of_dead(top, analysis.language)
        fewer = np.array([_count_of_dead(text, language) < latest for text in texts])
        raised |= fewer & (hours > 0) & (hours < published)
    return raised


def _count_of_dead(text: str, language: str) -> float:
    """The first that it gives, or NaN."""
    numbers = read_statement(text, language).numbers
    return next((float(each.value) for each in numbers if each.toll == "dead"), np.nan)


def _figures(texts: Sequence[str], language: str, published: np.ndarray) -> Iterator[_Figure]:
    """Each text's first of each kind. A late reprint does not make an old figure new again."""
    since: dict[tuple[str, float], float] = {}
    for line in np.argsort(published, kind="stable").tolist():
        text = texts[line]
        numbers = read_statement(text, language).numbers
        firsts = {each.toll or each.unit: each for each in reversed(numbers)}
        if not firsts or _PAST.search(text):
            continue
        revision, places = _REVISION.search(text), frozenset(_PLACE.findall(text))
        for kind, number in firsts.items():
            if kind and kind not in _CALENDAR_UNITS:
                # "Rose to" revises a toll, but of a price it is the news itself.
                revises = bool(revision and (number.toll or not revision["toll"]))
                first = since.setdefault((kind, number.value), published[line])
                before = fold(text[: number.start])
                vague = bool(_VAGUE.search(before)) and not number.text[0].isdigit()
                yield _Figure(
                    line, kind, number.value, bool(number.toll), vague, first, revises, places
                )


def _is_later(old: _Figure, new: _Figure) -> bool:
    if new.since != old.since:
        return new.since > old.since
    if new.revises != old.revises:
        return new.revises
    # With neither dates nor words to go by, a count of the dead only rises.
    return new.kind == "dead" and new.value > old.value


def _is_same_count(old: _Figure, new: _Figure, told: float, prominent: bool) -> bool:
    if old.places and new.places and old.places.isdisjoint(new.places):
        return False
    if not new.is_toll:
        return new.revises and told > 0.3
    if new.value < old.value and (new.is_vague or (new.kind == "injured" and not new.revises)):
        return False  # It says less, or its outlet is behind.
    # Without a word of revision, a smaller toll is more often a part of the whole.
    return new.revises or (prominent and told > (0.2 if new.value > old.value else 0.95))
