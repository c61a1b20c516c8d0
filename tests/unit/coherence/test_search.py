from itertools import permutations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newsloom.models.coherence.ranker import BLOCK
from newsloom.models.coherence.search import best_order, forces_order, steps_of


def costs_of(adjacent, anywhere):
    def costs(steps):
        earlier = (anywhere[steps.sentence] * steps.before).max(axis=1)
        return np.column_stack([adjacent[steps.previous, steps.sentence], earlier])

    return costs


def test_each_step_knows_what_was_read_before_it():
    before, previous, sentence = steps_of([[2, 0], [1]], 3)

    assert before.tolist() == [[False, False, False], [False, False, True], [False, False, False]]
    assert (previous.tolist(), sentence.tolist()) == ([-1, 2, -1], [2, 0, 1])


@given(st.integers(1, 5), st.integers(0, 2), st.integers(0, 1_000))
def test_the_search_finds_what_trying_every_order_finds(size, fixed, seed):
    rng, fixed = np.random.default_rng(seed), min(fixed, size)
    costs = costs_of(rng.normal(size=(size + 1, size)), rng.normal(size=(size, size)))
    orders = [[*range(fixed), *rest] for rest in permutations(range(fixed, size))]

    totals = costs(steps_of(orders, size)).reshape(len(orders), -1).sum(axis=1)

    assert best_order(costs, size, fixed) == orders[totals.argmin()]


def test_the_beam_recovers_a_long_chain():
    rng = np.random.default_rng(0)
    adjacent, chain = rng.normal(size=(BLOCK + 1, BLOCK)), rng.permutation(BLOCK).tolist()
    adjacent[chain[:-1], chain[1:]] -= 50

    assert best_order(costs_of(adjacent, rng.normal(size=(BLOCK, BLOCK))), BLOCK) == chain


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)).filter(lambda p: p[0] != p[1])))
def test_an_order_is_forced_only_if_it_alone_keeps_the_rules(precedences):
    needs = np.zeros((4, 4), dtype=bool)
    for earlier, later in precedences:
        needs[later, earlier] = later > 0

    def rules(steps):
        return (needs[steps.sentence] & ~steps.before).any(axis=1, keepdims=True)

    orders = [(0, *rest) for rest in permutations(range(1, 4))]
    allowed = [order for order in orders if not rules(steps_of([order], 4)).any()]
    assert forces_order(rules, 4) == (allowed == [(0, 1, 2, 3)])
