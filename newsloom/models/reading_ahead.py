"""The early steps of several short articles' summaries, each step for all of them in a row.

For one short article, a step's code takes longer to reach the processor's caches than to run. Every
result here is remembered by the function that gives it, so the stages find it and are unchanged.
"""

from collections.abc import Sequence

from newsloom.models.extraction.teasers import TEASER_SENTENCES
from newsloom.models.text.analysis import Analysis, judge_ahead
from newsloom.models.text.facts import FactJudge, read_statement
from newsloom.models.text.mentions import cast_of
from newsloom.models.text.roots import roots_of

# Fewer than the judge of facts and `cast_of` remember, and read between two pauses.
AT_ONCE = 16
# In a longer article, many sentences never become candidates.
LONGEST_CHARS = 2_500
# Coherence judges the sentences of a summary without their article, and most are among these.
_USUALLY_QUOTED = 3


def read_ahead(articles: Sequence[tuple[Analysis, FactJudge]]) -> None:
    """Each is the only article of its story. A teaser is only split and judged."""
    judge_ahead([analysis for analysis, _ in articles], _USUALLY_QUOTED)
    searched = [each for each in articles if len(each[0].reports) > TEASER_SENTENCES]
    for read in (read_statement, roots_of):
        for analysis, _ in searched:
            for sentence in analysis.reports:
                read(sentence.text, analysis.language)
    for analysis, _ in searched:
        cast_of(analysis).mentions(len(analysis.sentences) - 1)
    for analysis, facts in searched:
        titles = filter(None, [analysis.title, analysis.article.title])
        texts = [*(each.text for each in analysis.reports), *titles]
        facts.compare(texts, texts)
