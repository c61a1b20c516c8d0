"""The other articles that can be cited for a chosen sentence."""

from dataclasses import replace

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.signals import Signals
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.support import supporters

_ALIKE_COSINE = 0.5
_MOST_COMPARED = 6


def cite(signals: Signals, line: int, judge: FactJudge) -> Sentence:
    """The line's sentence, with a span for each other article that states all that it does."""
    lines = signals.story.lines
    sentence = lines[line].sentence
    alike = [lines[other].sentence for other in _most_alike(signals, line)]
    stating = supporters(sentence.text, [each.text for each in alike], judge)
    spans = [span for each in alike if each.text in stating for span in each.sources]
    return replace(sentence, sources=tuple(dict.fromkeys([*sentence.sources, *spans])))


def _most_alike(signals: Signals, line: int) -> list[int]:
    """The closest line of each of the closest other articles."""
    article = signals.story.article
    if article[0] == article[-1]:
        return []
    cosines = signals.cosines(line) * (article != article[line])
    close = np.flatnonzero(cosines > _ALIKE_COSINE)
    found: dict[int, int] = {}
    for other in close[np.argsort(-cosines[close], kind="stable")].tolist():
        found.setdefault(article[other], other)
        if len(found) == _MOST_COMPARED:
            break
    return list(found.values())
