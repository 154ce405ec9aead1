"""Clubs and seasons, and a match's title, pause and places."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

MOMENT = sa.DateTime(timezone=True)
ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
WORD = sa.String(16)
JSON = sa.JSON(none_as_null=True)


def upgrade() -> None:
    op.add_column("match", sa.Column("title", sa.String()))
    op.add_column("match", sa.Column("round", sa.Integer()))
    op.add_column("match", sa.Column("watcher", sa.String()))
    op.add_column("match", sa.Column("paused_until", MOMENT))
    op.add_column("seat", sa.Column("place", sa.Integer()))
    op.add_column("seat", sa.Column("former", JSON))
    op.add_column("inbox", sa.Column("member_id", sa.Integer()))
    op.create_table(
        "club",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("join_nonce", sa.String(), nullable=False, unique=True),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("paused_until", MOMENT),
        sa.Column("awaits_bulletin", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "member",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("club_id", sa.String(), sa.ForeignKey("club.id"), nullable=False),
        sa.Column("player_id", ROW_ID, sa.ForeignKey("player.id"), nullable=False, index=True),
        sa.Column("nonce", sa.String(), nullable=False, unique=True),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("membership", WORD, nullable=False),
        sa.Column("organises", sa.Boolean(), nullable=False),
        sa.Column("plays", sa.Boolean(), nullable=False),
        sa.Column("replaces", sa.Integer()),
        sa.UniqueConstraint("club_id", "player_id"),
    )
    op.create_table(
        "season",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("club_id", sa.String(), sa.ForeignKey("club.id"), nullable=False, index=True),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("status", WORD, nullable=False),
        sa.Column("rounds", sa.Integer(), nullable=False),
        sa.Column("at_once", sa.Integer(), nullable=False),
        sa.Column("terms", JSON, nullable=False),
        sa.Column("entrants", JSON, nullable=False),
        sa.Column("waiting", JSON, nullable=False),
    )
    op.create_table(
        "fixture",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("club_id", sa.String(), sa.ForeignKey("club.id"), nullable=False, index=True),
        sa.Column("season_id", sa.String(), sa.ForeignKey("season.id")),
        sa.Column("round", sa.Integer()),
        sa.Column("status", WORD, nullable=False),
        sa.Column("terms", JSON, nullable=False),
        sa.Column("members", JSON, nullable=False),
        sa.Column("match_id", sa.String(), sa.ForeignKey("match.id"), unique=True),
        sa.Column("created_at", MOMENT, nullable=False),
    )
