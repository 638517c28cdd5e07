"""The server is killed twenty times, while bots dig the shared world of a small mask and watch each other."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.rows import Row
from harness.kills import kill_under_load

KILLS, BOTS = 20, 100
_MOVES_BETWEEN_KILLS = 2000


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        audit, cut_off = kill_under_load(Path(folder), KILLS, BOTS, _MOVES_BETWEEN_KILLS)
    name = f"{KILLS} kills under {BOTS} bots"
    yield Row(f"{name}: moves answered", "moves", audit.answered)
    yield Row(f"{name}: moves cut off and sent again", "moves", cut_off)
    yield Row(f"{name}: answered moves lost", "moves", audit.lost, most=0)
    yield Row(f"{name}: moves not played exactly once", "moves", audit.not_played_once, most=0)
    yield Row(f"{name}: XP and tallies that are wrong", "totals", audit.wrong_totals, most=0)
    yield Row(f"{name}: pictures that differ from /cells", "pictures", audit.pictures_that_differ, most=0)
    yield Row(f"{name}: cells unlike a replay of the answers", "cells", audit.cells_unlike_the_replay, most=0)
