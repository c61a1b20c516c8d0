"""Which language a text is in."""

import re
from functools import lru_cache

from newsloom.domain import Article
from newsloom.lexical.scripts import HAN, count_han
from newsloom.lexical.vocabulary import FUNCTION_WORDS
from newsloom.lexical.words import is_plain

UNKNOWN = "und"
_SAMPLE_CHARS = 1_500
_SHORT_CHARS = 80
_KANA_OR_HANGUL = re.compile("[\u3041-\u30fa\uac00-\ud7af]")
_ALPHABETIC_WORD = re.compile(rf"[^\W\d_{HAN}]+")
_PLAIN_WORD = re.compile("[a-z]+")
# Common in English, and rare in the other languages that share its alphabet.
_ENGLISH = frozenset(
    """the and of to that with for said from by were has have been which their they would after
    this are it its at his he she who not""".split()  # noqa: SIM905
)
# A headline full of foreign names looks like Javanese or Latin, so on so few words only these
# languages of the Latin alphabet are believed.
_HEADLINE_WORDS = 20
_MUCH_PUBLISHED = "en de fr es pt it nl sv da no fi pl cs hu ro tr id ca hr".split()  # noqa: SIM905
# How far another language must lead English, in log-probability, when only ASCII is used.
_SURE_MARGIN = 12.0
# Each kind of English marker adds this, since the classifier goes by a headline's foreign names.
_MARKER_MARGIN = 4.0


def article_language(article: Article) -> str:
    """The language of the text, read with the headline when the text is short or empty."""
    if len(article.text) >= _SHORT_CHARS:
        return detect_language(article.text)
    return detect_language(f"{article.text}\n{article.title}")


def detect_language(text: str) -> str:
    """Return an ISO 639 code, or `UNKNOWN` for text without letters."""
    return _language_of(text.lstrip()[:_SAMPLE_CHARS])


@lru_cache(maxsize=4_096)
def _language_of(sample: str) -> str:
    """Script and function words settle nearly all English and Chinese news at once.

    The classifier decides the rest: it is slow to load, and mislabels short Chinese as Wu and
    short English as anything.
    """
    is_latin = is_plain(sample)
    words = (_PLAIN_WORD if is_latin else _ALPHABETIC_WORD).findall(sample.lower())
    han = 0 if is_latin else count_han(sample)
    if han and 2 * han >= len(words) and len(_KANA_OR_HANGUL.findall(sample)) * 8 < han:
        return "zh"
    if not words:
        return UNKNOWN
    markers = [word for word in words if word in _ENGLISH]
    kinds, share = len(set(markers)), len(markers) / len(words)
    if (kinds >= 3 and share >= 0.14) or (kinds >= 6 and share >= 0.09):
        return "en"
    # A short text has few markers, so the words that English shares with others count too.
    plain = sum(map(FUNCTION_WORDS["en"].__contains__, words)) / len(words)
    if kinds >= 2 and "the" in markers and plain >= 0.22 and sample.isascii():
        return "en"

    import py3langid

    scores = dict(py3langid.rank(sample.lower()))
    if len(words) < _HEADLINE_WORDS and sum(map(str.isascii, words)) > 0.6 * len(words):
        scores = {language: scores[language] for language in _MUCH_PUBLISHED}
    best = max(scores, key=scores.__getitem__)
    # Names keep their accents in English, so only words in lower case count.
    unaccented = all(word.isascii() or word not in sample for word in words)
    if (
        unaccented
        and any(map(str.isascii, words))
        and (best == "zxx" or scores[best] - scores["en"] < _SURE_MARGIN + _MARKER_MARGIN * kinds)
    ):
        return "en"
    return best
