"""A text as steps from sentence to sentence, and the order whose steps cost least."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

# Up to this many sentences no state is dropped, so the order found is the best there is.
EXACT = 10
_BEAM = 40


class Steps(NamedTuple):
    """In each, `sentence` is read after those marked in `before`, and straight after `previous`."""

    before: np.ndarray
    # -1 where the sentence opens the text.
    previous: np.ndarray
    sentence: np.ndarray


# Gives a row for each step, with a column for each kind of cost.
Costs = Callable[[Steps], np.ndarray]


def steps_of(orders: Sequence[Sequence[int]], size: int) -> Steps:
    """The steps of each order in turn. An order may leave out some of the `size` sentences."""
    chosen = [np.eye(size, dtype=bool)[list(order)] for order in orders]
    return Steps(
        np.concatenate([each.cumsum(axis=0) > each for each in chosen]),
        np.concatenate([[-1, *order[:-1]] for order in orders]),
        np.concatenate(orders),
    )


def forces_order(rules: Costs, size: int) -> bool:
    """Whether, after the first sentence, the rules allow the next one as given and no other."""
    place, sentence = (each + 1 for each in np.triu_indices(size - 1))
    steps = Steps(np.arange(size) < place[:, None], place - 1, sentence)
    return bool((rules(steps).any(axis=1) == (sentence != place)).all())


def best_order(costs: Costs, size: int, fixed: int = 0) -> list[int]:
    """The order of the lowest total cost. The first `fixed` sentences stay where they are.

    A step depends only on the set before it and on the last of them. So, as in Held and Karp's
    algorithm, one order is kept for each (set, last); for long texts, only the best few.
    """
    orders, totals = np.array([[-1, *range(fixed)]]), np.zeros(1)
    read = np.arange(size)[None] < fixed
    for _ in range(fixed, size):
        parents, chosen = np.nonzero(~read)
        steps = Steps(read[parents], orders[parents, -1], chosen)
        totals = totals[parents] + costs(steps).sum(axis=1)
        orders, read = np.column_stack([orders[parents], chosen]), read[parents]
        read[np.arange(len(read)), chosen] = True

        ranked = np.argsort(totals, kind="stable")
        sets = read @ 2 ** np.arange(size)
        _, firsts = np.unique((sets * size + chosen)[ranked], return_index=True)
        kept = ranked[np.sort(firsts)][: None if size - fixed <= EXACT else _BEAM]
        orders, read, totals = orders[kept], read[kept], totals[kept]
    return orders[0, 1:].tolist()
