"""Accepted work, and what each of its stages made."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base, Serial


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "state", "step", "urgent", "ready"),
        Index(None, "state", "number"),
        Index(None, "state", "finished"),
        {"sqlite_autoincrement": True},
    )

    number: Mapped[Serial]
    id: Mapped[str] = mapped_column(unique=True)
    kind: Mapped[str]
    story_id: Mapped[str | None] = mapped_column(index=True)
    state: Mapped[str]
    # The step that it is at, and all of its steps.
    step: Mapped[str]
    steps: Mapped[list[str]]
    # Someone is waiting for it.
    interactive: Mapped[bool]
    # It goes ahead of the backlog, and alone: it is interactive, or this step has failed before.
    urgent: Mapped[bool]
    attempts: Mapped[int] = mapped_column(default=0)
    created: Mapped[datetime]
    # When it may be claimed, and when the broker may be told of it again.
    ready: Mapped[datetime]
    reminder: Mapped[datetime]
    finished: Mapped[datetime | None]
    token: Mapped[str | None]
    worker: Mapped[str | None]
    lease_end: Mapped[datetime | None]
    error: Mapped[str | None]
    result: Mapped[dict[str, Any]] = mapped_column(default=dict)
    payload: Mapped[dict[str, Any]]


class DraftRow(Base):
    __tablename__ = "drafts"

    job_id: Mapped[str] = mapped_column(ForeignKey(JobRow.id, ondelete="CASCADE"), primary_key=True)
    stage: Mapped[str] = mapped_column(primary_key=True)
    finished: Mapped[datetime] = mapped_column(index=True)
    seconds: Mapped[float]
    # The artifact versions that the job keeps from its first stage to its last.
    pins: Mapped[dict[str, Any]]
    content: Mapped[str]
    # The draft with what only later stages need, which is most of its size. Null once they end.
    handover: Mapped[str | None]


class RequestRow(Base):
    """An idempotency key, with what it was first used for."""

    __tablename__ = "requests"

    key: Mapped[str] = mapped_column(primary_key=True)
    fingerprint: Mapped[str]
    created: Mapped[datetime]
    job_ids: Mapped[list[str]]
