"""Describes the tables as they are now. To change one, add a migration and raise `VERSION`."""

from typing import Any, Final

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    false,
    text,
    true,
)

VERSION: Final = "7"

metadata = MetaData()


def _if_shown(xp: str) -> dict[str, Any]:
    """Makes an index partial. SQLite would take a plain `xp >= 1` for where a search starts, and not a higher bound."""
    return {f"{dialect}_where": text(f"abs({xp}) >= 1") for dialect in ("sqlite", "postgresql")}


def _world_id() -> Column[Any]:
    return Column("world_id", String, ForeignKey("worlds.id"), primary_key=True)


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _district_pages(name: str) -> Table:
    return Table(
        name,
        metadata,
        _world_id(),
        Column("page", Integer, primary_key=True),
        Column("serial", BigInteger, nullable=False),
        Column("entries", LargeBinary, nullable=False),
    )


installation = Table("installation", metadata, Column("id", String, primary_key=True))

players = Table(
    "players",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("created_at", Double, nullable=False),
    _flag("is_banned"),
    Column("revision", BigInteger, nullable=False, server_default="0", index=True),
    _flag("is_name_locked"),
    _flag("is_deleted"),
)

deletions = Table(
    "deletions",
    metadata,
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    Column("world_id", String),
    Column("player_id", String),
    Column("deleted_at", Double, nullable=False),
    _flag("is_finished"),
    Index("ix_deletions_unfinished", "is_finished", "revision"),
)

tokens = Table(
    "tokens",
    metadata,
    Column("sha256", String, primary_key=True),
    Column("player_id", String, ForeignKey("players.id"), nullable=False, index=True),
)

transfers = Table(
    "transfers",
    metadata,
    Column("player_id", String, ForeignKey("players.id"), primary_key=True),
    Column("sha256", String, nullable=False, unique=True),
    Column("expires_at", Double, nullable=False),
)

masks = Table(
    "masks",
    metadata,
    Column("sha256", String, primary_key=True),
    Column("info", LargeBinary, nullable=False),
    Column("gzipped", LargeBinary, nullable=False),
)

atlases = Table(
    "atlases",
    metadata,
    Column("sha256", String, primary_key=True),
    Column("gzipped", LargeBinary, nullable=False),
)

district_maps = Table(
    "district_maps",
    metadata,
    Column("sha256", String, primary_key=True),
    Column("gzipped", LargeBinary, nullable=False),
)

worlds = Table(
    "worlds",
    metadata,
    Column("id", String, primary_key=True),
    Column("owner_id", String, ForeignKey("players.id"), index=True),
    Column("mask_sha256", String, ForeignKey("masks.sha256"), nullable=False),
    Column("generator", String, nullable=False),
    Column("seed", BigInteger),
    Column("density", Double),
    Column("version", BigInteger, nullable=False),
    Column("first_dig_x", Integer),
    Column("first_dig_y", Integer),
    Column("mines", BigInteger, nullable=False),
    Column("revealed", BigInteger, nullable=False),
    Column("flagged", BigInteger, nullable=False),
    Column("defused", BigInteger, nullable=False),
    Column("exploded", BigInteger, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("played_at", Double, nullable=False),
    Column("atlas_sha256", String),
    Column("densities", JSON),
    Column("countries", LargeBinary),
    Column("season", Integer, index=True, unique=True),
    Column("key", LargeBinary),
    Column("ended_at", Double),
    Column("fence", BigInteger, nullable=False, server_default="0"),
    Column("serial", BigInteger, nullable=False, server_default="0"),
    _flag("is_deleted"),
    Column("districts_sha256", String),
    Column("crews", LargeBinary),
)

district_marks = _district_pages("district_marks")
knots = _district_pages("knots")

leases = Table(
    "leases",
    metadata,
    _world_id(),
    Column("node", String, nullable=False),
    Column("expires_at", Double, nullable=False),
)

invitations = Table(
    "invitations",
    metadata,
    _world_id(),
    Column("code", String, nullable=False),
    Column("expires_at", Double, nullable=False),
)

guests = Table(
    "guests",
    metadata,
    _world_id(),
    Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
    Column("joined_at", Double, nullable=False),
)

player_states = Table(
    "player_states",
    metadata,
    _world_id(),
    Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
    Column("hp", Integer, nullable=False),
    Column("xp", Double, nullable=False),
    Column("kits", Integer, nullable=False),
    Column("shielded", Boolean, nullable=False),
    Column("down_until", Double, nullable=False),
    Column("ready_at", JSON, nullable=False),
    Column("landed", Boolean, nullable=False, server_default=true()),
)

scores = Table(
    "scores",
    metadata,
    Column("player_id", String, ForeignKey("players.id"), primary_key=True),
    Column("country", Integer, primary_key=True),
    Column("world_id", String, primary_key=True),  # With a foreign key, deleting a planet would read every row.
    Column("xp", Double, nullable=False),
    Column("day", Integer, nullable=False),
    Column("day_xp", Double, nullable=False),
    Column("seniority", Double, nullable=False),  # The player's `created_at`, negated to sort the same way as XP.
    _flag("is_hidden"),
    # Partial, so that each fits only its own queries. PostgreSQL takes a new season for empty, and would pick any.
    Index("ix_scores_season", "world_id", "country", "is_hidden", "xp", "seniority", **_if_shown("xp")),
    Index("ix_scores_today", "world_id", "country", "is_hidden", "day", "day_xp", "seniority", **_if_shown("day_xp")),
    sqlite_with_rowid=False,
)

dues = Table(
    "dues",
    metadata,
    _world_id(),
    Column("serial", BigInteger, primary_key=True),
    Column("entry", LargeBinary, nullable=False),
)

score_bands = Table(
    "score_bands",
    metadata,
    _world_id(),
    Column("country", Integer, primary_key=True),
    Column("period", String, primary_key=True),
    Column("band", BigInteger, primary_key=True),
    Column("day", Integer, nullable=False),  # The one that was counted, or 0 for the season.
    Column("players", Integer, nullable=False),
    sqlite_with_rowid=False,
)

clearings = Table(
    "clearings",
    metadata,
    _world_id(),
    Column("country", Integer, primary_key=True),
    Column("cleared_at", Double, nullable=False),
    Column("leader_id", String, ForeignKey("players.id", name="clearings_leader_id_fkey"), index=True),
)

teams = Table(
    "teams",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String, nullable=False),
    Column("code", String),
    Column("colour", Integer, nullable=False),
    Column("members", Integer, nullable=False),
    Column("created_at", Double, nullable=False, index=True),
    Column("moderated_at", Double, index=True),
)

