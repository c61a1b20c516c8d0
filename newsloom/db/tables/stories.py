"""Articles, the stories that they belong to, and the stories' summaries."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, false, true
from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base, Serial


class ArticleRow(Base):
    """One revision of an article. It never changes, so the spans of old summaries stay right."""

    __tablename__ = "articles"

    revision: Mapped[str] = mapped_column(primary_key=True)
    id: Mapped[str] = mapped_column(index=True)
    title: Mapped[str]
    published: Mapped[datetime | None]
    url: Mapped[str | None]
    received: Mapped[datetime] = mapped_column(index=True)
    # When it was last submitted. Pruning spares it for as long as a new article.
    submitted: Mapped[datetime]
    text: Mapped[str]
    source: Mapped[str | None]
    # SQLAlchemy keeps the attribute `metadata` for itself.
    fields: Mapped[dict[str, Any]] = mapped_column("metadata", server_default="{}")


class AnalysisRow(Base):
    """What a worker has read in a revision. `models.text.stored_analysis` knows the bytes."""

    __tablename__ = "analyses"

    revision: Mapped[str] = mapped_column(
        ForeignKey(ArticleRow.revision, ondelete="CASCADE"), primary_key=True
    )
    content: Mapped[bytes]


class StoryRow(Base):
    __tablename__ = "stories"
    __table_args__ = (Index(None, "updated", "id"), Index(None, "rank", "id"))

    id: Mapped[str] = mapped_column(primary_key=True)
    # A live story takes in articles as they arrive. Any other holds what its producer gave.
    live: Mapped[bool]
    merged_into: Mapped[str | None] = mapped_column(index=True)
    # A digest of its members, and how many times that has changed.
    fingerprint: Mapped[str]
    version: Mapped[int]
    articles: Mapped[int]
    sources: Mapped[int]
    # Never null, but SQLite cannot add a column that says so and has no constant default.
    created: Mapped[datetime | None] = mapped_column(
        default=lambda context: context.get_current_parameters()["updated"]
    )
    updated: Mapped[datetime]
    # When its newest article appeared, and its place on a front page; see `members.rank_of`.
    published: Mapped[datetime | None]
    rank: Mapped[int] = mapped_column(default=0)
    # If false, it is read only by its id: an administrator hid it, or it is private.
    listed: Mapped[bool] = mapped_column(server_default=true())
    # Its producer kept it off the lists. Its summary has the options that they last gave.
    private: Mapped[bool] = mapped_column(server_default=false())
    # Its current summary, the version that this describes, and what it says.
    summary_number: Mapped[int | None]
    summary_version: Mapped[int] = mapped_column(default=0)
    title: Mapped[str] = mapped_column(default="")
    language: Mapped[str | None]


class MemberRow(Base):
    __tablename__ = "members"

    story_id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[str] = mapped_column(primary_key=True, index=True)
    # The id of the story's article that this one is a near-duplicate of.
    copy_of: Mapped[str | None]


class RosterRow(Base):
    """A large story had this revision in its rosters from number `joined` until number `left`."""

    __tablename__ = "rosters"

    story_id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[str] = mapped_column(
        ForeignKey(ArticleRow.revision, ondelete="CASCADE"), primary_key=True, index=True
    )
    joined: Mapped[int] = mapped_column(primary_key=True)
    left: Mapped[int | None]
    # So that articles are listed and chosen without reading their texts. The last is a digest.
    article_id: Mapped[str]
    chars: Mapped[int]
    wording: Mapped[str]


class SummaryRow(Base):
    __tablename__ = "summaries"
    __table_args__ = (Index(None, "story_id", "number"), {"sqlite_autoincrement": True})

    number: Mapped[Serial]
    job_id: Mapped[str] = mapped_column(unique=True)
    story_id: Mapped[str]
    created: Mapped[datetime]
    # The articles that were read, as they were then. A large story's `roster` has the others too.
    revisions: Mapped[list[str]]
    roster: Mapped[int | None]
    content: Mapped[str]
    # A view is its caller's alone. It is no version of the story, and is read only by its job.
    is_view: Mapped[bool] = mapped_column(server_default=false())
