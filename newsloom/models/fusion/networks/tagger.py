"""The BiLSTM-CRF that tags a sentence's important words. Small enough to run on numpy."""

from pathlib import Path

import numpy as np

from newsloom.artifact import Artifact
from newsloom.models.fusion.layout import FEATURE_OFFSETS, REPORT, Group
from newsloom.models.fusion.networks.lstm import BiLstm
from newsloom.models.runtime.storage import unpack
from newsloom.models.runtime.word_vectors import WordVectors, word_vectors


def tagger_inputs(group: Group, report: int, vectors: WordVectors) -> tuple[np.ndarray, np.ndarray]:
    """A report's word vectors at unit variance, and its rows of the feature table."""
    embedded = vectors(token.text for token in group.reports[report])
    embedded /= embedded.std(axis=1, keepdims=True) + 1e-6
    return embedded, (group.features[group.places[report]] + FEATURE_OFFSETS)[:, :REPORT]


class Tagger:
    def __init__(self, artifact: Artifact, cache: Path) -> None:
        self._vectors = word_vectors(str(artifact.card.encoder), cache)
        self._project, self._features, self._emit, self._emit_bias, self._transitions = (
            unpack(artifact.arrays, name)
            for name in ("project.weight", "features.weight", "emit.weight", "emit.bias", "crf")
        )
        self._lstm = BiLstm(artifact.arrays)

    def tag(self, group: Group) -> np.ndarray:
        """Whether the word at each place is important."""
        important = np.zeros(len(group), bool)
        for report, places in enumerate(group.places):
            important[places] = viterbi(self.emissions(group, report), self._transitions)
        return important & group.content

    def emissions(self, group: Group, report: int) -> np.ndarray:
        vectors, rows = tagger_inputs(group, report, self._vectors)
        words = vectors @ self._project.T + self._features[rows].sum(axis=1)
        return self._lstm(words) @ self._emit.T + self._emit_bias


def viterbi(emissions: np.ndarray, transitions: np.ndarray) -> list[int]:
    """The best sequence of two labels. `transitions[a, b]` scores label b after label a."""
    (stay_off, turn_on), (turn_off, stay_on) = transitions.tolist()
    (off, on), *rest = emissions.tolist()
    choices = []
    for emit_off, emit_on in rest:
        choices.append((on + turn_off > off + stay_off, on + stay_on > off + turn_on))
        off, on = (
            emit_off + max(off + stay_off, on + turn_off),
            emit_on + max(off + turn_on, on + stay_on),
        )
    labels = [int(on > off)]
    for choice in reversed(choices):
        labels.append(int(choice[labels[-1]]))
    return labels[::-1]
