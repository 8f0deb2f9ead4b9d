"""Runs the migrations in the transaction that `blether.store.upgrade` has opened, so an upgrade is all or nothing."""

from alembic import context

context.configure(
    connection=context.config.attributes["connection"],
    version_table=context.config.attributes["version_table"],
    transactional_ddl=True,
)
context.run_migrations()
