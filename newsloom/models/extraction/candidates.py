"""A sentence as the search sees it, and which sentences may not share a summary."""

import re
from collections import defaultdict
from collections.abc import Sequence, Set
from functools import cached_property
from itertools import groupby, pairwise, repeat

import numpy as np

from newsloom.domain import Sentence
from newsloom.models.extraction.figures import tolls
from newsloom.models.extraction.standalone import bare_noun
from newsloom.models.extraction.terms import (
    CLAUSE_MARKS,
    function_stems,
    is_name_part,
    token_stem,
    tokens_of,
)

# A sentence repeats another when this many content words are in both, and they are this share of
# the shorter one's. A writer seldom says a thing twice, so two articles are held to a lower bar.
REPEAT = (3, 0.6)
REPEAT_ACROSS_ARTICLES = (5, 0.4)
# From here up to those bars, only the encoder can tell.
DOUBTFUL = (4, 0.3)
# A clause is restated by a sentence that has this many of its content words, and this share.
_RESTATED_CLAUSE = (4, 0.75)
# Two plain words that are in this few sentences, and together in two, are one detail told twice.
_RARE_USES = 3
# Too particular to turn up twice by chance, whatever unit follows. Years are not.
_TELLING_NUMBER = re.compile(r"\d+(?:[.,]\d+)+|(?!(?:19|20)\d\d$)\d{4,}")
# Characters between two sentences that are neighbours: white space, or a short credit.
_WIDEST_GAP = 20


class Candidate:
    """One wording of the draft's sentence at `place`, which may need the one at `needs`.

    It `opens` if it can open the summary, as the first sentence of an article can.
    """

    def __init__(
        self,
        sentence: Sentence,
        language: str,
        place: int,
        needs: int | None = None,
        *,
        opens: bool = False,
    ) -> None:
        self.sentence, self.language = sentence, language
        self.place, self.needs, self.opens = place, needs, opens
        self.article = sentence.sources[0].document
        self._tokens = tokens_of(sentence.text, language)
        self.stems = list(filter(None, map(token_stem, self._tokens, repeat(language))))
        self.terms = self.stems + list(map(" ".join, pairwise(self.stems)))
        self.content = frozenset(self.stems) - function_stems(language) or frozenset(self.stems)

    def strangers(self, surnames: Set[str]) -> set[str]:
        """The stems that it uses as if the reader knew who or what was meant."""
        found = set(self.content & surnames)
        if found:
            found -= {
                token_stem(token, self.language)
                for before, token in pairwise(self._tokens)
                if token[0].isupper() and is_name_part(before)
            }
        if self.language == "en" and not self.opens and (noun := bare_noun(self.sentence.text)):
            found.add(token_stem(noun, self.language))
        return found

    def clauses(self) -> list[Set[str]]:
        """The content of each clause that is more than names."""
        parts = groupby(self._tokens, CLAUSE_MARKS.__contains__)
        stems = (map(token_stem, tokens, repeat(self.language)) for _, tokens in parts)
        return [
            each
            for each in map(self.content.intersection, stems)
            if len(each & self.plain_words) > 1
        ]

    @cached_property
    def plain_words(self) -> Set[str]:
        """Its content, less names and single characters."""
        names = (token for token in self._tokens if token[0].isupper() or len(token) == 1)
        return self.content.difference(map(token_stem, names, repeat(self.language)))

    def counts(self) -> set[str]:
        """What it puts a number to: each kind of toll, such as "71 beagles", and any "1,800"."""
        counted = {
            f"{number} {unit}"
            for number, unit in pairwise(self.stems)
            if number[0].isdigit() and len(number) in (2, 3) and _is_unit(unit, self.content)
        }
        counted.update(filter(_TELLING_NUMBER.fullmatch, self.content))
        return counted | {figure.kind for figure in tolls(self.sentence.text)}

    def repeats(self, other: "Candidate") -> bool:
        sizes = len(self.content), len(other.content)
        shared, apart = len(self.content & other.content), self.article != other.article
        return bool(_is_repeat(shared, min(sizes), max(sizes), apart))


class Conflicts:
    """Square matrices over the candidates.

    Two wordings of one sentence `clash`, as do two reports of one fact or of one count. Reports
    that are `doubtful` share enough words to be worth the encoder's opinion.
    """

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        shared = _shared([each.content for each in candidates])
        sizes = shared.diagonal()
        fewer, more = np.minimum.outer(sizes, sizes), np.maximum.outer(sizes, sizes)
        places = np.array([each.place for each in candidates])
        self.apart = _shared([{each.article} for each in candidates]) == 0
        self.clash = _is_repeat(shared, fewer, more, self.apart) | np.equal.outer(places, places)
        self.clash |= self.apart & (_shared([each.counts() for each in candidates]) > 0)
        self.doubtful = self.apart & _overlaps(shared, fewer, DOUBTFUL)


def partly_repeated(candidates: Sequence[Candidate]) -> np.ndarray:
    """True for two sentences of which one restates a clause or a detail of the other."""
    clauses = [
        (number, clause) for number, each in enumerate(candidates) for clause in each.clauses()
    ]
    matrix = _memberships([each.content for each in candidates] + [each for _, each in clauses])
    whole, parts = matrix[: len(candidates)], matrix[len(candidates) :]
    restated = _overlaps(parts @ whole.T, parts.sum(axis=1, keepdims=True), _RESTATED_CLAUSE)
    found = np.zeros((len(candidates), len(candidates)), dtype=bool)
    np.logical_or.at(found, [number for number, _ in clauses], restated)

    plain = _memberships([each.plain_words for each in candidates])
    rare = plain[:, plain.sum(axis=0) <= min(_RARE_USES, len(candidates) / 3)]
    return found | found.T | (rare @ rare.T > 1)


def follows(sentence: Sentence, previous: Sentence) -> bool:
    """Whether `sentence` comes straight after `previous` in some article."""
    return any(
        span.document == before.document and 0 <= span.start - before.end <= _WIDEST_GAP
        for span in sentence.sources
        for before in previous.sources
    )


def _is_unit(stem: str, content: Set[str]) -> bool:
    return stem in content and not stem[0].isdigit() and stem not in "年月日时点分号"


def _shared(sets: Sequence[Set[str]]) -> np.ndarray:
    """How many members each two sets have in common."""
    matrix = _memberships(sets)
    return matrix @ matrix.T


def _memberships(sets: Sequence[Set[str]]) -> np.ndarray:
    columns: dict[str, int] = defaultdict(lambda: len(columns))
    held = [columns[member] for each in sets for member in each]
    matrix = np.zeros((len(sets), len(columns)), dtype=np.float32)
    matrix[np.repeat(np.arange(len(sets)), list(map(len, sets))), held] = 1
    return matrix


def _overlaps(
    shared: np.ndarray | int, fewer: np.ndarray | int, bar: tuple[int, float]
) -> np.ndarray:
    return shared >= np.maximum(bar[0], bar[1] * fewer)


def _is_repeat(
    shared: np.ndarray | int,
    fewer: np.ndarray | int,
    more: np.ndarray | int,
    apart: np.ndarray | bool,
) -> np.ndarray:
    across = apart & _overlaps(shared, fewer, REPEAT_ACROSS_ARTICLES)
    return across | _overlaps(shared, fewer, REPEAT) | (shared == more)
