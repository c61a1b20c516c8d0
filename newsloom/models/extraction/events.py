"""Which of a story's articles report one event, and which have one subject.

Grouping sometimes errs. An article about another event would then mislead, and a sentence such as
"Revenue rose by 90 percent" would pass for news of whoever was named above it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, compress

import numpy as np

from newsloom.lexical.scripts import fold
from newsloom.models.extraction.story import Story
from newsloom.models.runtime.feature_network import Arrays, FeatureNetwork
from newsloom.models.text.facts import memberships
from newsloom.models.text.lexicon import Lexicon, term_id, word_terms
from newsloom.models.text.names import find_names
from newsloom.models.text.roots import ROOT_LETTERS, roots_of

# Below this chance, an article reports another event; above the next, the central one's.
_APART, _CENTRAL = 0.5, 0.6
# A stray has less than this share of the company that the most central article has.
_MINORITY = 0.85
# A name is the story's subject if this share of the other articles have it.
_MOST = 0.85
_SURE = 0.7
_OPENING_SENTENCES, _LONGEST_READ = 3, 400
_RARE = 5.5


@dataclass(frozen=True)
class Head:
    """The terms of an article's headline; of that and its lead; and of that and its opening."""

    headline: list[str]
    lead: list[str]
    opening: list[str]
    # The roots of the headline's names, and all the roots of the opening.
    names: list[str]
    roots: set[str]

    @classmethod
    def of(cls, title: str, sentences: Sequence[str], language: str, lexicon: Lexicon) -> "Head":
        """The first sentence stands in for a missing headline."""
        texts = [each[:_LONGEST_READ] for each in (title, *sentences[:_OPENING_SENTENCES]) if each]
        terms = [word_terms(each, language) for each in texts]
        if language == "zh":
            names = [fold(each.text)[:2] for each in find_names(texts[0], language)]
        else:
            # Any word of a headline may have a capital, so the text shows which are names.
            words = " ".join(texts).split()
            lower = word_terms(" ".join(filter(str.islower, words)), language)
            named = compress(terms[0], lexicon.is_name(_ids(terms[0])))
            names = [each[:ROOT_LETTERS] for each in named if each not in lower]
        roots = {root for text in texts for root in roots_of(text, language)}
        return cls(terms[0], [*chain(*terms[:2])], [*chain(*terms)], names, roots)


def read_heads(story: Story, articles: Sequence[int], lexicon: Lexicon) -> list[Head]:
    heads = []
    for article in articles:
        lines = np.flatnonzero((story.article == article) & ~story.headline)[:_OPENING_SENTENCES]
        title = story.analyses[article].article.title
        heads.append(Head.of(title, [story.texts[line] for line in lines], story.language, lexicon))
    return heads


@dataclass(frozen=True)
class Events:
    """Arrays have an entry, a row or a column for each text."""

    # The column's article reports another event than the row's.
    apart: np.ndarray
    # Its article reports another event than most of the story does.
    stray: np.ndarray
    # Its article lacks a name that the others share, and has one of its own.
    outsider: np.ndarray
    # After the row, the column would seem to be about the row's subject, and may not be.
    misread: np.ndarray
    # How much of the story reports its article's event, as a share of the most that any has.
    company: np.ndarray

    @classmethod
    def single(cls, texts: int) -> "Events":
        never = np.zeros((texts, texts), dtype=bool)
        return cls(never, never[0], never[0], never, np.ones(texts))


class EventReader:
    """Its arrays are part of the reader's artifact."""

    def __init__(self, arrays: Arrays) -> None:
        self._network, self._lexicon = FeatureNetwork(arrays, "events"), Lexicon(arrays)

    def read(self, story: Story, texts: Sequence[str], article: np.ndarray) -> Events:
        """`article` says which of the story's articles each text is from."""
        articles, place = np.unique(article, return_inverse=True)
        if len(articles) == 1:
            return Events.single(len(texts))
        heads = read_heads(story, articles.tolist(), self._lexicon)
        chances = self._network.probabilities(pair_features(heads, self._lexicon))
        chances = chances.reshape(len(heads), -1)
        np.fill_diagonal(chances, 1)
        # Two reports may take different angles, so each is also compared with the other's like.
        company = chances.sum(axis=1)
        same = (chances + chances @ chances / company[:, None]) / 2
        apart = same < _APART
        # Two angles on the central report are one event, however little they share.
        central = same[company.argmax()] > _CENTRAL
        together = np.outer(central, central)
        apart &= ~together
        company /= company.max()
        stray = apart[company.argmax()] & (company < _MINORITY)
        outsider, others = _outsiders(heads)
        apart |= np.not_equal.outer(others, others)
        misread = _misread(heads, texts, place, story.language, together | (same > _SURE))
        stray |= others
        by_text = (each[place] for each in (stray, outsider, misread, company))
        return Events(apart[np.ix_(place, place)], *by_text)


