"""What a server needs to run for years. A released migration never changes."""

from alembic import op
from sqlalchemy import Boolean, Column, Double, String, false

revision = "7"
down_revision = "6"


def upgrade() -> None:
    op.add_column("games", Column("counter_id", String))
    op.add_column("games", Column("started_counter", Double))
    op.add_column("games", Column("is_mistimed", Boolean, nullable=False, server_default=false()))
