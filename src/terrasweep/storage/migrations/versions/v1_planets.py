"""Players, masks and planets. A released migration never changes."""

import secrets

from alembic import op
from sqlalchemy import BigInteger, Column, Double, ForeignKey, Integer, LargeBinary, String

revision = "1"
down_revision = None


def upgrade() -> None:
    def world_id() -> Column[str]:
        return Column("world_id", String, ForeignKey("worlds.id"), primary_key=True)

    installation = op.create_table("installation", Column("id", String, primary_key=True))
    op.bulk_insert(installation, [{"id": secrets.token_hex(4)}])
    op.create_table(
        "players",
        Column("id", String, primary_key=True),
        Column("name", String, nullable=False),
        Column("token_sha256", String, nullable=False, unique=True),
        Column("created_at", Double, nullable=False),
    )
    op.create_table(
        "masks",
        Column("sha256", String, primary_key=True),
        *(Column(name, LargeBinary, nullable=False) for name in ("info", "gzipped")),
    )
    op.create_table(
        "worlds",
        Column("id", String, primary_key=True),
        Column("owner_id", String, ForeignKey("players.id"), index=True),
        Column("mask_sha256", String, ForeignKey("masks.sha256"), nullable=False),
        Column("generator", String, nullable=False),
        Column("seed", BigInteger),
        Column("density", Double),
        *(Column(name, Integer) for name in ("first_dig_x", "first_dig_y")),
        *(
            Column(name, BigInteger, nullable=False)
            for name in ("version", "mines", "revealed", "flagged", "defused", "exploded")
        ),
        *(Column(name, Double, nullable=False) for name in ("created_at", "played_at")),
    )
    op.create_table(
        "chunks",
        world_id(),
        *(Column(name, Integer, primary_key=True) for name in ("x", "y")),
        Column("version", BigInteger, nullable=False),
        Column("state", LargeBinary, nullable=False),
    )
    op.create_table(
        "journal",
        world_id(),
        Column("version", BigInteger, primary_key=True),
        Column("blocks", LargeBinary, nullable=False),
    )
    op.create_table(
        "floods",
        world_id(),
        Column("position", Integer, primary_key=True),
        Column("player_id", String, ForeignKey("players.id")),
        Column("opened", BigInteger, nullable=False),
        Column("waiting", LargeBinary, nullable=False),
    )
    op.create_table(
        "receipts",
        world_id(),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("move_id", String, primary_key=True),
        Column("answer", LargeBinary, nullable=False),
        Column("created_at", Double, nullable=False, index=True),
    )
