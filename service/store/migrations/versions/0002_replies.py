"""What is kept in order to understand a player's replies."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column(
        "player", sa.Column("shares_talk", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("player", sa.Column("mailed_moves", sa.JSON(none_as_null=True)))
    op.add_column("player", sa.Column("likely_zone", sa.String()))
    op.add_column("player", sa.Column("last_reply", sa.String()))
    op.add_column("seat", sa.Column("offered", sa.JSON(none_as_null=True)))
