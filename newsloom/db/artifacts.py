"""Immutable artifact versions, and the one in use in each slot."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, func, insert, select

from newsloom.db.portable import lock, now, upsert
from newsloom.db.tables.artifacts import ActivationRow, ArtifactChunkRow, ArtifactRow
from newsloom.errors import NotFoundError

SEED = "seed"
_CHUNK_BYTES = 8 * 2**20
_LATEST = ActivationRow.number.in_(
    select(func.max(ActivationRow.number)).group_by(ActivationRow.slot)
)
_ACTIVE = select(ActivationRow.slot, ActivationRow.artifact_id).where(_LATEST)


def store(connection: Connection, description: Mapping[str, Any], content: bytes) -> None:
    """`description` has the columns id, slot, format, checksum, card and origin."""
    row = {**description, "size": len(content), "created": now(connection)}
    statement = upsert(connection, ArtifactRow).on_conflict_do_nothing().returning(ArtifactRow.id)
    if connection.scalar(statement, row):
        for position, start in enumerate(range(0, len(content), _CHUNK_BYTES)):
            chunk = {"artifact_id": row["id"], "content": content[start : start + _CHUNK_BYTES]}
            connection.execute(insert(ArtifactChunkRow), chunk | {"position": position})


def content(connection: Connection, version: str) -> bytes:
    chunks = select(ArtifactChunkRow.content).where(ArtifactChunkRow.artifact_id == version)
    if found := b"".join(connection.scalars(chunks.order_by(ArtifactChunkRow.position))):
        return found
    raise NotFoundError(f"there is no model {version!r}")


def versions(connection: Connection) -> set[str]:
    return set(connection.scalars(select(ArtifactRow.id)))


def active(connection: Connection) -> dict[str, str]:
    """The version in use, by slot."""
    return dict(connection.execute(_ACTIVE).tuples().all())


def activate(connection: Connection, slot: str, version: str, cause: str) -> None:
    lock(connection, "activations")
    row = {"slot": slot, "artifact_id": version, "cause": cause, "created": now(connection)}
    connection.execute(insert(ActivationRow), row)


def seed(connection: Connection, description: Mapping[str, Any], content: bytes) -> None:
    """Store a shipped version, and use it unless the operator has chosen one for its slot."""
    lock(connection, "activations")
    if description["id"] in versions(connection):
        return
    store(connection, description, content)
    slot = description["slot"]
    cause = connection.scalar(
        select(ActivationRow.cause).where(_LATEST, ActivationRow.slot == slot)
    )
    if cause in (None, SEED):
        activate(connection, slot, description["id"], SEED)


def epoch(connection: Connection) -> int:
    """A number that rises whenever the operator changes a version in use."""
    chosen = select(func.max(ActivationRow.number)).where(ActivationRow.cause != SEED)
    return connection.scalar(chosen) or 0
