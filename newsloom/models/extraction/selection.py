"""From a story's rates to the sentences of its summary."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from newsloom.domain import Draft
from newsloom.models.extraction.candidates import Candidate, clashes
from newsloom.models.extraction.lexrank import embedding_lexrank
from newsloom.models.extraction.salience import Rates
from newsloom.models.extraction.search import Coverage, fill
from newsloom.models.extraction.shortlist import Shortlist
from newsloom.models.extraction.terms import WANTED, function_stems, merit_key, stems_of
from newsloom.models.text.length import Budget

Embed = Callable[[Sequence[str]], np.ndarray]

# A budget for more sentences than this is filled in one pass.
MOST_SEARCHED = 25
# Fusion shortens sentences, so it is given this many times the budget.
SPARE = 1.5
PARAPHRASE_COSINE = 0.8
_PARAPHRASE_ROUNDS = 3
_EDGE_COSINE = 0.3
_QUERY_WORD_WORTH = 0.5
QUERY_SHARPNESS = 3.0


def with_spare(budget: Budget) -> Budget:
    words, chars, sentences = budget.ceiling
    return replace(budget, ceiling=(int(words * SPARE), int(chars * SPARE), sentences))


def select(
    draft: Draft,
    rates: Rates,
    budget: Budget,
    embed: Embed | None = None,
    *,
    spare: bool = False,
    rank_by_meaning: bool = False,
) -> Draft:
    """The best sentences within the budget or, if none fits, the best one whole.

    `spare` adds the next best, and other reports of each. `rank_by_meaning` embeds the whole
    shortlist, for a language whose words alone tell us too little.
    """
    shortlist, story = Shortlist(rates), rates.signals.story
    room = with_spare(budget) if spare else budget
    sample = story.texts[:: 1 + len(story.texts) // 20]
    expected = min(len(story.texts), 1 / np.mean([budget.share(text) for text in sample]))
    steering: dict[str, float] = {}
    if expected > MOST_SEARCHED:
        ranked = shortlist.ranked()
        chosen = fill(ranked, room) or ranked[:1]
    else:
        candidates = shortlist.gather(float(expected))
        if embed and (query := rates.signals.request.query):
            steering = _towards_query(candidates, query, rates, embed)
        elif embed and rank_by_meaning:
            rank = embedding_lexrank(embed(_texts(candidates)), _EDGE_COSINE)
            steering = _merits(candidates, np.sqrt(rank / rank.max()))
        salience = shortlist.salience([each.place for each in candidates]) | steering
        chosen = _search(candidates, Coverage(candidates, salience, budget), budget, room, embed)

    # The article that opens the summary is read to its end, and then the others as they appeared.
    opening = next((story.article[each.place] for each in chosen if each.opens), None)
    lines = sorted((each.place for each in chosen), key=lambda n: (story.article[n] != opening, n))
    reports = (
        {line: shortlist.reports(line) for line in lines} if spare and len(lines) < 100 else {}
    )
    related = [other for others in reports.values() for other in others]
    return replace(
        draft,
        sentences=tuple(story.sentences[line] for line in lines),
        salience=shortlist.salience(lines + related, rewording=spare) | steering,
        reports={
            story.texts[line]: tuple(story.sentences[other] for other in others)
            for line, others in reports.items()
            if others
        },
    )


def _search(
    candidates: list[Candidate],
    coverage: Coverage,
    budget: Budget,
    room: Budget,
    embed: Embed | None,
) -> list[Candidate]:
    """Only the winners are embedded. If two of them mean the same, the search runs again."""
    clash = clashes(candidates)
    chosen: list[int] = []
    for limit in dict.fromkeys((budget, room)):
        settled = chosen
        for _ in range(_PARAPHRASE_ROUNDS):
            chosen = coverage.best(limit, clash, settled)
            if not embed or len(chosen) < 2:
                break
            vectors = embed(_texts([candidates[n] for n in chosen]))
            same = np.triu(vectors @ vectors.T > PARAPHRASE_COSINE, 1)
            if not same.any():
                break
            clash[np.ix_(chosen, chosen)] |= same | same.T
        else:
            chosen = [n for n, repeat in zip(chosen, same.any(axis=0), strict=True) if not repeat]
            places = {None, *(candidates[n].place for n in chosen)}
            chosen = [n for n in chosen if candidates[n].needs in places]
    if not chosen:
        chosen = [int(np.argmax(coverage.alone * [each.needs is None for each in candidates]))]
    return [candidates[n] for n in sorted(chosen, key=lambda n: -coverage.alone[n])]


def _towards_query(
    candidates: list[Candidate], query: str, rates: Rates, embed: Embed
) -> dict[str, float]:
    """Scale each candidate's value by how well it answers, in meaning and in words."""
    vectors = embed([query, *_texts(candidates)])
    relevance = vectors[1:] @ vectors[0]
    relevance += 0.2 * rates.signals.like_query[[each.place for each in candidates]]
    language = rates.signals.story.language
    asked = sorted(set(stems_of(query, language)) - function_stems(language))
    wanted = {WANTED + stem: _QUERY_WORD_WORTH for stem in asked}
    return wanted | _merits(candidates, np.exp(QUERY_SHARPNESS * (relevance - relevance.max())))


def _merits(candidates: list[Candidate], factors: np.ndarray) -> dict[str, float]:
    return {
        merit_key(each.sentence.sources[0]): round(float(factor), 4)
        for each, factor in zip(candidates, factors, strict=True)
    }


def _texts(candidates: list[Candidate]) -> list[str]:
    return [each.sentence.text for each in candidates]
