"""Trained artifacts, and which version of each is in use."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base, Serial


class ArtifactRow(Base):
    """An immutable version."""

    __tablename__ = "artifacts"

    id: Mapped[str] = mapped_column(primary_key=True)
    slot: Mapped[str]
    format: Mapped[int]
    checksum: Mapped[str]
    card: Mapped[dict[str, Any]]
    size: Mapped[int]
    # "shipped", "trained" or "imported".
    origin: Mapped[str]
    created: Mapped[datetime]


class ArtifactChunkRow(Base):
    """A piece of an artifact's file. Both databases cap one value at about a gigabyte."""

    __tablename__ = "artifact_chunks"

    artifact_id: Mapped[str] = mapped_column(
        ForeignKey(ArtifactRow.id, ondelete="CASCADE"), primary_key=True
    )
    position: Mapped[int] = mapped_column(primary_key=True)
    content: Mapped[bytes]


class ActivationRow(Base):
    """A change of the version in use. The last row for a slot holds."""

    __tablename__ = "activations"

    number: Mapped[Serial]
    slot: Mapped[str] = mapped_column(index=True)
    artifact_id: Mapped[str] = mapped_column(ForeignKey(ArtifactRow.id))
    # "seed" when the package made the change, or else "gate", "promotion" or "rollback".
    cause: Mapped[str]
    created: Mapped[datetime]
