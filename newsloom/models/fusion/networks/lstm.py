"""One bidirectional LSTM layer on numpy, from the weights of torch's."""

from collections.abc import Mapping

import numpy as np

from newsloom.models.runtime.storage import unpack


class BiLstm:
    def __init__(self, arrays: Mapping[str, np.ndarray], layer: int = 0) -> None:
        def both(name: str) -> np.ndarray:
            names = (f"lstm.{name}_l{layer}{way}" for way in ("", "_reverse"))
            return np.stack([unpack(arrays, each) for each in names])

        recurrent = both("weight_hh").swapaxes(1, 2)
        # sigmoid(x) = (1 + tanh(x / 2)) / 2, so with halved weights one tanh serves all the gates.
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), recurrent.shape[1])
        self._input = np.ascontiguousarray(both("weight_ih").swapaxes(1, 2) * halves)
        self._recurrent = np.ascontiguousarray(recurrent * halves)
        self._bias = (both("bias_ih") + both("bias_hh"))[:, None] * halves

    def __call__(self, words: np.ndarray) -> np.ndarray:
        """Each word's forward and backward states, side by side."""
        inputs = np.stack([words, words[::-1]]) @ self._input + self._bias
        width = self._recurrent.shape[1]
        state = cell = np.zeros((2, 1, width), np.float32)
        states = []
        for step in range(len(words)):
            raw = np.tanh(inputs[:, step : step + 1] + state @ self._recurrent)
            gates = raw * 0.5 + 0.5
            cell = gates[..., width : 2 * width] * cell
            cell += gates[..., :width] * raw[..., 2 * width : 3 * width]
            state = gates[..., 3 * width :] * np.tanh(cell)
            states.append(state)
        forward, backward = np.concatenate(states, axis=1)
        return np.hstack([forward, backward[::-1]])
