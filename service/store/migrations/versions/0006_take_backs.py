"""Take-backs, time in reserve, and how well a bot plays."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    yes, no = sa.true(), sa.false()
    op.add_column("match", sa.Column("reserve_seconds", sa.Integer()))
    op.add_column(
        "match", sa.Column("allows_take_backs", sa.Boolean(), nullable=False, server_default=yes)
    )
    op.add_column("match", sa.Column("take_backs", sa.JSON(none_as_null=True)))
    op.add_column("match", sa.Column("take_back_request", sa.Integer()))
    op.add_column("seat", sa.Column("level", sa.String()))
    op.add_column("seat", sa.Column("undoable", sa.Integer()))
    op.add_column(
        "seat", sa.Column("agrees_to_take_back", sa.Boolean(), nullable=False, server_default=no)
    )
    op.add_column(
        "seat", sa.Column("reserve_spent", sa.Float(), nullable=False, server_default="0")
    )
