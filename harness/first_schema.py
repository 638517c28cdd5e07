"""Writes a save as the first release did, with that release's migration and with rows made here."""

import hashlib
import sqlite3
import struct
import time
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

import terrasweep.storage
from terrasweep.storage.sqlite import FILE_NAME

WORLD, PLAYER, TOKEN = "0" * 32, "ada", "a token from the first release"


def upgrade(connection, version):
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(terrasweep.storage.__file__).parent / "migrations"))
    command.upgrade(config, version)


def migrate_to(folder, version):
    engine = create_engine(f"sqlite:///{folder / FILE_NAME}")
    with engine.begin() as connection:
        upgrade(connection, version)
    engine.dispose()


def _blocks(cells):
    """Each block's key, and its word."""
    words = {}
    for x, y in cells:
        key = y // 8 << 16 | x // 8
        words[key] = words.get(key, 0) | 1 << y % 8 * 8 + x % 8
    return words


def _chunk_rows(opened, flags):
    states = {}
    for plane, cells in enumerate((opened, flags)):
        for key, word in _blocks(cells).items():
            (chunk_y, row), (chunk_x, column) = divmod(key >> 16, 32), divmod(key & 0xFFFF, 32)
            states.setdefault((chunk_x, chunk_y), np.zeros((2, 1024), "<u8"))[plane, row * 32 + column] = word
    return [(WORLD, x, y, 1, zlib.compress(state.tobytes())) for (x, y), state in states.items()]


def _journal_row(before, after):
    opened, flags = map(_blocks, after)
    keys = _blocks((before[0] ^ after[0]) | (before[1] ^ after[1]))
    return WORLD, 2, b"".join(struct.pack("<IQQ", key, opened.get(key, 0), flags.get(key, 0)) for key in sorted(keys))


def write_first_schema(folder, mask, planet, checkpoint, latest, flood):
    """`planet` has columns. A state is the opened cells and the flagged ones, and `flood` the cells that wait."""
    folder.mkdir(exist_ok=True)
    migrate_to(folder, "1")
    now = time.time()
    fixed = {"id": WORLD, "owner_id": PLAYER, "mask_sha256": mask.info.sha256, "generator": "hash32/1", "version": 2}
    world = fixed | planet | {"defused": 0, "created_at": now, "played_at": now}
    rows = {
        "players": [(PLAYER, "Ada", hashlib.sha256(TOKEN.encode()).hexdigest(), now)],
        "masks": [(mask.info.sha256, mask.info_json(), mask.gzipped)],
        f"worlds ({', '.join(world)})": [tuple(world.values())],
        "chunks": _chunk_rows(*checkpoint),
        "journal": [_journal_row(checkpoint, latest)],
        "floods": [(WORLD, 0, PLAYER, 0, b"".join(struct.pack("<QQ", *block) for block in _blocks(flood).items()))],
        "receipts": [(WORLD, PLAYER, "old move", b'{"result":"exploded","player":{}}', now)],
    }
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        for table, values in rows.items():
            connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values[0]))})", values)
