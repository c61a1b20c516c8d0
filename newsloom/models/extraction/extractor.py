"""The extraction stage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations, compress, pairwise

import numpy as np

from newsloom.domain import Article, Draft, Options, Precedence
from newsloom.models.extraction.baselines import (
    BASELINES,
    ETSDG_ENCODER,
    etsdg_ranking,
    lead_ranking,
    take_top,
)
from newsloom.models.extraction.candidates import Candidates
from newsloom.models.extraction.citations import cite
from newsloom.models.extraction.reader import Choice, Reader
from newsloom.models.extraction.salience import SalienceModel, untrained_rates
from newsloom.models.extraction.search import Search
from newsloom.models.extraction.shortlist import near_query, shortlist
from newsloom.models.extraction.signals import Request
from newsloom.models.extraction.story import Story
from newsloom.models.extraction.teasers import TEASER_SENTENCES, worth_adding
from newsloom.models.extraction.title import choose_title
from newsloom.models.extraction.weights import Weights
from newsloom.models.runtime import Encoder, Runtime
from newsloom.models.runtime.word_vectors import word_vectors
from newsloom.models.text.facts import FactJudge
from newsloom.models.text.judge import NEEDS, Judges
from newsloom.models.text.length import Budget
from newsloom.models.text.roots import told_share

# Rates for a shorter summary rank terms no better, and are too low for the search's fixed costs.
SHORTEST_REQUEST = 60
# A sentence that is this likely to lean on the one before it stays beside that one.
_LEANING = 0.15
# A sentence with this share of its words in another tells much the same.
_RETOLD_SHARE = 0.5
# Relevance to a query is counted in standard deviations over the shortlist.
_RELEVANCE_WORTH, _BEST_ANSWER_WORTH = 0.5, 10.0


@dataclass
class Extractor:
    """Without `salience` or a trained `reader`, it goes by counts, which serve any language."""

    runtime: Runtime
    facts: FactJudge
    salience: SalienceModel | None
    reader: Reader
    judges: Judges
    weights: Weights = field(default_factory=Weights)

    def extract(
        self,
        draft: Draft,
        articles: Sequence[Article],
        options: Options,
        *,
        completing: bool = False,
    ) -> Draft:
        """Choose the sentences. Only a lone one can be too long, for `fit` to shorten.

        If `completing`, fusion will follow, and room is left for it to complete short names.
        """
        story = Story(draft, articles, self.judges)
        if not story.lines:
            return Draft(draft.language, (), selected=True)
        budget = Budget.of(options, draft.language)
        if options.method in BASELINES:
            return self._in_order(story, self._top_lines(story, options.method, budget))
        if _is_whole_teaser(story, budget):
            first, *rest = (line.analysed for line in story.lines)
            choosy = story.headline[0] and not (options.query or options.sentences)
            count = worth_adding(rest, first) if choosy else len(rest)
            return self._in_order(story, range(1 + count))

        candidates = self.candidates(story, budget, options.query)
        merits = self._relevance(candidates, options.query) if options.query else 0
        weights = self.weights.suited_to(story, options)
        search = Search(
            candidates, self.reader, budget, weights, merits=merits, completing=completing
        )
        selection = search.run()
        lines = candidates.lines[list(selection.chosen)].tolist()
        signals = candidates.rates.signals
        sentences = tuple(story.printed(cite(signals, line, self.facts)) for line in lines)
        reserve = (story.lines[candidates.lines[n]].sentence for n in selection.reserve)
        unfit_titles = candidates.unfit_titles(selection.chosen[0])
        return Draft(
            draft.language,
            sentences,
            selected=True,
            title=choose_title(story, sentences, self.facts, unfit_titles),
            precedences=_precedences(candidates, selection.chosen),
            reserve=tuple(map(story.printed, reserve)),
        )

    def candidates(
        self, story: Story, budget: Budget, query: str | None = None, including: Sequence[int] = ()
    ) -> Candidates:
        rate = self.salience.rates if self.salience else untrained_rates
        rates = rate(story, Request(max(budget.words, SHORTEST_REQUEST), query))
        sample = story.texts[:: 1 + len(story.texts) // 20]
        expected = min(len(story.texts), len(sample) / sum(map(budget.share, sample)))
        if query and self.salience and self.salience.encoder:
            vectors = word_vectors(self.salience.encoder, self.runtime.cache)
            including = [*including, *near_query(rates, query, vectors)]
        lines = sorted({*shortlist(rates, expected), *including})
        return Candidates(rates, lines, self.facts, self.reader.events)

    def printed(self, draft: Draft, articles: Sequence[Article]) -> list[str]:
        """The draft's sentences as the baselines rank them."""
        story = Story(draft, articles, self.judges)
        return [story.printed(line.sentence).text for line in story.lines]

    def etsdg_encoder(self, language: str) -> Encoder:
        return self._encoder(language, ETSDG_ENCODER if language == "en" else None)

    def _in_order(self, story: Story, lines: Sequence[int]) -> Draft:
        sentences = tuple(story.printed(story.lines[line].sentence) for line in lines)
        title = choose_title(story, sentences, self.facts)
        spans = [each.sources[0] for each in sentences]
        precedences = tuple(
            Precedence(earlier, later, adjacent=True)
            for earlier, later in pairwise(spans)
            if earlier.document == later.document and len(story.articles) == 1
        )
        return Draft(story.language, sentences, selected=True, title=title, precedences=precedences)

    def _top_lines(self, story: Story, method: str, budget: Budget) -> list[int]:
        # The baselines know nothing of headlines, and take them only where there is no text.
        lines = np.flatnonzero(~story.headline if not story.headline.all() else story.headline)
        sentences = [story.printed(story.lines[line].sentence) for line in lines]
        if method == "lead":
            ranking = lead_ranking(sentences)
        else:
            ranking = etsdg_ranking(sentences, self.etsdg_encoder(story.language).encode)
        return lines[take_top(sentences, ranking, budget)].tolist()

    def _relevance(self, candidates: Candidates, query: str) -> np.ndarray:
        """Favour the candidates that stand out as answers, in meaning and in words.

        Under a query as broad as the story few stand out, and the rates, which saw it too, decide.
        """
        vectors = self._encoder(candidates.story.language).encode([query, *candidates.texts])
        relevance = vectors[1:] @ vectors[0]
        relevance += 0.2 * candidates.rates.signals.like_query[candidates.lines]
        deviations = (relevance - relevance.mean()) / (relevance.std() + 0.01)
        merits = _RELEVANCE_WORTH * deviations
        merits[deviations.argmax()] += _BEST_ANSWER_WORTH
        return merits

    def _encoder(self, language: str, name: str | None = None) -> Encoder:
        name = name or (self.salience.encoder if self.salience else None)
        return self.runtime.encoder(name or self.runtime.encoder_name(language))


