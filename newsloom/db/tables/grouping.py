"""What live grouping keeps, so that placing an article reads a fixed number of rows."""

from sqlalchemy import JSON, false
from sqlalchemy.orm import Mapped, mapped_column

from newsloom.db.tables.base import Base


class ArrivalRow(Base):
    """The revision of an article that came last, and how many have come."""

    __tablename__ = "arrivals"

    article_id: Mapped[str] = mapped_column(primary_key=True)
    revision: Mapped[str]
    edition: Mapped[int]


class PlacementRow(Base):
    """The one live story that an article is in, and what grouping read in it."""

    __tablename__ = "placements"

    article_id: Mapped[str] = mapped_column(primary_key=True)
    story_id: Mapped[str] = mapped_column(index=True)
    revision: Mapped[str]
    sketch: Mapped[bytes]
    profile: Mapped[bytes]
    # The length of its text.
    chars: Mapped[int] = mapped_column(server_default="0")
    # An operator has said that it belongs in its story.
    corrected: Mapped[bool] = mapped_column(server_default=false())


class StoryProfileRow(Base):
    __tablename__ = "story_profiles"

    story_id: Mapped[str] = mapped_column(primary_key=True)
    # Which rows of `story_keys` are its own.
    moment: Mapped[int]
    keys: Mapped[list[int]] = mapped_column(JSON)
    # JSON: the story's size, and the ids of the articles that stand for it.
    profile: Mapped[bytes]


class StoryKeyRow(Base):
    """A term that a story is found by. `moment` is its newest article's, in seconds from 1970."""

    __tablename__ = "story_keys"
    __table_args__ = ({"sqlite_with_rowid": False},)

    key: Mapped[int] = mapped_column(primary_key=True)
    moment: Mapped[int] = mapped_column(primary_key=True)
    story_id: Mapped[str] = mapped_column(primary_key=True)


class TurnRow(Base):
    """The job that may change the live stories while it keeps this lease, and any lender."""

    __tablename__ = "grouping_turn"

    job_id: Mapped[str] = mapped_column(primary_key=True)
    token: Mapped[str]
