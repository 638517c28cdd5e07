"""Seasons, scores, bans, and a token for each of a player's devices. A released migration never changes."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Integer, LargeBinary, String, false, true

revision = "3"
down_revision = "2"


def upgrade() -> None:
    def world_id() -> Column[str]:
        return Column("world_id", String, ForeignKey("worlds.id"), primary_key=True)

    op.create_table(
        "tokens",
        Column("sha256", String, primary_key=True),
        Column("player_id", String, ForeignKey("players.id"), nullable=False),
    )
    op.execute("INSERT INTO tokens (sha256, player_id) SELECT token_sha256, id FROM players")
    with op.batch_alter_table("players") as players:
        players.drop_column("token_sha256")
        players.add_column(Column("is_banned", Boolean, nullable=False, server_default=false()))
        players.add_column(Column("revision", BigInteger, nullable=False, server_default="0"))
    op.create_index("ix_players_revision", "players", ["revision"])
    op.create_table(
        "transfers",
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("sha256", String, nullable=False, unique=True),
        Column("expires_at", Double, nullable=False),
    )
    for column in (Column("season", Integer), Column("key", LargeBinary), Column("ended_at", Double)):
        op.add_column("worlds", column)
    op.create_index("ix_worlds_season", "worlds", ["season"], unique=True)
    op.add_column("player_states", Column("landed", Boolean, nullable=False, server_default=true()))
    op.create_table(
        "scores",
        world_id(),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("country", Integer, primary_key=True),
        Column("xp", Double, nullable=False),
        Column("day", Integer, nullable=False),
        Column("day_xp", Double, nullable=False),
    )
    op.create_index("ix_scores_country", "scores", ["world_id", "country"])
    op.create_table(
        "clearings",
        world_id(),
        Column("country", Integer, primary_key=True),
        Column("cleared_at", Double, nullable=False),
    )
