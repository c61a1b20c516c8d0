"""The best order of a few sentences, from tables that were computed once."""

import numpy as np

from newsloom.models.coherence.scoring import Tables, roles

# Up to this many sentences no state is dropped, so the order found is the best there is.
EXACT = 10
_BEAM = 200


def best_order(tables: Tables, fixed: int = 0) -> list[int]:
    """The order with the highest sum of `steps`. The first `fixed` sentences stay where they are.

    What a sentence adds depends only on the set before it and on the last of them. So, as in Held
    and Karp's algorithm, one order is kept for each (set, last); for long texts, only the best few.
    """
    size = len(tables.adjacent)
    sentences = np.arange(size)
    placed = (roles(sentences, np.array(size))[:, None] * tables.placed).sum(-1)
    placed[0] += (tables.opening.sum(1) - tables.opening.diagonal()) / size**0.5
    # A mention that no sentence provides for adds the same to every order.
    owners, mentions = np.nonzero(tables.providers)
    providers = tables.providers[owners, mentions]
    unknown = tables.unknown[owners, mentions, None] * (owners[:, None] == sentences)

    orders = np.zeros((1, 0), dtype=np.int64)
    read, totals = np.zeros(1, dtype=np.int64), np.zeros(1)
    for place in range(size):
        used = read[:, None] >> sentences & 1
        gains = totals[:, None] + placed[place] + used @ tables.later / (place + 1) ** 0.5
        gains += (read[:, None] & providers == 0) @ unknown
        if place:
            gains += tables.adjacent[orders[:, -1]]
        parents, chosen = np.nonzero((used == 0) & ((sentences == place) | (place >= fixed)))
        ranked = np.argsort(-gains[parents, chosen], kind="stable")
        states = read[parents[ranked]] * size + chosen[ranked]
        kept = ranked[np.sort(np.unique(states, return_index=True)[1])]
        kept = kept if size - fixed <= EXACT else kept[:_BEAM]
        parents, chosen = parents[kept], chosen[kept]
        orders = np.column_stack([orders[parents], chosen])
        read, totals = read[parents] | 1 << chosen, gains[parents, chosen]
    return orders[0].tolist()
