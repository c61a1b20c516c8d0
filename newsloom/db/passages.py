"""The full-text index: FTS5 on SQLite, and tsvector on PostgreSQL.

Terms are made in Python and handed over ready, so that both databases find the same articles.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import (
    Connection,
    Select,
    column,
    exists,
    func,
    insert,
    literal_column,
    select,
    table,
)

from newsloom.db.portable import batches
from newsloom.db.tables.search import FTS_TABLE, PassageRow
from newsloom.db.tables.stories import ArticleRow
from newsloom.domain import MAX_SEARCH_CHARS, Article
from newsloom.search.query import Clause, Phrase
from newsloom.search.terms import labels_of, term_list

# PostgreSQL keeps 256 positions of a term, and none past 16,383, so a long text is cut.
# Passages overlap by the longest phrase.
_PASSAGE_TERMS = 2_000
_OVERLAP = MAX_SEARCH_CHARS
_HEADLINE_WEIGHT = 2
_FTS = table(FTS_TABLE, column("rowid"), column("terms"), column("rank"), column(FTS_TABLE))
_BY_LENGTH: Any = literal_column("1")  # Makes ts_rank divide by the logarithm of the length.


def add(connection: Connection, articles: Mapping[str, Article]) -> None:
    """Index these stored articles, given by revision, unless they are indexed."""
    spell = " ".join if connection.dialect.name == "sqlite" else _tsvector
    for batch in batches(articles, 200):
        done = select(PassageRow.revision).where(PassageRow.revision.in_(batch))
        indexed = set(connection.scalars(done))
        rows = [
            {"revision": revision, "weight": weight, "terms": spell(terms)}
            for revision in batch
            if revision not in indexed
            for weight, terms in _passages(articles[revision])
        ]
        if rows:
            connection.execute(insert(PassageRow), rows)


def missing(connection: Connection) -> Sequence[str]:
    """The revisions that are not indexed."""
    indexed = exists().where(PassageRow.revision == ArticleRow.revision)
    return connection.scalars(select(ArticleRow.revision).where(~indexed)).all()


def matching(connection: Connection, clause: Clause, *, scored: bool = False) -> Select[Any]:
    """The `revision` of each passage that matches and, if `scored`, its `score`."""
    found: Any = select(PassageRow.revision)
    score: Any
    if connection.dialect.name == "sqlite":
        expression = _expression(map(_fts_phrases, clause), " AND ", " OR ")
        condition = _FTS.c.terms.op("MATCH")(expression)
        if not scored:
            # As a list, the index is asked once. In a join it could be asked for every row.
            return found.where(PassageRow.number.in_(select(_FTS.c.rowid).where(condition)))
        found = found.join(_FTS, _FTS.c.rowid == PassageRow.number).where(condition)
        score = -func.bm25(literal_column(FTS_TABLE))
    else:
        query = func.tsquery(_expression(map(_tsquery_phrases, clause), " & ", " | "))
        found = found.where(PassageRow.terms.op("@@")(query))
        score = func.ts_rank(PassageRow.terms, query, _BY_LENGTH)
    return found.add_columns((score * PassageRow.weight).label("score")) if scored else found


def purge(connection: Connection, pages: int, *, begun: bool) -> bool:
    """Go on merging SQLite's index into one segment, and return whether more is left to merge.

    FTS5 only marks a term as deleted, and keeps it until then. Others may write between calls.
    """

    def command(name: str, value: int) -> bool:
        changes = select(func.total_changes())
        before = connection.execute(changes).scalar_one()
        connection.execute(insert(_FTS).values({FTS_TABLE: name, "rank": value}))
        return connection.execute(changes).scalar_one() - before > 1

    if not begun:
        command("usermerge", 2)  # Otherwise three new segments could stall a merge of two.
    # A negative size starts a merge of everything. The second call tells whether it has ended,
    # where the first may only have met what others wrote meanwhile.
    return command("merge", pages if begun else -pages) and command("merge", pages)


def _passages(article: Article) -> Iterator[tuple[int, list[str]]]:
    terms = term_list(article.text)
    for start in range(0, max(len(terms) - _OVERLAP, 1), _PASSAGE_TERMS - _OVERLAP):
        yield 1, terms[start : start + _PASSAGE_TERMS]
    if headline := term_list(article.title):
        yield _HEADLINE_WEIGHT, headline
    if labels := labels_of(article):
        yield 0, labels


def _tsvector(terms: Iterable[str]) -> str:
    positions = defaultdict(list)
    for position, term in enumerate(terms, 1):
        positions[term].append(str(position))
    return " ".join(f"'{term}':{','.join(places)}" for term, places in positions.items())


def _expression(alternatives: Iterable[list[str]], both: str, either: str) -> str:
    """Terms hold no ASCII mark but the underscore, so nothing in them needs escaping."""
    return either.join(f"({both.join(phrases)})" for phrases in alternatives)


def _fts_phrases(phrases: Iterable[Phrase]) -> list[str]:
    return [f'"{" ".join(each.terms)}"{"*" * each.prefix}' for each in phrases]


def _tsquery_phrases(phrases: Iterable[Phrase]) -> list[str]:
    return [
        " <-> ".join(f"'{term}'" for term in each.terms) + ":*" * each.prefix for each in phrases
    ]
