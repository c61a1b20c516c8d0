"""A story's words as flat arrays, so that every signal takes time in step with its length."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from zlib import crc32

import numpy as np

from newsloom.domain import Article, Draft, Sentence
from newsloom.kinds import TRAINED_LANGUAGES
from newsloom.lexical.scripts import Script, fold, script_of, to_script
from newsloom.lexical.words import (
    CLOSING_QUOTES,
    OPENING_QUOTES,
    function_stems,
    stems_of,
    token_stem,
    tokens_of,
)
from newsloom.models.extraction.teasers import TEASER_SENTENCES, is_cut_off, needs_headline
from newsloom.models.text.analysis import AnalysedSentence, Analysis, analyse, judge_ahead
from newsloom.models.text.copies import find_originals
from newsloom.models.text.draft import in_reading_order
from newsloom.models.text.judge import Judges, shipped_judge
from newsloom.models.text.language import UNKNOWN, article_language
from newsloom.models.text.names import is_name_part
from newsloom.models.text.sentences import ends_sentence

_SHORTEST_PROSE = 5
# An unclosed quotation mark is believed for this many more sentences.
_LONGEST_QUOTATION = 4
_MOST_HEADLINES = 12
# Simplified text keeps these in names and in some words.
_IN_BOTH_SCRIPTS = frozenset("著乾昇徵瞭藉")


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


@dataclass(frozen=True)
class Line:
    """A sentence in one article. A fused sentence has a line in each that it cites."""

    sentence: Sentence
    analysed: AnalysedSentence
    # Its place among its article's sentences of every kind, or -1 for the headline.
    index: int


class Story:
    """A source is an article together with its reprints. What a reprint repeats has no `weight`."""

    def __init__(
        self, draft: Draft, articles: Sequence[Article], judges: Judges = shipped_judge
    ) -> None:
        self.language = draft.language
        read = _read_articles(draft, articles, judges)
        self._given, self._judges = articles, judges
        self.articles = [article for article, _, _ in read]
        self.analyses = [analysis for _, analysis, _ in read]
        self.lines = [line for _, _, lines in read for line in lines]
        self.article = np.repeat(np.arange(len(read)), [len(lines) for _, _, lines in read])
        self.texts = [line.sentence.text for line in self.lines]
        if not self.lines:
            return
        self._read_words()

        self.headline = np.array([line.index < 0 for line in self.lines])
        ended = np.array([ends_sentence(text) for text in self.texts])
        self.prose = ended & (self.length >= _SHORTEST_PROSE) & ~self.headline
        # Headings and menus above a web article do not push its lead down.
        before = np.cumsum(self.prose) - self.prose
        self.position = before - before[np.searchsorted(self.article, self.article)]
        self._find_reprints()

    def _read_words(self) -> None:
        by_line = [
            tokens_of(line.sentence.text, self.language)
            if line.sentence.fused
            else line.analysed.tokens
            for line in self.lines
        ]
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
        analyses = self.analyses
        originals = find_originals([each.sketch for each in analyses]) if analyses[1:] else [None]
        first = [own if original is None else original for own, original in enumerate(originals)]
        self.source = np.unique(first, return_inverse=True)[1][self.article]
        self.sources = int(self.source.max()) + 1

        line = self.line[self.pairs.at]
        holder = self.article[line]
        first_holder = holder[np.unique(self.pairs.ids, return_index=True)[1]][self.pairs.ids]
        is_reprint = np.array([original is not None for original in originals])
        repeated = is_reprint[holder] & (first_holder < holder)
        pairs = np.bincount(line, minlength=len(self.texts))
        self.weight = 1 - np.bincount(line, repeated, len(self.texts)) / np.maximum(1, pairs)

    @cached_property
    def script(self) -> Script | None:
        """That of most sources, or of the newest among equals."""
        firsts = self.article[np.unique(self.source, return_index=True)[1]]
        votes = Counter(filter(None, (self.analyses[article].script for article in firsts[::-1])))
        return votes.most_common(1)[0][0] if votes else None

    @cached_property
    def hours(self) -> np.ndarray:
        """When each article was published, or 0."""
        return np.array(
            [a.published.timestamp() / 3_600 if a.published else 0 for a in self.articles]
        )

    @cached_property
    def headlines(self) -> dict[int, AnalysedSentence]:
        """Different ones by their articles, newest first, and spread over a large story."""
        found: dict[str, tuple[int, AnalysedSentence]] = {}
        step = 1 + (len(self.analyses) - 1) // _MOST_HEADLINES
        for article in range(len(self.analyses) - 1, -1, -step):
            if headline := self.analyses[article].headline:
                found.setdefault(headline.text, (article, headline))
        return dict(found.values())

    @property
    def foreign(self) -> list[tuple[float, Analysis]]:
        """The dated articles in other languages, which have no lines, each after its `hours`."""
        own = (self.language, UNKNOWN)
        return [
            (each.published.timestamp() / 3_600, analyse(each, self._judges))
            for each in self._given
            if each.published and article_language(each) not in own
        ]

    def printed(self, sentence: Sentence) -> Sentence:
        """In the story's script, and with a stop, lest it run into the next sentence."""
        text = in_script(sentence.text, self.script)
        quotes_headline = sentence.sources[0].field == "title"
        if len(self.lines) > 1 or quotes_headline:
            text = with_stop(text, self.language)
        changed = quotes_headline or text != sentence.text
        return replace(sentence, text=text, fused=True) if changed else sentence

    def first_uses(self, terms: Terms) -> np.ndarray:
        """Which uses are a term's first in a source."""
        keys = terms.ids * self.sources + self.source[self.line[terms.at]]
        return np.unique(keys, return_index=True)[1]

    def per_line(self, terms: Terms, per_term: np.ndarray) -> np.ndarray:
        """Each line's sum over the terms that it uses."""
        return np.bincount(self.line[terms.at], per_term[terms.ids], len(self.texts))

    def holds(self, terms: Terms, text: str) -> np.ndarray:
        """Which of the terms a headline or a query uses."""
        return np.isin(terms.hashes, term_hashes(text, self.language), kind="sort")


