"""What is worth quoting of a feed's teaser, and whether its headline has to go first."""

import re
from collections.abc import Sequence

from newsloom.models.text.analysis import AnalysedSentence
from newsloom.models.text.judge import NEEDS
from newsloom.models.text.roots import roots_of, told_share
from newsloom.models.text.sentences import ends_sentence

# An article of no more sentences than this is a teaser, whose news may be in its headline alone.
TEASER_SENTENCES = 3
_STANDS_ALONE = 0.35
# On the sentence judge's scale. It marks headlines down for their style, by about the margin.
_HEADLINE_MARGIN, _EMPTY, _NEWS = 0.5, 0.3, 1.2
_LITTLE_TOLD = 0.35
_FEW_NEW_WORDS = 2
_OPEN_ENDED = re.compile(
    r"(?:[,;:–—-]| (?:an?|the|and|or|but|of|with|from|its|their|than|because|whether|[b-z]))$"
)


def needs_headline(teaser: AnalysedSentence, headline: AnalysedSentence) -> bool:
    """It leans on the headline, as "The move comes after a strike" does, or lacks its news."""
    if _only_retells(teaser, headline):
        return True
    if teaser.needs[NEEDS.index("nothing")] < _STANDS_ALONE:
        return True
    lacks_news = told_share(headline.text, teaser.text, headline.language) < _LITTLE_TOLD
    # A Chinese headline is seldom a sentence, and its lead seldom leaves the news out.
    margin = -_HEADLINE_MARGIN if headline.language == "zh" else _HEADLINE_MARGIN
    return lacks_news and headline.worth > max(_NEWS, teaser.worth - margin)


def worth_adding(teaser: Sequence[AnalysedSentence], headline: AnalysedSentence) -> int:
    """How many of its sentences to quote after the headline. The rest are quips, or retell it."""
    count = len(teaser)
    while count and _adds_nothing(teaser[count - 1], headline):
        count -= 1
    return count


def is_cut_off(last: AnalysedSentence) -> bool:
    """Whether a feed ended its teaser in mid-sentence, without an ellipsis to say so.

    Many English feeds leave out the last full stop, but Chinese ones do not.
    """
    if ends_sentence(last.text):
        return False
    return last.language == "zh" or (last.language == "en" and bool(_OPEN_ENDED.search(last.text)))


def _adds_nothing(sentence: AnalysedSentence, headline: AnalysedSentence) -> bool:
    is_quip = sentence.worth < _EMPTY and not sentence.numbers
    return (is_quip and headline.worth > _NEWS) or _only_retells(sentence, headline)


def _only_retells(sentence: AnalysedSentence, headline: AnalysedSentence) -> bool:
    own, titled = (set(roots_of(each.text, headline.language)) for each in (sentence, headline))
    has_new_figure = {n.value for n in sentence.numbers} - {n.value for n in headline.numbers}
    is_shorter = len(own) < len(titled)
    new = len(own - titled)
    return is_shorter and new <= min(_FEW_NEW_WORDS, len(own) / 3) and not has_new_figure
