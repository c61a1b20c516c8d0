"""Terms are what a summary covers: stems, and pairs of adjacent stems.

`Draft.salience` gives each term's rate: how many times a person's summary is expected to use it.
Marked keys hold what else the final selection must know.
"""

import re
from functools import lru_cache

from newsloom.domain import Span
from newsloom.models.text.words import ASCII_WORD, FUNCTION_WORDS, WORD, stem

# Before a stem that earns its value once: a corrected figure.
WANTED = "#"
# Before a surname, which the summary should also give in full.
SURNAME = "@"
_MERIT, _GIST = "~", "!"

OPENING_QUOTES = frozenset({"“", "``", "「"})
CLOSING_QUOTES = frozenset({"”", "''", "」", '"'})
CLAUSE_MARKS = frozenset(",;，；")
_MARKS = r"""[,;:"“”()—]|``|''|--"""
_ASCII_TOKEN = re.compile(f"{ASCII_WORD.pattern}|{_MARKS}")
_STRAIGHT_OPENING = re.compile(r'"(?<![^\s(\[—:-]")(?=\S)')
_HONORIFICS = frozenset({"Mr", "Mrs", "Ms", "Miss"})


def merit_key(span: Span) -> str:
    """The key of the factor on one sentence's value, which every wording that cites it shares."""
    return f"{_MERIT}{span.start}:{span.document}"


def gist_key(span: Span) -> str:
    """The key that marks a sentence as saying what the story is. A summary needs one such."""
    return f"{_GIST}{span.start}:{span.document}"


def tokens_of(text: str, language: str) -> list[str]:
    """Words as they are written, and the marks that part clauses. A `"` always closes."""
    if language == "zh":
        import rjieba

        return rjieba.cut(text)
    if '"' in text:
        text = _STRAIGHT_OPENING.sub("``", text)
    if text.isascii():
        return _ASCII_TOKEN.findall(text)
    return re.findall(f"{WORD.pattern}|{_MARKS}", text)


@lru_cache(maxsize=100_000)
def token_stem(token: str, language: str) -> str:
    """The token's stem, or "" for a mark."""
    if not (token.isalnum() or WORD.search(token)):
        return ""
    return stem(token.lower()) if language == "en" else token.lower()


def stems_of(text: str, language: str) -> list[str]:
    return [found for token in tokens_of(text, language) if (found := token_stem(token, language))]


@lru_cache
def function_stems(language: str) -> frozenset[str]:
    return frozenset(token_stem(word, language) for word in FUNCTION_WORDS.get(language, ()))


def is_name_part(token: str) -> bool:
    """Whether the token, before a capitalised one, makes that a full name."""
    return (
        token[0].isupper()
        and token not in _HONORIFICS
        and (len(token) == 1 or token.lower() not in FUNCTION_WORDS["en"])
    )
