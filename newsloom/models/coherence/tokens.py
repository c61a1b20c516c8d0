"""Tokens and their shapes, which stay the same when text is lower-cased or tokenised."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsloom.models.text.words import FUNCTION_WORDS, WORD, stem

NAME, PLACE, TITLE, HONORIFIC = "NAME", "PLACE", "TITLE", "HONORIFIC"
NUMBER, YEAR, MONTH, DAY, SPEECH = "NUMBER", "YEAR", "MONTH", "DAY", "SPEECH"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# What the encoder reads of a sentence, and more.
_LONGEST_SENTENCE = 1_500
_TOKEN = re.compile(rf"{WORD.pattern}|\S")
_CLITIC = re.compile(r"n't\b|'(?:s|re|ve|ll|d|m)\b", re.IGNORECASE)
_SPELLINGS = {
    **dict.fromkeys(("``", "''", "“", "”"), '"'),
    **dict.fromkeys(("`", "‘", "’"), "'"),
    **dict.fromkeys(("-lrb-", "-LRB-"), "("),
    **dict.fromkeys(("-rrb-", "-RRB-"), ")"),
    **dict.fromkeys(("--", "–", "_"), "—"),
}
_SPELLING = re.compile("|".join(_SPELLINGS))
_CHINESE_MARKS = str.maketrans("，：；（）！？“”「」", ',:;()!?""""')
_YEAR = re.compile(r"(?:19|20)\d\d")
_SUFFIX = re.compile(r"(?:ed|ing|ly|s|)$")
_CLOSED_CLASSES = {
    word: shape
    for shape, words in {
        DAY: " ".join(WEEKDAYS) + " 周一 周二 周三 周四 周五 周六 周日",
        MONTH: "january february march april june july august september october november december "
        "jan feb aug sept oct nov dec",
        HONORIFIC: "mr mrs ms dr 先生 女士",
        SPEECH: "said says say told added asked 说 表示 称 介绍 指出 认为 强调 告诉",
    }.items()
    for word in words.split()
}
_CHINESE_NAMES = {"nr": NAME, "nrt": NAME, "nrfg": NAME, "ns": PLACE, "nt": PLACE, "nz": PLACE}
_CHINESE_GRAMMAR = frozenset("cdfpruy")
# Shares of a word's uses inside sentences that are capitalised.
_ALWAYS, _MOSTLY = 0.9, 0.5


class Token(NamedTuple):
    """A function word or a mark is its own `shape`, and has a `rarity` of 0; 1 is unheard of."""

    text: str
    shape: str
    stem: str
    rarity: float


class Lexicon:
    """How rare each word is in the training texts, and how often it is capitalised."""

    def __init__(self, arrays: Mapping[str, np.ndarray], language: str) -> None:
        self.language = language
        self._entries = dict(
            zip(arrays["lexicon_words"].tolist(), arrays["lexicon_entries"].tolist(), strict=True)
        )
        self._token = lru_cache(50_000)(self._make_token)

    def tokens(self, sentence: str) -> list[Token]:
        return [self._token(*each) for each in _tagged(sentence, self.language)]

    def _make_token(self, word: str, tag: str) -> Token:
        if word in FUNCTION_WORDS[self.language] or not word[0].isalnum() or word == "n't":
            return Token(word, word, word, 0.0)
        rarity, capitalised = self._entries.get(word_hash(word), (1.0, 1.0))
        shape = _CLOSED_CLASSES.get(word)
        if word[0].isdigit():
            shape = YEAR if _YEAR.fullmatch(word) else NUMBER
        if shape:
            return Token(word, shape, word, 0.0 if shape in (SPEECH, HONORIFIC) else rarity)
        if self.language == "zh":
            if tag[0] in _CHINESE_GRAMMAR:
                return Token(word, word, word, 0.0)
            return Token(word, _CHINESE_NAMES.get(tag, tag), word, rarity)
        if tag == "upper" or (tag == "unknown" and capitalised >= _MOSTLY):
            return Token(word, NAME if capitalised >= _ALWAYS else TITLE, stem(word), rarity)
        suffix = _SUFFIX.search(word)
        return Token(word, f"-{suffix[0] if suffix else ''}", stem(word), rarity)


def count_lexicon(texts: Iterable[list[str]], language: str) -> dict[str, np.ndarray]:
    """The arrays of a `Lexicon`, from texts given as sentences. Words are kept as hashes."""
    holders: Counter[str] = Counter()
    uses: Counter[tuple[str, str]] = Counter()
    total = 0
    for sentences in texts:
        tagged = [each for sentence in sentences for each in _tagged(sentence, language)]
        uses.update(tagged)
        holders.update({word for word, _ in tagged})
        total += 1
    entries = {}
    for word, count in sorted(holders.items()):
        upper, lower = uses[word, "upper"], uses[word, "lower"]
        # A name that was met once is no different from one that never was.
        if count > 1 or lower > upper:
            rarity = math.log((total + 1) / count) / math.log(total + 1)
            entries[word_hash(word)] = (max(rarity, 0.05), upper / max(upper + lower, 1))
    return {
        "lexicon_words": np.array(list(entries), dtype=np.uint32),
        "lexicon_entries": np.array(list(entries.values()), dtype=np.float16).reshape(-1, 2),
    }


def word_hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _tagged(sentence: str, language: str) -> list[tuple[str, str]]:
    """Lower-case tokens, each with its part of speech (Chinese) or its case (English)."""
    sentence = sentence[:_LONGEST_SENTENCE]
    if language == "zh":
        import rjieba  # Its dictionary takes a while to load, and English never needs it.

        tagged = rjieba.tag(sentence.lower().translate(_CHINESE_MARKS))
        return [(word, tag) for word, tag in tagged if not word.isspace()]

    plain = _SPELLING.sub(lambda mark: _SPELLINGS[mark[0]], sentence)
    words = _TOKEN.findall(_CLITIC.sub(r" \g<0>", plain))
    telling = not (plain.islower() or plain.isupper())
    # Any word is capitalised at the start of a sentence or of a quotation.
    return [
        (word.lower(), "unknown")
        if not telling or before in "\"'.:"
        else (word.lower(), "upper" if word[0].isupper() else "lower")
        for before, word in zip([".", *words], words, strict=False)
    ]
