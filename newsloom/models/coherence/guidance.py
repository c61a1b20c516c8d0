"""What a summary's sources say about its order. It steers the search, and is not in the score."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from newsloom.domain import Article, Draft, Sentence
from newsloom.models.coherence.reading import Reading
from newsloom.models.coherence.scoring import Tables
from newsloom.models.extraction.standalone import Standing, standing
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.words import content_stems

# Fitted to the orders of the writers of DUC 2003, DUC 2006 and MultiLing summaries, and rounded.
# The SVM learned from whole articles, and says less about sentences cut from several.
_SVM = 0.5
_BACKWARDS = 5.0
_NEIGHBOURS = 3.0
_EARLIER = 1.5
_PYRAMID = 2.0
_SUBTOPIC = 4.0
_MAIN_EVENT = 10.0
_UNINTRODUCED = 8.0
_FORBIDDEN = 1_000.0
# Characters, at most, between two sentences that were neighbours.
_GAP = 200
_LEAD_CHARS = {"en": 250, "zh": 80}
_MOST_LEADS = 12
_SECONDS_A_DAY = 86_400


class Sources:
    """Where the sentences of a draft come from. They are named by their index in the draft."""

    def __init__(self, draft: Draft, articles: Sequence[Article]) -> None:
        self._sentences = draft.sentences
        self._articles = {article.id: article for article in articles}
        lead = _LEAD_CHARS[draft.language]
        sample = in_reading_order(articles)[:: 1 + (len(articles) - 1) // _MOST_LEADS]
        openings = [f"{a.title[:lead]} {a.text[:lead]}" for a in sample]
        self._in_leads = Counter(
            stem for opening in openings for stem in set(content_stems(opening, draft.language))
        )
        self.dependent = {
            index
            for index, sentence in enumerate(draft.sentences)
            if standing(sentence.text, draft.language) is Standing.DEPENDENT
        }

    def guide(
        self, tables: Tables, block: list[int], readings: Sequence[Reading], vectors: np.ndarray
    ) -> Tables:
        """Open with the main event, go from news to detail, and keep each subtopic together.

        Each article's own order counts too, and between articles, the one published earlier.
        """
        sentences = [self._sentences[index] for index in block]
        spans = [sentence.sources[0] for sentence in sentences]
        article = np.array([span.document for span in spans])
        start = np.array([span.start for span in spans])
        published = [self._articles[span.document].published for span in spans]
        day = np.array([p.timestamp() / _SECONDS_A_DAY if p else np.nan for p in published])
        news = np.array([self._news(reading) for reading in readings])
        news /= max(news.max(), 1e-9)
        # Were keeping an article's order rewarded, all its sentences would crowd to the front.
        backwards = (article[:, None] == article) & (start < start[:, None])
        later = (
            _EARLIER * np.nan_to_num(np.tanh(day - day[:, None]))
            + _PYRAMID * (news[:, None] - news)
            - _BACKWARDS * backwards
        )

        # "He said" after any other sentence than its own would put words in another's mouth.
        neighbours = np.array([[self._neighbours(a, b) for b in sentences] for a in sentences])
        dependent = np.array([index in self.dependent for index in block])
        bound = neighbours & dependent & ~np.eye(len(block), dtype=bool)
        parted = (bound.any(axis=0) | bound.any(axis=1)[:, None]) & ~bound

        adjacent = _NEIGHBOURS * neighbours + _SUBTOPIC * vectors @ vectors.T
        opens = _MAIN_EVENT * news - _FORBIDDEN * dependent
        return replace(
            tables,
            later=_SVM * tables.later + later,
            adjacent=_SVM * tables.adjacent + adjacent - _FORBIDDEN * parted,
            opening=_SVM * tables.opening + opens[:, None] / len(block) ** 0.5,
            placed=_SVM * tables.placed,
            unknown=_SVM * tables.unknown,
        )

    def _neighbours(self, first: Sentence, second: Sentence) -> bool:
        return any(
            a.document == b.document
            and 0 <= b.start - a.end <= _GAP
            and not any(map(str.isalnum, self._articles[a.document].text[a.end : b.start]))
            for a in first.sources
            for b in second.sources
        )

    def _news(self, reading: Reading) -> float:
        """How much a sentence tells of what the headlines and leads agree on."""
        told = sum(self._in_leads[word] for word in reading.words)
        return told / (len(reading.words) + 10)


def introduce_names(tables: Tables, readings: Sequence[Reading]) -> Tables:
    """Penalise a bare surname before every sentence that gives the name in full."""
    full = [reading.playing("full") for reading in readings]
    needs = [
        [
            sum(1 << index for index, names in enumerate(full) if name in names)
            for name in sorted(reading.playing("bare"))
        ]
        for reading in readings
    ]
    providers = np.zeros((len(tables.providers), max(map(len, needs), default=0)), dtype=np.int64)
    for row, masks in zip(providers, needs, strict=False):
        row[: len(masks)] = masks
    return replace(
        tables,
        providers=np.hstack([tables.providers, providers]),
        unknown=np.hstack([tables.unknown, -_UNINTRODUCED * (providers != 0)]),
    )
