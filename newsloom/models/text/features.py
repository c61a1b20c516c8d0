"""What the sentence judge sees of an article: hashed patterns of text, and a few measures.

It runs on every article, so the text is cut and hashed as one array of characters. A *piece* is
a run of letters, a run of digits, a Chinese character or a mark.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from newsloom.lexical.scripts import fold
from newsloom.models.text.sentences import Bounds

# Each pattern joins traits of a piece, of the one before it (-1) and of the one before that (-2).
PATTERNS = (
    "word",
    "word word-1",
    "ending shape",
    "form form-1 form-2",
    "shape shape-1 gap gap-1 place",
    "word place",
    "word shape shape-1",
    "history shape shape-1",
    "history form-1",
    "word named quoted",
)
MEASURES = (
    *("position", "first", "second", "third", "to_end", "last", "opens_line", "ends_line"),
    *("length", "has_headline", "headline_told", "in_headline", "in_lead", "in_previous", "new"),
    *("recurring", "capitals", "digits", "quoted", "shortened_name"),
    *("in_next", "first_line", "last_line", "only_line"),
)
# A judge of the first edition, which a user may have trained, knows only so many of the measures
# and of the flags in a piece's history.
FIRST_MEASURES, _FIRST_FLAGS = MEASURES[:20], [0, 1, 2, 3, 4, 6]
_SPACE, _BREAK, _MARK, _HAN, _DIGIT, _LOWER, _CAPITAL, _ALL_CAPITALS = range(8)
_LOOKALIKES = {
    '"': "“”„「」«»",
    "'": "‘’`『』",
    "—": "–―‒_",
    "(": "[〔【",
    ")": "]〕】",
    "•": "●▪■□◆▲►",
}
_STEM_LETTERS = 5
_FIRST = slice(1)
_MIX = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(32, _MIX))
_COMMA, _QUOTE = np.array([ord(","), ord('"')], np.uint64) * _POWERS[0]
_PLACES = np.array([0, 1, 2, 3, 3, 4, 4, 4, 4, 5])


class Features(NamedTuple):
    """`keys` has a column for each of `PATTERNS`, and `measures` one for each of `MEASURES`."""

    keys: np.ndarray
    # Each piece's offset in the text, and the number of pieces in each sentence.
    offsets: np.ndarray
    lengths: np.ndarray
    measures: np.ndarray
    # For each piece, whether nothing but its capital parts it from a word before it.
    runs_on: np.ndarray


class _Pieces(NamedTuple):
    offset: np.ndarray
    word: np.ndarray
    # What two pieces share when they mean the same: a word's start, or two Chinese characters.
    stem: np.ndarray
    ending: np.ndarray
    shape: np.ndarray
    size: np.ndarray
    # What parts it from the piece before: nothing (0), a space (1) or a line break (2).
    gap: np.ndarray


def read_apart(sentences: Sequence[str], *, first_edition: bool = False) -> Features:
    """Each as if it were a whole text without a headline, in one pass. Offsets count in each."""
    ends = np.cumsum([len(each) + 1 for each in sentences]) - 1
    starts = ends - [len(each) for each in sentences]
    bounds = list(zip(starts.tolist(), ends.tolist(), strict=True))
    features = read_features(
        "", "\n".join(sentences), bounds, apart=True, first_edition=first_edition
    )
    return features._replace(offsets=features.offsets - starts.repeat(features.lengths))


def read_features(
    title: str,
    text: str,
    bounds: Sequence[Bounds],
    first: int = 0,
    *,
    apart: bool = False,
    first_edition: bool = False,
) -> Features:
    """`bounds` are adjacent sentences of `text`, of which the first is number `first`."""
    begin = bounds[0][0]
    # The headline goes after the text, so that both are cut and hashed in one pass.
    ends = np.array([0, *(end - begin for _, end in bounds)])
    everything = _cut(f"{text[begin : bounds[-1][1]]}\n{title[:300]}", ends, apart)
    edges = np.searchsorted(everything.offset, ends)
    pieces = _Pieces(*(column[: edges[-1]] for column in everything))
    starts, lengths, count = edges[:-1], edges[1:] - edges[:-1], len(bounds)
    sentence = np.repeat(np.arange(count), lengths)

    def so_far(flags: np.ndarray) -> np.ndarray:
        before = np.cumsum(flags) - flags
        return before - before[starts][sentence]

    _, first_use, stems, uses = np.unique(
        everything.stem, return_index=True, return_inverse=True, return_counts=True
    )
    headline, stems = stems[edges[-1] :], stems[: edges[-1]]
    in_headline = np.bincount(headline, minlength=len(uses))[stems] > 0
    by_stem = np.argsort(stems, kind="stable")
    last_use = np.empty_like(by_stem)
    last_use[by_stem] = _before(by_stem)
    next_use = np.empty_like(by_stem)
    next_use[by_stem] = _after(by_stem)
    first_use = first_use[stems]
    new = sentence[first_use] == sentence
    in_previous = ~new & (sentence[last_use] == sentence - 1)
    in_lead = ~new & (sentence[first_use] <= np.argmax(lengths > 12))
    recurring = uses[stems] > 2

    place = np.arange(len(sentence)) - starts[sentence]
    capital = pieces.shape >= _CAPITAL
    ends_name = capital & _before(capital) & (place > 0)
    shortened = capital & ~ends_name & ~_after(ends_name) & ends_name[first_use]
    # A report tells again what its caption told, and a heading's next word is no name.
    in_next = (stems[next_use] == stems) & (sentence[next_use] == sentence + 1)
    also_lower = capital & (np.bincount(stems, pieces.shape == _LOWER)[stems] > 0)
    quoted = so_far(pieces.word == _QUOTE) % 2
    content = (pieces.shape == _HAN) | (pieces.size > 3) | (pieces.shape == _DIGIT)
    flags = np.array(
        [in_headline, in_lead, in_previous, new, recurring, in_next, shortened, also_lower]
    )
    history = flags[_FIRST_FLAGS] if first_edition else flags
    traits = {
        "word": pieces.word,
        "ending": pieces.ending,
        "shape": pieces.shape,
        "gap": pieces.gap,
        # Short words carry the grammar, so they stay when the rest are reduced to their shapes.
        "form": np.where(content | capital, pieces.shape.astype(np.uint64), pieces.word),
        "place": np.where(place == lengths[sentence] - 1, 6, _PLACES.take(place, mode="clip")),
        "history": (1 << np.arange(len(history))) @ history,
        "named": np.minimum(so_far(capital & (place > 0) | (pieces.word == _COMMA)), 2),
        "quoted": quoted,
    }
    unjoined = starts if apart else starts[:1]
    for name in ("word", "form", "shape", "gap"):
        traits[f"{name}-1"] = _before(traits[name], unjoined)
    traits["form-2"] = _before(traits["form-1"], unjoined)
    factors, seeds = _mixing(tuple(traits))
    mixed = np.array(list(traits.values()), np.uint64).T @ factors + seeds
    keys = (mixed >> np.uint64(32)).astype(np.uint32)

    numbers = np.zeros(count, int) if apart else np.arange(count)
    position, to_end = first + numbers, numbers[::-1]
    opens_line = (pieces.gap[starts] == 2) | (position == 0)
    line = numbers if apart else np.cumsum(opens_line)
    of_content = np.add.reduceat(
        np.concatenate([content[None], flags[:6] & content]), starts, 1, dtype=int
    )
    kinds = np.array([capital, pieces.shape == _DIGIT, quoted, shortened])
    of_all = np.add.reduceat(kinds, starts, 1, dtype=int)
    measures = [
        *(np.log1p(np.minimum(position, 40)) / 2, position == 0, position == 1, position == 2),
        *(np.log1p(np.minimum(to_end, 8)) / 2, to_end == 0, opens_line, _after(opens_line)),
        *(np.log(np.minimum(lengths, 150)) - 3, np.full(count, len(headline) > 0)),
        np.minimum(2 * of_content[1] / (len(headline) + 1), 2),
        *(2 * of_content[1:6] / (of_content[0] + 1)),
        *(2 * of_all[:3] / lengths),
        of_all[3] > 0,
        2 * of_content[6] / (of_content[0] + 1),
        *(line == line[0], line == line[-1], np.full(count, line[0] == line[-1])),
    ]
    before = traits["shape-1"]
    # A long word in capitals may be a dateline, but a short one starts a name, as in "JD Sports".
    initials = (before == _ALL_CAPITALS) & (_before(pieces.size) < 4)
    runs_on = (before == _CAPITAL) | ((before == _LOWER) | initials) & (pieces.gap > 0)
    if first_edition:
        measures, runs_on = measures[: len(FIRST_MEASURES)], np.zeros_like(runs_on)
    return Features(keys, pieces.offset + begin, lengths, np.array(measures, np.float32).T, runs_on)


@cache
def _mixing(traits: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """A pattern's hash adds each trait in turn and multiplies by `_MIX`, which is one product."""
    factors = np.zeros((len(traits), len(PATTERNS)), np.uint64)
    for number, pattern in enumerate(PATTERNS):
        for power, name in enumerate(reversed(pattern.split())):
            factors[traits.index(name), number] = _POWERS[power]
    return factors, _POWERS[[number + len(each.split()) for number, each in enumerate(PATTERNS)]]


