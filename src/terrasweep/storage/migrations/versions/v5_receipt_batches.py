"""Receipts in batches. A released migration never changes."""

import json

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, LargeBinary, String, text

revision = "5"
down_revision = "4"


def upgrade() -> None:
    query = text("SELECT world_id, player_id, move_id, answer, created_at FROM receipts ORDER BY created_at")
    rows, batch = [], 0
    for world_id, player_id, move_id, answer, created_at in op.get_bind().execute(query).all():
        batch = max(batch + 1, int(created_at * 1_000_000))
        answers = json.dumps([[[player_id, move_id], json.loads(answer)]]).encode()
        rows.append({"world_id": world_id, "batch": batch, "answers": answers})
    op.drop_table("receipts")
    receipts = op.create_table(
        "receipts",
        Column("world_id", String, ForeignKey("worlds.id"), primary_key=True),
        Column("batch", BigInteger, primary_key=True, index=True),
        Column("answers", LargeBinary, nullable=False),
    )
    op.bulk_insert(receipts, rows)