members = Table(
    "members",
    metadata,
    Column("player_id", String, ForeignKey("players.id"), primary_key=True),
    Column("team_id", String, ForeignKey("teams.id"), nullable=False, index=True),
)

shares = Table(
    "shares",
    metadata,
    _world_id(),
    Column("district", Integer, primary_key=True),
    Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
    Column("cells", BigInteger, nullable=False),
    Column("first_serial", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

holdings = Table(
    "holdings",
    metadata,
    _world_id(),
    Column("district", Integer, primary_key=True),
    Column("player_id", String, ForeignKey("players.id"), nullable=False),
    Column("team_id", String, ForeignKey("teams.id"), index=True),
    Column("people", BigInteger, nullable=False),
    Column("day", Integer, nullable=False),
    _flag("is_hidden"),
    Index("ix_holdings_player_id", "player_id", "day"),
    sqlite_with_rowid=False,
)

# A season keeps about a hundred, so an index would cost its commits more than it saved.
sightings = Table(
    "sightings",
    metadata,
    _world_id(),
    Column("player_id", String, ForeignKey("players.id"), primary_key=True),
    Column("x", Integer, nullable=False),
    Column("y", Integer, nullable=False),
    Column("played_at", Double, nullable=False),
    Column("serial", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)

chunks = Table(
    "chunks",
    metadata,
    _world_id(),
    Column("x", Integer, primary_key=True),
    Column("y", Integer, primary_key=True),
    Column("version", BigInteger, nullable=False),
    Column("state", LargeBinary, nullable=False),
)

journal = Table(
    "journal",
    metadata,
    _world_id(),
    Column("version", BigInteger, primary_key=True),
    Column("blocks", LargeBinary, nullable=False),
)

floods = Table(
    "floods",
    metadata,
    _world_id(),
    Column("position", Integer, primary_key=True),
    Column("player_id", String, ForeignKey("players.id")),
    Column("opened", BigInteger, nullable=False),
    Column("waiting", LargeBinary, nullable=False),
    _flag("is_blind"),
    _flag("is_unpaid"),
)

receipts = Table(
    "receipts",
    metadata,
    _world_id(),
    Column("batch", BigInteger, primary_key=True, index=True),
    Column("answers", LargeBinary, nullable=False),
)

games = Table(
    "games",
    metadata,
    Column("id", String, primary_key=True),
    Column("player_id", String, ForeignKey("players.id"), nullable=False, index=True),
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
    Column("counter_id", String),
    Column("started_counter", Double),
    _flag("is_mistimed"),
    Column("ladder", String),  # These three are a race's.
    Column("place", String),
    Column("day", Integer),
    Index("ix_games_one_try", "player_id", "day", unique=True),
)

dailies = Table(
    "dailies",
    metadata,
    Column("day", Integer, primary_key=True, autoincrement=False),
    Column("place", String, nullable=False),
    *(Column(name, Integer, nullable=False) for name in ("width", "height", "first_x", "first_y")),
    Column("cells", LargeBinary, nullable=False),
)

daily_times = Table(
    "daily_times",
    metadata,
    Column("day", Integer, primary_key=True),
    Column("second", Integer, primary_key=True),
    Column("players", Integer, nullable=False),
    sqlite_with_rowid=False,
)

game_moves = Table(
    "game_moves",
    metadata,
    Column("game_id", String, ForeignKey("games.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("move_id", String),
    Column("op", String, nullable=False),
    Column("x", Integer, nullable=False),
    Column("y", Integer, nullable=False),
    Column("ms", BigInteger, nullable=False),
    Index("ix_game_moves_move_id", "game_id", "move_id"),
)

records = Table(
    "records",
    metadata,
    Column("mode", String, primary_key=True),
    Column("width", Integer, primary_key=True),
    Column("height", Integer, primary_key=True),
    Column("mines", Integer, primary_key=True),
    Column("no_guess", Boolean, primary_key=True),
    Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
    Column("ms", BigInteger, nullable=False),
    Column("game_id", String, ForeignKey("games.id"), nullable=False, index=True),
    Column("started_at", Double),
    _flag("is_hidden"),
    Index("ix_records_ms", "mode", "width", "height", "mines", "no_guess", "is_hidden", "ms", "started_at"),
)
