"""The one test of "the same fact": does a sentence tell, state or overtake another?"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence, Sized
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, chain, count, pairwise
from typing import NamedTuple
from zlib import crc32

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Item
from newsloom.lexical.scripts import fold
from newsloom.lexical.words import function_stems, token_stem, tokens_of
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.feature_network import FeatureNetwork, sigmoid
from newsloom.models.runtime.word_vectors import WordVectors, word_vectors
from newsloom.models.text.numbers import Number, read_numbers

CUE_BUCKETS = 2**14
# No sentence of news is longer, and this bounds the work on text without full stops.
_LONGEST_TEXT = 1_000
# Word vectors at least this close are taken for related words.
_RELATED_COSINE = 0.4
# The matrices of one call grow with the product of its sides, so larger sides go in blocks.
_BLOCK = 100
# The later stages of a batch of stories ask again about the sentences that extraction compared.
_REMEMBERED_TABLES = 48
# Unit vectors in steps of this size have dot products that single precision holds exactly.
_VECTOR_STEP = 2**-11
# A sentence tells and states itself, and does not overtake itself.
_WITH_ITSELF = np.array([[1], [1], [0]])
# Stems that put an event in the future, where a later report may find it done.
_AHEAD = frozenset(
    {"will", "would", "could", "may", "might", "expect", "plan", "set", "due", "pois", "consid"}
    | {"将", "将于", "将会", "即将", "拟", "预计", "预料", "有望", "可能", "明天", "草案"}
)


class Relations(NamedTuple):
    """Probabilities, with a row for each earlier sentence and a column for each later one."""

    # The earlier tells the later's main point, so the later would read as a repeat.
    told: np.ndarray
    # The earlier has all of the later's substance, and can be cited for it.
    stated: np.ndarray
    # The later corrects or contradicts the earlier, or gives a later state of the same thing.
    overtaken: np.ndarray


@dataclass(frozen=True)
class Statement:
    """What the judge reads in a sentence. `words` and `content` leave out function words."""

    stems: tuple[str, ...]
    content: tuple[str, ...]
    words: tuple[str, ...]
    # Each row weighs the content words for one of `_PARTS`.
    parts: np.ndarray
    numbers: tuple[Number, ...]

    @property
    def looks_ahead(self) -> bool:
        return not _AHEAD.isdisjoint(self.stems)


_PARTS = ("all", "early", "plain", "names", "first_half", "second_half")


@lru_cache(maxsize=4_096)
def read_statement(text: str, language: str) -> Statement:
    text = text[:_LONGEST_TEXT]
    tokens = list(filter(None, map(_token_reader(language), tokens_of(text, language))))
    tokens = tokens or [_read_token(text, text, language)]
    content, words, _, plain, names = zip(
        *[t for t in tokens if t.is_content] or tokens, strict=True
    )
    parts = _places(len(content)).copy()
    parts[_PARTS.index("plain")], parts[_PARTS.index("names")] = plain, names
    stems = tuple([each.stem for each in tokens])
    return Statement(stems, content, words, parts, tuple(read_numbers(text, language)))


class _Token(NamedTuple):
    stem: str
    word: str
    is_content: bool
    is_plain: bool
    is_name: bool


def _read_token(token: str, stem: str, language: str) -> _Token:
    word, is_name = stem if language == "zh" else fold(token.lower()), token[:1].isupper()
    is_plain = not (is_name or token[:1].isdigit())
    return _Token(stem, word, stem not in function_stems(language), is_plain, is_name)


@lru_cache(maxsize=4)
def _token_reader(language: str) -> Callable[[str], _Token | None]:
    """It gives None for a mark."""

    @lru_cache(maxsize=30_000)
    def read(token: str) -> _Token | None:
        return _read_token(token, stem, language) if (stem := token_stem(token, language)) else None

    return read


@cache
def _places(words: int) -> np.ndarray:
    """The rows of `Statement.parts` that go by place alone."""
    place = np.arange(words)
    first_half, unknown = place < words / 2, np.zeros(words)
    rows = [place >= 0, 1 / (1 + place / 4), unknown, unknown, first_half, first_half[::-1]]
    return np.array(rows, np.float32)


class FactJudge:
    """Compares words, numbers and the encoder's word vectors, and never runs the encoder itself.

    Without an artifact it goes by the share of words in common, which serves any language.
    A pair gets the very same chances whatever it is judged with, so remembering changes no result.
    """

    def __init__(self, artifact: Artifact | None, runtime: Runtime, language: str) -> None:
        self.language = language
        self._network = None
        self._tables: deque[tuple[dict[str, int], np.ndarray]] = deque(maxlen=_REMEMBERED_TABLES)
        if artifact and artifact.card.encoder:
            self._network = FeatureNetwork(artifact.arrays, "relations")
            self._cues = artifact.arrays["cues"]
            self._vectors = word_vectors(artifact.card.encoder, runtime.cache)

    def compare(self, earlier: Sequence[str], later: Sequence[str]) -> Relations:
        chances = np.zeros((3, len(earlier), len(later)), np.float32)
        for row in range(0, len(earlier), _BLOCK):
            for column in range(0, len(later), _BLOCK):
                rows, columns = slice(row, row + _BLOCK), slice(column, column + _BLOCK)
                chances[:, rows, columns] = self._judge(earlier[rows], later[columns])
        return Relations(*chances)

    def _judge(self, earlier: Sequence[str], later: Sequence[str]) -> np.ndarray:
        texts = dict.fromkeys([*earlier, *later])
        if len(texts) == 1:
            return _WITH_ITSELF[:, :, None]
        # A copy, since another thread may add a table meanwhile.
        known = (each for each in self._tables.copy() if texts.keys() <= each[0].keys())
        if not (table := next(known, None)):
            table = {text: place for place, text in enumerate(texts)}, self._all_pairs(texts)
            self._tables.appendleft(table)
        places, chances = table
        rows, columns = ([places[text] for text in side] for side in (earlier, later))
        return chances.take(rows, 1).take(columns, 2)

    def _all_pairs(self, texts: Collection[str]) -> np.ndarray:
        table = Comparison(texts, self.language)
        if self._network is None:
            shared = table.shared_share()
            chances = np.stack([sigmoid(12 * (shared - 0.5)), shared > 0.9, shared < 0])
        else:
            features = table.features(self._vectors) | {"cue": table.cue_scores(self._cues)}
            # In double precision, the order of a sum leaves no trace in the rounded result.
            chances = self._network.over_grid(features, (len(texts), len(texts)), np.float64)
        chances[:, np.eye(len(texts), dtype=bool)] = _WITH_ITSELF
        return chances.astype(np.float32)


class Comparison:
    """Square matrices over some texts. A row is the earlier sentence, and a column the later."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        self._statements = [read_statement(text, language) for text in self._places]

    def places(self, texts: Sequence[str]) -> list[int]:
        return [self._places[text] for text in texts]

    def shared_share(self) -> np.ndarray:
        has, _ = memberships([each.content for each in self._statements])
        return has @ has.T / has.sum(axis=1)

    def features(self, vectors: WordVectors) -> dict[str, np.ndarray]:
        """How much of the later is in the earlier, and how much of the earlier in the later."""
        found = self._word_features(vectors) | self._number_features()
        pairs, _ = memberships([list(pairwise(each.stems)) for each in self._statements])
        found["word_pairs"] = pairs @ pairs.T / (pairs.sum(axis=1) + 1)
        ahead = np.array([each.looks_ahead for each in self._statements])
        found["only_looks_ahead"] = np.outer(~ahead, ahead)
        found["swapped"] = np.minimum(self.swaps(), 2)
        return found | {f"reverse_{name}": matrix.T for name, matrix in found.items()}

    def swaps(self) -> np.ndarray:
        """How often the two have different words between the same neighbours.

        "The senate ratified the treaty" and "the senate rejected the treaty" differ only so.
        """
        padded = [("", *each.content, "") for each in self._statements]
        frames, _ = memberships([list(zip(w, w[2:], strict=False)) for w in padded])
        filled, _ = memberships([list(zip(w, w[1:], w[2:], strict=False)) for w in padded])
        return np.maximum(frames @ frames.T - filled @ filled.T, 0)

    def cue_scores(self, weights: np.ndarray) -> np.ndarray:
        """Sums over the stems that only one side has: "missing" earlier, or "found" later."""
        has, stems = memberships([each.stems for each in self._statements])
        earlier, later = weights.take(list(map(cue_bucket, stems)), axis=1).astype(float)
        lacks = 1 - has.astype(float)
        return (has * earlier) @ lacks.T + lacks @ (has * later).T

    def _word_features(self, vectors: WordVectors) -> dict[str, np.ndarray]:
        statements = self._statements
        contents = [each.content for each in statements]
        uses, stems = _numbered(contents)
        edges = list(accumulate(map(len, contents), initial=0))
        # By the word as written, so that a pair's result does not depend on the other texts.
        rows, words = _numbered(each.words for each in statements)
        table = vectors(words)
        # The encoder gives longer vectors to words that say more.
        length = np.sqrt(np.einsum("ij,ij->i", table, table)) + 1e-9
        table *= 1 / (_VECTOR_STEP * length[:, None])
        cosines = np.rint(table, out=table) @ table.T
        closest = np.array([cosines.take(rows[a:b], 0).max(0) for a, b in pairwise(edges)])
        closest *= _VECTOR_STEP**2

        # Each has a row for every sentence, and a column for every use of a word in any of them.
        exact = _marked(contents, uses, len(stems)).take(uses, 1)
        near, new = np.maximum(closest.take(rows, 1), exact), 1 - exact
        all_parts = np.concatenate([each.parts for each in statements], axis=1)
        parts = dict(zip(_PARTS, all_parts, strict=True))
        heavy, starts = length[rows], np.array(edges[:-1])

        def total(values: np.ndarray) -> np.ndarray:
            return np.add.reduceat(values, starts, axis=-1)

        def share(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return total(values * weights) / (total(weights) + 0.5)

        same = share(exact, all_parts[:, None])
        return {
            **{f"same_{name}": shares for name, shares in zip(_PARTS, same, strict=True)},
            "near_all": share(near, heavy),
            "near_plain": share(near, heavy * parts["plain"]),
            "near_early": share(near, parts["early"] * parts["plain"]),
            "near_reworded": share(near, new),
            "related_plain": share(near > _RELATED_COSINE, parts["plain"]),
            "new_names": np.log1p(total(new * parts["names"])),
            "new_plain": np.log1p(total(new * parts["plain"])),
            "new_unrelated": np.log1p(total((near < _RELATED_COSINE) * heavy)),
            "shared_plain": np.log1p(total(exact * parts["plain"])),
            "length": np.log(total(np.ones_like(exact))),
        }

    def _number_features(self) -> dict[str, np.ndarray]:
        numbers = [each.numbers for each in self._statements]
        values, _ = memberships([[n.value for n in each] for each in numbers])
        tolls = [[(n.toll, n.value) for n in each if n.toll] for each in numbers]
        measures = [[(n.unit, n.value) for n in each if n.unit] for each in numbers]
        return {
            "same_numbers": np.log1p(values @ values.T),
            "new_numbers": np.log1p((1 - values) @ values.T),
            "other_toll": _differing(tolls),
            "other_measure": _differing(measures),
        }


def _differing(figures: Sequence[Sequence[tuple[str, float]]]) -> np.ndarray:
    """Whether two sentences count the same kind of thing, and give it different values."""
    if not any(figures):
        return np.zeros((len(figures), len(figures)), np.float32)
    kinds, _ = memberships([[kind for kind, _ in each] for each in figures])
    counts, _ = memberships(figures)
    return (kinds @ kinds.T - counts @ counts.T).clip(0, 1)


@lru_cache(maxsize=30_000)
def cue_bucket(stem: str) -> int:
    return crc32(b"0" if stem[:1].isdigit() else stem.encode(errors="replace")) % CUE_BUCKETS


def memberships(groups: Sequence[Sequence[Item]]) -> tuple[np.ndarray, list[Item]]:
    """A matrix of which group has which member, and the member of each of its columns."""
    columns, members = _numbered(groups)
    return _marked(groups, columns, len(members)), members


def _numbered(groups: Iterable[Iterable[Item]]) -> tuple[np.ndarray, list[Item]]:
    """For each member of each group in turn, its place among the different members; and those."""
    places: dict[Item, int] = defaultdict(count().__next__)
    return np.fromiter(map(places.__getitem__, chain(*groups)), np.intp), list(places)


def _marked(groups: Sequence[Sized], columns: np.ndarray, width: int) -> np.ndarray:
    matrix = np.zeros((width, len(groups)), np.float32)
    if width:
        matrix[columns, np.arange(len(groups)).repeat(list(map(len, groups)))] = 1
    return matrix.T
