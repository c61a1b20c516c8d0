"""Weight matrices as 8-bit integers with a scale for each row."""

from collections.abc import Mapping

import numpy as np

_SCALE = ":scale"
_SMALLEST_PACKED = 100_000


def quantize(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers within ±`largest`, and the column of scales that restores them."""
    scale = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-9) / largest
    return np.round(matrix / scale).astype(np.int8), scale


def pack(weights: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    arrays = {}
    for name, weight in weights.items():
        if weight.ndim == 2 and weight.size >= _SMALLEST_PACKED:
            arrays[name], arrays[name + _SCALE] = quantize(weight, 127)
        else:
            arrays[name] = weight.astype(np.float16)
    return arrays


def unpack(arrays: Mapping[str, np.ndarray], name: str) -> np.ndarray:
    return arrays[name].astype(np.float32) * arrays.get(name + _SCALE, np.float32(1))


def unpack_all(arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Every weight. Arrays of other types, such as keys, are left out."""
    return {
        name: unpack(arrays, name)
        for name, array in arrays.items()
        if name + _SCALE in arrays or (array.dtype.kind == "f" and not name.endswith(_SCALE))
    }
