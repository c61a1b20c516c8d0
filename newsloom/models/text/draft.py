"""The draft that the first stage receives: every sentence of the story."""

from collections import Counter
from collections.abc import Iterable, Sequence

from newsloom.domain import Article, Draft, Sentence, Span
from newsloom.models.text.furniture import dateline_length, is_furniture
from newsloom.models.text.language import UNKNOWN, detect_language
from newsloom.models.text.sentences import split_sentences
from newsloom.models.text.words import tidy_space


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
    """The article's sentences, without datelines, bylines, slugs and credits."""
    sentences = []
    for start, end in split_sentences(article.text, language):
        start += dateline_length(article.text[start:end].replace("\n", " ").replace("\r", " "))
        text = tidy_space(article.text[start:end])
        if not is_furniture(text):
            sentences.append(Sentence(text, (Span(article.id, start, end),)))
    return sentences
