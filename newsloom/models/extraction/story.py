"""A story's words as flat arrays, so that every signal takes time in step with its length."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from zlib import crc32

import numpy as np

from newsloom.domain import Article, Draft
from newsloom.models.extraction.terms import (
    CLOSING_QUOTES,
    OPENING_QUOTES,
    function_stems,
    is_name_part,
    stems_of,
    token_stem,
    tokens_of,
)
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.sentences import ends_sentence

# An article is a reprint when one earlier source holds this share of its four-word runs.
_REPRINT_SHARE = 0.6
_RUN = 4
_SHORTEST_PROSE = 5
# An unclosed quotation mark is believed for this many more sentences.
_LONGEST_QUOTATION = 4


@dataclass(frozen=True)
class Terms:
    """A story's words or pairs. Use `i` is of term `ids[i]`, and starts at word `at[i]`."""

    hashes: np.ndarray
    ids: np.ndarray
    at: np.ndarray

    def __len__(self) -> int:
        return len(self.hashes)

    def total(self, per_use: np.ndarray) -> np.ndarray:
        return np.bincount(self.ids, per_use, len(self))

    def highest(self, per_use: np.ndarray) -> np.ndarray:
        """The greatest value over each term's uses. Values must not be negative."""
        result = np.zeros(len(self))
        np.maximum.at(result, self.ids, per_use.astype(float))
        return result


