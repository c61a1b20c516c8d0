"""What the reader sees of each candidate by itself, whatever comes before it."""

import re

import numpy as np

from newsloom.lexical.vocabulary import PRONOUNS
from newsloom.models.extraction.candidates import PROMINENT, Candidates
from newsloom.models.text.facts import read_statement
from newsloom.models.text.judge import KINDS, NEEDS
from newsloom.models.text.sentences import ends_sentence

Features = dict[str, np.ndarray]

_CONNECTIVES = frozenset(
    {"but", "howev", "meanwhil", "also", "though", "yet", "instead", "still", "anoth", "other"}
    | {"但", "不过", "然而", "此外", "另外", "同时", "也", "还", "则", "对此", "至于", "而"}
)
_THIRD_PERSON = frozenset(
    form for form, person in PRONOUNS.items() if person in ("he", "she", "it", "they")
)
_GLUED = re.compile(
    r"[a-z]{2}[A-Z][a-z]+ |[A-Z]{4}[a-z]|[a-z]{3}[.!?][”“\")]+ [A-Z]|^\(|[。！？][^”」）]"
)
_LABEL_MARK = re.compile(r"[:：|｜?？!！／【]| - ")
# What passes for the main news depends on the best that the story has.
_RANKED = ("gist", "centrality", "worth", "needs_nothing", "backing", "tells_headlines")


def own_features(candidates: Candidates) -> Features:
    found = _wording(candidates) | _standing(candidates) | _freshness(candidates)
    return found | {f"{name}_behind": found[name].max() - found[name] for name in _RANKED}


def _wording(candidates: Candidates) -> Features:
    """The sentence judge's view of it, and a few marks of text that leans or is not prose."""
    story, lines, texts = candidates.story, candidates.lines, candidates.texts
    judged = [story.lines[line].analysed for line in lines]
    needs = np.array([each.needs for each in judged]).T
    stems = [read_statement(text, story.language).stems for text in texts]
    length = np.maximum(story.length[lines], 1)
    found = {
        "report": [each.report for each in judged],
        "caption": [each.kinds[KINDS.index("caption")] for each in judged],
        **{f"needs_{name}": chances for name, chances in zip(NEEDS, needs, strict=True)},
        "worth": [each.worth for each in judged],
        "mid_quotation": [each.mid_quotation for each in judged],
        "quoted": np.bincount(story.line, story.quoted, len(story.lines))[lines] / length,
        "capitals": np.bincount(story.line, story.capital, len(story.lines))[lines] / length,
        "length": np.log(length),
        "unended": [not ends_sentence(text) for text in texts],
        "connective": [not _CONNECTIVES.isdisjoint(each[:8]) for each in stems],
        "early_pronoun": [not _THIRD_PERSON.isdisjoint(each[:4]) for each in stems],
        "says_here": ["here" in each for each in stems],
        "colon_or_query": [bool(_LABEL_MARK.search(text)) for text in texts],
        "glued": [bool(_GLUED.search(text)) for text in texts],
        "has_number": candidates.numbers.any(axis=1),
    }
    return {name: np.asarray(column) for name, column in found.items()}


def _standing(candidates: Candidates) -> Features:
    """Where its article puts it, and how far the other sources and the headlines tell the same."""
    story, lines, signals = candidates.story, candidates.lines, candidates.rates.signals
    told = candidates.relations.told
    elsewhere = np.not_equal.outer(candidates.source, candidates.source)
    backing = sum(
        (told * elsewhere)[candidates.source == each].max(0) for each in set(candidates.source)
    )
    leads = elsewhere & (story.position[lines] == 0)
    own_headline = np.equal.outer(candidates.article, list(story.headlines))
    headlines = max(1, len(story.headlines))
    typical = np.zeros(len(story.articles))
    np.maximum.at(typical, story.article, signals.gist * (story.position < PROMINENT))
    return {
        "headline": story.headline[lines],
        "lead": (story.position[lines] == 0) & ~story.headline[lines],
        "position": np.log1p(story.position[lines]),
        "article_length": np.log(np.bincount(story.article)[candidates.article]),
        "sources": np.full(len(lines), np.log(story.sources)),
        "gist": signals.gist[lines],
        "centrality": signals.centrality[lines],
        "company": candidates.company,
        "typical_article": typical[candidates.article],
        "backing": np.log1p(backing),
        "backing_share": backing / max(1, story.sources - 1),
        "tells_leads": (told * leads).sum(axis=1) / (leads.sum(axis=1) + 0.5),
        "tells_headlines": candidates.tells_headline.sum(axis=1) / headlines,
        "told_by_headlines": candidates.told_by_headline.sum(axis=1) / headlines,
        "tells_own_headline": (candidates.tells_headline * own_headline).sum(axis=1),
        "tells_other_headline": (candidates.tells_headline * ~own_headline).max(1, initial=0),
    }


def _freshness(candidates: Candidates) -> Features:
    """Signs that the story has moved on since its article."""
    story, age = candidates.story, np.log1p(candidates.hours_old)
    looks_ahead = [read_statement(text, story.language).looks_ahead for text in candidates.texts]
    # A word of a later headline that an article has nowhere is news that it did not know.
    titled = np.array(list(story.headlines), dtype=int)
    later = np.less.outer(candidates.article, titled) & (candidates.hours_old > 1)[:, None]
    knows = np.zeros((len(story.articles), len(story.words)), np.float32)
    knows[story.article[story.line], story.words.ids] = 1
    place = {stem: number for number, stem in enumerate(story.stems)}
    unknown = np.ones((len(story.articles), len(titled)))
    for column, text in enumerate(candidates.headlines):
        stems = read_statement(text, story.language).content
        known = knows[:, [place[stem] for stem in stems if stem in place]].sum(axis=1)
        unknown[:, column] = 1 - known / len(stems)
    count = later.sum(axis=1)
    return {
        "age": age,
        "later_share": count / max(1, len(titled)),
        "unknown_since": (unknown[candidates.article] * later).sum(axis=1) / (count + 0.5),
        "untold_since": ((1 - candidates.tells_headline) * later).sum(axis=1) / (count + 0.5),
        "tells_newest": candidates.tells_headline[:, :2].max(axis=1, initial=0),
        "stale_article": candidates.stale_article,
        "doubted": candidates.doubted,
        "old_plan": looks_ahead * age,
    }
