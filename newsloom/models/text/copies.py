"""Near-duplicates: wire copy under another headline, cut short, or lightly edited."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from zlib import crc32

import numpy as np

from newsloom.lexical.scripts import fold
from newsloom.lexical.words import lower_words

_READ_CHARS = 4_000
_PHRASE_WORDS = 4
_SKETCH_SIZE = 96
_COPIED_SHARE = 0.7


def sketch(text: str) -> list[int]:
    """The smallest hashes of the text's phrases: a sample on which any two texts agree."""
    opening = fold(text.strip()[:_READ_CHARS])
    # Chinese is read by characters here, which needs no dictionary.
    words = lower_words(opening, "und") or [opening]
    encoded = [word.encode(errors="replace") for word in words]
    shifted = (encoded[start:] for start in range(min(_PHRASE_WORDS, len(words))))
    hashes = np.fromiter(map(crc32, map(b" ".join, zip(*shifted, strict=False))), np.uint32)
    # 31 bits fit an integer column on every database.
    return list(dict.fromkeys(np.sort(hashes >> 1).tolist()))[:_SKETCH_SIZE]


def find_originals(sketches: Sequence[Sequence[int]]) -> list[int | None]:
    """For each text, the place of the earlier one that it copies, if any.

    One copies another when most phrases of the shorter are in the longer (Broder 1997).
    """
    holders: dict[int, list[int]] = defaultdict(list)
    originals: list[int | None] = []
    for place, ours in enumerate(sketches):
        shared = Counter(other for phrase in ours for other in holders[phrase])
        copied = (
            other
            for other, count in shared.most_common(3)
            if count >= _COPIED_SHARE * _comparable(ours, sketches[other])
        )
        originals.append(next(copied, None))
        if originals[-1] is None:
            for phrase in ours:
                holders[phrase].append(place)
    return originals


def _comparable(a: Sequence[int], b: Sequence[int]) -> int:
    """How many of the shorter text's phrases lie in the range that both sketches cover."""
    limit = min((each[-1] for each in (a, b) if len(each) == _SKETCH_SIZE), default=2**31)
    fewer, more = sorted(bisect_right(each, limit) for each in (a, b))
    # A line or two is no copy of every long article that quotes it.
    return max(fewer, more // 4)
