"""Where one process runs its networks: on ONNX Runtime for a CPU, and on torch for a GPU."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from newsloom.errors import HostError, ModelError
from newsloom.models.runtime.encoder import Encoder

__all__ = ["Encoder", "Runtime", "load_encoder"]

# Or else ONNX Runtime reports its use to Microsoft. It reads this as it loads, and its function
# for the same purpose comes too late for the first report.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


@dataclass
class Runtime:
    """`device` is "cpu" or "cuda". Models exported for ONNX Runtime are kept under `cache`."""

    cache: Path
    english_encoder: str
    multilingual_encoder: str
    device: str = "cpu"
    threads: int = 1
    # Those that are loaded, by name.
    encoders: dict[str, Encoder] = field(default_factory=dict, repr=False)

    def encoder_name(self, language: str) -> str:
        """The configured encoder. A trained artifact names its own instead."""
        return self.english_encoder if language == "en" else self.multilingual_encoder

    def encoder(self, name: str) -> Encoder:
        if name not in self.encoders:
            try:
                self.encoders[name] = load_encoder(name, self.cache, self.device, self.threads)
            except ModelError as error:
                configured = name in (self.english_encoder, self.multilingual_encoder)
                if configured and not isinstance(error, HostError):
                    raise HostError(str(error)) from error  # The host's settings name it.
                raise
        return self.encoders[name]


def load_encoder(name: str, cache: Path, device: str, threads: int) -> Encoder:
    """`name` is a sentence-transformers model on Hugging Face, or a folder holding one."""
    if device == "cuda":
        from newsloom.models.runtime.torch_encoder import TorchEncoder

        return TorchEncoder(name, device)
    from newsloom.models.runtime.onnx_encoder import OnnxEncoder

    return OnnxEncoder(name, cache, threads)
