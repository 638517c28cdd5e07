"""Running totals, activity, deletion, districts, crews and a clock for games. A released migration never changes."""

import json
import struct
import zlib
from collections import Counter

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, ForeignKey, Index, Integer, LargeBinary, String, false, text

revision = "7"
down_revision = "6"


def upgrade() -> None:
    for table, column in [
        ("games", Column("counter_id", String)),
        ("games", Column("started_counter", Double)),
        ("games", _flag("is_mistimed")),
        ("players", _flag("is_name_locked")),
        ("players", _flag("is_deleted")),
        ("worlds", _flag("is_deleted")),
        ("worlds", Column("districts_sha256", String)),
        ("worlds", Column("crews", LargeBinary)),
    ]:
        op.add_column(table, column)
    _complete_first_planets()
    _make_room_for_guests()
    _keep_running_totals()
    _count_bands()
    _fix_leaders()
    _order_records()
    _make_room_for_races()
    _make_room_for_districts()
    _make_room_for_territory()
    op.create_table(
        "sightings",
        _world_id(),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        *(Column(name, Integer, nullable=False) for name in ("x", "y")),
        Column("played_at", Double, nullable=False),
        Column("serial", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "deletions",
        Column("revision", BigInteger, primary_key=True, autoincrement=False),
        *(Column(name, String) for name in ("world_id", "player_id")),
        Column("deleted_at", Double, nullable=False),
        _flag("is_finished"),
        Index("ix_deletions_unfinished", "is_finished", "revision"),
    )
    for table in ("tokens", "player_states", "games", "records"):
        op.create_index(f"ix_{table}_player_id", table, ["player_id"])


def _flag(name: str) -> Column[bool]:
    return Column(name, Boolean, nullable=False, server_default=false())


def _world_id() -> Column[str]:
    return Column("world_id", String, ForeignKey("worlds.id"), primary_key=True)


def _complete_first_planets() -> None:
    """Gives planets from schema 1 their one density for each terrain, and counts their land as that of no country."""
    connection = op.get_bind()
    lacks = "coalesce(CAST(densities AS TEXT), 'null') = 'null'"  # A move to PostgreSQL made NULL into JSON's null.
    fill = text("UPDATE worlds SET densities = :densities, countries = coalesce(countries, :counts) WHERE id = :id")
    for row in connection.execute(text(f"SELECT id, density, mines, revealed FROM worlds WHERE {lacks}")).all():
        counts = zlib.compress(struct.pack("<3q", row.mines, row.revealed, 0))
        connection.execute(fill, {"densities": json.dumps([row.density] * 5), "counts": counts, "id": row.id})


def _make_room_for_guests() -> None:
    op.create_table(
        "invitations", _world_id(), Column("code", String, nullable=False), Column("expires_at", Double, nullable=False)
    )
    op.create_table(
        "guests",
        _world_id(),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
        Column("joined_at", Double, nullable=False),
    )


def _keep_running_totals() -> None:
    op.execute("CREATE TABLE old_scores AS SELECT * FROM scores")
    op.drop_table("scores")
    op.create_table(
        "scores",
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("country", Integer, primary_key=True),
        Column("world_id", String, primary_key=True),
        Column("xp", Double, nullable=False),
        Column("day", Integer, nullable=False),
        *(Column(name, Double, nullable=False) for name in ("day_xp", "seniority")),
        _flag("is_hidden"),
        sqlite_with_rowid=False,
    )
    op.execute("""
        INSERT INTO scores SELECT player_id, country, world_id, xp, day, day_xp, -created_at, is_banned FROM (
            SELECT player_id, world_id, country, xp, day, day_xp FROM old_scores
            UNION ALL
            SELECT player_id, world_id, -1, sum(xp), max(day), sum(CASE WHEN day = last_day THEN day_xp ELSE 0 END)
            FROM (SELECT *, max(day) OVER (PARTITION BY player_id, world_id) AS last_day FROM old_scores) AS dated
            GROUP BY player_id, world_id
        ) AS totals JOIN players ON players.id = player_id
    """)
    op.drop_table("old_scores")
    start = "ON scores (world_id, country, is_hidden"
    op.execute(f"CREATE INDEX ix_scores_season {start}, xp, seniority) WHERE abs(xp) >= 1")
    op.execute(f"CREATE INDEX ix_scores_today {start}, day, day_xp, seniority) WHERE abs(day_xp) >= 1")
    op.create_table(
        "dues",
        _world_id(),
        Column("serial", BigInteger, primary_key=True),
        Column("entry", LargeBinary, nullable=False),
    )


def _count_bands() -> None:
    bands = op.create_table(
        "score_bands",
        _world_id(),
        Column("country", Integer, primary_key=True),
        Column("period", String, primary_key=True),
        Column("band", BigInteger, primary_key=True),
        *(Column(name, Integer, nullable=False) for name in ("day", "players")),
        sqlite_with_rowid=False,
    )
    shown = text("""
        SELECT world_id, country, 'season', 0, xp FROM scores WHERE NOT is_hidden AND xp >= 1
        UNION ALL
        SELECT world_id, country, 'today', day, day_xp FROM scores WHERE NOT is_hidden AND day_xp >= 1
    """)
    counts, latest_days = Counter[tuple[object, ...]](), Counter[tuple[object, ...]]()
    for world_id, country, period, day, xp in op.get_bind().execute(shown.execution_options(yield_per=10_000)):
        low_bits = max(int(xp).bit_length() - 7, 0)
        band = world_id, country, period, int(xp) >> low_bits << low_bits
        counts[*band, day] += 1
        latest_days[band] = max(latest_days[band], day)
    rows = [(*band, day, counts[*band, day]) for band, day in latest_days.items()]
    op.bulk_insert(bands, [dict(zip(bands.c.keys(), row, strict=True)) for row in rows])


def _fix_leaders() -> None:
    """Saves each cleared country's leader. Who led at the time was never saved, so it is whoever leads now."""
    with op.batch_alter_table("clearings") as clearings:
        clearings.add_column(Column("leader_id", String, ForeignKey("players.id", name="clearings_leader_id_fkey")))
    op.create_index("ix_clearings_leader_id", "clearings", ["leader_id"])
    op.execute("""
        UPDATE clearings SET leader_id = (
            SELECT player_id FROM scores
            WHERE scores.world_id = clearings.world_id AND scores.country = clearings.country
                AND is_hidden = false AND abs(xp) >= 1
            ORDER BY xp DESC, seniority DESC LIMIT 1
        )
    """)


def _make_room_for_districts() -> None:
    op.create_table(
        "district_maps", Column("sha256", String, primary_key=True), Column("gzipped", LargeBinary, nullable=False)
    )
    for table in ("district_marks", "knots"):
        op.create_table(
            table,
            _world_id(),
            Column("page", Integer, primary_key=True),
            Column("serial", BigInteger, nullable=False),
            Column("entries", LargeBinary, nullable=False),
        )


def _make_room_for_territory() -> None:
    op.add_column("floods", _flag("is_unpaid"))
    op.create_table(
        "teams",
        Column("id", String, primary_key=True),
        Column("name", String, nullable=False),
        Column("code", String),
        *(Column(name, Integer, nullable=False) for name in ("colour", "members")),
        Column("created_at", Double, nullable=False, index=True),
        Column("moderated_at", Double, index=True),
    )
    op.create_table(
        "members",
        Column("player_id", String, ForeignKey("players.id"), primary_key=True),
        Column("team_id", String, ForeignKey("teams.id"), nullable=False, index=True),
    )
    op.create_table(
        "shares",
        _world_id(),
        Column("district", Integer, primary_key=True),
        Column("player_id", String, ForeignKey("players.id"), primary_key=True, index=True),
        *(Column(name, BigInteger, nullable=False) for name in ("cells", "first_serial")),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "holdings",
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


def _make_room_for_races() -> None:
    for column in (Column("ladder", String), Column("place", String), Column("day", Integer)):
        op.add_column("games", column)
    op.create_index("ix_games_one_try", "games", ["player_id", "day"], unique=True)
    op.create_table(
        "dailies",
        Column("day", Integer, primary_key=True, autoincrement=False),
        Column("place", String, nullable=False),
        *(Column(name, Integer, nullable=False) for name in ("width", "height", "first_x", "first_y")),
        Column("cells", LargeBinary, nullable=False),
    )
    op.create_table(
        "daily_times",
        *(Column(name, Integer, primary_key=True) for name in ("day", "second")),
        Column("players", Integer, nullable=False),
        sqlite_with_rowid=False,
    )


def _order_records() -> None:
    op.add_column("records", Column("started_at", Double))
    op.add_column("records", _flag("is_hidden"))
    op.drop_index("ix_records_ms", "records")
    op.execute("""
        UPDATE records SET
        started_at = (SELECT started_at FROM games WHERE games.id = game_id),
        is_hidden = (SELECT is_banned FROM players WHERE players.id = player_id)
    """)
    kind = "mode", "width", "height", "mines", "no_guess"
    op.create_index("ix_records_ms", "records", [*kind, "is_hidden", "ms", "started_at"])
