"""Runs the migrations for Alembic, inside the transaction that `Database` has opened, so they are all or nothing."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
