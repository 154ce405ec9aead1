"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

MOMENT = sa.DateTime(timezone=True)
ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
WORD = sa.String(16)


def _having(column: str) -> dict[str, Any]:
    marked = sa.text(f"{column} IS NOT NULL")
    return {"sqlite_where": marked, "postgresql_where": marked}


def upgrade() -> None:
    op.create_table(
        "deck",
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("digest"),
    )
    op.create_table(
        "fact",
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "pause",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("since", MOMENT, nullable=False),
        sa.Column("until", MOMENT, nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "pigeonhole",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("raw", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_pigeonhole_address", "pigeonhole", ["address"])
    op.create_table(
        "player",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("address", sa.String()),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("language", sa.String(), nullable=False),
        sa.Column("zone", sa.String()),
        sa.Column("sleep", sa.String()),
        sa.Column("receipts", sa.Boolean(), nullable=False),
        sa.Column("digest_at", MOMENT),
        sa.Column("away_until", MOMENT),
        sa.Column("has_answered", sa.Boolean(), nullable=False),
        sa.Column("stopped", sa.Boolean(), nullable=False),
        sa.Column("bounced", sa.Boolean(), nullable=False),
        sa.Column("revoked_at", MOMENT),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("address"),
    )
    op.create_index("ix_player_digest_at", "player", ["digest_at"], **_having("digest_at"))
    op.create_table(
        "pulse",
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("downtime", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("part"),
    )
    op.create_table(
        "tally",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("expires_at", MOMENT, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_tally_expires_at", "tally", ["expires_at"])
    op.create_index("ix_tally_key", "tally", ["key", "expires_at"])
    op.create_table(
        "alias",
        sa.Column("player_id", ROW_ID, nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"]),
        sa.PrimaryKeyConstraint("player_id", "address"),
    )
    op.create_table(
        "deck_name",
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["digest"], ["deck.digest"]),
        sa.PrimaryKeyConstraint("game", "name"),
    )
    op.create_table(
        "match",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("game", sa.String(), nullable=False),
        sa.Column("rules", sa.Integer(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("deck", sa.String()),
        sa.Column("deck_name", sa.String()),
        sa.Column("seed", sa.String(), nullable=False),
        sa.Column("seed_was_set", sa.Boolean(), nullable=False),
        sa.Column("turn_seconds", sa.Integer()),
        sa.Column("at_deadline", WORD, nullable=False),
        sa.Column("status", WORD, nullable=False),
        sa.Column("ending", sa.String()),
        sa.Column("rematch_id", sa.String()),
        sa.Column("open_nonce", sa.String()),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("changed_at", MOMENT, nullable=False),
        sa.Column("last_entry", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("last_step", sa.Integer(), nullable=False),
        sa.Column("snapshot", sa.LargeBinary()),
        sa.Column("snapshot_format", sa.String()),
        sa.ForeignKeyConstraint(["deck"], ["deck.digest"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("open_nonce"),
    )
    op.create_table(
        "entry",
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("kind", WORD, nullable=False),
        sa.Column("at", MOMENT, nullable=False),
        sa.Column("seat", sa.Integer()),
        sa.Column("move", sa.String()),
        sa.Column("made_by", sa.String()),
        sa.Column("events", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"]),
        sa.PrimaryKeyConstraint("match_id", "number"),
    )
    op.create_table(
        "seat",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("match_id", sa.String(), nullable=False),
        sa.Column("player_id", ROW_ID),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.Column("number", sa.Integer()),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("standing", WORD, nullable=False),
        sa.Column("resigned", sa.Boolean(), nullable=False),
        sa.Column("won", sa.Boolean(), nullable=False),
        sa.Column("wants_end", sa.Boolean(), nullable=False),
        sa.Column("misses", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("awaited", sa.String()),
        sa.Column("asked_in", sa.String()),
        sa.Column("clock_from", MOMENT),
        sa.Column("extra_seconds", sa.Float(), nullable=False),
        sa.Column("downtime_before", sa.Float(), nullable=False),
        sa.Column("reminders", sa.Integer(), nullable=False),
        sa.Column("away_until", MOMENT),
        sa.Column("away_seconds", sa.Float(), nullable=False),
        sa.Column("due_at", MOMENT),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("moved_at", MOMENT),
        sa.Column("moved_for", sa.String()),
        sa.Column("news_from", sa.Integer(), nullable=False),
        sa.Column("talk_from", sa.Integer(), nullable=False),
        sa.Column("notes_from", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"]),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("nonce"),
    )
    op.create_index("ix_seat_due_at", "seat", ["due_at"], **_having("due_at"))
    op.create_index("ix_seat_match_id", "seat", ["match_id"])
    op.create_index("ix_seat_player_id", "seat", ["player_id"])
    op.create_table(
        "outbox",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.Column("kind", WORD, nullable=False),
        sa.Column("player_id", ROW_ID, nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("match_id", sa.String()),
        sa.Column("seat_id", ROW_ID),
        sa.Column("entry", sa.Integer(), nullable=False),
        sa.Column("prompt", sa.String()),
        sa.Column("content", sa.JSON(), nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("confirmed_at", MOMENT),
        sa.Column("delivery", WORD, nullable=False),
        sa.Column("due_at", MOMENT),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("deferrals", sa.Integer(), nullable=False),
        sa.Column("tried_at", MOMENT),
        sa.Column("set_aside_at", MOMENT),
        sa.Column("error", sa.String()),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"]),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"]),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("nonce"),
    )
    op.create_index("ix_outbox_address", "outbox", ["address"])
    op.create_index("ix_outbox_due_at", "outbox", ["due_at"], **_having("due_at"))
    op.create_index("ix_outbox_player_id_id", "outbox", ["player_id", "id"], **_having("due_at"))
    op.create_index("ix_outbox_set_aside_at", "outbox", ["set_aside_at"], **_having("set_aside_at"))
    op.create_table(
        "inbox",
        sa.Column("id", ROW_ID, nullable=False),
        sa.Column("fingerprint", sa.String()),
        sa.Column("way", WORD, nullable=False),
        sa.Column("received_at", MOMENT, nullable=False),
        sa.Column("match_id", sa.String()),
        sa.Column("seat_id", ROW_ID),
        sa.Column("player_id", ROW_ID),
        sa.Column("answers_id", ROW_ID),
        sa.Column("prompt", sa.String()),
        sa.Column("raw", sa.LargeBinary()),
        sa.Column("null_sender", sa.Boolean(), nullable=False),
        sa.Column("verb", sa.String()),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("due_at", MOMENT),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("set_aside_at", MOMENT),
        sa.Column("error", sa.String()),
        sa.Column("remarks", sa.JSON()),
        sa.ForeignKeyConstraint(["answers_id"], ["outbox.id"]),
        sa.ForeignKeyConstraint(["match_id"], ["match.id"]),
        sa.ForeignKeyConstraint(["player_id"], ["player.id"]),
        sa.ForeignKeyConstraint(["seat_id"], ["seat.id"]),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("fingerprint"),
    )
    op.create_index("ix_inbox_due_at", "inbox", ["due_at"], **_having("due_at"))
    op.create_index("ix_inbox_received_at", "inbox", ["received_at"], **_having("raw"))
    op.create_index("ix_inbox_seat_id", "inbox", ["seat_id"], **_having("due_at"))
    op.create_index("ix_inbox_set_aside_at", "inbox", ["set_aside_at"], **_having("set_aside_at"))
