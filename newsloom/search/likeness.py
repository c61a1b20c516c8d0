"""Whether two texts tell the same news, judged by their words alone."""

from math import sqrt

from newsloom.domain import Article
from newsloom.lexical.vocabulary import FUNCTION_WORDS, SPEECH_VERBS, WEEKDAYS
from newsloom.lexical.words import stem
from newsloom.search.terms import UNSPACED, term_list

_OPENING_CHARS = 600
_GROWN_CHARS = 100_000
_STILL_THERE = 0.9
_COMMON = {
    word.lower() for words in (FUNCTION_WORDS, SPEECH_VERBS, WEEKDAYS) for word in words["en"]
}


def opening_terms(article: Article) -> frozenset[str]:
    """The telling terms of the headline and the first lines."""
    return _terms(article, _OPENING_CHARS)


def likeness(one: frozenset[str], other: frozenset[str]) -> float:
    """The cosine of two sets of terms, from 0 to 1."""
    return len(one & other) / sqrt(len(one) * len(other)) if one and other else 0


def has_grown(earlier: Article, later: Article) -> bool:
    """Whether the later text is longer, and still has nearly all of the earlier one's opening."""
    if len(later.text) <= len(earlier.text) or not (terms := opening_terms(earlier)):
        return False
    return len(terms & _terms(later, _GROWN_CHARS)) >= _STILL_THERE * len(terms)


def _terms(article: Article, chars: int) -> frozenset[str]:
    terms = set(term_list(f"{article.title}\n\n{article.text[:chars]}")) - _COMMON
    return frozenset(term if UNSPACED.match(term) else stem(term) for term in terms)
