"""Alembic migrations, shipped as `blether.migrations`."""
