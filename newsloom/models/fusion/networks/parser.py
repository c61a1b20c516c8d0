"""A small English dependency parser: two BiLSTM layers that choose each word's head.

Its roles and tags are those of spaCy's English models, from whose output it was trained.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from newsloom.artifact import Artifact
from newsloom.models.fusion.networks.lstm import BiLstm
from newsloom.models.fusion.tokens import Token
from newsloom.models.runtime.feature_network import unpack_names
from newsloom.models.runtime.storage import unpack

DASHES = frozenset(["--", "---", "—", "–", "-", "_"])
# A head further away than this counts as this far.
FURTHEST = 24
_SAME_MARK = dict.fromkeys(DASHES, "--") | dict.fromkeys(["``", "“"], "``") | {"”": "''", "’": "'"}
_DIGIT = re.compile(r"\d")


class Parse(NamedTuple):
    """The root is its own head. `chances[word, head]` is the probability of every attachment."""

    heads: list[int]
    roles: list[str]
    tags: list[str]
    chances: np.ndarray

    def ancestors(self, word: int) -> Iterable[int]:
        while word != self.heads[word]:
            word = self.heads[word]
            yield word


def word_features(token: Token) -> tuple[str, ...]:
    """The word itself, and what still tells its class when it is unknown."""
    word = _DIGIT.sub("0", _SAME_MARK.get(token.key, token.key))
    return word, f"-{word[-3:]} ", f"-{word[-2:]}  ", f"{token.tag} {'-' in word}"


class Parser:
    def __init__(self, artifact: Artifact) -> None:
        arrays = artifact.arrays
        self._index = {name: n for n, name in enumerate(unpack_names(arrays["features"]))}
        self._roles, self._tags = unpack_names(arrays["roles"]), unpack_names(arrays["tags"])
        self._embeddings = unpack(arrays, "embed.weight")
        self._distance = unpack(arrays, "distance")
        self._lstms = [BiLstm(arrays, layer) for layer in range(2)]
        self._layers = {
            name: (unpack(arrays, f"{name}.weight").T, unpack(arrays, f"{name}.bias"))
            for name in ("views", "arc", "root", "role", "tag")
        }

    def parse(self, tokens: Sequence[Token]) -> Parse:
        rows = [[self._index.get(each, 0) for each in word_features(token)] for token in tokens]
        embedded = self._embeddings[rows]
        states = np.hstack([embedded[:, 0], embedded[:, 1:].sum(axis=1)])
        for lstm in self._lstms:
            states = lstm(states)
        child, head, own_role, head_role = np.split(self._linear("views", states), 4, axis=1)
        child, head = np.maximum(child, 0), np.maximum(head, 0)
        places = np.arange(len(tokens))
        apart = np.clip(places - places[:, None], -FURTHEST, FURTHEST)
        arcs = self._linear("arc", child) @ head.T + self._distance[apart + FURTHEST]
        np.fill_diagonal(arcs, self._linear("root", child)[:, 0])
        chances = np.exp(arcs - arcs.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        roles = self._linear("role", np.maximum(own_role + chances @ head_role, 0)).argmax(axis=1)
        tags = self._linear("tag", states).argmax(axis=1)
        return Parse(
            _tree(chances), [self._roles[n] for n in roles], [self._tags[n] for n in tags], chances
        )

    def _linear(self, name: str, inputs: np.ndarray) -> np.ndarray:
        weight, bias = self._layers[name]
        return inputs @ weight + bias


def _tree(chances: np.ndarray) -> list[int]:
    """The surest word first, each takes its likeliest head that makes no cycle."""
    root = int(chances.diagonal().argmax())
    heads = list(range(len(chances)))

    def top(word: int) -> int:
        while heads[word] != word:
            word = heads[word]
        return word

    choices = np.argsort(-chances, axis=1, kind="stable").tolist()
    for word in np.argsort(-chances.max(axis=1), kind="stable").tolist():
        if word != root:
            heads[word] = next(head for head in choices[word] if top(head) != word)
    return heads
