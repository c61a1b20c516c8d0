"""Alembic's entry point. `newsloom.db.schema` hands it a connection inside a transaction."""

from alembic import context

from newsloom.db.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
