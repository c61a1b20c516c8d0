"""What the search trades against what. Every weight is counted in main facts."""

from dataclasses import dataclass, replace
from typing import Self

from newsloom.domain import Options
from newsloom.models.extraction.story import Story
from newsloom.models.text.length import DEFAULT_WORDS, Budget

# A summary of this many times the default length is more than a brief.
_LONG = 1.2


@dataclass(frozen=True)
class Weights:
    """The defaults were chosen by blind readings of stories with several sources."""

    # Gains: for each sentence; for each word and word pair that a person's summary is expected to
    # share; for a correction of what other articles lead with; and for the latest death toll.
    sentence: float = 0.5
    salience: float = 0.06
    correction: float = 0.5
    toll: float = 3.0
    # For filling the room of a summary that is still bare.
    bare: float = 3.5
    # Costs for each unit of -log(1 - p), where p is the chance that a sentence is unclear or a
    # repeat; that the first is not the main news; and that a later one is filler.
    fault: float = 8.0
    opening: float = 11.0
    filler: float = 6.0
    # Among the sentences that the search favours, the reader underrates two risks of a repeat: one
    # that could itself open the summary, and one that tells and is told by a sentence above it.
    second_opening: float = 0.2
    retelling: float = 0.4
    # Costs of a sentence that has to be changed, of one that recalls a superseded figure, and of
    # each unit of log depth in its article.
    change: float = 0.1
    old_figure: float = 2.0
    depth: float = 0.0
    # Costs of opening with what may be a preview; with an article that few others agree with; and
    # with an older one, for each unit of log hours.
    preview: float = 4.0
    fringe: float = 8.0
    age: float = 0.25
    # A card shows a headline above the summary, so a lead that tells the same is better.
    headline: float = 1.0
    # Whether articles about another event than the opening's are left out.
    one_event: bool = True

    def suited_to(self, story: Story, options: Options) -> Self:
        weights = self
        if options.method == "overview":
            # As much of what people would write as fits, at some cost in how it reads.
            weights = replace(weights, salience=1.0, toll=1.0, fault=1.0, opening=1.0, filler=1.0)
            weights = replace(weights, sentence=0.0, bare=0.8)
        elif story.sources == 1:
            # With no other source to agree, the writer's own order says most. Chinese references
            # follow it more closely than English ones do.
            sentence, depth = (4.0, 3.0) if story.language == "zh" else (1.5, 1.0)
            weights = replace(
                weights, sentence=sentence, salience=0.08, bare=0.8, depth=depth, filler=3.0
            )
            weights = replace(weights, opening=weights.fault)
        if story.language == "zh":
            # A Chinese headline is a string of phrases, and reads badly among sentences.
            weights = replace(weights, headline=3 * weights.headline)
        if options.query or options.method == "overview":
            weights = replace(weights, one_event=False)
        if options.query:
            # The answer matters, whether or not it is the main news.
            weights = replace(weights, fault=weights.fault / 3, opening=0, filler=0, depth=0)
        # Whoever asks for more than a brief, or for a number of sentences, wants lesser facts too.
        length = Budget.of(options, story.language).words / DEFAULT_WORDS
        if options.sentences or length > _LONG:
            weights = replace(
                weights,
                sentence=weights.sentence + 1.5,
                fault=weights.fault / 2,
                filler=weights.filler / 3,
            )
        return weights
