"""Which articles report one event: a small network judges each pair, and another the groups."""

from collections.abc import Callable, Sequence

import numpy as np

from newsloom.artifact import Artifact
from newsloom.domain import Article
from newsloom.models.grouping.fragments import absorb_fragments
from newsloom.models.grouping.pool import GENRES, Pool, average_linkage
from newsloom.models.grouping.profile import READER_VERSION, Profile
from newsloom.models.grouping.reading import read_profiles
from newsloom.models.runtime import Runtime
from newsloom.models.runtime.feature_network import Arrays, FeatureNetwork
from newsloom.models.text.judge import Judges, shipped_judge
from newsloom.models.text.lexicon import Lexicon

# Two groups are one story if their pairs have this mean chance. It is well under a half because
# a story's reports take many angles, and few pairs of them are clearly alike.
MERGED_CHANCE = 0.35
# Two lone articles need this much more.
CAUTION = 0.07
# A wrong merge makes false news, and a wrong split only a second card.
_ABSORBED_CHANCE = 0.7


class EventJudge:
    """For one language. If that is not the artifact's own, it does without the lexicon."""

    def __init__(
        self, artifact: Artifact, language: str, runtime: Runtime, junk: Judges = shipped_judge
    ) -> None:
        self._arrays, self._language = _with_genres(artifact.arrays), language
        self._runtime, self.junk = runtime, junk
        own = artifact.card.language == language
        self._lexicon = Lexicon(artifact.arrays) if own else None
        self._encoder = (own and artifact.card.encoder) or runtime.encoder_name(language)

    def read(self, articles: Sequence[Article]) -> list[Profile]:
        encoder = self._runtime.encoder(self._encoder)
        return read_profiles(articles, self._language, encoder, self._lexicon, self.junk)

    def is_current(self, profile: Profile) -> bool:
        """Whether the profile can be compared with those that `read` gives."""
        return (profile.version, profile.encoder) == (READER_VERSION, self._encoder)

    def pool(self, profiles: Sequence[Profile]) -> Pool:
        return Pool(profiles, self._arrays, self._lexicon)

    def chances(self, pool: Pool) -> np.ndarray:
        """For every two of the articles, judged in the company of the others."""
        network = FeatureNetwork(self._arrays, "pairs")
        chances = np.zeros((pool.size, pool.size), np.float32)
        for first, second, evidence in pool.pairs():
            chances[first, second] = chances[second, first] = network.probabilities(evidence)[:, 0]
        return chances

    def cluster(
        self, pool: Pool, chances: np.ndarray, weights: np.ndarray, margin: float = 0
    ) -> np.ndarray:
        """Each article's story, counted from 0. Groups need `margin` more than usual."""
        groups = average_linkage(chances, MERGED_CHANCE + margin, CAUTION - margin)
        if "fragments.columns" not in self._arrays:  # Its training data had no large stories.
            return groups
        network = FeatureNetwork(self._arrays, "fragments")
        return absorb_fragments(network, pool, chances, groups, weights, _ABSORBED_CHANCE + margin)


def _with_genres(arrays: Arrays) -> Arrays:
    """An artifact that was trained with 0.2 knows only round-ups, and only by their headlines."""
    if "cues.terms" not in arrays:
        return arrays
    parts = {"terms": arrays["cues.terms"], "cues": arrays["cues.weights"]}
    parts |= {"meaning": np.zeros_like(arrays["centre"]), "bias": np.zeros(1)}
    return {f"{genre}.{part}": parts[part] for genre in GENRES for part in parts} | dict(arrays)


# The judge of each language.
EventJudges = Callable[[str], EventJudge]
