"""When the page behind a feed's entry is looked at again, and how to ask for it."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("feed_entries", sa.Column("page", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("feed_entries", sa.Column("look_at", sa.DateTime(timezone=True), nullable=True))
