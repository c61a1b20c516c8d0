"""Everything that is known of a few sentences before their order is chosen."""

from collections.abc import Mapping, Sequence
from types import ModuleType

import numpy as np

from newsloom.models.coherence.grid import Array, Grid, project
from newsloom.models.coherence.reading import (
    MENTION_TRAITS,
    MOST_CUES,
    MOST_MENTIONS,
    PARTS,
    Reading,
    read,
)
from newsloom.models.coherence.tokens import Lexicon

# How many directions of a sentence's vector meet those of the next sentence.
AXES = 24
# Two of the columns of "pair".
OVERLAP, COSINE = 0, len(PARTS) ** 2

Features = dict[str, Array]


class Describer:
    """Makes the features of one method from the part of an artifact that is not the SVM's."""

    def __init__(
        self,
        arrays: Mapping[str, np.ndarray],
        language: str,
        xp: ModuleType = np,
        device: str = "cpu",
    ) -> None:
        self._arrays = arrays
        self._grid = Grid(arrays, xp, device)
        self._lexicon = Lexicon(arrays, language) if "lexicon_words" in arrays else None

    def read(self, sentences: Sequence[str]) -> list[Reading]:
        """The grid alone reads no words."""
        return [read(each, self._lexicon) for each in sentences] if self._lexicon else []

    def describe(self, readings: Sequence[Reading], vectors: np.ndarray) -> Features:
        grid = self._grid.transitions(project(vectors, self._arrays))
        if not readings:
            return {"grid": grid}
        flags = np.array([reading.flags for reading in readings], dtype=np.float32)
        cues = np.zeros((len(readings), MOST_CUES), dtype=np.int32)
        for row, reading in zip(cues, readings, strict=True):
            row[: len(reading.cues)] = reading.cues
        return {
            "grid": grid,
            "sentence": np.hstack([flags, 3 * (vectors - self._arrays["mean"])]),
            "outline": np.hstack([flags, project(vectors, self._arrays, "axes") / 3]),
            "cues": cues,
            "pair": _pairs(readings, vectors),
            **_mentions(readings),
        }


def _mentions(readings: Sequence[Reading]) -> Features:
    """Each mention's traits, and as a bit mask the other sentences that would make it known."""
    holders: dict[str, int] = {}
    for index, reading in enumerate(readings):
        people = ("@he", "@she", "@speaker") if reading.playing("full") else ()
        for word in (*reading.words, *reading.mentions, *people):
            holders[word] = holders.get(word, 0) | 1 << index
    traits = np.zeros((len(readings), MOST_MENTIONS, MENTION_TRAITS), dtype=np.int32)
    providers = np.zeros((len(readings), MOST_MENTIONS), dtype=np.int64)
    for index, reading in enumerate(readings):
        if count := len(reading.mentions):
            traits[index, :count] = list(reading.mentions.values())
            providers[index, :count] = [holders[word] & ~(1 << index) for word in reading.mentions]
    return {"traits": traits, "providers": providers}


def _pairs(readings: Sequence[Reading], vectors: np.ndarray) -> np.ndarray:
    """[a, b, feature], for a before b."""
    shared = _shared_words(readings)
    overlap = shared[:, :, 0]
    repeated_words = overlap / np.maximum(overlap.diagonal(), 0.5)
    phrases = np.array([[len(a.phrases & b.phrases) for b in readings] for a in readings])
    repeated_phrases = phrases / phrases.diagonal()
    cosine = vectors @ vectors.T
    likeness = [
        3 * cosine - 1,
        3 * np.maximum(cosine - 0.5, 0),
        6 * np.maximum(cosine - 0.75, 0),
        6 * np.maximum(0.2 - cosine, 0),
        overlap == 0,
        2 * repeated_words,
        2 * repeated_words.T,
        repeated_words > 0.5,
        repeated_phrases,
        repeated_phrases.T,
        np.log1p(phrases),
        phrases > 2,
    ]
    times = np.array([reading.times for reading in readings])
    later = np.nan_to_num(np.sign(times[None] - times[:, None]))
    same_time = times[None] == times[:, None]
    columns = [np.sqrt(shared), np.stack(likeness, axis=-1), later, same_time]
    return np.concatenate(columns, axis=-1, dtype=np.float32)


def _shared_words(readings: Sequence[Reading]) -> np.ndarray:
    """[a, b, part in a and part in b]: the summed rarity of the words that play those parts."""
    columns: dict[str, int] = {}
    cells = [
        (index, part, columns.setdefault(word, len(columns)), rarity)
        for index, reading in enumerate(readings)
        for word, (rarity, parts) in reading.words.items()
        for part in parts
    ]
    size = len(readings)
    played = np.zeros((size, len(PARTS), len(columns)), dtype=np.float32)
    if cells:
        *where, rarities = zip(*cells, strict=True)
        played[tuple(where)] = np.sqrt(rarities)
    rows = played.reshape(size * len(PARTS), len(columns))
    shared = (rows @ rows.T).reshape(size, len(PARTS), size, len(PARTS))
    return shared.transpose(0, 2, 1, 3).reshape(size, size, -1)
