"""Tokens, sign-in links and sessions, each known by the fingerprint of its secret."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select

from newsloom.db.portable import lock, now
from newsloom.db.tables.credentials import CredentialRow
from newsloom.errors import ConflictError, NotFoundError


class Right(StrEnum):
    READ = "read"
    SUBMIT = "submit"
    ADMIN = "admin"


class Proof(StrEnum):
    TOKEN = "token"
    LINK = "link"
    SESSION = "session"


@dataclass(frozen=True, slots=True)
class Token:
    name: str
    rights: tuple[Right, ...]
    created: datetime | None = None

    def allows(self, right: Right) -> bool:
        return right in self.rights or Right.ADMIN in self.rights


def add(
    connection: Connection,
    kind: Proof,
    fingerprint: str,
    name: str,
    rights: Iterable[Right],
    *,
    opener: str | None = None,
    lifetime: timedelta | None = None,
) -> None:
    lock(connection, "credentials")
    created = now(connection)
    connection.execute(delete(CredentialRow).where(CredentialRow.expires < created))
    if kind is Proof.TOKEN and any(token.name == name for token in tokens(connection)):
        raise ConflictError(f"there is a token {name!r} already; revoke it, or choose another name")
    row = {"kind": kind, "fingerprint": fingerprint, "name": name, "rights": list(rights)}
    expires = created + lifetime if lifetime else None
    connection.execute(
        insert(CredentialRow), row | {"opener": opener, "created": created, "expires": expires}
    )


def find(connection: Connection, kind: Proof, fingerprint: str) -> tuple[Token, str | None] | None:
    """The credential and its opener, unless it has expired."""
    query = select(CredentialRow).where(*_valid(connection, kind, fingerprint))
    row = connection.execute(query).first()
    return (_to_token(row), row.opener) if row else None


def spend(connection: Connection, kind: Proof, fingerprint: str) -> bool:
    """Delete it. Of several callers at once, just one is told that it was there."""
    valid = _valid(connection, kind, fingerprint)
    return connection.execute(delete(CredentialRow).where(*valid)).rowcount > 0


def tokens(connection: Connection) -> list[Token]:
    query = select(CredentialRow).where(CredentialRow.kind == Proof.TOKEN)
    return [_to_token(row) for row in connection.execute(query.order_by(CredentialRow.created))]


def revoke(connection: Connection, name: str) -> None:
    named = delete(CredentialRow).where(
        CredentialRow.kind == Proof.TOKEN, CredentialRow.name == name
    )
    if not connection.execute(named).rowcount:
        raise NotFoundError(f"there is no token {name!r}")


def end_sessions(connection: Connection) -> None:
    connection.execute(delete(CredentialRow).where(CredentialRow.kind != Proof.TOKEN))


def _valid(connection: Connection, kind: Proof, fingerprint: str) -> tuple[Any, ...]:
    unexpired = CredentialRow.expires.is_(None) | (CredentialRow.expires > now(connection))
    return CredentialRow.fingerprint == fingerprint, CredentialRow.kind == kind, unexpired


def _to_token(row: Row[Any]) -> Token:
    return Token(row.name, tuple(map(Right, row.rights)), row.created)
