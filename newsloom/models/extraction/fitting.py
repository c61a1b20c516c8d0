"""The final selection, which enforces the ceilings."""

from dataclasses import replace

import numpy as np

from newsloom.domain import Draft
from newsloom.models.extraction.candidates import Candidate, Conflicts, follows
from newsloom.models.extraction.salience import untrained_rates
from newsloom.models.extraction.search import CHOOSING, REWORDING, Coverage, fill, gives_gist
from newsloom.models.extraction.selection import MOST_SEARCHED, select, with_spare
from newsloom.models.extraction.shortening import at_clause, shorten
from newsloom.models.extraction.signals import Request
from newsloom.models.extraction.standalone import Standing, standing
from newsloom.models.extraction.story import Story
from newsloom.models.text.length import Budget


def fit(draft: Draft, budget: Budget) -> Draft:
    """One wording each of the sentences that cover the most salience, in the draft's order."""
    if not draft.sentences or (not draft.wordings and _is_final(draft, budget)):
        return draft
    if not draft.salience:
        rates = untrained_rates(Story(draft, ()), Request())
        chosen = select(draft, rates, with_spare(budget) if draft.wordings else budget)
        draft = replace(chosen, wordings=draft.wordings)

    candidates = _candidates(draft, budget)
    if len(draft.sentences) > 2 * MOST_SEARCHED:
        ranked = sorted(candidates, key=lambda each: (not each.opens, -_density(each, draft)))
        best, kept = ranked[0], fill(ranked, budget)
    else:
        effort = REWORDING if draft.wordings else CHOOSING
        coverage, clash = Coverage(candidates, draft.salience, budget, effort), _clashes(candidates)
        numbers = coverage.best(budget, clash)
        # Only a scrap fits a tiny budget, and the start of the gist says more than a scrap.
        if not numbers and np.less_equal(budget.ordinary_sentence, budget.ceiling).all():
            numbers = coverage.best(budget, clash, gist=False)
        best, kept = candidates[coverage.gists()[0]], [candidates[n] for n in numbers]
    sentences = [each.sentence for each in sorted(kept, key=lambda each: each.place)]
    return replace(
        draft,
        sentences=tuple(sentences or [shorten(best.sentence, budget)]),
        wordings={},
        reports={},
    )


def _is_final(draft: Draft, budget: Budget) -> bool:
    """It fits, and either extraction has vetted it or it says nothing twice."""
    if not budget.fits(each.text for each in draft.sentences):
        return False
    if draft.salience:
        return True
    whole = [Candidate(each, draft.language, place) for place, each in enumerate(draft.sentences)]
    return len(fill(whole, budget)) == len(whole)


def _density(candidate: Candidate, draft: Draft) -> float:
    worth = sum(min(1, draft.salience.get(term, 0)) for term in candidate.terms)
    return worth / (len(candidate.stems) + 8)


def _clashes(candidates: list[Candidate]) -> np.ndarray:
    """A sentence that leans on another needs its fullest wording, lest what it means be cut."""
    fullest = {each.place: each for each in sorted(candidates, key=lambda each: len(each.stems))}
    cut = [-1 if each is fullest[each.place] else each.place for each in candidates]
    lost = np.equal.outer(cut, [-2 if each.needs is None else each.needs for each in candidates])
    return Conflicts(candidates).clash | lost | lost.T


def _candidates(draft: Draft, budget: Budget) -> list[Candidate]:
    """Every wording that can be read in its place, or a sentence's least bad ones."""
    candidates = []
    for place, sentence in enumerate(draft.sentences):
        supported = place > 0 and follows(sentence, draft.sentences[place - 1])
        wordings = dict.fromkeys((sentence, *draft.wordings.get(sentence.text, ())))
        too_long = not any(budget.fits([each.text]) for each in wordings)
        if too_long and gives_gist(sentence, draft.salience):
            wordings |= dict.fromkeys(filter(None, [at_clause(each, budget) for each in wordings]))
        judged = [(standing(each.text, draft.language), each) for each in wordings]
        worst = max(min(stands for stands, _ in judged), Standing.DEPENDENT if supported else 0)
        for stands, wording in judged:
            if stands <= worst:
                needs = place - 1 if supported and stands is Standing.DEPENDENT else None
                candidates.append(
                    Candidate(wording, draft.language, place, needs, opens=place == 0)
                )
    return candidates
