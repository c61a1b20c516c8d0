"""Subscriptions, what they have delivered, and the servers that asked for a rest."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base


class FeedRow(Base):
    __tablename__ = "feeds"

    # Made from the address that it was added with, which a permanent redirect may replace.
    id: Mapped[str] = mapped_column(primary_key=True)
    url: Mapped[str] = mapped_column(unique=True)
    host: Mapped[str] = mapped_column(index=True)
    # With the login, if there is one. It is never shown.
    request_url: Mapped[str]
    title: Mapped[str]
    category: Mapped[str]
    timezone: Mapped[str]
    every: Mapped[int]
    full_text: Mapped[bool]
    mute: Mapped[list[str]] = mapped_column(JSON, server_default="[]")
    keep: Mapped[list[str]] = mapped_column(JSON, server_default="[]")
    user_agent: Mapped[str] = mapped_column(server_default="")
    # Their values are never shown. They belong to the server of `headers_url`, even after a move.
    headers: Mapped[dict[str, str]] = mapped_column(JSON, server_default="{}")
    headers_url: Mapped[str] = mapped_column(server_default="")
    added: Mapped[datetime]
    # None once the server has said that the feed is gone.
    due: Mapped[datetime | None] = mapped_column(index=True)
    # When a message for it was published that no worker has taken yet.
    queued: Mapped[datetime | None]
    lease_token: Mapped[str | None]
    lease_until: Mapped[datetime | None]
    etag: Mapped[str | None]
    modified: Mapped[str | None]
    polled: Mapped[datetime | None]
    succeeded: Mapped[datetime | None]
    failures: Mapped[int]
    error: Mapped[str | None]
    articles: Mapped[int]


class FeedEntryRow(Base):
    """What a feed last said of an article, by which its next version is recognised."""

    __tablename__ = "feed_entries"

    feed_id: Mapped[str] = mapped_column(
        ForeignKey("feeds.id", ondelete="CASCADE"), primary_key=True
    )
    article_id: Mapped[str] = mapped_column(primary_key=True)
    marks: Mapped[dict[str, Any]]
    revision: Mapped[str]
    first_seen: Mapped[datetime]
    seen: Mapped[datetime]
    # While its page is still wanted: the feed's own text, and how many attempts are left.
    teaser: Mapped[str | None]
    page_tries: Mapped[int]
    # Once its page was read: how to ask for that again, and when.
    page: Mapped[dict[str, Any]] = mapped_column(server_default="{}")
    look_at: Mapped[datetime | None]
    # The job that was to put this revision into a story.
    job_id: Mapped[str | None]


class FeedLinkRow(Base):
    """Whose feeds may use a link as an article's id, so that no stranger's feed can edit it."""

    __tablename__ = "feed_links"

    link: Mapped[str] = mapped_column(primary_key=True)
    host: Mapped[str]


class FeedPauseRow(Base):
    __tablename__ = "feed_pauses"

    host: Mapped[str] = mapped_column(primary_key=True)
    until: Mapped[datetime]
