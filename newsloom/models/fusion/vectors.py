"""A backbone's frozen word embeddings. They come from the hub, so artifacts need not hold them."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from newsloom.models.encoding.onnx_cache import cached_export, run_export

EXPORT_MODULE = "newsloom.models.fusion.export"
_EXPORT_VERSION = "fusion-vectors-1"
_REMEMBERED_WORDS = 10_000
_LONGEST_WORD = 40


class WordVectors:
    """One vector for a whole word, pooled from its pieces.

    So the networks take a step per word, not per piece or character, and cannot cut a word in two.
    """

    def __init__(self, backbone: str, cache: Path) -> None:
        folder = cached_export(
            cache,
            backbone,
            _EXPORT_VERSION,
            lambda target: run_export(EXPORT_MODULE, backbone, target),
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._table = np.asarray(np.load(folder / "embeddings.npy", mmap_mode="r"))
        self._special = json.loads((folder / "special.json").read_text())
        self._space = self._tokenizer.token_to_id("▁")
        self._vector = lru_cache(_REMEMBERED_WORDS)(self._pool)
        self.dimensions = self._table.shape[1]

    def __call__(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self._vector(word) for word in words])

    def _pool(self, word: str) -> np.ndarray:
        if word in self._special:
            return self._table[self._special[word]].astype(np.float32)
        pieces = self._tokenizer.encode(f" {word[:_LONGEST_WORD]}", add_special_tokens=False).ids
        rows = self._table[[piece for piece in pieces if piece != self._space]]
        return rows.sum(axis=0, dtype=np.float32) / max(len(rows), 1) ** 0.5


@lru_cache(maxsize=4)
def word_vectors(backbone: str, cache: Path) -> WordVectors:
    return WordVectors(backbone, cache)
