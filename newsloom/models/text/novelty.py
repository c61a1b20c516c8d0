"""Which sentences are news to a reader who has been told others."""

from collections.abc import Sequence

import numpy as np

from newsloom.domain import Article
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.numbers import read_numbers, tolls
from newsloom.models.text.plans import carries_out
from newsloom.models.text.sentences import sentence_texts

# Above even odds, because each of many told sentences has its chance to look alike, and because a
# missed verdict costs a reader more than a repeat does.
_TOLD = 0.75
_STATED = 0.5
_OVERTAKEN = 0.4
_BACKGROUND_CHARS = 6_000


def find_news(
    judge: FactJudge, sentences: Sequence[str], told: Sequence[str], background: Sequence[Article]
) -> list[tuple[int, bool]]:
    """The place of each sentence that is news, and whether it corrects one that was `told`.

    What the `background` articles state is not news either: it was there when the story broke,
    and has only now found room in the summary. A toll that none of them has is always news.
    """
    language = judge.language
    earlier = list(told)
    for article in background:
        earlier += sentence_texts(article.text[:_BACKGROUND_CHARS], language)
    relations = judge.compare(earlier, sentences)
    overtaken = relations.overtaken > _OVERTAKEN
    done = [
        [carries_out(old, new, language, alike) for new, alike in zip(sentences, row, strict=True)]
        for old, row in zip(earlier, relations.told, strict=True)
    ]
    same = relations.stated > _STATED
    same[: len(told)] |= relations.told[: len(told)] > _TOLD
    # That a plan was carried out is news, though it corrects nothing.
    repeats, corrects = (
        same & ~overtaken & ~np.reshape(done, same.shape).astype(bool),
        overtaken[: len(told)],
    )

    known = {number.value for text in earlier for number in read_numbers(text, language)}
    counted = {kind for text in told for kind in tolls(text, language)}
    news = []
    for place, text in enumerate(sentences):
        new_tolls = {kind for kind, n in tolls(text, language).items() if n.value not in known}
        if new_tolls or not repeats[:, place].any():
            news.append((place, bool(corrects[:, place].any() or new_tolls & counted)))
    return news