def _outsiders(heads: Sequence[Head]) -> tuple[np.ndarray, np.ndarray]:
    """Those that lack a name which the others share, and have one in the headline that none has.

    Second come those of them whose own name is the headline's first, and so another subject.
    """
    subjects, firsts, knows = _subjects(heads)
    shared = (knows.sum(axis=0) >= _MOST * (len(heads) - 1)) & (subjects.sum(axis=0) >= 2)
    own = subjects * (knows.sum(axis=0) == 1) * (shared & ~knows).any(axis=1)[:, None]
    return own.any(axis=1), (own * firsts).any(axis=1)


def _misread(
    heads: Sequence[Head], texts: Sequence[str], place: np.ndarray, language: str, sure: np.ndarray
) -> np.ndarray:
    """A row for each article, and a column for each text, which is from the article at `place`.

    An article's subject is the names in its headline. Two have different subjects if one's
    opening lacks the other's first name, or if each lacks one of the other's names. Of two that
    are `sure` to report one event, only the second holds, and any name that both have will do.
    """
    subjects, firsts, knows = _subjects(heads)
    lacks = ~knows
    lacks_any, lacks_first = lacks @ subjects.T > 0, lacks @ firsts.T
    differ = (lacks_any & lacks_any.T) | lacks_first | lacks_first.T
    differ &= np.outer(subjects.any(axis=1), subjects.any(axis=1))
    named = _holding([roots_of(text, language) for text in texts], heads)
    says = named * subjects[place]
    # A name that both articles have does not tell them apart, if there is one that does.
    names_own = np.where(lacks_any[:, place], lacks @ says.T > 0, says.any(axis=1))
    if language == "en":  # Chinese names are too often cut wrongly to go by.
        names_own |= sure[:, place] & (knows @ named.T)
        if len(heads) > 2:  # Two alone have no third to vouch for them.
            differ &= ~sure | (lacks_any & lacks_any.T)
    return differ[:, place] & ~names_own


def _subjects(heads: Sequence[Head]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which names each article has in its headline, first in that, and anywhere in its opening."""
    return (
        _holding([each.names for each in heads], heads).astype(np.float32),
        _holding([each.names[:1] for each in heads], heads),
        _holding([each.roots for each in heads], heads),
    )


def _holding(groups: Sequence[Collection[str]], heads: Sequence[Head]) -> np.ndarray:
    """A row for each group, and a column for each name in any headline."""
    names = dict.fromkeys(name for each in heads for name in each.names)
    return np.array([[name in each for name in names] for each in groups], dtype=bool)


def pair_features(heads: Sequence[Head], lexicon: Lexicon) -> dict[str, np.ndarray]:
    """A row for every two articles, in either order. What the other articles share counts too."""
    count = len(heads)
    parts = [getattr(each, part) for part in ("headline", "lead", "opening") for each in heads]
    holds, terms = memberships(parts)
    headline, lead, opening = np.split(holds, 3)
    rarity, is_name = lexicon.rarity(_ids(terms)), lexicon.is_name(_ids(terms))

    subjects, firsts, knows = _subjects(heads)
    lacks = ~knows

    def cosines(rows: np.ndarray) -> np.ndarray:
        products = rows @ rows.T
        return products / np.sqrt(np.outer(products.diagonal(), products.diagonal()) + 1e-9)

    def share(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return rows * weights @ opening.T / (rows @ weights + 1)[:, None]

    alike = cosines(lead * rarity)
    others = alike * (1 - np.eye(count))
    found = {
        "headlines": cosines(headline * rarity),
        "leads": alike,
        "openings": cosines(opening * rarity),
        "plain_words": cosines(opening * rarity * ~is_name),
        "shared": np.log1p(lead * rarity @ lead.T),
        "shared_rare": np.log1p(lead * (rarity > _RARE) @ lead.T),
        "shared_names": np.log1p(lead * is_name @ lead.T),
        "through_others": np.sqrt(others @ others / max(1, count - 2)),
        "articles": np.log(count),
    }
    # How much of what the rest of the story has in common is in each.
    common = (opening.sum(axis=0) - opening) ** 2 * lead.any(axis=0) * rarity
    one_sided = {
        "common_told": ((common * opening).sum(axis=1) / (common.sum(axis=1) + 1))[:, None],
        "first_name_told": ~lacks @ firsts.T | ~subjects.any(axis=1),
        "headline_told": share(headline, rarity),
        "lead_told": share(lead, rarity),
        "names_told": share(headline, rarity * is_name),
        "names_untold": np.log1p(lacks @ subjects.T),
        "length": np.log1p(opening.sum(axis=1))[:, None],
        "closest": others.max(axis=1)[:, None],
        "typical": others.sum(axis=1)[:, None] / (count - 1),
    }
    for name, values in one_sided.items():
        found[f"least_{name}"] = np.minimum(values, values.T)
        found[f"most_{name}"] = np.maximum(values, values.T)
    return {name: np.broadcast_to(each, alike.shape).ravel() for name, each in found.items()}


def _ids(terms: Sequence[str]) -> np.ndarray:
    return np.array([term_id(each) for each in terms], np.int32)
