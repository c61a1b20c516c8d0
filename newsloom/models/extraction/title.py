"""A story's title."""

from collections.abc import Collection, Sequence

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.corrections import OVERTAKEN
from newsloom.models.extraction.story import Story, in_script
from newsloom.models.text.facts import FactJudge, read_statement

# Below this, another article's headline is about something other than the opening.
_ON_THE_OPENING = 0.1
# What a headline gains by being over the opening in its own article, and loses by being quoted in
# the summary, by asking a question, and for each day that it is older than the opening.
_OWN, _QUOTED, _QUESTION, _A_DAY = 0.3, 1.0, 0.3, 0.2


def choose_title(
    story: Story, sentences: Sequence[Sentence], judge: FactJudge, unfit: Collection[str] = ()
) -> str:
    """The headline that best tells the opening, but for the `unfit`; or else the opening.

    Among equals, the newest.
    """
    said = [each.text for each in sentences]
    opener = [each.id for each in story.articles].index(sentences[0].sources[0].document)
    own_headline = story.analyses[opener].headline
    if own_headline and sentences[0].sources[0].field == "title":
        # Another headline above it would tell the news twice, while a card prints this one once.
        return in_script(own_headline.text, story.script)
    offered = story.headlines | {opener: own_headline}
    fit = {article: each for article, each in offered.items() if each and each.text not in unfit}
    if not fit:
        return said[0]
    headlines, own = list(fit.values()), np.equal(list(fit), opener)
    texts = [each.text for each in headlines]
    values = {n.value for text in said for n in read_statement(text, story.language).numbers}
    unsaid = np.array([bool({n.value for n in each.numbers} - values) for each in headlines])
    if len(story.articles) == 1 and not unsaid[0]:
        return texts[0]

    told, _, overtaken = judge.compare([*said, *texts], [*said, *texts])
    summary, titles = slice(len(said)), slice(len(said), None)
    on_opening = (told[0, titles] + told[titles, 0]) / 2
    sound = (overtaken[titles, summary].max(axis=1) <= OVERTAKEN) & (
        own | (on_opening >= _ON_THE_OPENING)
    )
    if not sound.any():
        return said[0]
    quoted = {each.sources[0] for each in sentences}
    days_older = (story.hours[opener] - story.hours[list(fit)]) * (story.hours[list(fit)] > 0) / 24
    scores = (
        on_opening
        + told[summary, titles].max(axis=0) / 2
        + [each.report * each.worth / 6 - _QUOTED * (each.span in quoted) for each in headlines]
        + _OWN * own
        - unsaid / 3
        - _QUESTION * np.array(["?" in text or "？" in text for text in texts])
        - _A_DAY * days_older.clip(0, 3)
    )
    return in_script(texts[np.where(sound, scores, -np.inf).round(3).argmax()], story.script)
