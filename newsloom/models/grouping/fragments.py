"""The second look: whether a small group is a fragment of a larger one.

When hundreds of outlets report one event, any two reports differ as much as two events of a busy
subject do. Only the groups' sizes, and what lies around them, tell the two cases apart.
"""

import numpy as np

from newsloom.models.grouping.pool import Columns, Pool, averaging
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.runtime.feature_network import FeatureNetwork

_SMALLEST_HOST = 3
# A burst gets the benefit of the doubt: a stray hardly shows in it, but its fragments fill a page.
_SMALLEST_BURST = 50
_BURST_BENEFIT = 0.1
# Below a chance of about 5% the pair judge has no doubt: the group only looks like the burst.
_DOUBTFUL_ODDS = -2.9
_NEAR_LIKENESS = 0.08
_JUDGED_LIKENESS = 0.1
_MOST_LOOKS = 8


def absorb_fragments(
    network: FeatureNetwork,
    pool: Pool,
    chances: np.ndarray,
    groups: np.ndarray,
    weights: np.ndarray,
    threshold: float,
) -> np.ndarray:
    """Each article's group, once every fragment has joined its likeliest host."""
    for _ in range(_MOST_LOOKS):
        small, large, evidence = fragment_pairs(pool, chances, groups, weights)
        judged = network.probabilities(evidence)[:, 0]
        is_burst = evidence["host_size"] >= np.log(_SMALLEST_BURST)
        judged += _BURST_BENEFIT * (is_burst & (evidence["pair_odds"] > _DOUBTFUL_ODDS))
        into, hosts = np.arange(groups.max() + 1), set()
        for pair in np.argsort(-judged)[: np.count_nonzero(judged > threshold)]:
            fragment, host = small[pair], large[pair]
            joined = chances[np.ix_(groups == fragment, into[groups] == host)]
            is_free = into[fragment] == fragment and fragment not in hosts and into[host] == host
            if is_free and joined.min() >= 0:  # A negative chance forbids the merger.
                into[fragment] = host
                hosts.add(host)
        if not hosts:
            break
        groups = np.unique(into[groups], return_inverse=True)[1]
    return groups


def fragment_pairs(
    pool: Pool, chances: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Columns]:
    """Smaller groups, larger ones, and evidence. Each article stands for `weights` of its story."""
    means, counts = averaging(groups), np.bincount(groups)
    lone = counts < _SMALLEST_HOST
    sizes = np.where(lone, counts, np.bincount(groups, weights))
    likeness = means @ (means @ pool.likeness).T
    own = likeness.diagonal().clip(1e-3)
    np.fill_diagonal(likeness, 0)
    rank = sizes.argsort(kind="stable").argsort()
    small, large = ((likeness > _JUDGED_LIKENESS) & ~lone & (rank > rank[:, None])).nonzero()
    chance, alike = (means @ (means @ chances).T)[small, large].clip(0), likeness[small, large]
    pull, near, days = likeness**4 * sizes, likeness > _NEAR_LIKENESS, means @ pool.days
    deeds = unit_vectors(means @ pool.deed)
    evidence = {
        "pair_odds": np.log((chance + 0.003) / (1.01 - chance)),
        "likeness": alike,
        "likeness_of_centres": alike / np.sqrt(own[small] * own[large]),
        "host_cohesion": ((own * counts - 1) / (counts - 1).clip(1))[large],
        "deed_of_centres": (deeds[small] * deeds[large]).sum(axis=1),
        "fragment_likeness": own[small],
        "fragment_size": np.log(sizes[small]),
        "host_size": np.log(sizes[large]),
        "host_share_of_pull": pull[small, large] / (pull.sum(axis=1)[small] + 1e-4),
        "groups_near_host": np.log1p(near.sum(axis=1))[large],
        "loners_near_host": ((near & lone).sum(axis=1) / (near @ sizes + sizes))[large],
        "loners": np.full(len(small), lone.sum() / sizes.sum()),
        "groups": np.full(len(small), np.log(min(len(sizes), 100))),
        "time_apart": np.log1p(np.nan_to_num(abs(days[small] - days[large]))),
        "undated": np.isnan(days[small] - days[large]),
    }
    return small, large, evidence
