"""Push subscriptions and chat hooks, and what quick play notes of a move."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

MOMENT = sa.DateTime(timezone=True)
ROW_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for table, flag in (("player", "has_channels"), ("player", "push_only"), ("inbox", "is_live")):
        op.add_column(
            table, sa.Column(flag, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("seat", sa.Column("moved_live_at", MOMENT))
    op.add_column("outbox", sa.Column("channel_id", ROW_ID))
    op.create_table(
        "channel",
        sa.Column("id", ROW_ID, primary_key=True),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("player_id", ROW_ID, sa.ForeignKey("player.id"), nullable=False, index=True),
        sa.Column("club_id", sa.String(), sa.ForeignKey("club.id"), index=True),
        sa.Column("seat_nonce", sa.String()),
        sa.Column("url", sa.String()),
        sa.Column("keys", sa.JSON(none_as_null=True)),
        sa.Column("created_at", MOMENT, nullable=False),
    )
