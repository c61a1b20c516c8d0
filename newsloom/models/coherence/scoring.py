"""The rank-SVM's linear function, split into tables that any order can be scored from.

Training, scoring and search all use these functions. They take numpy arrays or torch tensors
(`xp`), with any leading batch axes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from types import ModuleType

import numpy as np

from newsloom.models.coherence.features import COSINE, OVERLAP, Features
from newsloom.models.coherence.grid import Array
from newsloom.models.coherence.reading import BUCKETS

# The most sentences that are described at once. Longer texts go block by block.
BLOCK = 32
_ROLES = 5


@dataclass(frozen=True)
class Tables:
    """What each choice adds to the score. Only `adjacent` is used by the grid."""

    # [a, b]: b directly follows a.
    adjacent: Array
    # [a, b]: b comes anywhere after a.
    later: Array
    # [a, b]: a opens the text, and b is in it.
    opening: Array
    # [sentence, role]: see `roles`.
    placed: Array
    # [sentence, mention]: none of the sentences in the bit mask `providers` came before.
    unknown: Array
    providers: Array


def weight_shapes(features: Features) -> dict[str, tuple[int, ...]]:
    width = {name: array.shape[-1] for name, array in features.items()}
    if "cues" not in features:
        return {"w_grid": (width["grid"],)}
    return {
        "w_grid": (width["grid"],),
        "w_sentence": (width["sentence"], _ROLES),
        "w_cues": (BUCKETS, _ROLES),
        "w_outline": (width["outline"], width["outline"]),
        "w_pair": (width["pair"], 3),
        "w_attachment": (width["outline"], 2),
        "w_traits": (BUCKETS, 2),
    }


def tabulate(features: Features, weights: Mapping[str, Array], xp: ModuleType = np) -> Tables:
    adjacent = features["grid"] @ weights["w_grid"]
    if "cues" not in features:
        nothing = xp.zeros_like(adjacent)
        column = nothing[..., :1]
        return Tables(adjacent, nothing, nothing, column, column, column > 0)

    cues, traits, providers = features["cues"], features["traits"], features["providers"]
    placed = features["sentence"] @ weights["w_sentence"]
    placed = placed + (weights["w_cues"][cues] * (cues > 0)[..., None]).sum(-2)
    mention = weights["w_traits"][traits].sum(-2) * (traits[..., :1] > 0)
    pair = features["pair"] @ weights["w_pair"]

    outline = features["outline"]
    adjacent = adjacent + pair[..., 0] + outline @ weights["w_outline"] @ outline.mT
    # A pronoun or a connective wants more of the sentence before it than other openings do.
    wants = (outline @ weights["w_attachment"])[..., None, :, :]
    adjacent = adjacent + (wants * features["pair"][..., [OVERLAP, COSINE]]).sum(-1)
    holds = providers[..., None, :, :] & _bits(adjacent, xp)[:, None, None] != 0
    adjacent = adjacent + (holds * mention[..., None, :, :, 1]).sum(-1)
    return Tables(adjacent, pair[..., 1], pair[..., 2], placed, mention[..., 0], providers)


def roles(place: Array, length: Array, xp: ModuleType = np) -> Array:
    """[..., role]: anywhere, first, near the start, last, and from -1 at the start to 1."""
    slope = (2 * place + 1) / length - 1
    ones = xp.ones_like(slope)
    last = ones * (place == length - 1)
    return xp.stack([ones, ones * (place == 0), ones / (place + 1), last, slope], -1)


def steps(tables: Tables, places: Array, xp: ModuleType = np) -> Array:
    """[order, sentence]: what each sentence adds, given its place in each order, or -1 for none."""
    present = places >= 0
    place = places * present
    length = present.sum(-1)[..., None]
    both = present[..., :, None] & present[..., None, :]
    distance = (place[..., None, :] - place[..., :, None]) * both
    before = distance > 0

    gain = (roles(place, length, xp) * tables.placed[..., None, :, :]).sum(-1)
    gain = gain + ((distance == 1) * tables.adjacent[..., None, :, :]).sum(-2)
    # Sums over other sentences are damped, or they would drown the rest in a long text.
    gain = gain + (before * tables.later[..., None, :, :]).sum(-2) / (place + 1) ** 0.5
    opening = (before * tables.opening[..., None, :, :]).sum(-1) / length**0.5
    gain = gain + opening * (place == 0)
    read = (before * _bits(tables.adjacent, xp)[:, None]).sum(-2)
    unknown = read[..., None] & tables.providers[..., None, :, :] == 0
    return (gain + (unknown * tables.unknown[..., None, :, :]).sum(-1)) * present


def margin(total: Array, length: Array, method: str) -> Array:
    """The SVM's output. The grid's features are means over transitions, as in the paper."""
    return total / (length - 1 + (length == 1)) if method == "grid" else total / length**0.5


def to_places(orders: list[list[int]], size: int) -> np.ndarray:
    places = np.full((len(orders), size), -1)
    for row, order in zip(places, orders, strict=True):
        row[order] = range(len(order))
    return places


def _bits(square: Array, xp: ModuleType) -> Array:
    return 1 << xp.arange(square.shape[-1], device=square.device)
