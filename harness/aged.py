"""The save of a server that has had many players, made in seconds.

It is written in schema 6, so its totals and indexes come from the real migration, when it is first opened.
"""

import hashlib
import sqlite3
import time
from contextlib import closing

from harness.first_schema import migrate_to
from terrasweep.storage.sqlite import FILE_NAME

TOKEN, PLAYER = "the token of a player in the middle", f"{77:016x}"
COUNTRIES = 8
"""Players dig in the countries with these numbers, from 1."""

_EACH_PLAYER = """
    WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < :players),
    crowd AS (SELECT n, printf('%016x', n) AS id, (n * 7919 % 1000003 + 1) / 1000004.0 AS luck FROM numbers)
"""
# Most players have little XP, and a few have very much. One in 50 is banned, and one in 3 has played today.
_FILLING = (
    "INSERT INTO players SELECT id, 'Digger ' || n, :now - 1e7 + n, n % 50 = 0, 0 FROM crowd",
    "INSERT INTO tokens SELECT printf('%064x', n), id FROM crowd",
    "INSERT INTO transfers SELECT id, printf('%064x', n), 0 FROM crowd WHERE n % 20 = 0",
    """INSERT INTO scores SELECT 'earth-1', id, 1 + n % :countries, 20 / luck, :today - n % 3, 5 / luck FROM crowd""",
    """INSERT INTO player_states (world_id, player_id, hp, xp, kits, shielded, down_until, ready_at)
    SELECT 'earth-1', id, 3, 20 / luck, 0, 0, 0, '{}' FROM crowd""",
    """INSERT INTO worlds (id, owner_id, mask_sha256, atlas_sha256, generator, seed, density, version, mines, revealed,
        flagged, defused, exploded, created_at, played_at, densities)
    SELECT printf('%032x', n), crowd.id, mask_sha256, atlas_sha256, 'hash32/1', n, 0.16, 0, 0, 0, 0, 0, 0, 0, 0,
        '[0.16, 0.16, 0.16, 0.16, 0.16]'
    FROM crowd, (SELECT * FROM worlds WHERE season = 1) WHERE n % 2""",
    """INSERT INTO games (id, player_id, mode, width, height, mines, no_guess, win_by_flags, seed, created_at,
        started_at, clicks, ms, bbbv, scored, cells)
    SELECT printf('%032x', n), id, 'ranked', 9, 9, 10, 0, 0, zeroblob(32), n, n, 20, 1000 * (3 + n % 60), 15, 1,
        zeroblob(60) FROM crowd""",
    "INSERT INTO records SELECT mode, width, height, mines, no_guess, player_id, ms, id FROM games",
    "INSERT INTO clearings SELECT 'earth-1', n, :now - n FROM crowd WHERE n <= :countries",
    "INSERT INTO tokens VALUES (:digest, :player)",
)


def write_aged_save(folder, young_folder, players):
    """With the first season of the save in `young_folder`. Each player has a game, and every other one a planet."""
    folder.mkdir()
    migrate_to(folder, "6")
    values = {"players": players, "countries": COUNTRIES, "now": time.time(), "today": int(time.time() // 86_400)}
    values |= {"player": PLAYER, "digest": hashlib.sha256(TOKEN.encode()).hexdigest()}
    with closing(sqlite3.connect(folder / FILE_NAME, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -200000")
        connection.execute("ATTACH ? AS young", (str(young_folder / FILE_NAME),))
        for table in ("masks", "atlases", "worlds", "chunks"):
            columns = ", ".join(row[1] for row in connection.execute(f"PRAGMA main.table_info({table})"))
            connection.execute(f"INSERT INTO main.{table} SELECT {columns} FROM young.{table}")
        for statement in _FILLING:
            connection.execute(_EACH_PLAYER + statement, values)
