"""Which workers are running, as their supervisors report it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from datetime import timedelta

from sqlalchemy import Connection, delete, insert, select

from newsloom.db.portable import now
from newsloom.db.tables.workers import WorkerRow

REPORT_SECONDS = 5
_GONE_AFTER = timedelta(seconds=4 * REPORT_SECONDS)


@dataclass(frozen=True)
class Worker:
    name: str
    host: str
    pid: int
    device: str
    concurrency: int
    queues: Sequence[str]


def report(connection: Connection, names: Sequence[str], running: Sequence[Worker]) -> None:
    """Of the workers with these names, just the `running` ones are."""
    time = now(connection)
    gone = WorkerRow.name.in_(names) | (WorkerRow.seen < time - _GONE_AFTER)
    connection.execute(delete(WorkerRow).where(gone))
    if running:
        connection.execute(insert(WorkerRow), [asdict(each) | {"seen": time} for each in running])


def running(connection: Connection) -> list[Worker]:
    columns = [getattr(WorkerRow, field.name) for field in fields(Worker)]
    query = select(*columns).where(WorkerRow.seen >= now(connection) - _GONE_AFTER)
    return [Worker(*row) for row in connection.execute(query.order_by(WorkerRow.name))]
