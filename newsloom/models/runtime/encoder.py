"""What every encoder does, whatever runs it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from threading import Lock

import numpy as np
from cachetools import LRUCache

# More than any model reads, and it bounds the tokenizer's work on text without full stops.
_LONGEST_TEXT = 4_000
_REMEMBERED = 8_192


def unit_vectors(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


class Encoder(ABC):
    """It remembers recent texts, so the sentences of many jobs can be encoded ahead in one call."""

    dimensions: int

    def __init__(self, name: str) -> None:
        self.name = name
        self._recent: LRUCache[str, np.ndarray] = LRUCache(_REMEMBERED)
        self._lock = Lock()

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 unit row for each text, rounded to the half precision that is stored."""
        texts = [text[:_LONGEST_TEXT] for text in texts]
        with self._lock:
            rows = {text: self._recent[text] for text in texts if text in self._recent}
        if new := [text for text in dict.fromkeys(texts) if text not in rows]:
            vectors = unit_vectors(self._embed(new).astype(np.float32))
            fresh = {text: row.astype(np.float16) for text, row in zip(new, vectors, strict=True)}
            rows |= fresh
            with self._lock:
                self._recent.update(fresh)
        return np.array([rows[text] for text in texts], np.float32).reshape(-1, self.dimensions)

    @abstractmethod
    def _embed(self, texts: list[str]) -> np.ndarray: ...
