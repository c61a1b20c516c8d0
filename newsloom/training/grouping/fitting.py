"""Fits the judge to labelled days, on pools like those that it meets in use."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from newsloom.artifact import Artifact, Card
from newsloom.errors import TooLittleDataError
from newsloom.kinds import Kind, choose_method
from newsloom.models.grouping.fragments import fragment_pairs
from newsloom.models.grouping.judge import CAUTION, MERGED_CHANCE, EventJudge
from newsloom.models.grouping.pool import GENRES, Columns, Pool, average_linkage, averaging
from newsloom.models.grouping.profile import SAMPLE, Profile
from newsloom.models.runtime.feature_network import FeatureNetwork
from newsloom.models.text.lexicon import Lexicon
from newsloom.training.feature_network import fit_network
from newsloom.training.grouping.genres import fit_genre
from newsloom.training.grouping.lookalikes import invent, stage
from newsloom.training.grouping.stories import Day, Stories
from newsloom.training.loop import Schedule
from newsloom.training.run import TrainingRun

Arrays = dict[str, np.ndarray]
# Evidence, targets and weights.
Examples = tuple[Columns, np.ndarray, np.ndarray]

# For each article of a day, how many pools are drawn around an arrival, as a user's handful
# of files, and by invention.
_DRAWN_POOLS = 0.08
_HANDFULS = 0.3
_INVENTED_POOLS = 0.14
# Written scenes are small pools too, and would otherwise decide how all such pools are judged.
_HANDFUL_WEIGHT = 9
_FEWEST_FRAGMENTS = 10_000
_SMALLEST_WITH_FRAGMENTS = 4


class Case(NamedTuple):
    """A pool, each article's true story, and how much the pool counts."""

    pool: Pool
    truth: np.ndarray
    weight: float
    # For how many of its story's articles each one stands.
    stands_for: np.ndarray | float = 1


def fit_judges(
    days: Sequence[Day],
    known: Mapping[str, Artifact],
    epochs: float,
    run: TrainingRun,
    bursts: Sequence[Day] = (),
) -> dict[str, Artifact]:
    """An artifact for each language of `known`. They share their networks, and so their data.

    `known` gives the lexicon and the encoder. Whatever else it holds is the point to start from.
    Only the second look learns from `bursts`, which may be sets of large stories without one-offs.
    """
    chance, arrays = (
        random.Random(run.seed),
        {name: dict(each.arrays) for name, each in known.items()},
    )

    def judge(day: Day) -> EventJudge:
        artifact = Artifact(known[day.language].card, arrays[day.language])
        return EventJudge(artifact, day.language, run.runtime)

    def fit(name: str, examples: Sequence[Examples], hidden: tuple[int, ...], at: float) -> None:
        evidence, targets, weights = zip(*examples, strict=True)
        start = next(iter(arrays.values()))
        # Going on from a trained network takes small steps, so that it keeps what it knows.
        rate, steps = (3e-4, 100) if f"{name}.range" in start else (1e-2, 400)
        # One from an earlier release keeps its own columns, or it would have to start again.
        columns = FeatureNetwork(start, name).columns if f"{name}.range" in start else evidence[0]
        schedule = Schedule(epochs, 1024, rate, weight_decay=0.5, fewest_steps=steps)
        network = fit_network(
            name,
            {column: np.concatenate([each[column] for each in evidence]) for column in columns},
            np.concatenate(targets),
            run,
            hidden=hidden,
            dropout=0.1,
            weights=np.concatenate(weights),
            schedule=schedule,
            start=start,
            progress=(at, at + 0.3),
        )
        for each in arrays.values():
            each.update(network)

    read = []
    for day in (*days, *bursts):
        run.report(0, f"reading {sum(map(len, day.stories)):,} articles")
        read.append((day, judge(day).read([article for story in day.stories for article in story])))
    for language, ours in arrays.items():
        if "centre" not in ours:
            ours |= _describe([each for each in read[: len(days)] if each[0].language == language])
    cases = []
    for number, (day, profiles) in enumerate(read):
        run.report(0.1, "drawing examples")
        drawn = list(_real_cases(day, profiles, judge(day), chance))
        if number < len(days):
            drawn += _invented_cases(
                day, profiles, judge(day), Lexicon(arrays[day.language]), chance
            )
        cases.append(drawn)

    pairs = [each for day in cases[: len(days)] for case in day for each in _pair_examples(case)]
    if not pairs:
        raise TooLittleDataError("too little data to train grouping: no two articles are alike")
    fit("pairs", pairs, (64, 32), 0.3)
    # Corrections hold too few large stories to teach the second look, so one that exists is kept.
    if not any("fragments.range" in each for each in arrays.values()):
        judged = zip((judge(day) for day, _ in read), cases, strict=True)
        groups = [e for ours, day in judged for case in day for e in _fragment_examples(ours, case)]
        if sum(len(targets) for _, targets, _ in groups) >= _FEWEST_FRAGMENTS:
            fit("fragments", groups, (32,), 0.7)
    return {language: Artifact(known[language].card, arrays[language]) for language in known}


