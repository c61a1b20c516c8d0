"""A backbone's frozen word embeddings. They come from the hub, so artifacts need not hold them."""

import json
from collections.abc import Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer
from tokenizers.models import WordPiece

from newsloom.models.runtime.onnx_cache import cached_export
from newsloom.models.runtime.pretrained import loading, model_file

_EXPORT_VERSION = "fusion-vectors-2"
_REMEMBERED_WORDS = 25_000
_LONGEST_WORD = 40
_COMMON_PIECES = 30_000


class WordVectors:
    """One vector for a whole word, pooled from its pieces.

    So the networks take a step per word, not per piece or character, and cannot cut a word in two.
    """

    def __init__(self, backbone: str, cache: Path) -> None:
        folder = cached_export(
            cache, backbone, _EXPORT_VERSION, partial(_export, backbone), "word vectors"
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._table = np.asarray(np.load(folder / "embeddings.npy", mmap_mode="r"))
        self._special = dict(zip(("[CLS]", "[SEP]"), self._tokenizer.encode("").ids, strict=True))
        self._space = self._tokenizer.token_to_id("▁")
        # As bytes, which join several times as fast as arrays stack.
        self._vector = lru_cache(_REMEMBERED_WORDS)(lambda word: self._pool(word).tobytes())
        self.dimensions = self._table.shape[1]

    def __call__(self, words: Iterable[str]) -> np.ndarray:
        joined = bytearray().join(map(self._vector, words))
        return np.frombuffer(joined, np.float32).reshape(-1, self.dimensions)

    def _pool(self, word: str) -> np.ndarray:
        if word in self._special:
            return self._table[self._special[word]].astype(np.float32)
        pieces = self._pieces(word[:_LONGEST_WORD])
        rows = [self._table[piece].astype(np.float32) for piece in pieces if piece != self._space]
        if len(rows) == 1:
            return rows[0]
        return sum(rows, np.zeros(self.dimensions, np.float32)) / max(len(rows), 1) ** 0.5

    def _pieces(self, word: str) -> list[int]:
        model = self._tokenizer.model
        # Nothing is to be normalised or split in such a word, and that is most of the work.
        if isinstance(model, WordPiece) and word.isascii() and word.isalpha() and word.islower():
            return [piece.id for piece in model.tokenize(word)]
        return self._tokenizer.encode(f" {word}", add_special_tokens=False).ids


@lru_cache(maxsize=4)
def word_vectors(backbone: str, cache: Path) -> WordVectors:
    return WordVectors(backbone, cache)


def _export(backbone: str, folder: Path) -> None:
    pieces, model = (model_file(backbone, name) for name in ("tokenizer.json", "model.safetensors"))
    with loading(backbone):
        tokenizer = json.loads(pieces.read_bytes())
        tokenizer |= {"padding": None, "truncation": None}
        kept = _narrow(tokenizer) if tokenizer["model"].get("type") == "Unigram" else None
        with safe_open(model, "numpy") as weights:
            names = weights.keys()
            [name] = (each for each in names if each.endswith("word_embeddings.weight"))
            table = weights.get_slice(name)
            # Row by row, since the whole of a multilingual table is 400 MB.
            rows = [table[row].astype(np.float16) for row in kept or range(table.get_shape()[0])]
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    np.save(folder / "embeddings.npy", rows)


def _narrow(tokenizer: dict[str, Any]) -> list[int]:
    """Cut a vocabulary of a hundred languages down to what English and Chinese need.

    All 250,000 pieces would cost each worker 300 MB. Returns the old ids of those that stay.
    """
    pieces = tokenizer["model"]["vocab"]
    kept = [
        index
        for index, (piece, _) in enumerate(pieces)
        if index < _COMMON_PIECES or len(piece) == 1 or "一" <= piece[-1] <= "鿿"
    ]
    tokenizer["model"]["vocab"] = [pieces[index] for index in kept]
    tokenizer["added_tokens"] = []
    return kept
