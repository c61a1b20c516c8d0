"""What the HTTP server accepts as proof of a right."""

from datetime import datetime

from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base


class CredentialRow(Base):
    """A token, a sign-in link or a browser's session. The secret itself is never stored."""

    __tablename__ = "credentials"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    name: Mapped[str]
    rights: Mapped[list[str]]
    # What a session was opened with, so that it ends when that token does.
    opener: Mapped[str | None]
    created: Mapped[datetime]
    expires: Mapped[datetime | None]
