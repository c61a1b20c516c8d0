"""`transformer.Network` as an 8-bit ONNX graph.

It is assembled straight from an artifact's arrays, in ONNX Runtime's fused operators. Tracing the
network instead would cost each new version an import of torch and a file in the cache.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from newsloom.artifact import Artifact
from newsloom.models.fusion.layout import FEATURE_OFFSETS
from newsloom.models.runtime.storage import quantize, unpack

_CONTRIB = "com.microsoft"
# Without VNNI, x86 sums pairs of products in 16 bits, which full-range weights overflow.
_LARGEST_WEIGHT = 63


def build_graph(artifact: Artifact) -> bytes:
    """Takes `vectors`, `rows`, `mask` and each layer's past keys and values, as `Network` does."""
    shape, graph = artifact.card.settings["shape"], _Graph(artifact)
    inputs = ["vectors", "rows", "mask"]
    [rows] = graph.add("Add", ["rows", graph.constant(FEATURE_OFFSETS)])
    [features] = graph.add("Gather", [graph.weight("features.weight"), rows])
    [features] = graph.add("ReduceSum", [features, graph.constant(np.array([2]))], keepdims=0)
    [mask] = graph.add("Unsqueeze", ["mask", graph.constant(np.array([1]))])
    states, present = graph.add_and_norm("vectors", features, "norm"), []
    for index in range(shape["layers"]):
        layer, past = f"layers.{index}", [f"keys_{index}", f"values_{index}"]
        joined = graph.linear(states, *(f"{layer}.{part}" for part in ("query", "key", "value")))
        parts = graph.add("Split", [joined], outputs=3, axis=2, num_outputs=3)
        mixed, *cache = graph.add(
            "MultiHeadAttention",
            [*parts, "", "", mask, *past],
            outputs=3,
            domain=_CONTRIB,
            num_heads=shape["heads"],
        )
        mixed = graph.linear(mixed, f"{layer}.mix")
        states = graph.add_and_norm(states, mixed, f"{layer}.mix_norm")
        [inner] = graph.add("Gelu", [graph.linear(states, f"{layer}.up")])
        lowered = graph.linear(inner, f"{layer}.down")
        states = graph.add_and_norm(states, lowered, f"{layer}.down_norm")
        inputs += past
        present += cache
    return graph.serialize(inputs, [graph.linear(states, "head"), *present])


class _Graph:
    def __init__(self, artifact: Artifact) -> None:
        self._arrays = artifact.arrays
        self._nodes: list[Any] = []
        self._constants: list[TensorProto] = []

    def add(self, operator: str, inputs: list[str], outputs: int = 1, **options: Any) -> list[str]:
        names = [f"{operator}_{len(self._nodes)}_{index}" for index in range(outputs)]
        self._nodes.append(helper.make_node(operator, inputs, names, **options))
        return names

    def constant(self, array: np.ndarray) -> str:
        self._constants.append(numpy_helper.from_array(array, f"constant_{len(self._constants)}"))
        return self._constants[-1].name

    def weight(self, name: str) -> str:
        return self.constant(unpack(self._arrays, name))

    def linear(self, states: str, *names: str) -> str:
        """The outputs of the named linear layers, side by side."""
        weight, bias = (
            np.concatenate([unpack(self._arrays, f"{name}.{kind}") for name in names])
            for kind in ("weight", "bias")
        )
        whole, scale = quantize(weight, _LARGEST_WEIGHT)
        operands = [self.constant(whole.T), self.constant(scale[:, 0]), "", self.constant(bias)]
        return self.add("DynamicQuantizeMatMul", [states, *operands], domain=_CONTRIB)[0]

    def add_and_norm(self, states: str, change: str, name: str) -> str:
        # Faster than the fused SkipLayerNormalization, which is not vectorised.
        [summed] = self.add("Add", [states, change])
        operands = [summed, self.weight(f"{name}.weight"), self.weight(f"{name}.bias")]
        return self.add("LayerNormalization", operands)[0]

    def serialize(self, inputs: list[str], outputs: list[str]) -> bytes:
        def declared(name: str) -> Any:
            kind = TensorProto.INT64 if name == "rows" else TensorProto.FLOAT
            return helper.make_tensor_value_info(name, kind, None)

        takes, gives = ([declared(name) for name in names] for names in (inputs, outputs))
        graph = helper.make_graph(self._nodes, "generator", takes, gives, self._constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_CONTRIB, 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
