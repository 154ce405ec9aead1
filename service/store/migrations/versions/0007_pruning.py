"""Indexes on the queues' foreign keys. Without them, each deleted row costs a read of a queue."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for table, *columns in (
        ("inbox", "match_id"),
        ("inbox", "seat_id", "due_at"),
        ("inbox", "player_id"),
        ("inbox", "answers_id"),
        ("outbox", "match_id"),
        ("outbox", "seat_id"),
    ):
        refers = sa.text(f"{columns[0]} IS NOT NULL")
        name = "_".join(("ix", table, *columns))
        op.create_index(name, table, columns, sqlite_where=refers, postgresql_where=refers)
    op.create_index("ix_outbox_player_id_due_at", "outbox", ["player_id", "due_at"])
