"""The tokeniser: words, their offsets and their stems."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate, filterfalse, pairwise
from typing import NamedTuple

import Stemmer

from newsloom.lexical.scripts import HAN, SENTENCE_CHARS, fold
from newsloom.lexical.vocabulary import FUNCTION_WORDS

# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words.
UNSPACED_SCRIPTS = HAN + "\u3040-\u30ff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
UNSPACED_LANGUAGES = frozenset({"zh", "ja", "th", "lo", "my", "km"})

OPENING_QUOTES = frozenset({"“", "``", "「"})
CLOSING_QUOTES = frozenset({"”", "''", "」", '"'})
CLAUSE_MARKS = frozenset(",;，；")

# Accents and Indic vowel signs are not `\w`, but belong to their word.
_LETTERS = rf"(?:[^\W_{UNSPACED_SCRIPTS}]++|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff]++)++"
WORD = re.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:['’]{_LETTERS})*+|[{UNSPACED_SCRIPTS}]")
# The same words in Latin text without accents, several times as fast.
ASCII_WORD = re.compile(r"[0-9]+(?:[.,:][0-9]+)+|[a-zA-Z0-9]++(?:['’][a-zA-Z0-9]++)*+")
_OTHER_LETTER = re.compile("[^\x00-\x7f\u2010-\u2027]")
_MARKS = r"""[,;:"“”()—]|``|''|--"""
_ASCII_TOKEN = re.compile(f"{ASCII_WORD.pattern}|{_MARKS}")
_STRAIGHT_OPENING = re.compile(r'"(?<![^\s(\[—:-]")(?=\S)')
_CJK_LINE_BREAK = (
    rf"(?<=[{HAN}\u3001-\u30ff\uff01-\uff5e“”])\s*[\r\n]\s*|\s*[\r\n]\s*(?=[{HAN}\u3001-\u30ff])"
)

_english_stemmer = Stemmer.Stemmer("english", 0)


class Word(NamedTuple):
    text: str
    start: int
    end: int


def is_plain(text: str) -> bool:
    """Whether `ASCII_WORD` finds its words."""
    return text.isascii() or not _OTHER_LETTER.search(text)


def tokens_of(text: str, language: str) -> list[str]:
    """Words as they are written, and the marks that part clauses.

    A straight quotation mark that opens is given as two backquotes, so a `"` always closes.
    Chinese keeps every character, so its tokens join to make the text.
    """
    if language == "zh":
        return [text[start:end] for start, end in _chinese_bounds(text)]
    if '"' in text:
        text = _STRAIGHT_OPENING.sub("``", text)
    if is_plain(text):
        return _ASCII_TOKEN.findall(text)
    return re.findall(f"{WORD.pattern}|{_MARKS}", text)


def find_words(text: str, language: str, *, marks: bool = False) -> list[Word]:
    """The words and numbers of `text` with their offsets; with `marks`, all punctuation too."""
    if language == "zh":
        words = (Word(text[start:end], start, end) for start, end in _chinese_bounds(text))
        return [word for word in words if WORD.search(word.text) or (marks and word.text.strip())]
    word = ASCII_WORD if is_plain(text) else WORD
    pattern = rf"{word.pattern}|{_MARKS}|\S" if marks else word
    return [Word(match[0], *match.span()) for match in re.finditer(pattern, text)]


def _chinese_bounds(text: str) -> Iterator[tuple[int, int]]:
    # The dictionary knows simplified words, so both scripts are cut in their folded form.
    cut = _cut_short if len(text) <= SENTENCE_CHARS else _cut
    return pairwise(cut(fold(text)))


def _cut(text: str) -> tuple[int, ...]:
    import rjieba  # Its dictionary takes a while to load, and English never needs it.

    return tuple(accumulate(map(len, rjieba.cut(text)), initial=0))


_cut_short = lru_cache(4_096)(_cut)


def lower_words(text: str, language: str) -> list[str]:
    if language == "zh":
        return list(filter(WORD.search, tokens_of(fold(text.lower()), language)))
    return (ASCII_WORD if is_plain(text) else WORD).findall(text.lower())


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """The stem of a lower-case English word. A Chinese word is folded."""
    return _english_stemmer.stemWord(fold(word.replace("’", "'")))


@lru_cache(maxsize=100_000)
def token_stem(token: str, language: str) -> str:
    """The token's stem, or "" for a mark. Trained weights hash these, so they must not change."""
    if not (token.isalnum() or WORD.search(token)):
        return ""
    if language == "zh":
        return fold(token.lower())
    return stem(token.lower()) if language == "en" else token.lower()


def stems_of(text: str, language: str) -> list[str]:
    return [found for token in tokens_of(text, language) if (found := token_stem(token, language))]


@cache
def function_stems(language: str) -> frozenset[str]:
    return frozenset(token_stem(word, language) for word in FUNCTION_WORDS.get(language, ()))


def content_stems(text: str, language: str) -> list[str]:
    skipped = FUNCTION_WORDS.get(language, frozenset())
    words = filterfalse(skipped.__contains__, lower_words(text, language))
    return list(map(stem, words) if language == "en" else words)


def tidy_space(text: str) -> str:
    """Put the text on one line. A line break between Chinese characters stands for nothing."""
    if not text.isascii() and ("\n" in text or "\r" in text):
        text = re.sub(_CJK_LINE_BREAK, "", re.sub(r"[^\S\r\n]+", " ", text))
    return " ".join(text.split())
