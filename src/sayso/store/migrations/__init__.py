"""Alembic scripts. `sayso.store.schema` runs them."""
