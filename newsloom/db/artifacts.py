"""Immutable artifact versions, and the one in use in each slot."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, func, insert, select

from newsloom.db.portable import lock, now, upsert
from newsloom.db.tables.artifacts import ActivationRow, ArtifactChunkRow, ArtifactRow
from newsloom.errors import ConflictError, NotFoundError
from newsloom.kinds import Kind

# Why a version became active.
SEED, GATE, PROMOTION, ROLLBACK = "seed", "gate", "promotion", "rollback"
_CHUNK_BYTES = 8 * 2**20
_LATEST = ActivationRow.number.in_(
    select(func.max(ActivationRow.number)).group_by(ActivationRow.slot)
)
_ACTIVE = select(ActivationRow.slot, ActivationRow.artifact_id).where(_LATEST)


@dataclass(frozen=True)
class ModelVersion:
    """`scores` are from its own held-out records. `origin` is shipped, trained or imported."""

    id: str
    slot: str
    active: bool
    origin: str
    created: datetime
    size: int
    checksum: str
    kind: Kind
    method: str
    language: str
    encoder: str | None
    settings: dict[str, Any]
    data: dict[str, Any]
    scores: dict[str, float]


def chunks_of(content: bytes) -> Iterator[bytes]:
    return (content[at : at + _CHUNK_BYTES] for at in range(0, len(content), _CHUNK_BYTES))


def store(connection: Connection, description: Mapping[str, Any], content: bytes) -> None:
    """`description` has the columns id, slot, format, checksum, card and origin."""
    row = {**description, "size": len(content), "created": now(connection)}
    statement = upsert(connection, ArtifactRow).on_conflict_do_nothing().returning(ArtifactRow.id)
    if connection.scalar(statement, row):
        for position, chunk in enumerate(chunks_of(content)):
            piece = {"artifact_id": row["id"], "position": position, "content": chunk}
            connection.execute(insert(ArtifactChunkRow), piece)


def content(connection: Connection, version: str) -> bytes:
    chunks = select(ArtifactChunkRow.content).where(ArtifactChunkRow.artifact_id == version)
    if found := b"".join(connection.scalars(chunks.order_by(ArtifactChunkRow.position))):
        return found
    raise NotFoundError(f"there is no model {version!r}")


def versions(connection: Connection) -> set[str]:
    return set(connection.scalars(select(ArtifactRow.id)))


def catalogue(connection: Connection) -> list[ModelVersion]:
    """Every version, by slot and then oldest first."""
    in_use = set(active(connection).values())
    rows = connection.execute(select(ArtifactRow).order_by(ArtifactRow.slot, ArtifactRow.created))
    return [
        ModelVersion(
            *(row.id, row.slot, row.id in in_use, row.origin, row.created, row.size, row.checksum),
            **row.card | {"kind": Kind(row.card["kind"])},
        )
        for row in rows
    ]


def active(connection: Connection) -> dict[str, str]:
    """The version in use, by slot."""
    return dict(connection.execute(_ACTIVE).all())


def predecessor(connection: Connection, slot: str) -> str | None:
    """The version that a rollback would return to."""
    succession = _succession(connection, slot)
    return succession[-2][0] if len(succession) > 1 else None


def activate(connection: Connection, slot: str, version: str, cause: str) -> None:
    lock(connection, "activations")
    row = {"slot": slot, "artifact_id": version, "cause": cause, "created": now(connection)}
    connection.execute(insert(ActivationRow), row)


def promote(connection: Connection, slot: str, version: str) -> None:
    """Promoting the active version changes nothing, but keeps an upgrade from replacing it."""
    lock(connection, "activations")
    if _succession(connection, slot)[-1:] != [(version, PROMOTION)]:
        activate(connection, slot, version, PROMOTION)


def promote_over(connection: Connection, slot: str, version: str, beaten: list[str]) -> bool:
    """Promote, unless the active version is no longer one that this was compared with."""
    lock(connection, "activations")
    if active(connection).get(slot) not in (None, *beaten):
        return False
    activate(connection, slot, version, GATE)
    return True


def roll_back(connection: Connection, slot: str, target: str) -> None:
    lock(connection, "activations")
    if predecessor(connection, slot) != target:
        raise ConflictError(f"the active version of {slot} has just changed; look again")
    activate(connection, slot, target, ROLLBACK)


def seed(connection: Connection, description: Mapping[str, Any], content: bytes) -> None:
    """Store a shipped version, and use it unless its slot's active one was promoted."""
    lock(connection, "activations")
    if description["id"] in versions(connection):
        return
    store(connection, description, content)
    slot = description["slot"]
    if all(cause == SEED for _, cause in _succession(connection, slot)[-1:]):
        activate(connection, slot, description["id"], SEED)


def epoch(connection: Connection) -> int:
    """A number that rises whenever the operator changes a version in use."""
    chosen = select(func.max(ActivationRow.number)).where(ActivationRow.cause != SEED)
    return connection.scalar(chosen) or 0


def _succession(connection: Connection, slot: str) -> list[tuple[str, str]]:
    """The versions that rollbacks go back through, each with its cause. The last is active."""
    changes = select(ActivationRow).where(ActivationRow.slot == slot).order_by(ActivationRow.number)
    stack: list[tuple[str, str]] = []
    for change in connection.execute(changes):
        if change.cause == ROLLBACK or (stack and stack[-1][0] == change.artifact_id):
            stack.pop()
        if change.cause != ROLLBACK:
            stack.append((change.artifact_id, change.cause))
    return stack
