"""Teaches the reader to see a stray article, by planting look-alikes from other stories."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from newsloom.models.extraction.events import Head, pair_features, read_heads
from newsloom.models.extraction.story import Story
from newsloom.models.runtime.feature_network import Arrays
from newsloom.models.text.lexicon import Lexicon, count_lexicon
from newsloom.training.feature_network import fit_network
from newsloom.training.run import TrainingRun

_DRAWS = 8
_MOST_ARTICLES = 12
# How many strays a draw has. Most stories are grouped rightly.
_STRAYS = (0, 0, 1, 1, 1, 2, 3)
# The share of lone strays that tell the same news of somebody else.
_TWINS = 0.4


def fit_events(
    stories: Sequence[Story], run: TrainingRun, start: Arrays | None
) -> dict[str, np.ndarray]:
    """The lexicon of `start` is kept, since a few stories would make a poorer one."""
    if start and "lexicon.terms" in start:
        arrays = {name: each for name, each in start.items() if name.startswith("lexicon.")}
    else:
        texts = [f"{each.title}\n{each.text}" for story in stories for each in story.articles]
        arrays = count_lexicon([texts], run.language)
    lexicon = Lexicon(arrays)
    heads = [read_heads(story, range(len(story.articles)), lexicon) for story in stories]
    rows, same, weights = [], [], []
    for drawn, events in _planted(heads, np.random.default_rng(run.seed)):
        pairs = np.triu(np.ones((len(drawn), len(drawn)), dtype=bool), 1).ravel()
        rows.append({name: each[pairs] for name, each in pair_features(drawn, lexicon).items()})
        same += np.equal.outer(events, events).ravel()[pairs].tolist()
        weights += [1 / len(drawn)] * int(pairs.sum())
    if not rows:
        return {}
    features = {name: np.concatenate([each[name] for each in rows]) for name in rows[0]}
    return arrays | fit_network(
        "events",
        features,
        same,
        run,
        hidden=(16,),
        weights=weights,
        start=start,
        progress=(0.7, 0.8),
    )


def _planted(
    stories: Sequence[Sequence[Head]], chance: np.random.Generator
) -> Iterator[tuple[list[Head], list[int]]]:
    """Some articles of a story with some of the one most like it, and the story of each."""
    terms = [[term for head in story for term in head.lead] for story in stories]
    vectors = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(terms)
    for number, story in enumerate(stories):
        likeness = (vectors @ vectors[number].T).toarray().ravel()
        likeness[number] = -1
        rival = stories[int(likeness.argmax())]
        for _ in range(_DRAWS):
            other = stories[int(chance.integers(len(stories)))][0]
            own = chance.permutation(len(story))[: chance.integers(1, _MOST_ARTICLES)]
            strays = chance.permutation(len(rival))[: min(chance.choice(_STRAYS), len(own))]
            drawn = [*(story[n] for n in own), *(rival[n] for n in strays)]
            model = story[int(chance.integers(len(story)))]
            if len(strays) == 1 and model.names and other.names and chance.random() < _TWINS:
                drawn[-1] = _twin(model, other.names, chance)
            if len(drawn) > 1:
                yield drawn, [0] * len(own) + [1] * len(strays)


def _twin(head: Head, names: Sequence[str], chance: np.random.Generator) -> Head:
    """Its first name always changes, and each other one may."""
    changed = [name for name in head.names if name == head.names[0] or chance.random() < 0.5]
    swaps = dict(zip(changed, cycle(names)))

    def swapped(terms: Iterable[str]) -> list[str]:
        return [next((swaps[old] for old in swaps if each.startswith(old)), each) for each in terms]

    headline, lead, opening = map(swapped, (head.headline, head.lead, head.opening))
    return Head(headline, lead, opening, swapped(head.names), set(swapped(head.roots)))