class Story:
    """A line is one sentence in one article; a fused sentence has a line in each that it cites.

    A source is an article together with its reprints. What a reprint repeats has no `weight`.
    Without `articles`, the draft's own order is taken for the order of publication.
    """

    def __init__(self, draft: Draft, articles: Sequence[Article]) -> None:
        self.language = draft.language
        cited = dict.fromkeys(span.document for each in draft.sentences for span in each.sources)
        self.articles = [each for each in in_reading_order(articles) if each.id in cited]
        self.articles = self.articles or [Article(document, "") for document in cited]
        rank = {article.id: number for number, article in enumerate(self.articles)}
        lines = sorted(
            (rank[document], start, number)
            for number, each in enumerate(draft.sentences)
            for document, start in {s.document: s.start for s in reversed(each.sources)}.items()
        )
        self.article = np.array([article for article, _, _ in lines])
        self.sentences = [draft.sentences[number] for _, _, number in lines]
        self.texts = [each.text for each in self.sentences]
        self._read_words()

        ended = np.array([ends_sentence(text) for text in self.texts])
        self.prose = ended & (self.length >= _SHORTEST_PROSE)
        # Headings and menus above a web article do not push its lead down.
        before = np.cumsum(self.prose) - self.prose
        self.position = before - before[np.searchsorted(self.article, self.article)]
        self._find_reprints()

    def _read_words(self) -> None:
        by_line = [tokens_of(text, self.language) for text in self.texts]
        forms = {form: number for number, form in enumerate(dict.fromkeys(chain(*by_line)))}
        tokens = np.fromiter(map(forms.__getitem__, chain(*by_line)), dtype=int)
        line = np.repeat(np.arange(len(by_line)), list(map(len, by_line)))
        of_form = list(map(token_stem, forms, repeat(self.language)))
        stems = {stem: number for number, stem in enumerate(dict.fromkeys(["", *of_form]), -1)}
        self.stems = list(stems)[1:]
        stem_ids = np.fromiter(map(stems.__getitem__, of_form), dtype=int)[tokens]
        kept = np.flatnonzero(stem_ids >= 0)

        def flag(test: Callable[[str], bool]) -> np.ndarray:
            return np.fromiter(map(test, forms), dtype=bool)[tokens]

        opens, closes = flag(OPENING_QUOTES.__contains__), flag(CLOSING_QUOTES.__contains__)
        mark = np.maximum.accumulate((opens | closes) * np.arange(len(tokens)))[kept]
        self.line = line[kept]
        self.quoted = opens[mark] & (self.line - line[mark] <= _LONGEST_QUOTATION)
        self.quoted &= self.article[line[mark]] == self.article[self.line]
        # Lines that go on with someone's words, and have no mark of their own to show it.
        self.mid_quotation = np.zeros(len(by_line), dtype=bool)
        self.mid_quotation[self.line[self.quoted & (line[mark] < self.line)]] = True
        self.length = np.bincount(self.line, minlength=len(by_line))
        self.offset = np.arange(len(kept)) - (self.length.cumsum() - self.length)[self.line]
        self.after_mark = (np.diff(kept, prepend=-1) > 1) & (self.offset > 0)
        self.capital = flag(lambda form: form[0].isupper())[kept]
        after_name = np.roll(flag(is_name_part), 1)[kept] & (self.offset > 0)
        self.ends_name = self.capital & after_name
        skipped = function_stems(self.language)
        self.content = np.array([each not in skipped for each in self.stems], dtype=bool)

        ids = stem_ids[kept]
        self.words = Terms(stem_hashes(self.stems), ids, np.arange(len(kept)))
        at = np.flatnonzero(self.offset[1:] > 0)
        codes, pair_ids = np.unique(ids[at] * len(self.stems) + ids[at + 1], return_inverse=True)
        self.first, self.second = np.divmod(codes, max(1, len(self.stems)))
        hashes = pair_hashes(self.words.hashes[self.first], self.words.hashes[self.second])
        self.pairs = Terms(hashes, pair_ids, at)

    def _find_reprints(self) -> None:
        ends = np.flatnonzero(self.offset >= np.minimum(_RUN, self.length[self.line]) - 1)
        runs = np.zeros(len(ends), dtype=np.uint64)
        for back in range(_RUN):
            word = self.words.hashes[self.words.ids[ends - np.minimum(back, self.offset[ends])]]
            runs = runs * np.uint64(0x9E3779B97F4A7C15) + word
        _, first, run_ids = np.unique(runs, return_index=True, return_inverse=True)
        holder = self.article[self.line[ends]]
        origin = holder[first][run_ids]

        source = np.arange(self.article[-1] + 1)
        repeated = np.zeros(len(ends), dtype=bool)
        bounds = np.searchsorted(holder, np.arange(len(source) + 1))
        for article in range(1, len(source)):
            own = slice(bounds[article], bounds[article + 1])
            borrowed = np.bincount(source[origin[own]], minlength=article)[:article]
            if borrowed.max() > _REPRINT_SHARE * (own.stop - own.start):
                source[article] = borrowed.argmax()
                repeated[own] = origin[own] < article
        self.source = np.unique(source, return_inverse=True)[1][self.article]
        self.sources = int(self.source.max()) + 1
        line, lines = self.line[ends], len(self.texts)
        new = np.bincount(line, ~repeated, lines)
        self.weight = new / np.maximum(1, np.bincount(line, minlength=lines))

    def first_uses(self, terms: Terms) -> np.ndarray:
        """Which uses are a term's first in a source."""
        keys = terms.ids * self.sources + self.source[self.line[terms.at]]
        return np.unique(keys, return_index=True)[1]

    @cached_property
    def surnames(self) -> np.ndarray:
        """Which stems articles first give at the end of a full name, and never in lower case."""
        words, first = self.words, self.first_uses(self.words)
        introduced = np.bincount(words.ids[first], self.ends_name[first], len(words))
        sources = np.bincount(words.ids[first], minlength=len(words))
        return (introduced > 0.6 * sources) & (words.total(~self.capital) == 0)

    def per_line(self, terms: Terms, per_term: np.ndarray) -> np.ndarray:
        """Each line's sum over the terms that it uses."""
        return np.bincount(self.line[terms.at], per_term[terms.ids], len(self.texts))

    def holds(self, terms: Terms, text: str) -> np.ndarray:
        """Which of the terms a headline or a query uses."""
        return np.isin(terms.hashes, term_hashes(text, self.language), kind="sort")

    def pair_names(self, pairs: np.ndarray) -> list[str]:
        sides = zip(self.first[pairs].tolist(), self.second[pairs].tolist(), strict=True)
        return [f"{self.stems[first]} {self.stems[second]}" for first, second in sides]


def stem_hashes(stems: Sequence[str]) -> np.ndarray:
    return np.array([crc32(each.encode("utf-8", "replace")) for each in stems], dtype=np.uint32)


def pair_hashes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first * np.uint32(0x9E3779B1) + second * np.uint32(0x85EBCA6B) + np.uint32(1)


def term_hashes(text: str, language: str) -> np.ndarray:
    """The hash of each use of a word or a pair."""
    words = stem_hashes(stems_of(text, language))
    return np.concatenate([words, pair_hashes(words[:-1], words[1:])])
