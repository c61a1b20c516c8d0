"""What may be cut from an English sentence.

The rules work the safe way round: `phrases` lists what a parsed sentence can do without, and
`meaning` then holds back those phrases whose loss would change the news.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from newsloom.models.fusion.guard.bonds import Bond, enclosure_bonds, enclosures
from newsloom.models.fusion.guard.english import lexicon, meaning
from newsloom.models.fusion.guard.english.commas import punctuate
from newsloom.models.fusion.guard.english.phrases import Force, Phrase, optional_phrases
from newsloom.models.fusion.guard.english.titles import titles
from newsloom.models.fusion.guard.english.tree import SUBJECTS, Tree
from newsloom.models.fusion.tokens import Token

# A cut is refused when the parser expects this many of the words left to depend on it.
_MOST_DOUBT = 0.35
_MOST_NAMES = 0.85


class English:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tree = tree = Tree(tokens)
        is_statement = tree.is_verb(tree.root) and tree.child(tree.root, SUBJECTS) is not None
        # In capitals or in title case, nothing tells a name from any other word.
        is_statement &= sum(map(tree.is_name, tree.words)) < _MOST_NAMES * len(tree.words)
        self._titles = list(titles(tree)) if is_statement else []
        self._phrases = [*optional_phrases(tree), *self._brackets()] if is_statement else []

    def bonds(self) -> Iterator[Bond]:
        yield from enclosure_bonds(self.tree.tokens)
        if self.tree.words:
            yield from meaning.bonds(self.tree, self._phrases, self._titles)

    def attachable(self) -> np.ndarray:
        """[start, stop]: whether that cut is made of whole optional phrases and their marks."""
        tree = self.tree
        marks = [range(n, n + 1) for n in range(tree.size) if tree.is_mark(n)]
        spans = [*marks, *(each.span for each in self._phrases)]
        cuts = np.eye(tree.size + 1, dtype=bool)
        for span in sorted(spans, key=lambda each: -each.start):
            cuts[span.start] |= cuts[span.stop]
        cuts &= self._doubt() < _MOST_DOUBT
        for title in self._titles:
            cuts[:, title.stop] |= cuts[:, title.start]
        for word in tree.words:
            if tree.keys[word] in (";", ":"):
                cuts[word + 1, -1] = False
            if tree.keys[word + 1] == "," and tree.is_mark(min(word + 2, tree.size - 1)):
                # The comma of `"a disgrace," adding that` cannot end a sentence.
                cuts[word + 3 : word + 4, -1] = False
        return cuts

    def punctuate(self, kept: Collection[int]) -> list[int]:
        return punctuate(self.tree, kept)

    def _brackets(self) -> Iterator[Phrase]:
        keys = self.tree.keys
        for span in enclosures(self.tree.tokens):
            if keys[span.start] == "(" and keys[span[-1]] == ")":
                plain = not any(lexicon.negates(keys[n]) for n in span)
                if plain and not any(self.tree.tags[n] in ("IN", "RB", "VBN") for n in span[1:2]):
                    yield Phrase(span, Force.ASIDE)

    def _doubt(self) -> np.ndarray:
        """[start, stop]: the expected number of words outside that cut whose head is inside it."""
        tree = self.tree
        chances = np.zeros((tree.size + 1, tree.size + 1), np.float32)
        words = np.array(tree.words, int)
        chances[words + 1, 1:] = tree.chances[words]
        # A word that may be the main verb has everything depending on it.
        rooted = chances.diagonal().cumsum()
        sums = chances.cumsum(axis=0).cumsum(axis=1)
        into_cut = sums[-1] - sums[-1][:, None]
        within_cut = sums.diagonal() + sums.diagonal()[:, None] - sums - sums.T
        return into_cut - within_cut + rooted - rooted[:, None]
