"""Alembic's entry point. The caller passes the connection, and owns its transaction."""

from alembic import context

from onereply.store.schema import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
