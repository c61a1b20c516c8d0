"""What watches have found. An alert is stored with its deliveries, or not at all."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, delete, exists, insert, select, update

from newsloom.db import codec, visibility
from newsloom.db.paging import number_in, page_of
from newsloom.db.portable import batches, lock, now, upsert
from newsloom.db.tables.stories import ArticleRow, StoryRow
from newsloom.db.tables.watches import (
    AddressRow,
    AlertRow,
    DeliveryRow,
    MentionRow,
    QuotationRow,
    WatchRow,
)
from newsloom.domain import Article, Page, digest
from newsloom.news import Alert

_PRUNED_AT_ONCE = 500


@dataclass(frozen=True)
class Finding:
    """An alert, its story's revisions by article id, and the ids that its title may come from."""

    alert: Alert
    revisions: Mapping[str, str]
    titled_by: Collection[str]


def record(
    connection: Connection, watch: str, cursor: int, reached: int, findings: Sequence[Finding]
) -> bool:
    """Store what a watch found between two summaries, unless another worker has.

    Nothing is stored if an article was taken down meanwhile: the watch must look again.
    """
    lock(connection, "alerts")
    for batch in batches({revision for each in findings for revision in each.revisions.values()}):
        stored = select(ArticleRow.revision).where(ArticleRow.revision.in_(batch))
        if len(connection.scalars(stored).all()) < len(batch):
            return False
    unmoved = update(WatchRow).where(WatchRow.id == watch, WatchRow.cursor == cursor)
    if not connection.execute(unmoved.values(cursor=reached)).rowcount:
        return False
    addresses = connection.scalars(select(AddressRow.id).where(AddressRow.watch_id == watch)).all()
    for finding in findings:
        _add(connection, watch, addresses, finding)
    return True


def reported(connection: Connection, watch: str, stories: Sequence[str]) -> set[str]:
    """The digests of the ids of the articles that the watch has reported in these stories."""
    query = select(MentionRow.article).where(MentionRow.watch_id == watch)
    return {
        article
        for batch in batches(stories)
        for article in connection.scalars(query.where(MentionRow.story_id.in_(batch)))
    }


def page(connection: Connection, watch: str, cursor: str | None, limit: int) -> Page[Alert]:
    """Newest first, without those of stories that have been hidden since."""
    query = select(AlertRow.number, AlertRow.content).where(AlertRow.watch_id == watch)
    if cursor:
        query = query.where(AlertRow.number < number_in(cursor))
    rows = connection.execute(query.order_by(AlertRow.number.desc()).limit(limit + 1)).all()
    found = page_of(
        rows, limit, lambda row: codec.decode(Alert, row.content), lambda row: str(row.number)
    )
    hidden = visibility.unlisted(connection, {each.story for each in found.items})
    return Page(tuple(each for each in found.items if each.story not in hidden), found.next)


def forget(connection: Connection, gone: Mapping[str, Article]) -> None:
    """Take the words of these articles, given by revision, out of every alert, delivered or not.

    What an alert says of other articles is still delivered. One with nothing left goes.
    """
    lock(connection, "alerts")
    quotations = defaultdict(list)
    for batch in batches(gone):
        quoted = delete(QuotationRow).where(QuotationRow.revision.in_(batch))
        for row in connection.execute(quoted.returning(*QuotationRow.__table__.columns)):
            quotations[row.alert].append(row)
    for number, rows in quotations.items():
        ids, untitled = {gone[row.revision].id for row in rows}, any(row.in_title for row in rows)
        this = AlertRow.number == number
        content = connection.execute(select(AlertRow.content).where(this)).scalar_one()
        alert = _without(codec.decode(Alert, content), ids)
        if alert.sentences or alert.mentions:
            kept = codec.encode(replace(alert, title="") if untitled else alert)
            connection.execute(update(AlertRow).where(this).values(content=kept))
        else:
            connection.execute(delete(AlertRow).where(this))


def prune(connection: Connection, before: datetime) -> int:
    """Delete some old alerts that have reached every address. Call it until it returns 0."""
    lock(connection, "alerts")
    waits = exists().where(DeliveryRow.alert == AlertRow.number, DeliveryRow.delivered.is_(None))
    old = select(AlertRow.number).where(AlertRow.created < before, ~waits).limit(_PRUNED_AT_ONCE)
    numbers = connection.scalars(old).all()
    return connection.execute(delete(AlertRow).where(AlertRow.number.in_(numbers))).rowcount


def prune_mentions(connection: Connection) -> None:
    """A mention is remembered for as long as its story is kept."""
    kept = exists().where(StoryRow.id == MentionRow.story_id)
    connection.execute(delete(MentionRow).where(~kept))


def _add(connection: Connection, watch: str, addresses: Sequence[str], finding: Finding) -> None:
    alert, moment = finding.alert, now(connection)
    row = {"watch_id": watch, "created": moment, "content": codec.encode(alert)}
    number = connection.scalar(insert(AlertRow).returning(AlertRow.number), row)
    quoted = {each.id for each in (*alert.sources, *alert.mentions)} | set(finding.titled_by)
    rows: dict[type, list[dict[str, Any]]] = {
        QuotationRow: [
            {
                "alert": number,
                "revision": finding.revisions[id],
                "in_title": id in finding.titled_by,
            }
            for id in quoted
        ],
        MentionRow: [
            {"story_id": alert.story, "watch_id": watch, "article": digest(each.id)}
            for each in alert.mentions
        ],
        DeliveryRow: [{"alert": number, "address_id": id, "due": moment} for id in addresses],
    }
    for table, added in rows.items():
        if added:
            connection.execute(upsert(connection, table).on_conflict_do_nothing(), added)


def _without(alert: Alert, gone: set[str]) -> Alert:
    sentences = tuple(
        each for each in alert.sentences if gone.isdisjoint(span.document for span in each.sources)
    )
    cited = {span.document for each in sentences for span in each.sources}
    return replace(
        alert,
        sentences=sentences,
        sources=tuple(each for each in alert.sources if each.id in cited),
        mentions=tuple(each for each in alert.mentions if each.id not in gone),
    )
