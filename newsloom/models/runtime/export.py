"""Turns an encoder or the cross-encoder into an 8-bit ONNX graph: `export NAME FOLDER`."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer
from tokenizers import Tokenizer

from newsloom.errors import ModelError
from newsloom.garbage import collect_rarely
from newsloom.models.runtime.onnx_cache import EXPLAINED
from newsloom.models.runtime.pretrained import CROSS_ENCODER, load_pretrained


class _WholeModel(torch.nn.Module):
    """Every module of the model, so that its own pooling and projection are kept."""

    def __init__(self, model: SentenceTransformer) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        features = {"input_ids": tokens, "attention_mask": torch.ones_like(tokens)}
        return self.model(features)["sentence_embedding"]


class _Entailment(torch.nn.Module):
    """The cross-encoder's probability that the first text of a pair entails the second."""

    def __init__(self, model: CrossEncoder) -> None:
        super().__init__()
        self.model = model.model

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        chances = self.model(tokens).logits.softmax(dim=1)
        return chances[:, self.model.config.label2id["entailment"]]


def export(name: str, folder: Path) -> None:
    kinds: tuple[Any, Any] = (SentenceTransformer, _WholeModel)
    load, network = (CrossEncoder, _Entailment) if name == CROSS_ENCODER else kinds
    eager = {"attn_implementation": "eager"}
    model = load_pretrained(name, partial(load, device="cpu", model_kwargs=eager))
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    full = folder / "full.onnx"
    torch.onnx.export(
        network(model).eval(),
        (torch.tensor([tokenizer.encode("An example sentence to trace.").ids]),),
        full,
        input_names=["tokens"],
        dynamic_axes={"tokens": {1: "length"}},
        opset_version=20,
        dynamo=False,
    )
    # Without VNNI, x86 sums pairs of products in 16 bits, which full-range weights overflow.
    quantize_dynamic(
        full,
        folder / "model.onnx",
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    full.unlink()


if __name__ == "__main__":
    collect_rarely()
    try:
        export(sys.argv[1], Path(sys.argv[2]))
    except ModelError as error:
        print(f"\n{error}", file=sys.stderr)
        sys.exit(EXPLAINED[type(error)])
