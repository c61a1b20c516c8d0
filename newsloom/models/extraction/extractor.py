"""The extraction stage."""

from collections.abc import Sequence
from dataclasses import replace

from newsloom.artifact import Artifact
from newsloom.domain import Article, Draft, Options
from newsloom.models.extraction.baselines import (
    ETSDG_ENCODER,
    etsdg_ranking,
    lead_ranking,
    take_top,
)
from newsloom.models.extraction.salience import SalienceModel, untrained_rates
from newsloom.models.extraction.selection import Embed, select, with_spare
from newsloom.models.extraction.signals import Request
from newsloom.models.extraction.story import Story
from newsloom.models.runtime import Runtime
from newsloom.models.text.length import Budget

# Rates for a shorter summary rank terms no better, and are too low for the search's fixed costs.
SHORTEST_REQUEST = 60


class Extractor:
    """Without an artifact, `coverage` uses untrained rates, which serve any language."""

    def __init__(self, artifact: Artifact | None, runtime: Runtime) -> None:
        self._runtime = runtime
        self._model = SalienceModel(artifact.arrays) if artifact else None
        self._encoder = artifact.card.encoder if artifact else None

    def extract(
        self, draft: Draft, articles: Sequence[Article], options: Options, *, spare: bool = False
    ) -> Draft:
        """Choose the sentences; `fit` must follow. With `spare`, choose more, for fusion to cut."""
        if not draft.sentences:
            return draft
        budget = Budget.of(options, draft.language)
        embed = self._embedder(draft, options.method)
        if options.method == "coverage":
            story = Story(draft, articles)
            request = Request(max(budget.words, SHORTEST_REQUEST), options.query)
            rates = (self._model.rates if self._model else untrained_rates)(story, request)
            chosen = select(
                draft, rates, budget, embed, spare=spare, rank_by_meaning=not self._model
            )
        else:
            lead = options.method == "lead"
            ranking = (
                lead_ranking(draft.sentences) if lead else etsdg_ranking(draft.sentences, embed)
            )
            chosen = take_top(draft, ranking, with_spare(budget) if spare else budget)

        # The draft is stored after every stage, so it keeps only what a later one can use.
        texts = {each.text for each in chosen.sentences}
        return replace(
            chosen,
            wordings={text: each for text, each in draft.wordings.items() if text in texts},
            vectors={
                name: {text: vector for text, vector in known.items() if text in texts}
                for name, known in draft.vectors.items()
            },
        )

    def _embedder(self, draft: Draft, method: str) -> Embed:
        name = self._encoder or self._runtime.encoder_name(draft.language)
        if method == "etsdg" and draft.language == "en":
            name = ETSDG_ENCODER
        return lambda texts: self._runtime.encoder(name).encode(texts, draft.vectors)
