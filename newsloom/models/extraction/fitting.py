"""The final selection, which enforces the ceilings."""

from collections import Counter
from dataclasses import replace

from newsloom.domain import Draft, Sentence, Span
from newsloom.models.extraction.terms import stems_of, terms_of
from newsloom.models.text.length import Budget
from newsloom.models.text.words import content_stems


def frequency_salience(draft: Draft) -> dict[str, float]:
    counts = Counter(
        s for each in draft.sentences for s in content_stems(each.text, draft.language)
    )
    return {term: count / len(draft.sentences) for term, count in counts.items()}


def fit(draft: Draft, budget: Budget) -> Draft:
    if not draft.wordings and budget.fits(each.text for each in draft.sentences):
        return draft
    left = dict(draft.salience or frequency_salience(draft))
    options = [
        (place, wording, set(terms_of(stems_of(wording.text, draft.language))))
        for place, each in enumerate(draft.sentences)
        for wording in (each, *draft.wordings.get(each.text, ()))
    ]
    chosen: dict[int, Sentence] = {}
    while options := [
        option
        for option in options
        if option[0] not in chosen and budget.fits(s.text for s in (*chosen.values(), option[1]))
    ]:
        place, best, terms = max(
            options, key=lambda o: sum(left.get(t, 0) for t in sorted(o[2])) / len(o[1].text) ** 0.5
        )
        chosen[place] = best
        left.update(dict.fromkeys(terms, 0))
    if not chosen:
        first = draft.sentences[0]
        text = first.text[: budget.ceiling[1]]
        while not budget.fits([text]):
            text = text[:-1].rstrip()
        span = first.sources[0]
        chosen[0] = Sentence(text, (Span(span.document, span.start, span.start + len(text)),))
    return replace(draft, sentences=tuple(chosen[place] for place in sorted(chosen)), wordings={})
