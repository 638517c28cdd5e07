"""What lets several nodes share the worlds. A released migration never changes."""

from alembic import op
from sqlalchemy import BigInteger, Column, Double, ForeignKey, String

revision = "6"
down_revision = "5"


def upgrade() -> None:
    for name in ("fence", "serial"):
        op.add_column("worlds", Column(name, BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "leases",
        Column("world_id", String, ForeignKey("worlds.id"), primary_key=True),
        Column("node", String, nullable=False),
        Column("expires_at", Double, nullable=False),
    )
