"""Sentences to unit vectors, on ONNX Runtime for a CPU and on torch for a GPU."""

from pathlib import Path

from newsloom.models.encoding.encoder import Encoder

__all__ = ["Encoder", "load_encoder"]


def load_encoder(name: str, cache: Path, device: str, threads: int) -> Encoder:
    """`name` is a sentence-transformers model on Hugging Face, or a folder holding one."""
    if device == "cuda":
        from newsloom.models.encoding.torch_encoder import TorchEncoder

        return TorchEncoder(name, device)
    from newsloom.models.encoding.onnx_encoder import OnnxEncoder

    return OnnxEncoder(name, cache, threads)
