"""The draft that the first stage receives: every sentence of the story."""

from collections import Counter
from collections.abc import Iterable, Sequence

from newsloom.domain import Article, Draft, Sentence, Span
from newsloom.models.text.furniture import credits_picture, dateline_length, is_furniture
from newsloom.models.text.language import UNKNOWN, detect_language
from newsloom.models.text.sentences import split_sentences
from newsloom.models.text.words import content_stems, tidy_space


def in_reading_order(articles: Iterable[Article]) -> list[Article]:
    """Oldest first, undated before dated. The order that they arrived in plays no part."""
    return sorted(
        articles, key=lambda a: (a.published.timestamp() if a.published else -1e18, a.text, a.id)
    )


def first_draft(articles: Sequence[Article]) -> Draft:
    """The sentences of the articles in the story's main language, in reading order."""
    written = [(article, detect_language(article.text)) for article in in_reading_order(articles)]
    votes = Counter(language for _, language in written if language != UNKNOWN)
    main = votes.most_common(1)[0][0] if votes else UNKNOWN
    sentences = [
        sentence
        for article, language in written
        if language == main
        for sentence in article_sentences(article, main)
    ]
    return Draft(main, tuple(sentences))


def article_sentences(article: Article, language: str) -> list[Sentence]:
    """The article's sentences, without datelines, bylines, slugs, captions and credits."""
    sentences = []
    for start, end in split_sentences(article.text, language):
        start += dateline_length(article.text[start:end].replace("\n", " ").replace("\r", " "))
        text = tidy_space(article.text[start:end])
        if not (is_furniture(text) or credits_picture(article.text[end : end + 60], language)):
            sentences.append(Sentence(text, (Span(article.id, start, end),)))
    return sentences


def story_title(articles: Sequence[Article], draft: Draft) -> str:
    """The headline that the summary bears out best, the latest among equals; else its lead."""
    said = set(content_stems(" ".join(each.text for each in draft.sentences), draft.language))

    def support(title: str) -> float:
        stems = set(content_stems(title, draft.language))
        # A figure that the summary lacks may be one that a later report corrected.
        unsaid_figure = any(each[0].isdigit() for each in stems - said)
        return len(stems & said) / (len(stems) + 2) * (0.3 if unsaid_figure else 1)

    titles = [tidy_space(each.title) for each in reversed(in_reading_order(articles))]
    lead = draft.sentences[0].text if draft.sentences else ""
    return max(filter(None, titles), key=support, default=lead)
