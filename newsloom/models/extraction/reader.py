"""What a reader would make of each candidate as the next sentence of a summary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from newsloom.artifact import Artifact
from newsloom.models.extraction.candidates import Candidates
from newsloom.models.extraction.events import EventReader
from newsloom.models.extraction.features import Features
from newsloom.models.runtime.feature_network import FeatureNetwork, sigmoid

# Candidates by their numbers, in the order that they are read.
Choice = tuple[int, ...]


class Verdicts(NamedTuple):
    """Probabilities, with a row for each summary so far and a column for each candidate."""

    # It is junk, leans on what the reader was not told, or would mislead.
    unclear: np.ndarray
    repeat: np.ndarray
    # As the first sentence it is not the main news, and as a later one it is filler.
    weak: np.ndarray
    # It adds one of the facts that a brief most needs.
    main_fact: np.ndarray


class Continuations:
    """Every candidate after each of some `summaries`, all of which have the same length.

    If `completing`, a later stage will complete the short names that it safely can.
    """

    def __init__(
        self, candidates: Candidates, summaries: Sequence[Choice], *, completing: bool
    ) -> None:
        self.candidates = candidates
        self._read = np.array(summaries, dtype=int).reshape(len(summaries), -1)
        self.chosen = np.zeros((len(summaries), len(candidates)), dtype=bool)
        np.put_along_axis(self.chosen, self._read, True, axis=1)

        mentions = candidates.mentions
        completable = np.array([completing and bool(m.completion) for m in mentions], dtype=bool)
        names = np.array([each.introduction.name for each in mentions], dtype=str)
        completes = (candidates.makes_mention & completable) @ np.equal.outer(names, names)
        known = self.chosen @ (candidates.introduces | completes)
        # Each has a column for every mention.
        self._unknown = ~known | (self.chosen @ candidates.misleads)
        self.completed = self._unknown & completable
        self.new_salience = self._untold(candidates.terms, candidates.salience)
        self.adds_toll = self._untold(candidates.gives_toll[:, None].astype(np.float32))
        self.stated = self._highest(candidates.relations.stated) > 0.99
        # Both the opening and the sentence before say what a reader takes the subject to be.
        last, first = self._read[:, -1:], self._read[:, :1]
        self.misread = (candidates.misread[last] | candidates.misread[first]).any(axis=1)
        self.misread &= ~candidates.same_article[last].any(axis=1)
        self.misread |= self.chosen @ candidates.other_today
        self.apart = candidates.apart[first].any(axis=1)
        self.contradicted = self._highest(candidates.relations.overtaken, both_ways=True)

    def features(self, own: Features) -> Features:
        """`own` are the candidates' own features. A row is one candidate after one summary."""
        candidates = self.candidates
        told, stated, _ = candidates.relations
        last, first = self._read[:, -1:], self._read[:, :1]
        follows = candidates.follows[last].any(axis=1)
        opening = not self._read.size
        own_lead = candidates.same_article & (own["lead"] | own["headline"])[:, None]
        # A line of the article is as good as read if the summary tells the same.
        as_good_as_read = self._highest(told)
        near_above = (candidates.steps > 0) & (candidates.steps <= 3)
        no_role = [not each.introduction.has_role for each in candidates.mentions]
        mentioned = candidates.makes_mention.T.astype(np.float32)
        strangers = (self._unknown & ~self.completed) @ mentioned
        shared = candidates.content * candidates.rarity @ candidates.content.T
        cosines = shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal()) + 1e-9)
        older = (candidates.hours_old - candidates.hours_old[first][:, :, None]).sum(axis=1)
        words = candidates.content.sum(axis=1) + 1
        roots, new_roots = candidates.roots.sum(axis=1), self._untold(candidates.roots)
        own_headline = candidates.same_article & own["headline"][:, None]
        found = {
            "opening": opening,
            "place": np.log1p(self._read.shape[1]),
            "follows": follows,
            "lacks_previous": own["needs_previous"] * ~follows,
            "loose_connective": own["connective"] & ~follows,
            "loose_pronoun": own["early_pronoun"] & ~follows,
            "lacks_more": own["needs_more"] * (1 - self.chosen @ (near_above / 3)),
            "lacks_event": (1 - own["needs_nothing"]) * opening,
            "lacks_name": own["needs_name"] * (mentioned.sum(axis=0) == 0),
            "later_lead": (own["lead"] | own["headline"]) * (not opening),
            "previous_told": as_good_as_read @ candidates.follows,
            "lead_told": (as_good_as_read[:, :, None] * own_lead).max(axis=1),
            "same_article_as_last": candidates.same_article[last].any(axis=1),
            "same_article_as_first": candidates.same_article[first].any(axis=1),
            "other_script": candidates.other_script[first].any(axis=1),
            "older_than_first": np.log1p(older.clip(0)),
            "newer_than_first": np.log1p((-older).clip(0)),
            "plan_before_first": (own["old_plan"] > 0) & (older > 2),
            "skips": np.log1p(
                np.where(candidates.steps > 0, candidates.steps - 1, 30)[self._read].min(
                    axis=1, initial=30
                )
            ),
            "goes_back": self.chosen @ (candidates.steps < 0),
            "strangers": strangers.clip(0, 2),
            "completed": (self.completed @ mentioned).clip(0, 2),
            "without_role": ((self._unknown & np.array(no_role, bool)) @ mentioned).clip(0, 2),
            "untold_pointed_at": np.log1p(self._untold(candidates.pointed_at)),
            "untold_subject": (self._untold(candidates.definite_subject) > 0) & ~follows,
            "moved_subject": candidates.definite_subject.any(axis=1) & ~follows,
            "untold_given": self._untold(candidates.given) / words,
            "untold_given_names": np.log1p(self._untold(candidates.given * candidates.names)),
            "new_names": np.log1p(self._untold(candidates.names)),
            "new_words": self._untold(candidates.content) / words,
            "new_numbers": np.log1p(self._untold(candidates.numbers)),
            "old_numbers": np.log1p(candidates.numbers.sum(1) - self._untold(candidates.numbers)),
            "new_salience": np.log1p(self.new_salience),
            "new_density": self.new_salience / (np.exp(own["length"]) + 8),
            "told": as_good_as_read,
            "told_in_all": self.chosen @ told,
            "stated": self._highest(stated),
            "retells": self._highest(told.T),
            "contradicted": self.contradicted,
            "closest": self._highest(cosines),
            "like_first": cosines[first].sum(axis=1),
            "like_last": cosines[last].sum(axis=1),
            "new_rarity": np.log1p(self._untold(candidates.content, candidates.rarity)),
            "new_roots": new_roots / (roots + 1),
            "old_roots": np.log1p(roots - new_roots),
            "retold_roots": self._highest(
                candidates.roots @ candidates.roots.T / (roots + 1)[:, None]
            ),
            "told_by_first": told[first].sum(axis=1),
            "told_both_ways": self._highest(np.minimum(told, told.T)),
            "same_headlines": self._highest(candidates.tell_one_headline),
            "opening_headline": own["headline"] & opening,
            "after_headline": own["headline"][first].any(axis=1, keepdims=True),
            "after_own_headline": own_headline[self._read].any(axis=1),
        }
        return {name: _spread(each, self.chosen.shape) for name, each in (own | found).items()}

    def _untold(self, holdings: np.ndarray, worth: np.ndarray | float = 1) -> np.ndarray:
        """How much of what each candidate holds is in no sentence of each summary."""
        return (self.chosen @ holdings == 0) * np.float32(worth) @ holdings.T

    def _highest(self, pairs: np.ndarray, *, both_ways: bool = False) -> np.ndarray:
        """Each column's greatest value over the rows of each summary."""
        pairs = np.maximum(pairs, pairs.T) if both_ways else pairs
        return pairs[self._read].max(axis=1, initial=0)


class Reader:
    """Learned from labelled summaries. Without an artifact, it goes by a few of the features."""

    def __init__(self, artifact: Artifact | None) -> None:
        arrays = artifact.arrays if artifact else {}
        self._network = FeatureNetwork(arrays, "reader") if arrays else None
        self.events = EventReader(arrays) if "events.columns" in arrays else None

    def judge(self, continuations: Continuations, own: Features) -> Verdicts:
        chances = self.chances(continuations.features(own))
        return Verdicts(*chances.reshape(-1, *continuations.chosen.shape))

    def chances(self, features: Features) -> np.ndarray:
        """A row for each field of `Verdicts`, and a column for each example."""
        return (
            self._network.probabilities(features).T if self._network else np.array(_prior(features))
        )


def _spread(values: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """`np.broadcast_to` and `ravel`, which take five times as long on arrays this small."""
    given = np.asarray(values)
    spread = np.empty(shape, given.dtype)
    spread[...] = given
    return spread.ravel()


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
