"""What a summary's sources add: features for its score, and rules for its order."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from newsloom.domain import Article, Precedence, Sentence
from newsloom.models.coherence.search import Costs, Steps
from newsloom.models.runtime.feature_network import as_columns
from newsloom.models.text.analysis import Analysis, analyse
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import NEEDS, Judges

_MOST_HEADLINES = 8
# What a step costs if it breaks a precedence.
_FORBIDDEN = 1_000.0


class Sources:
    """Where the sentences of a summary come from. They are named by their index."""

    def __init__(
        self, cited: Sequence[Sentence], story: Sequence[Article], judges: Judges, facts: FactJudge
    ) -> None:
        self.texts = [sentence.text for sentence in cited]
        self._spans = [sentence.sources[0] for sentence in cited]
        by_id = {article.id: article for article in story}
        analyses = [analyse(by_id[span.document], judges) for span in self._spans]
        numbers, rows = zip(*map(_in_article, cited, analyses), strict=True)
        places, documents = np.array(numbers), np.array([span.document for span in self._spans])
        follows = (places == places[:, None] + 1) & (places > 0)
        self._neighbours = follows & (documents[:, None] == documents)

        sample = in_reading_order(story)[:: 1 + (len(story) - 1) // _MOST_HEADLINES]
        told = facts.compare(self.texts, [each.title or each.text[:200] for each in sample]).told
        self._own = {name: np.array(values) for name, values in as_columns(rows).items()}
        self._own |= {"tells_headlines": told.mean(axis=1), "tells_a_headline": told.max(axis=1)}

    def features(self, steps: Steps) -> dict[str, np.ndarray]:
        found = {name: values[steps.sentence] for name, values in self._own.items()}
        later = steps.previous >= 0
        follows = self._neighbours[steps.previous, steps.sentence] & later
        # A lead, or what the headlines say, is good as the opening and a repeat after it.
        again = {f"later_{n}": found[n] * later for n in ("source_is_lead", "tells_headlines")}
        return found | again | {"parted": found["leans"] * ~follows}

    def rules(self, precedences: Sequence[Precedence]) -> Costs:
        """Obey the precedences, and keep sentences together that were neighbours in an article.

        "He said" after any other sentence would put words in another's mouth.
        """
        adjacent, needed = self._neighbours.copy(), self._neighbours.copy()
        for each in precedences:
            if each.earlier in self._spans and each.later in self._spans:
                pair = self._spans.index(each.earlier), self._spans.index(each.later)
                needed[pair] = True
                adjacent[pair] |= each.adjacent

        def costs(steps: Steps) -> np.ndarray:
            before, previous, sentence = steps
            too_early = (needed.T[sentence] & ~before).any(axis=1)
            parted = adjacent.any(axis=0)[sentence] & ~adjacent[previous, sentence]
            return _FORBIDDEN * (too_early | parted)[:, None]

        return costs


def _in_article(sentence: Sentence, analysis: Analysis) -> tuple[int, dict[str, float]]:
    """Its source's number in the article, which is -1 for a headline, and its features."""
    span = sentence.sources[0]
    if span.field == "title":
        number, original = -1, analysis.headline
    else:
        middle = (span.start + span.end) / 2
        number = bisect_left(analysis.sentences, middle, key=lambda each: each.span.end)
        original = next(iter(analysis.sentences[number:]), None)
    return number, {
        "source_junk": 1 - original.report if original else 1,
        "source_worth": original.worth if original else 0,
        # The chance that it needs the sentence before it in its article, or more.
        "leans": original.needs[NEEDS.index("previous") :].sum() if original else 0,
        "source_place": np.log1p(np.clip(number, 0, 30)),
        "source_is_lead": number == 0,
        "source_is_headline": number < 0,
        "cut": max(0, 1 - len(sentence.text) / max(span.end - span.start, 1)),
        "cited": np.log(min(len(sentence.sources), 5)),
    }
