"""The stored articles as training records."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice

from newsloom.db import articles, grouping
from newsloom.db.database import Database
from newsloom.db.portable import batches
from newsloom.db.training_data import StoredArticle, newest_articles
from newsloom.domain import Record
from newsloom.kinds import KINDS, TRAINED_LANGUAGES, Kind
from newsloom.models.text.language import detect_language

MOST_ARTICLES = 10_000
LANGUAGE_SAMPLE = 1_000
_MOST_SEARCHED = 100_000
_MOST_CHARS = 20_000
_MOST_IN_STORY = 25


def commonest_language(texts: Iterable[str]) -> str:
    counts = Counter(map(detect_language, texts))
    return max(TRAINED_LANGUAGES, key=counts.__getitem__)


def articles_in(database: Database, language: str | None) -> Iterator[StoredArticle]:
    """The newest articles in this language, or in the commonest one, newest first."""
    language = language or commonest_language(
        each.article.text for each in newest_articles(database, LANGUAGE_SAMPLE)
    )
    searched = newest_articles(database, _MOST_SEARCHED)
    found = (each for each in searched if detect_language(each.article.text) == language)
    return islice(found, MOST_ARTICLES)


def corrected_stories(database: Database) -> list[Record]:
    """The live stories that an operator has corrected, without the articles that came later."""
    homes = database.read(grouping.corrected, MOST_ARTICLES)
    stories = defaultdict(list)
    for batch in batches(homes, 200):
        for revision, article in zip(batch, database.read(articles.load, batch), strict=True):
            fields = asdict(article) | {"text": article.text[:_MOST_CHARS], "metadata": None}
            stories[homes[revision]].append(fields)
    return [{"documents": documents} for documents in stories.values()]


def as_records(stored: Iterable[StoredArticle], kind: Kind) -> Sequence[Record]:
    """Some kinds learn from whole stories, and the others from one article at a time."""
    stories = defaultdict(list)
    for number, each in enumerate(stored):
        article = each.article
        fields = {"text": article.text[:_MOST_CHARS], "title": article.title}
        stories[each.story or number].append(fields | {"published": article.published})
    if KINDS[kind].stored == "story":
        return [{"documents": documents[:_MOST_IN_STORY]} for documents in stories.values()]
    return [document for documents in stories.values() for document in documents]
