"""Tells a corrected article from the next one that was written from the same template.

Both share most of their words, so the two texts are aligned, and what stands in the place of
something else is weighed against what has stayed.
"""

import math
from collections.abc import Iterator
from datetime import timedelta
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from newsloom.domain import Article
from newsloom.lexical.scripts import fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS, MONTHS, WEEKDAYS
from newsloom.lexical.words import content_stems, find_words, token_stem
from newsloom.models.text.language import article_language
from newsloom.models.text.names import find_names
from newsloom.models.text.numbers import read_numbers
from newsloom.models.text.sentences import split_sentences

Kind = Literal["name", "day", "figure", "word", "filler"]

_OPENING_CHARS = 600
_COMPARED_CHARS = 20_000
# How many content words must have stayed for each change to pass as a correction. Figures are what
# a developing story changes most, and the first two cost nothing.
_COSTS: dict[Kind, int] = {"name": 14, "word": 7, "day": 4, "figure": 4}
_FREE_FIGURES = 2
_NEXT_DAY, _NEXT_DAY_COST = timedelta(hours=20), 14
# The shares of letters that a misspelt name has right, and of words that a template fixes.
_MISSPELT, _TEMPLATE = 0.66, 0.6
# How much of its lead an article keeps, if it has another address and another time.
_LEAD_KEPT = 0.8
_CALENDAR = frozenset((*MONTHS, *WEEKDAYS["en"], *WEEKDAYS["zh"]))


class _Word(NamedTuple):
    key: str
    kind: Kind
    # It is in the headline or the first sentence, which say what the news is about.
    leads: bool


def is_another_notice(earlier: Article, later: Article) -> bool:
    """Whether the later text fills the earlier one's wording with other particulars."""
    language = article_language(earlier)
    had, has = _keys(earlier, language), _keys(later, language)
    old, new = _opening(earlier, language), _opening(later, language)
    # The headline and the text often have the same change, and the first of the two counts.
    changes = {each.key: each for each in [*_changes(old, new, had, has)][::-1]}.values()
    kinds = [each.kind for each in changes]
    leading: list[Kind] = [each.kind for each in changes if each.leads and each.kind != "word"]
    gap = (
        abs(later.published - earlier.published) if earlier.published and later.published else None
    )
    is_next_day = gap is not None and gap >= _NEXT_DAY
    # A correction may change who, where or when, but not several of them at once.
    if len(leading) + is_next_day > _most_changes(leading, is_next_day):
        return True
    if earlier.url and earlier.url == later.url and gap == timedelta():
        return False
    if _has_moved(earlier, later) and gap != timedelta():
        lead = [word.key in has for word in old if word.leads and word.kind in ("name", "word")]
        if {"name", "day"} & {*leading} or sum(lead) < _LEAD_KEPT * len(lead):
            return True
    cost = sum(_COSTS[kind] for kind in kinds) + _NEXT_DAY_COST * is_next_day
    if "day" not in kinds and not is_next_day:
        cost -= _COSTS["figure"] * min(kinds.count("figure"), _FREE_FIGURES)
    return bool(kinds) and cost > len(had & has)


def _most_changes(leading: list[Kind], is_next_day: bool) -> float:
    """How many particulars of the lead a correction may change. A later date is one of them."""
    if "name" in leading or ("day" in leading and is_next_day):
        return 1
    return 2 if "day" in leading or is_next_day else math.inf


def _has_moved(earlier: Article, later: Article) -> bool:
    old, new = ((each.url or "").partition("?")[0] for each in (earlier, later))
    return bool(old and new) and old != new


def _changes(old: list[_Word], new: list[_Word], had: set[str], has: set[str]) -> Iterator[_Word]:
    """A word from each place that now holds something else. One that only moved is no change."""
    aligned = SequenceMatcher(None, [w.key for w in old], [w.key for w in new], autojunk=False)
    is_reworded = aligned.ratio() < _TEMPLATE
    for action, start, end, new_start, new_end in aligned.get_opcodes():
        if action != "replace":
            continue
        # A daily report has yesterday's date somewhere too.
        is_swap = end - start == new_end - new_start
        lost = [w for w in old[start:end] if w.key not in has or (is_swap and w.kind == "day")]
        gained = [
            w for w in new[new_start:new_end] if w.key not in had or (is_swap and w.kind == "day")
        ]
        for kinds in (("day",), ("figure",), ("name", "word")):
            ours, theirs = ([w for w in words if w.kind in kinds] for words in (lost, gained))
            if not (ours and theirs) or ("name" in kinds and _is_respelt(ours, theirs)):
                continue
            names = [w for w in ours if w.kind == "name"]
            if names and any(w.kind == "name" for w in theirs):
                yield names[0]
            elif "word" not in kinds:
                yield ours[0]
            elif not is_reworded:
                yield ours[0]._replace(kind="word")


def _is_respelt(old: list[_Word], new: list[_Word]) -> bool:
    before, after = ("".join(word.key for word in words) for words in (old, new))
    return before.isalpha() and SequenceMatcher(None, before, after).ratio() >= _MISSPELT


def _keys(article: Article, language: str) -> set[str]:
    return set(content_stems(f"{article.title}\n{article.text[:_COMPARED_CHARS]}", language))


def _opening(article: Article, language: str) -> list[_Word]:
    text = article.text[:_OPENING_CHARS]
    words = [
        word
        for place, (start, end) in enumerate(split_sentences(text, language))
        for word in _words(text[start:end], language, leads=not place)
    ]
    names = {word.key for word in words if word.kind == "name"}
    headline = list(_words(article.title, language, leads=True))
    if not any(word.kind == "word" for word in headline[1:]):
        # Where every word has a capital, only the text can say which are names.
        headline = [
            word._replace(kind="word") if word.kind == "name" and word.key not in names else word
            for word in headline
        ]
    return headline + words


def _words(sentence: str, language: str, *, leads: bool) -> Iterator[_Word]:
    names = {
        place
        for name in find_names(sentence, language)
        if name.start or " " in name.text or language == "zh"
        for place in range(name.start, name.end)
    }
    numbers = {at: n for n in read_numbers(sentence, language) for at in range(n.start, n.end)}
    for text, start, _ in find_words(sentence, language):
        plain, number = fold(text.lower()), numbers.get(start)
        kind: Kind = "word"
        if plain in FUNCTION_WORDS.get(language, ()):
            kind = "filler"
        elif plain in _CALENDAR or (number and number.unit in ("月", "日", "号")):
            kind = "day"
        # The number of "Route 9" is a part of its name.
        elif start in names or (text[0].isdigit() and start - 2 in names and language != "zh"):
            kind = "name"
        elif number:
            kind = "figure"
        yield _Word(token_stem(text, language), kind, leads)
