"""Completes a short name at its first mention, as its own article introduced it."""

from collections.abc import Sequence
from dataclasses import replace

from newsloom.domain import Article, Draft, Sentence
from newsloom.models.text.analysis import Analysis, analyse
from newsloom.models.text.judge import Judges
from newsloom.models.text.length import Budget
from newsloom.models.text.mentions import cast_of


def introduce(draft: Draft, articles: Sequence[Article], budget: Budget, judges: Judges) -> Draft:
    """A completed sentence also cites the one that the name was taken from."""
    by_id = {article.id: article for article in articles}
    sentences = list(draft.sentences)
    for place, sentence in enumerate(sentences):
        analysis = analyse(by_id[sentence.sources[0].document], judges)
        completed = _complete(sentence, analysis, [each.text for each in sentences[:place]])
        others = [each.text for each in sentences if each is not sentence]
        if budget.fits([*others, completed.text]):
            sentences[place] = completed
    return replace(draft, sentences=tuple(sentences))


def _complete(sentence: Sentence, analysis: Analysis, told: Sequence[str]) -> Sentence:
    spans = [each.span for each in analysis.sentences]
    if sentence.sources[0] not in spans:
        return sentence
    index = spans.index(sentence.sources[0])
    # Offsets count in the source's own wording, which a change of script would not keep.
    if not sentence.text.startswith(analysis.sentences[index].text):
        return sentence
    for mention in reversed(cast_of(analysis).mentions(index)):
        known = any(map(mention.is_introduced_by, told)) and not any(
            map(mention.is_misled_by, told)
        )
        if mention.completion and not known:
            text = (
                sentence.text[: mention.start] + mention.completion + sentence.text[mention.end :]
            )
            sources = (*sentence.sources, spans[mention.introduction.sentence])
            sentence = Sentence(text, tuple(dict.fromkeys(sources)), fused=True)
    return sentence
