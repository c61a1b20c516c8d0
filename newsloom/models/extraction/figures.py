"""Figures that a later report corrects, such as a death toll."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from newsloom.models.extraction.story import Story
from newsloom.models.text.words import FUNCTION_WORDS, content_stems, stem

_SPELLED = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_VALUES = dict(zip(_SPELLED.split(), [*range(1, 20), *range(20, 100, 10)], strict=True))
_VALUES |= dict(zip("一二三四五六七八九十两", [*range(1, 11), 2], strict=True))
_NUMERALS = frozenset("0123456789一二三四五六七八九十两")
_NUMBER_STEMS = frozenset(map(stem, _SPELLED.split()))
_SPELLED_NUMBER = "|".join(_SPELLED.split())
_DIGITS = r"(?<![\d.,])\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,6})?(?![\d,.]?\d)"
_NUMBER = rf"({_DIGITS}|\b(?:{_SPELLED_NUMBER})(?:-(?:{_SPELLED_NUMBER}))?\b)"
_COUNT = rf"{_NUMBER}(?![-%]| (?:years?|months?|weeks?|days?|hours?|percent|per cent|[ap]\.?m)\b)"
_ABOUT = (
    r"(?:(?:at least|more than|over|about|around|nearly|almost|some|up to|an estimated"
    r"|as many as|another|all) )?"
)
_CHINESE_COUNT = rf"({_DIGITS}|[一二三四五六七八九十两]{{1,3}})[多余]?"


def _toll(verb: str, state: str, noun: str, chinese: str) -> tuple[str, str]:
    """A pattern for English and one for Chinese. `re` compiles each when it is first needed."""
    return (
        rf"\b(?:{verb}) {_ABOUT}{_COUNT}"
        rf"|{_COUNT} (?:(?!and |{_SPELLED_NUMBER})[a-z]+ ){{0,4}}?(?:{state})\b(?! {_ABOUT}\d)"
        rf"|\b(?:{noun})\b[^;]{{0,90}}?\b(?:to|at|of|reached|hit|passed|topped|is|was|now) "
        rf"{_ABOUT}{_COUNT}",
        rf"{_CHINESE_COUNT}(?:人|名\w{{1,5}}?)(?:已|不幸|确认)?(?:{chinese})"
        rf"|(?:{chinese})者?(?:人数|人员)?[^\W\d]{{0,8}}?[至到为达]{_CHINESE_COUNT}[人名]"
        rf"|(?:{chinese})人数由\d+人[^\W\d]{{0,4}}[至到为]{_CHINESE_COUNT}[人名]"
        rf"|(?:{chinese}){_CHINESE_COUNT}人(?!受伤|失|死|遇难)",
    )


_TOLLS = {
    "dead": _toll(
        "kill(?:ed|ing|s)?|claim(?:ed|ing) the lives of|deaths of",
        "killed|dead|died|deaths|fatalities|lives|drowned|perished",
        "toll|number of (?:dead|deaths|fatalities|people killed|those killed)",
        "死亡|遇难|丧生|身亡|罹难",
    ),
    "injured": _toll(
        "injur(?:ed|ing|es)|wound(?:ed|ing|s)",
        "injured|wounded|hurt|injuries",
        "number of (?:people |those )?(?:injured|wounded)",
        "受伤",
    ),
    "missing": _toll(
        "(?!)", "missing|unaccounted", "number of (?:people |those )?missing", "失踪|失联"
    ),
}
# The patterns are slow, so each runs only on a text that has one of its signs.
_SIGNS = {
    "dead": re.compile("kill|dead|death|died|fatal|lives|drown|perish|toll|死|难|亡|丧"),
    "injured": re.compile("injur|wound|hurt|伤"),
    "missing": re.compile("missing|unaccounted|失"),
}
_MEASURE = re.compile(
    r"([0-9][0-9,.]{0,20}(?<=\d))(?:[ -]?(?:[mb]illion|[多余万亿]+))?"
    r"[ -]?([a-z]{3,}|%|(?![年月日时点分号])[\u4e00-\u9fff])?"
)
_UNITS_BEFORE = ("magnitude", "magnitude of", "$", "£", "€")
_REVISION = re.compile(
    r"\b(?:r[io]sen?|rises|climb|raise|revis|correct|lower|updat|upgrad|downgrad|now\b|up from|"
    r"down from|increas|grew|grown|jump|mount|reached)"
    r"|[升增]至|上升|增加到|修正|更正|下调|上调|订正|核实"
)
_PAST = re.compile(
    r" (?:last (?:year|month)|years? ago|previous|in (?:19|20)\d\d)\b|^In \d{4}|去年|曾"
)
_DAY = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|\d{1,2}日")
_PLACE = re.compile(r" in ([A-Z][a-z]+)")
# An article that corrects a toll does so in its first sentences, unless it says "revised".
_PROMINENT = 3
# Each figure is compared with this many of the latest of its kind, which bounds the work.
_COMPARED = 40


@dataclass(frozen=True)
class Figure:
    """`kind` is a toll, or the unit that follows the number."""

    kind: str
    written: str
    value: float


def tolls(text: str) -> Iterator[Figure]:
    """The first figure that the text gives for the dead, for the injured and for the missing."""
    text = text[:1_000].lower()
    for kind, (english, chinese) in _TOLLS.items():
        sign = _SIGNS[kind].search(text)
        if sign and (match := re.search(english if sign[0].isascii() else chinese, text)):
            written = next(filter(None, match.groups()))
            yield Figure(kind, written, _value(written))


def _figures(text: str) -> list[Figure]:
    found = list(tolls(text))
    taken = {figure.written for figure in found}
    for match in _MEASURE.finditer(text, 0, 1_000):
        written, before = match[1], text[: match.start()].rstrip(" -")
        kind = next(filter(before.endswith, _UNITS_BEFORE), match[2])
        is_number = written not in taken and written.count(".") < 2
        if is_number and kind and kind not in FUNCTION_WORDS["en"]:
            found.append(Figure(stem(kind.split()[0]), written, _value(written)))
    return found


def _value(written: str) -> float:
    if written[0].isdigit():
        return float(written.replace(",", ""))
    if written.isascii():
        return sum(_VALUES[part] for part in written.split("-"))
    tens, ten, units = written.rpartition("十")
    return 10 * _VALUES.get(tens, 1) * bool(ten) + _VALUES.get(units, 0)


@dataclass
class _Statement:
    line: int
    text: str
    language: str
    figures: list[Figure]

    @cached_property
    def stems(self) -> set[str]:
        return {each for each in content_stems(self.text, self.language) if not each[0].isdigit()}

    @cached_property
    def days(self) -> set[str]:
        return set(_DAY.findall(self.text))

    @cached_property
    def places(self) -> set[str]:
        return set(_PLACE.findall(self.text))

    @cached_property
    def revises(self) -> bool:
        return _REVISION.search(self.text) is not None


class Corrections:
    """Finds the line, if any, that replaces a figure of another."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._statements: dict[int, _Statement] = {}
        self._by_kind: dict[str, list[tuple[_Statement, Figure]]] = defaultdict(list)
        # A figure is as old as its first report, so a late reprint does not bring it back.
        self._first_reported: dict[tuple[str, float], float] = {}
        if len(story.articles) < 2:
            return
        numeric = np.array([each[0] in _NUMERALS or each in _NUMBER_STEMS for each in story.stems])
        for line in np.flatnonzero(story.per_line(story.words, numeric) * story.weight).tolist():
            text = story.texts[line]
            if (figures := _figures(text)) and not _PAST.search(text):
                statement = self._statements[line] = _Statement(line, text, story.language, figures)
                published = story.articles[story.article[line]].published
                for figure in figures:
                    self._by_kind[figure.kind].append((statement, figure))
                    time = published.timestamp() if published else 0
                    self._first_reported.setdefault((figure.kind, figure.value), time)

    def of(self, line: int) -> tuple[int, Figure] | None:
        """The latest line that corrects this one, and its figure."""
        if not (old := self._statements.get(line)):
            return None
        for figure in old.figures:
            for new, rival in reversed(self._by_kind[figure.kind][-_COMPARED:]):
                pair = new, rival, old, figure
                if self._is_later(*pair) and self._is_same_count(*pair):
                    return new.line, rival
        return None

    def _is_later(self, new: _Statement, rival: Figure, old: _Statement, figure: Figure) -> bool:
        article = self._story.article
        if article[new.line] == article[old.line] or rival.value == figure.value:
            return False
        if any(each.kind == rival.kind and each.value == rival.value for each in old.figures):
            return False
        then, now = (self._first_reported[each.kind, each.value] for each in (figure, rival))
        if now != then:
            return now > then
        if new.revises != old.revises:
            return new.revises
        # With neither dates nor words to go by, a count of the dead only rises.
        return figure.kind == "dead" and rival.value > figure.value

    def _is_same_count(
        self, new: _Statement, rival: Figure, old: _Statement, figure: Figure
    ) -> bool:
        shared = len(new.stems & old.stems)
        alike = shared >= max(2, 0.6 * min(len(new.stems), len(old.stems)))
        if _differ(new.places, old.places) or (_differ(new.days, old.days) and not new.revises):
            return False
        if figure.kind not in _TOLLS:
            return alike or (new.revises and shared >= 3)
        if new.revises:
            return True
        # Without a word of revision, a smaller toll is more often a part of the whole.
        prominent = self._story.position[new.line] < _PROMINENT
        return alike or (prominent and shared >= 2 and rival.value > figure.value)


def _differ(first: set[str], second: set[str]) -> bool:
    return bool(first and second) and first.isdisjoint(second)