def untrained(language: str, known: Arrays, run: TrainingRun) -> Artifact:
    method, encoder = choose_method(Kind.GROUPING, None), run.runtime.encoder_name(language)
    return Artifact(Card(Kind.GROUPING, method, language, encoder), known)


def _describe(read: Sequence[tuple[Day, list[Profile]]]) -> Arrays:
    """The mean vector of news, and how to know each genre."""
    profiles = [profile for _, ours in read for profile in ours]
    arrays = {"centre": np.array([each.meaning for each in profiles], np.float32).mean(axis=0)}
    for genre in GENRES:
        arrays |= fit_genre(genre, profiles, set().union(*(day.genres[genre] for day, _ in read)))
    return arrays


def _real_cases(
    day: Day, profiles: list[Profile], judge: EventJudge, chance: random.Random
) -> Iterator[Case]:
    truth, whole = _numbered(day.stories), judge.pool(profiles)
    yield Case(whole, truth, 3)
    for _ in range(round(_DRAWN_POOLS * len(profiles))):
        # The samples of the stories nearest an arrival, when some of the day has come.
        share, most = chance.uniform(0.1, 1), chance.choice((1, 2, 4, 10, 25, 25))
        stories: dict[int, list[int]] = defaultdict(list)
        for other in np.argsort(-whole.likeness[chance.randrange(len(profiles))])[:400]:
            if (truth[other] in stories or len(stories) < most) and chance.random() < share:
                stories[truth[other]].append(other)
        samples = [chance.sample(story, min(len(story), SAMPLE)) for story in stories.values()]
        if len(near := [each for sample in samples for each in sample]) > 1:
            weights = np.array([max(len(stories[truth[each]]) / SAMPLE, 1) for each in near])
            pool = judge.pool([profiles[each] for each in near])
            yield Case(pool, truth[near], 8 / len(near) ** 0.5, weights)
    for _ in range(round(_HANDFULS * len(profiles))):
        first, *others = np.argsort(-whole.likeness[chance.randrange(len(profiles))])[:5].tolist()
        near = [first, *chance.sample(others, min(chance.choice((1, 1, 2, 3)), len(others)))]
        yield Case(judge.pool([profiles[each] for each in near]), truth[near], _HANDFUL_WEIGHT)


def _invented_cases(
    day: Day, profiles: list[Profile], judge: EventJudge, lexicon: Lexicon, chance: random.Random
) -> Iterator[Case]:
    """Each among a few real articles of other stories, or none."""
    truth = dict(zip((each.id for each in profiles), _numbered(day.stories), strict=True))
    invented = invent(day, lexicon, chance)
    staged = [stage(scene, day.stories, chance) for scene in day.scenes]
    for stories in (*islice(invented, round(_INVENTED_POOLS * len(profiles))), *staged):
        articles = [article for story in stories for article in story]
        theirs = {truth.get(article.id) for article in articles}
        drawn = chance.sample(profiles, min(len(profiles), chance.choice((0, 0, 5, 40))))
        others = [each for each in drawn if truth[each.id] not in theirs]
        numbers = [*(-1 - _numbered(stories)), *(truth[each.id] for each in others)]
        yield Case(judge.pool(judge.read(articles) + others), np.array(numbers), 3)


def _numbered(stories: Stories) -> np.ndarray:
    return np.repeat(np.arange(len(stories)), [len(story) for story in stories])


def _pair_examples(case: Case) -> Iterator[Examples]:
    """Each article counts alike. Were it each pair, a few large stories would teach the judge that
    whatever shares their subject is one event.
    """
    _, stories, sizes = np.unique(case.truth, return_inverse=True, return_counts=True)
    for first, second, evidence in case.pool.pairs():
        larger = np.maximum(sizes[stories[first]], sizes[stories[second]]).clip(2)
        yield evidence, stories[first] == stories[second], case.weight / larger


def _fragment_examples(judge: EventJudge, case: Case) -> Iterator[Examples]:
    """The target is the share of two groups' pairs that are of one story."""
    if case.pool.size < _SMALLEST_WITH_FRAGMENTS:
        return
    chances, together = judge.chances(case.pool), case.truth[:, None] == case.truth
    weights = np.ones(case.pool.size) * case.stands_for
    for share in (0.5, 1, 1.4):
        groups = average_linkage(chances, share * MERGED_CHANCE, CAUTION)
        small, large, evidence = fragment_pairs(case.pool, chances, groups, weights)
        means = averaging(groups)
        shares = (means @ (means @ together).T)[small, large].clip(0, 1)
        yield evidence, shares, case.weight * np.sqrt(np.bincount(groups)[small])
