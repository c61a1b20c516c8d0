"""Whether two reports can both be true. Any doubt counts against merging them."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from newsloom.models.fusion.guard import contrasts
from newsloom.models.fusion.guard.chinese import lexicon as chinese
from newsloom.models.fusion.guard.english import lexicon as english
from newsloom.models.fusion.layout import MOST_TOKENS
from newsloom.models.fusion.tokens import Token, is_content, tokenize
from newsloom.models.text.words import stem

_OPERATOR_REACH = 5
_PASSIVE = frozenset({"by", "被", "遭", "遭到"})
_BETWEEN_FIGURES = frozenset({",", "and", ";", "while", "，", "、", "；", "和"})
_PLACING = ("in", "at", "near", "在")
_PROSPECTS = frozenset(
    """will plans plan planning planned proposed proposes considering wants hopes intends aims
    threatened tried attempted seeks""".split()  # noqa: SIM905
)
_ENGLISH_DOUBTS = (english.HEDGES - english.DEGREES - {"would"}) | {"if", "unless", "accused"}


class _Claims(NamedTuple):
    keys: list[str]
    # The stem of each content word, and "" for every other token.
    stems: list[str]
    content: set[str]
    # For figures, then for each of `contrasts.CLASSES`: the members that the sentence has.
    members: list[set[str]]
    # The words around each figure.
    owners: dict[str, set[str]]
    names: list[int]
    # For negation, doubt and prospect: the content words that each such word governs.
    governed: list[list[set[str]]]
    # Words such as "minister" in "former minister".
    qualified: set[str]
    sides: set[tuple[int, int]]
    is_attributed: bool


@lru_cache(maxsize=1024)
def disagree(first: str, second: str, language: str) -> bool:
    if max(len(tokenize(text, language)) for text in (first, second)) > MOST_TOKENS:
        return True
    a, b = (_claims(text, language) for text in sorted((first, second)))
    return (
        any(
            ours - theirs and theirs - ours
            for ours, theirs in zip(a.members, b.members, strict=True)
        )
        or _opposed(a, b)
        or _names_differ(a, b)
        or _one_word_differs(a, b)
        or _roles_swapped(a, b)
        or any(_one_sided(x, y) or _figure_moved(x, y) for x, y in ((a, b), (b, a)))
    )


def is_qualified(sentence: str, language: str) -> bool:
    """Whether the sentence hedges or denies anything."""
    claims = _claims(sentence, language)
    return any(claims.governed) or bool(claims.qualified)


def is_attributed(sentence: str, language: str) -> bool:
    """Whether the sentence gives anything as someone's word."""
    return _claims(sentence, language).is_attributed


def overlap(first: str, second: str, language: str) -> float:
    """The share of the first sentence's content words that the second has too."""
    ours, theirs = (_content(text, language) for text in (first, second))
    return len(ours & theirs) / max(len(ours), 1)


@lru_cache(maxsize=512)
def _content(sentence: str, language: str) -> set[str]:
    return {stem(t.key) for t in tokenize(sentence, language) if is_content(t, language)}


@lru_cache(maxsize=512)
def _claims(sentence: str, language: str) -> _Claims:
    tokens, text = tokenize(sentence, language), unicodedata.normalize("NFKC", sentence).lower()
    keys = [token.key for token in tokens]
    stems = [stem(contrasts.in_digits(t.key)) if is_content(t, language) else "" for t in tokens]
    if language == "zh":
        names = [n for n, token in enumerate(tokens) if token.tag in ("nr", "ns", "nt", "nz")]
        patterns = (chinese.NEGATION, chinese.HEDGE, chinese.PROSPECT, chinese.FORMER)
        *operators, qualifiers = (list(_matches(each, sentence, tokens)) for each in patterns)
        attributed = chinese.SOURCED.search(sentence) is not None
    else:
        names = [n for n, token in enumerate(tokens) if token.tag in ("title", "upper", "mixed")]
        names = [n for n in names if keys[n] not in english.TIMES]
        *operators, qualifiers = _english_operators(tokens)
        attributed = "according" in keys or not contrasts.SAYING.isdisjoint(keys)

    def governed(index: int) -> set[str]:
        after = set(stems[index + 1 : index + 1 + _OPERATOR_REACH]) - {""}
        return after or set(stems[:index]) - {""}

    return _Claims(
        keys,
        stems,
        set(stems) - {""},
        [set(contrasts.figures(text)), *(set(each.findall(text)) for each in contrasts.CLASSES)],
        _owners(keys, stems),
        [n for n in names if stems[n]],
        [[governed(n) for n in each] for each in operators],
        {word for n in qualifiers for word in stems[n + 1 : n + 2] if word},
        contrasts.sides(text if language == "zh" else keys),
        attributed,
    )


