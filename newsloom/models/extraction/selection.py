"""From a story's rates to the sentences of its summary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations, compress

import numpy as np

from newsloom.domain import Draft
from newsloom.models.extraction.candidates import Candidate, Conflicts, partly_repeated
from newsloom.models.extraction.lexrank import embedding_lexrank
from newsloom.models.extraction.salience import Rates
from newsloom.models.extraction.search import Coverage, fill
from newsloom.models.extraction.shortlist import Shortlist
from newsloom.models.extraction.terms import gist_key, merit_key
from newsloom.models.text.length import Budget

Embed = Callable[[Sequence[str]], np.ndarray]

# A budget for more sentences than this is filled in one pass.
MOST_SEARCHED = 25
# Fusion shortens sentences, so it is given this many times the budget, or one long sentence more.
SPARE = 2.0
PARAPHRASE_COSINE = 0.72
# The multilingual encoder gives related sentences higher cosines.
MULTILINGUAL_PARAPHRASE_COSINE = 0.82
# Candidates for each winner, above which the search had a real choice.
_PLENTY = 3
# A budget for fewer sentences than this should go on the gist.
_ROOM_FOR_DETAIL = 2
_GISTS_TO_SHORTEN = 3
_PARAPHRASE_ROUNDS = 3
_EDGE_COSINE = 0.3
LEAD_BIAS = 0.5
# Relevance to a query is counted in standard deviations over the shortlist.
QUERY_SHARPNESS = 0.5
_NEARLY_AS_RELEVANT = 0.5


def with_spare(budget: Budget) -> Budget:
    words, chars, sentences = budget.ceiling
    more_words, more_chars, _ = budget.ordinary_sentence
    words = max(int(words * SPARE), words + 2 * more_words)
    chars = max(int(chars * SPARE), chars + 2 * more_chars)
    return replace(budget, ceiling=(words, chars, sentences))


def select(
    draft: Draft,
    rates: Rates,
    budget: Budget,
    embed: Embed | None = None,
    *,
    spare: bool = False,
    rank_by_meaning: bool = False,
) -> Draft:
    """The best sentences within the budget or, if it is too small for the gist, some to shorten.

    `spare` adds the next best, and other reports of each. `rank_by_meaning` embeds the whole
    shortlist, for a language whose words alone tell us too little.
    """
    shortlist, story = Shortlist(rates), rates.signals.story
    room = with_spare(budget) if spare else budget
    sample = story.texts[:: 1 + len(story.texts) // 20]
    expected = min(len(story.texts), len(sample) / sum(map(budget.share, sample)))
    steering: dict[str, float] = {}
    if expected > MOST_SEARCHED:
        ranked = shortlist.ranked()
        chosen = fill(ranked, room) or ranked[:1]
    else:
        candidates = shortlist.gather(expected, lambda text: room.fits([text]))
        steering = _as_gists(shortlist.gists())
        if embed and (query := rates.signals.request.query):
            steering = _towards_query(candidates, query, rates, embed)
        elif embed and rank_by_meaning:
            rank = embedding_lexrank(embed(_texts(candidates)), _EDGE_COSINE)
            steering |= _merits(candidates, np.sqrt(rank / rank.max()))
        else:
            steering |= _towards_lead(candidates, rates, expected < _ROOM_FOR_DETAIL)
        salience = shortlist.salience([each.place for each in candidates]) | steering
        coverage = Coverage(candidates, salience, budget)
        chosen = _search(candidates, coverage, (budget, room), embed)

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
    budgets: tuple[Budget, ...],
    embed: Embed | None,
) -> list[Candidate]:
    """Fill each budget in turn. If two winners mean the same, the search runs again."""
    conflicts = Conflicts(candidates)
    if conflicts.apart.any():
        conflicts.clash |= conflicts.apart & partly_repeated(candidates)
    chosen: list[int] = []
    for budget in dict.fromkeys(budgets):
        settled = chosen
        for _ in range(_PARAPHRASE_ROUNDS):
            chosen = coverage.best(budget, conflicts.clash, settled)
            same = _paraphrases(candidates, chosen, conflicts, embed) if embed else []
            for pair in same:
                conflicts.clash[pair] = conflicts.clash[pair[::-1]] = True
            if not same:
                break
        chosen = [n for n in chosen if n not in {later for _, later in same}]
        places = {None, *(candidates[n].place for n in chosen)}
        chosen = [n for n in chosen if candidates[n].needs in places]
        if not chosen:
            lesser = coverage.best(budget, conflicts.clash, gist=False)
            chosen = [*coverage.gists()[:_GISTS_TO_SHORTEN], *lesser]
            break
    return [candidates[n] for n in sorted(chosen, key=lambda n: -coverage.alone[n])]


def _paraphrases(
    candidates: list[Candidate], chosen: list[int], conflicts: Conflicts, embed: Embed
) -> list[tuple[int, int]]:
    """The encoder costs more than all the rest, so it sees only the pairs that are in doubt.

    With little to choose from, coverage cannot steer round a repeat, and every pair is in doubt.
    """
    scarce = len(candidates) <= _PLENTY * len(chosen)
    doubtful = conflicts.apart if scarce else conflicts.doubtful
    pairs = [pair for pair in combinations(chosen, 2) if doubtful[pair]]
    if not pairs:
        return []
    vectors = embed([candidates[n].sentence.text for pair in pairs for n in pair])
    bar = PARAPHRASE_COSINE if candidates[0].language == "en" else MULTILINGUAL_PARAPHRASE_COSINE
    return list(compress(pairs, (vectors[::2] * vectors[1::2]).sum(axis=1) > bar))


def _towards_query(
    candidates: list[Candidate], query: str, rates: Rates, embed: Embed
) -> dict[str, float]:
    """Favour the candidates that stand out as answers, in meaning and in words, and require one.

    Under a query as broad as the story few stand out, and the rates, which saw it too, decide.
    """
    vectors = embed([query, *_texts(candidates)])
    relevance = vectors[1:] @ vectors[0]
    relevance += 0.2 * rates.signals.like_query[[each.place for each in candidates]]
    deviations = (relevance - relevance.mean()) / (relevance.std() + 0.01)
    merits = np.exp(QUERY_SHARPNESS * (deviations - 1).clip(0))
    answers = compress(candidates, deviations >= deviations.max() - _NEARLY_AS_RELEVANT)
    return _merits(candidates, merits) | _as_gists(answers)


def _towards_lead(candidates: list[Candidate], rates: Rates, tiny: bool) -> dict[str, float]:
    """With few sources to agree, the writer's own order says more than the words do."""
    story, lines = rates.signals.story, [each.place for each in candidates]
    merits = (1 + story.position[lines]) ** (-LEAD_BIAS / story.sources**2)
    return _merits(candidates, merits * (0.3 + 0.7 * rates.signals.gist[lines] if tiny else 1))


def _as_gists(candidates: Iterable[Candidate]) -> dict[str, float]:
    return {gist_key(each.sentence.sources[0]): 1.0 for each in candidates}


def _merits(candidates: list[Candidate], factors: np.ndarray) -> dict[str, float]:
    return {
        merit_key(each.sentence.sources[0]): round(float(factor), 4)
        for each, factor in zip(candidates, factors, strict=True)
    }


def _texts(candidates: list[Candidate]) -> list[str]:
    return [each.sentence.text for each in candidates]
