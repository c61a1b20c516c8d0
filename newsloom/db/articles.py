"""Article revisions."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, select

from newsloom.db.portable import batches, now, upsert
from newsloom.db.tables.stories import ArticleRow
from newsloom.domain import Article, digest

COLUMNS = (ArticleRow.id, ArticleRow.text, ArticleRow.title, ArticleRow.published, ArticleRow.url)


def revision_of(article: Article) -> str:
    return digest(article.id, article.text, article.title, article.published, article.url)


def store(connection: Connection, articles: Iterable[Article]) -> list[str]:
    """Return each article's revision. Storing one again changes nothing."""
    received = now(connection)
    rows = [
        {column.key: getattr(article, column.key) for column in COLUMNS}
        | {"revision": revision_of(article), "received": received}
        for article in articles
    ]
    if rows:
        connection.execute(upsert(connection, ArticleRow).on_conflict_do_nothing(), rows)
    return [row["revision"] for row in rows]


def load(connection: Connection, revisions: Sequence[str]) -> list[Article]:
    """The articles, in the order asked for."""
    found = {
        revision: Article(*fields)
        for batch in batches(revisions)
        for revision, *fields in connection.execute(
            select(ArticleRow.revision, *COLUMNS).where(ArticleRow.revision.in_(batch))
        )
    }
    return [found[revision] for revision in revisions]
