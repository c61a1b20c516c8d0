"""The few lines of a story that are worth judging, found from the cheap signals."""

from itertools import chain, islice

import numpy as np

from newsloom.lexical.scripts import fold
from newsloom.models.extraction.salience import Rates
from newsloom.models.runtime.encoder import unit_vectors
from newsloom.models.runtime.word_vectors import WordVectors
from newsloom.models.text.facts import read_statement
from newsloom.models.text.judge import NEEDS

_OPENERS = 10
# The sentences after the likeliest openers follow from them, whatever they lean on.
_FOLLOWED_OPENERS, _FOLLOWERS = 4, 3
_ROUNDS, _PER_ROUND = 4, 7
# After each round its words count this much, so that the next one finds other facts.
_FADE = 0.6
# The opening lines of the newest articles say whether an earlier report still holds.
_NEWEST_ARTICLES, _OPENING_LINES = 5, 2
_SHORT_SENTENCE = 18
_USUAL_SENTENCES = 5
_MOST_LINES = 400
_NEAR_QUERY = 20


def shortlist(rates: Rates, sentences: float) -> list[int]:
    """Lines in the story's order, each text once, for a summary of about this many sentences."""
    signals = rates.signals
    story = signals.story
    chosen: dict[str, int] = {}

    def admit(line: int) -> bool:
        key = fold(story.texts[line])
        return key not in chosen and chosen.setdefault(key, line) == line

    def best(scores: np.ndarray, count: int) -> list[int]:
        ranked = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist()
        return list(islice(filter(admit, ranked), count))

    judged = [line.analysed for line in story.lines]
    needs = dict(zip(NEEDS, np.array([each.needs for each in judged]).T, strict=True))
    sound = np.array([each.report * (0.3 + each.worth) for each in judged]) + 1e-3
    sound *= story.weight > 0

    alone = sound * (0.1 + needs["nothing"]) * (0.1 + signals.gist) / (1 + story.position) ** 0.5
    for opener in best(alone, _OPENERS)[:_FOLLOWED_OPENERS]:
        for line in range(opener + 1, min(opener + 1 + _FOLLOWERS, len(judged))):
            if story.article[line] == story.article[opener]:
                admit(line)
    newest = story.article > story.article[-1] - _NEWEST_ARTICLES
    best(newest * (story.position < _OPENING_LINES) * sound, _NEWEST_ARTICLES * _OPENING_LINES)

    movable = 1 - 0.6 * (needs["previous"] + needs["more"])
    promise = sound * movable * (0.3 + signals.like_query) / (story.length + 8)
    words = -np.expm1(-rates.words) * np.where(story.content, 1, 0.5)
    pairs = -np.expm1(-rates.pairs)
    size = min(int(_PER_ROUND * max(1, sentences / _USUAL_SENTENCES)), _MOST_LINES // _ROUNDS)
    for number in range(_ROUNDS + 1):
        if len(chosen) == len(judged):
            break
        if number == _ROUNDS:  # The last few words of a budget need short sentences.
            promise *= story.length <= _SHORT_SENTENCE
        value = story.per_line(story.words, words) + 1.5 * story.per_line(story.pairs, pairs)
        taken = best(promise * (value + 1e-6), size)
        is_taken = np.bincount(np.array(taken, int), minlength=len(judged)) > 0
        for terms, chances in ((story.words, words), (story.pairs, pairs)):
            chances[terms.ids[is_taken[story.line[terms.at]]]] *= _FADE
        for line in taken[: size // 3]:
            if line and needs["previous"][line] > 0.5:
                admit(line - 1)
    return sorted(chosen.values())


def near_query(rates: Rates, query: str, vectors: WordVectors) -> list[int]:
    """Lines whose words are closest in meaning to the query's, as "jobs" is to "employment"."""
    story = rates.signals.story
    asked = vectors(read_statement(query, story.language).words)
    lines = {fold(story.texts[line]): line for line in np.flatnonzero(story.weight > 0).tolist()}
    words = [read_statement(story.texts[line], story.language).words for line in lines.values()]
    row = {word: number for number, word in enumerate(dict.fromkeys(chain(*words)))}
    table = vectors(row)
    # The query's vectors keep their lengths, which are greater for words that say more.
    nearness = unit_vectors(table) @ asked.T
    scores = [nearness[[row[word] for word in each]].max(axis=0).sum() for each in words]
    return np.array([*lines.values()])[np.argsort(scores)[-_NEAR_QUERY:]].tolist()
