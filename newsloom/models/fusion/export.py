"""Prepares what the CPU needs: `export BACKBONE FOLDER`.

The folder gets the backbone's word embeddings or, if it holds a generator, that as 8-bit ONNX.
"""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from newsloom.artifact import Artifact
from newsloom.errors import ModelError
from newsloom.models.encoding.onnx_cache import EXPLAINED
from newsloom.models.encoding.pretrained import loading
from newsloom.models.fusion.layout import CLS, FEATURE_OFFSETS, SEP
from newsloom.models.fusion.network import Network


def export_vectors(backbone: str, folder: Path) -> None:
    from transformers import AutoModel, AutoTokenizer

    with loading(backbone):
        tokenizer = AutoTokenizer.from_pretrained(backbone)
        table = AutoModel.from_pretrained(backbone).get_input_embeddings().weight
    tokenizer.backend_tokenizer.no_padding()
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    special = {CLS: tokenizer.cls_token_id, SEP: tokenizer.sep_token_id}
    (folder / "special.json").write_text(json.dumps(special))
    np.save(folder / "embeddings.npy", table.detach().half().numpy())


def export_generator(file: Path) -> None:
    network = Network.of(Artifact.from_bytes(file.read_bytes(), file.name))
    shape = network.shape
    past = torch.zeros(1, shape.heads, 2, shape.width // shape.heads)
    caches = [f"past_{index}" for index in range(2 * shape.layers)]
    full = file.with_name("full.onnx")
    torch.onnx.export(
        network,
        (
            torch.zeros(1, 3, shape.width),
            torch.zeros(1, 3, len(FEATURE_OFFSETS), dtype=torch.int64),
            torch.zeros(1, 3, 5),
            *[past.clone() for _ in caches],
        ),
        full,
        input_names=["vectors", "rows", "mask", *caches],
        dynamic_axes={"vectors": {1: "new"}, "rows": {1: "new"}, "mask": {1: "new", 2: "all"}}
        | {name: {2: "past"} for name in caches},
        opset_version=20,
        dynamo=False,
    )
    quantize_dynamic(
        full,
        file.with_name("model.onnx"),
        op_types_to_quantize=["MatMul"],
        per_channel=True,
        weight_type=QuantType.QInt8,
    )
    full.unlink()
    file.unlink()


if __name__ == "__main__":
    generator = Path(sys.argv[2]) / "generator.safetensors"
    try:
        if generator.exists():
            export_generator(generator)
        else:
            export_vectors(sys.argv[1], generator.parent)
    except ModelError as error:
        print(f"\n{error}", file=sys.stderr)
        sys.exit(EXPLAINED)