def _cut(text: str, ends: np.ndarray, apart: bool) -> _Pieces:
    """No piece runs over one of `ends`, so every sentence has a piece."""
    codes = np.frombuffer(f"\n{fold(text)}".encode("utf-32-le", "surrogatepass"), np.uint32)
    plain, classes = _alphabet()
    # Rarer characters than the table holds count as its last, a mark.
    codes = np.minimum(codes, len(plain) - 1, dtype=np.intp)
    kind = classes[codes]
    breaks = np.cumsum(kind == _BREAK)
    at = np.flatnonzero(kind > _BREAK)
    letters, kind, spaced = plain[codes[at]], kind[at], kind[at - 1] <= _BREAK
    previous = _before(kind)
    # A capital after a small letter starts a piece, since pages glue headings to sentences.
    goes_on = (kind >= _DIGIT) & ((kind == previous) | (kind == _LOWER) & (previous == _CAPITAL))
    is_end = np.zeros(len(codes), bool)
    is_end[ends] = True
    goes_on &= ~is_end[at - 1]
    starts = np.flatnonzero(spaced | ~goes_on)
    size = np.concatenate([starts[1:], [len(at)]]) - starts
    within = np.arange(len(at)) - np.repeat(starts, size)
    weighted = letters * _POWERS.take(within, mode="clip")
    word = np.add.reduceat(weighted, starts)
    last = starts + size - 1
    shape = np.where((kind[last] == _CAPITAL) & (size > 1), _ALL_CAPITALS, kind[starts])
    stem = np.add.reduceat(weighted * (within < _STEM_LETTERS), starts)
    stem = np.where(shape == _HAN, stem + _before(word) * _MIX, stem)
    if apart:  # No two sentences then share a stem.
        sentence = ends.searchsorted(at[starts])
        stem = np.where((shape == _HAN) & (sentence != _before(sentence)), word, stem)
        stem += sentence.astype(np.uint64) * _POWERS[-1]
    ending = letters[last] + (letters[last - 1] << np.uint64(16)) * (size > 1)
    lines = breaks[at[starts]]
    gap = spaced[starts] + np.minimum(lines - _before(lines), 1)
    return _Pieces(at[starts] - 1, word, stem, ending, shape, size, gap)


