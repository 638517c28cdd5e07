"""Classic games and their records. A released migration never changes."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, String

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "games",
        Column("id", String, primary_key=True),
        Column("player_id", String, ForeignKey("players.id"), nullable=False),
        Column("mode", String, nullable=False),
        Column("width", Integer, nullable=False),
        Column("height", Integer, nullable=False),
        Column("mines", Integer, nullable=False),
        Column("no_guess", Boolean, nullable=False),
        Column("win_by_flags", Boolean, nullable=False),
        Column("seed", LargeBinary, nullable=False),
        Column("created_at", Double, nullable=False),
        Column("expires_at", Double, index=True),
        Column("started_at", Double),
        Column("first_x", Integer),
        Column("first_y", Integer),
        Column("clicks", Integer, nullable=False),
        Column("ms", BigInteger, nullable=False),
        Column("last_move_id", String),
        Column("bbbv", Integer),
        Column("scored", Boolean, nullable=False),
        Column("cells", LargeBinary, nullable=False),
        Column("layout", LargeBinary),
        Column("log", LargeBinary),
    )
    op.create_table(
        "game_moves",
        Column("game_id", String, ForeignKey("games.id"), primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("move_id", String),
        Column("op", String, nullable=False),
        Column("x", Integer, nullable=False),
        Column("y", Integer, nullable=False),
        Column("ms", BigInteger, nullable=False),
        Index("ix_game_moves_move_id", "game_id", "move_id"),
    )
    op.create_table(
        "records",
        Column("mode", String, primary_key=True),
        Column("width", Integer, primary_key=True),
        Column("height", Integer, primary_key=True),
        Column("mines", Integer, primary_key=True),
        Column("no_guess", Boolean, primary_key=True),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("ms", BigInteger, nullable=False),
        Column("game_id", String, ForeignKey("games.id"), nullable=False, index=True),
        Index("ix_records_ms", "mode", "width", "height", "mines", "no_guess", "ms"),
    )