def _is_whole_teaser(story: Story, budget: Budget) -> bool:
    """Then there is nothing to choose."""
    texts = list(compress(story.texts, ~story.headline))
    if len(story.articles) > 1 or len(texts) > TEASER_SENTENCES:
        return False
    # Some feeds give a standfirst, and then a lead that tells it again.
    if any(told_share(*pair, story.language) > _RETOLD_SHARE for pair in combinations(texts, 2)):
        return False
    return budget.fits(story.printed(line.sentence).text for line in story.lines)


def _precedences(candidates: Candidates, chosen: Choice) -> tuple[Precedence, ...]:
    """What a later stage must keep of the order, so that every word points where it did."""
    spans = [candidates.story.lines[line].sentence.sources[0] for line in candidates.lines]
    needs = np.array([candidates.story.lines[line].analysed.needs for line in candidates.lines])
    leaning = needs[:, NEEDS.index("previous")] + needs[:, NEEDS.index("more")] > _LEANING
    leaning |= candidates.bound
    found = []
    for place, later in enumerate(chosen):
        introducers = (candidates.introduces & candidates.makes_mention[later]).any(axis=1)
        for earlier in chosen[:place]:
            adjacent = earlier == chosen[place - 1] and candidates.follows[earlier, later]
            points_back = candidates.pointed_at[later] @ candidates.content[earlier] > 0
            # After some other sentence, it would seem to be about that one's subject.
            may_mislead = (
                candidates.misread[list(chosen), later].any() or candidates.homebound[later]
            )
            pinned = earlier == chosen[place - 1] and may_mislead
            if (
                introducers[earlier]
                or points_back
                or pinned
                or candidates.steps[earlier, later] > 0
            ):
                beside = bool(pinned or (adjacent and leaning[later]))
                found.append(Precedence(spans[earlier], spans[later], beside))
    return tuple(found)