def _before(column: np.ndarray, unjoined: np.ndarray | slice = _FIRST) -> np.ndarray:
    """The first entry, and any others that are `unjoined`, get zero."""
    shifted = np.empty_like(column)
    shifted[1:] = column[:-1]
    shifted[unjoined] = 0
    return shifted


def _after(column: np.ndarray) -> np.ndarray:
    """The last entry gets the first."""
    return np.concatenate([column[1:], column[:1]])


@cache
def _alphabet() -> tuple[np.ndarray, np.ndarray]:
    """Each character's plain form, with every digit as 0, and its class."""
    plain, classes = np.arange(0x10000, dtype=np.uint64), np.full(0x10000, _MARK, np.uint8)
    classes[0x3400:0xA000] = _HAN
    same = {other: mark for mark, others in _LOOKALIKES.items() for other in others}
    for code in (*range(0x530), 0x1680, *range(0x2000, 0x2070), *range(0xFF01, 0xFF5F), 0x3000):
        char = unicodedata.normalize("NFKC", chr(code))[0]
        plain[code] = ord("0" if char.isdigit() else same.get(char, char).lower()[0])
        if chr(code).isspace():
            classes[code] = _BREAK if char in "\n\r\v\f\x85\u2028\u2029" else _SPACE
        elif char.isalnum():
            classes[code] = _DIGIT if char.isdigit() else _CAPITAL if char.isupper() else _LOWER
    plain[list(map(ord, same))] = list(map(ord, same.values()))
    return plain, classes
