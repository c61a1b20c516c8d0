"""The encoder on a CPU, with 8-bit weights."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from newsloom.models.runtime.encoder import Encoder
from newsloom.models.runtime.onnx_cache import cached_export, open_session, run_export

_EXPORT_VERSION = "2"


class OnnxEncoder(Encoder):
    """Encodes each sentence alone.

    Activations are quantised over the whole input, so in a batch a vector would depend on its
    neighbours, and a summary on what else was in the queue. Alone, there is no padding either.
    """

    def __init__(self, name: str, cache: Path, threads: int) -> None:
        super().__init__(name)
        folder = cached_export(
            cache,
            name,
            _EXPORT_VERSION,
            lambda target: run_export("newsloom.models.runtime.export", name, target),
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._session = open_session(folder / "model.onnx")
        self._map = ThreadPoolExecutor(threads).map if threads > 1 else map
        self.dimensions = len(self._embed_one("."))

    def _embed(self, texts: list[str]) -> np.ndarray:
        return np.stack(list(self._map(self._embed_one, texts)))

    def _embed_one(self, text: str) -> np.ndarray:
        tokens = np.array([self._tokenizer.encode(text).ids or [0]], dtype=np.int64)
        return self._session.run(None, {"tokens": tokens})[0][0]
