"""A little network on named feature columns, as `training.feature_network` exports it."""

import json
from collections.abc import Mapping, Sequence
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from newsloom.errors import ModelError

Arrays = Mapping[str, np.ndarray]
# By name, one value for each example, or a row of them such as an embedding.
Features = Mapping[str, ArrayLike]


class FeatureNetwork:
    """The network `name` among an artifact's arrays. It reads only the columns that it learned."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self._arrays, self._name = arrays, name
        self.columns = unpack_names(arrays[f"{name}.columns"])

    def logits(self, features: Features) -> np.ndarray:
        """A row for each example, and a column for each output."""
        return forward(self._arrays, self._name, as_matrix(features, self.columns))

    def probabilities(self, features: Features) -> np.ndarray:
        """Of each output by itself, for a network that was fitted with the "binary" loss."""
        return sigmoid(self.logits(features))

    def over_grid(self, features: Features, shape: tuple[int, ...], dtype: type) -> np.ndarray:
        """`probabilities` of features that broadcast to `shape`: such an array for each output."""
        inputs: np.ndarray = np.empty((len(self.columns), *shape), dtype)
        for place, values in enumerate(_in_order(features, self.columns)):
            inputs[place] = values
        logits = forward(self._arrays, self._name, inputs.reshape(len(inputs), -1).T)
        return sigmoid(logits).T.reshape(-1, *shape)

    def class_probabilities(self, features: Features) -> np.ndarray:
        """Rows that add up to one, for a network that was fitted with the "classes" loss."""
        logits = self.logits(features)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def forward(arrays: Arrays, name: str, inputs: np.ndarray) -> np.ndarray:
    """Inputs are held to the range that the network was trained on."""
    lowest, highest = arrays[f"{name}.range"]
    state = np.minimum(np.maximum(inputs, lowest), highest)
    for layer in count():
        state = state @ arrays[f"{name}.weight{layer}"]
        state += arrays[f"{name}.bias{layer}"]
        if f"{name}.weight{layer + 1}" not in arrays:
            break
        np.maximum(state, 0, out=state)
    return state


def sigmoid(logits: ArrayLike) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(np.divide(logits, 2))


def as_matrix(features: Features, columns: Sequence[str]) -> np.ndarray:
    parts = list(map(np.asarray, _in_order(features, columns)))
    if all(part.ndim == 1 for part in parts):  # The usual case, in a third of the time.
        return np.ascontiguousarray(np.array(parts, np.float32).T)
    return np.column_stack(parts).astype(np.float32)


def _in_order(features: Features, columns: Sequence[str]) -> list[ArrayLike]:
    try:
        return [features[name] for name in columns]
    except KeyError as name:
        raise ModelError(f"the model needs the unknown feature {name}; train it again") from None


def as_columns(rows: Sequence[Mapping[str, float]]) -> dict[str, list[float]]:
    """Features from one mapping for each example."""
    return {name: [row[name] for row in rows] for name in rows[0]}


def pack_names(names: Sequence[str]) -> np.ndarray:
    return np.frombuffer(json.dumps(list(names)).encode(), np.uint8)


def unpack_names(array: np.ndarray) -> tuple[str, ...]:
    return tuple(json.loads(array.tobytes()))
