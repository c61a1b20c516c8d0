"""What a reader would make of each candidate as the next sentence of a summary."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from newsloom.artifact import Artifact
from newsloom.models.extraction.candidates import Candidates
from newsloom.models.extraction.events import EventReader
from newsloom.models.extraction.features import Features
from newsloom.models.runtime.feature_network import FeatureNetwork, sigmoid

# Candidates by their numbers, in the order that they are read.
Choice = tuple[int, ...]
# A sentence of another article, or an earlier one, counts as skipping this many.
_FARTHEST = 30


class Verdicts(NamedTuple):
    """Probabilities, with a row for each summary so far and a column for each candidate."""

    # It is junk, leans on what the reader was not told, or would mislead.
    unclear: np.ndarray
    repeat: np.ndarray
    # As the first sentence it is not the main news, and as a later one it is filler.
    weak: np.ndarray
    # It adds one of the facts that a brief most needs.
    main_fact: np.ndarray


class Tables:
    """What `Continuations` need that is the same after any summary, worked out once for a search.

    `own` are the candidates' own features. If `completing`, a later stage will complete the short
    names that it safely can.
    """

    def __init__(self, candidates: Candidates, own: Features, *, completing: bool) -> None:
        self.candidates, self.own = candidates, own
        mentions, steps = candidates.mentions, candidates.steps
        self.completable = np.array([completing and bool(m.completion) for m in mentions], bool)
        names = np.array([each.introduction.name for each in mentions], dtype=str)
        completes = (candidates.makes_mention & self.completable) @ np.equal.outer(names, names)
        self.makes_known = candidates.introduces | completes
        self.no_role = np.array([not each.introduction.has_role for each in mentions], bool)
        self.mentioned = candidates.makes_mention.T.astype(np.float32)
        self.own_lead = candidates.same_article & (own["lead"] | own["headline"])[:, None]
        self.near_above = ((steps > 0) & (steps <= 3)) / 3
        self.skips = np.where(steps > 0, steps - 1, _FARTHEST)
        self.words, self.roots = candidates.content.sum(axis=1) + 1, candidates.roots.sum(axis=1)
        self.numbers = candidates.numbers.sum(axis=1)
        self.lacks_name = own["needs_name"] * (self.mentioned.sum(axis=0) == 0)
        self.has_subject = candidates.definite_subject.any(axis=1)

        told, stated, overtaken = candidates.relations
        shared = candidates.content * candidates.rarity @ candidates.content.T
        self.cosines = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()) + 1e-9)
        # A row for each earlier candidate, and a column for each later one.
        likenesses = {
            "told": told,
            "stated": stated,
            "retells": told.T,
            "contradicted": np.maximum(overtaken, overtaken.T),
            "closest": self.cosines,
            "retold_roots": candidates.roots @ candidates.roots.T / (self.roots + 1)[:, None],
            "told_both_ways": np.minimum(told, told.T),
            "same_headlines": candidates.tell_one_headline,
        }
        self.likeness_names, self.likenesses = [*likenesses], np.array([*likenesses.values()])
        links = {
            "other_today": candidates.other_today,
            "goes_back": steps < 0,
            "after_own_headline": candidates.same_article & own["headline"][:, None],
        }
        self.link_names, self.links = [*links], np.array([*links.values()])
        self.toll = candidates.gives_toll[:, None].astype(np.float32)
        # Each has a row for every candidate, and a column for every content word.
        self.holdings = np.array(
            [
                *(candidates.content, candidates.names, candidates.pointed_at),
                *(candidates.given, candidates.given * candidates.names),
                candidates.definite_subject,
            ]
        )


class Continuations:
    """Every candidate after each of some `summaries`, all of which have the same length."""

    def __init__(self, tables: Tables, summaries: Sequence[Choice]) -> None:
        self._tables, candidates = tables, tables.candidates
        self._read = read = np.array(summaries, dtype=int).reshape(len(summaries), -1)
        self.chosen = np.zeros((len(summaries), len(candidates)), dtype=bool)
        self.chosen[np.arange(len(summaries))[:, None], read] = True
        self._ones = self.chosen.astype(np.float32)
        # The greatest value, or whether there is any, over the sentences of each summary.
        highest = tables.likenesses.take(read, axis=1).max(axis=2, initial=0)
        self._highest = dict(zip(tables.likeness_names, highest, strict=True))
        linked = tables.links.take(read, axis=1).max(axis=2, initial=False)
        self._linked = dict(zip(tables.link_names, linked, strict=True))

        # Each has a column for every mention.
        self._unknown = ~(self.chosen @ tables.makes_known) | (self.chosen @ candidates.misleads)
        self.completed = self._unknown & tables.completable
        self.new_salience = self._untold(candidates.terms, candidates.salience)
        self.adds_toll = self._untold(tables.toll)
        self.stated = self._highest["stated"] > 0.99
        # Both the opening and the sentence before say what a reader takes the subject to be.
        self.misread = self._last(candidates.misread) | self._first(candidates.misread)
        self.misread &= ~self._last(candidates.same_article)
        self.misread |= self._linked["other_today"]
        self.apart = self._first(candidates.apart)
        self.contradicted = self._highest["contradicted"]

    def features(self) -> Features:
        """A row is one candidate after one summary."""
        shape = self.chosen.shape
        return {name: np.broadcast_to(each, shape).ravel() for name, each in self.grid().items()}

    def grid(self) -> Features:
        """The same, in whatever shapes broadcast to that of `chosen`."""
        tables, candidates = self._tables, self._tables.candidates
        own, told = tables.own, candidates.relations.told
        opening = not self._read.size
        follows = self._last(candidates.follows)
        parted = ~follows
        # A line of the article is as good as read if the summary tells the same.
        as_good_as_read = self._highest["told"]
        age = candidates.hours_old
        older = age * 0 if opening else age - age[self._read[:, :1]]
        new_numbers, new_roots = self._untold(candidates.numbers), self._untold(candidates.roots)
        words, names, pointed_at, given, given_names, subjects = self._untold(tables.holdings)
        found: dict[str, Any] = {
            "opening": opening,
            "place": np.log1p(self._read.shape[1]),
            "follows": follows,
            "lacks_previous": own["needs_previous"] * parted,
            "loose_connective": own["connective"] & parted,
            "loose_pronoun": own["early_pronoun"] & parted,
            "lacks_more": own["needs_more"] * (1 - self._ones @ tables.near_above),
            "lacks_event": (1 - own["needs_nothing"]) * opening,
            "lacks_name": tables.lacks_name,
            "later_lead": (own["lead"] | own["headline"]) * (not opening),
            "previous_told": as_good_as_read @ candidates.follows,
            "lead_told": (as_good_as_read[:, :, None] * tables.own_lead).max(axis=1),
            "same_article_as_last": self._last(candidates.same_article),
            "same_article_as_first": self._first(candidates.same_article),
            "other_script": self._first(candidates.other_script),
            "older_than_first": np.log1p(np.maximum(older, 0)),
            "newer_than_first": np.log1p(np.maximum(-older, 0)),
            "plan_before_first": (own["old_plan"] > 0) & (older > 2),
            "skips": np.log1p(tables.skips[self._read].min(axis=1, initial=_FARTHEST)),
            "goes_back": self._linked["goes_back"],
            "strangers": self._mentions(self._unknown & ~self.completed),
            "completed": self._mentions(self.completed),
            "without_role": self._mentions(self._unknown & tables.no_role),
            "untold_pointed_at": np.log1p(pointed_at),
            "untold_subject": (subjects > 0) & parted,
            "moved_subject": tables.has_subject & parted,
            "untold_given": given / tables.words,
            "untold_given_names": np.log1p(given_names),
            "new_names": np.log1p(names),
            "new_words": words / tables.words,
            "new_numbers": np.log1p(new_numbers),
            "old_numbers": np.log1p(tables.numbers - new_numbers),
            "new_salience": np.log1p(self.new_salience),
            "new_density": self.new_salience / (np.exp(own["length"]) + 8),
            "told_in_all": self._ones @ told,
            "like_first": self._first(tables.cosines),
            "like_last": self._last(tables.cosines),
            "new_rarity": np.log1p(self._untold(candidates.content, candidates.rarity)),
            "new_roots": new_roots / (tables.roots + 1),
            "old_roots": np.log1p(tables.roots - new_roots),
            "told_by_first": self._first(told),
            "opening_headline": own["headline"] & opening,
            "after_headline": self._first(own["headline"][:, None]),
            "after_own_headline": self._linked["after_own_headline"],
        }
        return own | found | self._highest

    def _first(self, pairs: np.ndarray) -> np.ndarray:
        return self._row(pairs, 0)

    def _last(self, pairs: np.ndarray) -> np.ndarray:
        return self._row(pairs, -1)

    def _row(self, pairs: np.ndarray, place: int) -> np.ndarray:
        """That of the sentence at this place in each summary, or zeros if they are empty."""
        if self._read.size:
            return pairs.take(self._read[:, place], axis=0)
        return np.zeros((len(self._read), pairs.shape[1]), pairs.dtype)

    def _mentions(self, counted: np.ndarray) -> np.ndarray:
        return np.minimum(counted @ self._tables.mentioned, 2)

    def _untold(self, holdings: np.ndarray, worth: np.ndarray | None = None) -> np.ndarray:
        """How much of what each candidate holds is in no sentence of each summary."""
        untold = (self._ones @ holdings == 0).astype(np.float32)
        return (untold if worth is None else untold * np.float32(worth)) @ holdings.swapaxes(-1, -2)


class Reader:
    """Learned from labelled summaries. Without an artifact, it goes by a few of the features."""

    def __init__(self, artifact: Artifact | None) -> None:
        arrays = artifact.arrays if artifact else {}
        self._network = FeatureNetwork(arrays, "reader") if arrays else None
        self.events = EventReader(arrays) if "events.columns" in arrays else None

    def judge(self, continuations: Continuations) -> Verdicts:
        shape = continuations.chosen.shape
        if self._network:
            return Verdicts(*self._network.over_grid(continuations.grid(), shape, np.float32))
        return Verdicts(*self.chances(continuations.features()).reshape(-1, *shape))

    def chances(self, features: Features) -> np.ndarray:
        """A row for each field of `Verdicts`, and a column for each example."""
        return (
            self._network.probabilities(features).T if self._network else np.array(_prior(features))
        )


def _prior(features: Features) -> Verdicts:
    """For a language without a judge of sentences, where only place and words are known."""
    opening, told = features["opening"], features["told"]
    lacks = features["lacks_previous"] + features["lacks_more"] + features["strangers"] / 2
    lacks = lacks + 0.05 * ~(opening | features["follows"])
    as_opening = 4 * features["gist"] - features["position"]
    value = np.where(opening, as_opening, 4 * features["new_density"])
    value += features["worth"] - features["headline"]
    return Verdicts(
        unclear=1 - features["report"] * (1 - lacks.clip(0, 0.95)),
        repeat=np.maximum(told, features["retells"] / 2 + 0.2 * features["later_lead"]).clip(0, 1),
        weak=sigmoid(np.where(opening, 3 - value, -1.5 * value)),
        main_fact=sigmoid(value - 2) * (1 - told),
    )
