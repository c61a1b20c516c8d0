"""The starts of words, by which two texts agree where their stems or their cutting do not."""

from functools import lru_cache
from itertools import pairwise

from newsloom.lexical.scripts import fold
from newsloom.models.text.lexicon import word_terms

ROOT_LETTERS = 4


@lru_cache(maxsize=1_024)
def roots_of(text: str, language: str) -> tuple[str, ...]:
    """Japan and Japanese have one root. Chinese may cut a name wrongly, so any pair is one."""
    if language == "zh":
        return tuple(filter(str.isalnum, map("".join, pairwise(fold(text)))))
    return tuple(each[:ROOT_LETTERS] for each in word_terms(text, language))


def told_share(text: str, other: str, language: str) -> float:
    """How many of the text's roots the other has."""
    roots = set(roots_of(text, language))
    return len(roots.intersection(roots_of(other, language))) / max(1, len(roots))