def in_script(text: str, script: Script | None) -> str:
    if script is Script.SIMPLIFIED and script_of(text) is script and fold(text) != text:
        # An outlet that converts its own text leaves a few characters behind, such as 於.
        pairs = zip(text, fold(text), strict=True)
        return "".join(old if old in _IN_BOTH_SCRIPTS else new for old, new in pairs)
    return to_script(text, script) if script and script_of(text) not in (script, None) else text


def with_stop(text: str, language: str) -> str:
    if ends_sentence(text) or language not in TRAINED_LANGUAGES:
        return text
    return text.rstrip(",;:，；：、") + ("。" if language == "zh" else ".")


def _read_articles(
    draft: Draft, articles: Sequence[Article], judges: Judges
) -> list[tuple[Article, Analysis, list[Line]]]:
    """The articles that have something to quote, oldest first, with their lines.

    A story without one sound sentence or headline gets the sentences that it has.
    """
    drafted = {span: each for each in reversed(draft.sentences) for span in each.sources}
    analysed = [(article, analyse(article, judges)) for article in in_reading_order(articles)]
    analysed = [each for each in analysed if draft.language in (each[1].language, UNKNOWN)]
    judge_ahead([analysis for _, analysis in analysed[-_MOST_HEADLINES * 2 :]])
    read = []
    for article, analysis in analysed:
        lines = [
            Line(drafted[each.span], each, index)
            for index, each in enumerate(analysis.sentences)
            if each.span in drafted
        ]
        ends_text = lines and lines[-1].index == len(analysis.sentences) - 1
        if ends_text and (lines[1:] or analysis.headline) and is_cut_off(lines[-1].analysed):
            lines.pop()
        headline = analysis.headline if len(lines) <= TEASER_SENTENCES else None
        # An article that stands alone has its headline for a title, and seldom needs it further.
        if headline and (analysed[1:] or not lines or needs_headline(lines[0].analysed, headline)):
            lines.insert(0, Line(Sentence(headline.text, (headline.span,)), headline, -1))
        if lines:
            read.append((article, analysis, lines))
    return read or [
        (article, analysis, _all_lines(analysis))
        for article, analysis in analysed
        if analysis.sentences
    ]


def _all_lines(analysis: Analysis) -> list[Line]:
    return [
        Line(Sentence(each.text, (each.span,)), each, index)
        for index, each in enumerate(analysis.sentences)
    ]


def stem_hashes(stems: Sequence[str]) -> np.ndarray:
    return np.array([crc32(each.encode("utf-8", "replace")) for each in stems], dtype=np.uint32)


def pair_hashes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first * np.uint32(0x9E3779B1) + second * np.uint32(0x85EBCA6B) + np.uint32(1)


def term_hashes(text: str, language: str) -> np.ndarray:
    """The hash of each use of a word or a pair."""
    words = stem_hashes(stems_of(text, language))
    return np.concatenate([words, pair_hashes(words[:-1], words[1:])])
