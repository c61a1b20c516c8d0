"""The names of people, places and bodies in a sentence."""

import re

from newsloom.lexical.scripts import fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS, HONORIFICS, MONTHS, WEEKDAYS
from newsloom.lexical.words import ASCII_WORD, WORD, Word, is_plain

_CALENDAR = frozenset((*WEEKDAYS["en"], *MONTHS, *(month[:3] for month in MONTHS), "sept"))
_PARTICLE = r"(?:d[aeiu]|del|van|von|al|el|bin|ben)"
_INSIDE_NAME = re.compile(rf"[ -]| {_PARTICLE}[ -]|(?<=\b[A-Z])\. ?")
# A run of words in lower case is one match, and so is passed over at once.
_RUN_OR_WORD = re.compile(rf"[a-z][a-z ]* |{ASCII_WORD.pattern}")
# Jieba's tags for people, places, bodies and other proper nouns.
_NAME_TAGS = ("nr", "ns", "nt", "nz")


def is_name_part(token: str) -> bool:
    """Whether the token, before a capitalised one, makes that a full name."""
    lower = token.lower()
    return (
        token[0].isupper()
        and lower not in HONORIFICS
        and (len(token) == 1 or lower not in FUNCTION_WORDS["en"])
    )


def find_names(text: str, language: str) -> list[Word]:
    """Runs of capitalised words, or Chinese proper nouns, as they are written.

    Any word takes a capital when it opens a sentence, so a caller that wants certainty checks a
    one-word name at offset 0 against the rest of the article.
    """
    if language == "zh":
        return _chinese_names(text)
    bounds: list[tuple[int, int]] = []
    for match in (_RUN_OR_WORD if is_plain(text) else WORD).finditer(text):
        if not (word := match[0])[0].isupper():
            continue
        bare, (start, end) = word[:-2] if word.endswith(("'s", "’s")) else word, match.span()
        initial = len(bare) == 1 and text[end : end + 1] == "."
        spelled_as_name = initial or bare[1:].isupper() or bare == "May"
        common = (lower := bare.lower()) in FUNCTION_WORDS["en"] and not spelled_as_name
        if common or lower in HONORIFICS:
            continue
        joined = bounds and _INSIDE_NAME.fullmatch(text, bounds[-1][1], start)
        # "Theresa May" is a name, and "in May" and "told Reuters Monday" end none.
        if lower in (WEEKDAYS["en"] if joined else _CALENDAR):
            continue
        bounds.append((bounds.pop()[0] if joined else start, start + len(bare)))
    return [Word(text[start:end], start, end) for start, end in bounds]


def _chinese_names(text: str) -> list[Word]:
    import rjieba

    names, start = [], 0
    for word, tag in rjieba.tag(fold(text)):
        end = start + len(word)
        if tag.startswith(_NAME_TAGS) and len(word) > 1:
            names.append(Word(text[start:end], start, end))
        start = end
    return names
