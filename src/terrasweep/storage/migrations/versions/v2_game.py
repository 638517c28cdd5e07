"""Atlases, countries and the state of players. A released migration never changes."""

import json

from alembic import op
from sqlalchemy import JSON, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, String, column, false, table

revision = "2"
down_revision = "1"

_NEW_PLAYER = json.loads(
    '{"hp": 3, "xp": 0, "level": 1, "kits": 3, "level_xp": 0, "next_level_xp": 150, "shielded": false,'
    ' "down_until": null, "ready_at": {}}'
)


def upgrade() -> None:
    op.create_table(
        "atlases", Column("sha256", String, primary_key=True), Column("gzipped", LargeBinary, nullable=False)
    )
    # Older planets have none of these: they stay without an atlas, and migration 7 fills in the other two.
    op.add_column("worlds", Column("atlas_sha256", String))
    op.add_column("worlds", Column("densities", JSON))
    op.add_column("worlds", Column("countries", LargeBinary))
    op.add_column("floods", Column("is_blind", Boolean, nullable=False, server_default=false()))
    op.create_table(
        "player_states",
        Column("world_id", String, ForeignKey("worlds.id"), primary_key=True),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        *(Column(name, Integer, nullable=False) for name in ("hp", "kits")),
        *(Column(name, Double, nullable=False) for name in ("xp", "down_until")),
        Column("shielded", Boolean, nullable=False),
        Column("ready_at", JSON, nullable=False),
    )
    receipts = table("receipts", column("answer", LargeBinary))
    for old in op.get_bind().scalars(receipts.select().distinct()).all():
        new = json.dumps(json.loads(old) | {"player": _NEW_PLAYER}).encode()
        op.execute(receipts.update().where(receipts.c.answer == old).values(answer=new))
