"""Wording that ties a sentence to the one before it, or to the outlet that printed it.

Each of these is too rare for the sentence judge or the reader to learn from its words.
"""

import re

from newsloom.lexical.scripts import fold

_BOUND = re.compile(
    r"(?:But|However|Still,|Yet|Instead|Nevertheless|For (?:example|instance)|Specifically)\b"
    r"|其中|例如|比如|因此|所以|于是|届时|分别|不过|但是?|然而|[二三四五]是|其次"
)
# "The pair" are the two that its own article named, and 报导指出 goes on with its last source.
_OF_ITS_ARTICLE = re.compile(
    r"The (?:pair|duo|two)\b(?! [a-z]+s\b)"
    r"|(?:[该这][篇则]?)?(?:报[道导]|文章)[还也并又中]?(?:称|指|说|引述|提到|表示)"
)
# Under another masthead, "we" are someone else, and a question at a briefing is no news.
_OUTLETS_VOICE = re.compile(
    r"本[刊报台网]|记者(?:提问|问|询问)|^[^\"“‘]*\b(?:my colleagues?|this (?:story|newsletter)|we "
    r"(?:discuss|hear|look|explain|report))|^(?:Plus[:,]|Our |On this episode)|, and more\.?$",
    re.IGNORECASE,
)


def is_bound(text: str) -> bool:
    """It answers or goes on from the sentence before it, and misleads after any other."""
    return _BOUND.match(fold(text)) is not None


def needs_its_article(text: str) -> bool:
    """It points at something that only its own article is sure to have told."""
    return _OF_ITS_ARTICLE.match(fold(text)) is not None


def is_outlets_voice(text: str) -> bool:
    return _OUTLETS_VOICE.search(fold(text)) is not None
