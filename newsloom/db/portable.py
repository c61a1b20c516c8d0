"""The few things that SQLite and PostgreSQL spell differently."""

import time
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects import sqlite

from newsloom.domain import Item

_CLOCK_CHECK_SECONDS = 30
_ID_LOCKS = 8


def now(connection: Connection) -> datetime:
    """The time on the database's clock, so that hosts whose own clocks differ agree on leases."""
    if connection.dialect.name == "sqlite":
        return datetime.now(UTC)
    ticks = time.monotonic()
    checked, offset = connection.info.get("clock", (None, 0.0))
    if checked is None or ticks - checked > _CLOCK_CHECK_SECONDS:
        offset = connection.execute(select(func.clock_timestamp())).scalar_one().timestamp() - ticks
        connection.info["clock"] = ticks, offset
    return datetime.fromtimestamp(ticks + offset, UTC)


def upsert(connection: Connection, table: Any) -> Any:
    """An INSERT that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def json_elements(dialect: str, array: Any) -> Any:
    """A table with a row for each `value` in a JSON array."""
    each = func.json_each if dialect == "sqlite" else func.json_array_elements
    return each(array).table_valued("value")


def lock(connection: Connection, name: str) -> None:
    """Exclude other holders of `name` until the transaction ends. SQLite writers always do."""
    if connection.dialect.name != "sqlite":
        connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(name.encode()))))


def lock_ids(connection: Connection, ids: Iterable[str]) -> None:
    """Lock ids that may have no row yet. They share a few locks, which are taken in one order."""
    for number in sorted({zlib.crc32(id.encode()) % _ID_LOCKS for id in ids}):
        lock(connection, f"ids {number}")


def batches(items: Iterable[Item], size: int = 1_000) -> Iterator[list[Item]]:
    """Both databases limit how many values one statement may bind."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch
