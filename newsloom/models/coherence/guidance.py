"""What a summary's sources say about its order. It steers the search, and is not in the score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from newsloom.domain import Article, Sentence
from newsloom.models.coherence.reading import Reading
from newsloom.models.coherence.scoring import Tables

# In units of the SVM's score.
_SAME_ARTICLE = 2.0
_NEIGHBOURS = 1.5
_EARLIER_DAY = 0.3
_DEPTH = 0.5
_UNINTRODUCED = 3.0
# Characters between two sentences that were neighbours, and in a typical lead.
_GAP = 8
_LEAD = 200
_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Origins:
    """For each sentence: its article, where it starts and ends there, and the day or NaN."""

    article: np.ndarray
    start: np.ndarray
    end: np.ndarray
    day: np.ndarray

    @classmethod
    def of(cls, sentences: Sequence[Sentence], articles: Sequence[Article]) -> Self:
        days = {a.id: a.published.timestamp() // _SECONDS_A_DAY for a in articles if a.published}
        spans = [sentence.sources[0] for sentence in sentences]
        return cls(
            np.array([span.document for span in spans]),
            np.array([span.start for span in spans]),
            np.array([span.end for span in spans]),
            np.array([days.get(span.document, np.nan) for span in spans]),
        )

    def __getitem__(self, chosen: list[int]) -> Self:
        return type(self)(*(each[chosen] for each in vars(self).values()))


def follow_sources(tables: Tables, origins: Origins) -> Tables:
    """Favour each article's own order, earlier days first, and a lead to open with."""
    same = origins.article[:, None] == origins.article
    gap = origins.start - origins.end[:, None]
    later = np.where(
        same,
        _SAME_ARTICLE * (origins.start > origins.start[:, None]),
        _EARLIER_DAY * np.nan_to_num(np.sign(origins.day - origins.day[:, None])),
    )
    depth = np.log1p(origins.start / _LEAD)
    return replace(
        tables,
        later=tables.later + later,
        adjacent=tables.adjacent + _NEIGHBOURS * (same & (gap >= 0) & (gap <= _GAP)),
        opening=tables.opening - _DEPTH * depth[:, None],
    )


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