def _english_operators(tokens: Sequence[Token]) -> list[list[int]]:
    """Where the sentence denies, doubts, looks ahead and qualifies."""
    found: list[list[int]] = [[], [], [], []]
    for index, (_, key, tag, _, _) in enumerate(tokens):
        if index and tag == "title":
            continue
        balks = stem(key) in ("fail", "refus") and any(
            t.key == "to" for t in tokens[index : index + 2]
        )
        denies = balks or english.negates(key) or stem(key) in english.DENIALS
        kinds = (denies, key in _ENGLISH_DOUBTS, key in _PROSPECTS, key in english.QUALIFIERS)
        for places, is_of_kind in zip(found, kinds, strict=True):
            if is_of_kind:
                places.append(index)
    return found


def _matches(pattern: re.Pattern[str], sentence: str, tokens: Sequence[Token]) -> Iterator[int]:
    for match in pattern.finditer(sentence):
        yield bisect_right(tokens, match.start(), key=lambda token: token.start) - 1


def _owners(keys: list[str], stems: list[str]) -> dict[str, set[str]]:
    """For each figure, its two neighbours and the content words of its part of the sentence."""
    owners, padded = {}, [*keys, ""]
    edges = [-1, *(n for n, key in enumerate(keys) if key in _BETWEEN_FIGURES), len(keys)]
    for start, stop in pairwise(edges):
        words = set(stems[start + 1 : stop]) - {""}
        for index in range(start + 1, stop):
            if figures := contrasts.figures(keys[index]):
                beside = {f"{padded[index - 1]}>", f"<{padded[index + 1]}"}
                owners[figures[0]] = beside | words - {stems[index]}
    return owners


def _figure_moved(a: _Claims, b: _Claims) -> bool:
    """30 dead and 12 hurt, against 12 dead and 30 hurt."""
    return any(
        len(words & theirs) > len(words & b.owners[figure])
        for figure, words in a.owners.items()
        if figure in b.owners
        for theirs in b.owners.values()
    )


def _one_sided(a: _Claims, b: _Claims) -> bool:
    """Whether one denies, doubts or only foresees something that the other states flatly."""
    return not (a.qualified - b.qualified).isdisjoint(b.content) or any(
        2 * len(words & b.content) >= len(words) and not any(words & each for each in theirs)
        for ours, theirs in zip(a.governed, b.governed, strict=True)
        for words in ours
        if words
    )


def _opposed(a: _Claims, b: _Claims) -> bool:
    theirs = b.sides - a.sides
    return any((pair, 1 - side) in theirs for pair, side in a.sides - b.sides)


def _names_differ(a: _Claims, b: _Claims) -> bool:
    """Whether each has a name of its own in the same slot: after the same word, or as subject."""

    def slots(ours: _Claims, theirs: _Claims) -> set[tuple[str, str]]:
        keys, stems, found = ["", *ours.keys, ""], ["", *ours.stems, ""], set()
        for index in ours.names:
            name = ours.stems[index]
            # Chinese is segmented by guess, and may leave out the 市 of a city's name.
            said = not name.isascii() and name.rstrip("省市县区") in "".join(theirs.keys)
            if said or name in theirs.content:
                continue
            before, after = keys[index], keys[index + 2]
            found.add((before, after))
            if stems[index + 2]:
                found.add(("*", after))
            if stems[index] or before in _PLACING:
                found.add(("in" if before in _PLACING else before, "*"))
        return found

    return not slots(a, b).isdisjoint(slots(b, a))


def _one_word_differs(a: _Claims, b: _Claims) -> bool:
    """No list holds every opposite: between the same neighbours, only synonyms may differ."""

    def slots(ours: _Claims, theirs: _Claims) -> dict[tuple[str, str], str]:
        words = ["", *filter(None, ours.stems), ""]
        triples = zip(words, words[1:], words[2:], strict=False)
        return {(x, z): y for x, y, z in triples if y not in theirs.content}

    ours, theirs = slots(a, b), slots(b, a)
    return any(not contrasts.are_alike(ours[slot], theirs[slot]) for slot in ours.keys() & theirs)


def _roles_swapped(a: _Claims, b: _Claims) -> bool:
    """Acme sued Bolt, against Bolt sued Acme."""
    if _PASSIVE.isdisjoint(a.keys) != _PASSIVE.isdisjoint(b.keys):
        return False
    ours, theirs = ([word for word in each.stems if word] for each in (a, b))
    mirrored = set(zip(theirs[2:], theirs[1:], theirs, strict=False))
    if any(
        each in mirrored
        for each in zip(ours, ours[1:], ours[2:], strict=False)
        if len({*each}) == 3
    ):
        return True
    shared = [(n, b.keys.index(a.keys[n])) for n in a.names if a.keys[n] in b.keys]
    return any(
        any(set(a.stems[start + 1 : stop]) & set(b.stems[their_start + 1 : their_stop]))
        for (start, their_stop), (stop, their_start) in pairwise(shared)
    )
