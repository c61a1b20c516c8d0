from types import SimpleNamespace

import numpy as np

from newsloom.models.grouping.profile import Role
from newsloom.training.grouping.genres import fit_genre

LIVE, PLAIN = 1, 2


def headlines(*cues):
    return [
        SimpleNamespace(
            id=str(number), terms=np.array([cue]), roles=np.array([Role.CUE]), meaning=np.zeros(4)
        )
        for number, cue in enumerate(cues)
    ]


def test_a_word_of_a_genres_headlines_counts_for_it():
    arrays = fit_genre("roundup", headlines(*[LIVE] * 5, *[PLAIN] * 20), set("01234"))

    assert arrays["roundup.terms"].tolist() == [LIVE]
    assert arrays["roundup.cues"][0] > 0 > arrays["roundup.bias"][0]


def test_a_genre_without_examples_says_nothing():
    arrays = fit_genre("recurring", headlines(LIVE, PLAIN), set())

    assert not any(each.any() for each in arrays.values())
