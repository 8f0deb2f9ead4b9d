"""Alembic migrations, shipped as `bot.migrations`."""
