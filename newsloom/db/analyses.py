"""The stored analyses of article revisions. One that is missing only costs a reading."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, bindparam, select

from newsloom.db.articles import COLUMNS
from newsloom.db.portable import batches, upsert
from newsloom.db.tables.stories import AnalysisRow, ArticleRow
from newsloom.domain import Article

_NAMED = ArticleRow.revision.in_(bindparam("revisions", expanding=True))
_LOAD = select(ArticleRow.revision, AnalysisRow.content, *COLUMNS).where(_NAMED)
_LOAD = _LOAD.outerjoin_from(ArticleRow, AnalysisRow)
_STAYING = select(ArticleRow.revision).where(_NAMED)
_STAYING = _STAYING.with_for_update(read=True, key_share=True, skip_locked=True)


def with_articles(
    connection: Connection, revisions: Iterable[str]
) -> tuple[dict[str, Article], dict[str, bytes]]:
    """By revision, the articles that are stored, and the analyses of those that have one."""
    rows = [
        row
        for batch in batches(revisions)
        for row in connection.execute(_LOAD, {"revisions": batch})
    ]
    return {row[0]: Article(*row[2:]) for row in rows}, {row[0]: row[1] for row in rows if row[1]}


def store(connection: Connection, analyses: Mapping[str, bytes]) -> None:
    """By revision. One whose article has been deleted, or is being deleted, is dropped."""
    # In one order, so that two workers cannot deadlock on their rows.
    for batch in batches(sorted(analyses)):
        if staying := sorted(connection.scalars(_STAYING, {"revisions": batch})):
            statement = upsert(connection, AnalysisRow)
            statement = statement.on_conflict_do_update(
                index_elements=[AnalysisRow.revision], set_={"content": statement.excluded.content}
            )
            rows = [{"revision": each, "content": analyses[each]} for each in staying]
            connection.execute(statement, rows)
