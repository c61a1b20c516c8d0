"""Terms are what a summary covers: stems, and pairs of adjacent stems."""

from itertools import pairwise

from newsloom.models.text.words import lower_words, stem


def stems_of(text: str, language: str) -> list[str]:
    words = lower_words(text, language)
    return list(map(stem, words)) if language == "en" else words


def terms_of(stems: list[str]) -> list[str]:
    return stems + [f"{first} {second}" for first, second in pairwise(stems)]
