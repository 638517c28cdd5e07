"""Laying a no-guess Expert board, beside ms-toollib."""

import random
import statistics
from functools import partial
from importlib.util import find_spec

from benchmarks.rows import Row, agree, timed
from terrasweep.classic.layout import SEED_BYTES, lay_mines
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup

EXPERT = Setup(30, 16, 99, no_guess=True)
BOARDS = 600
"""The draws that a board takes vary so much that fewer would make the medians jump."""


def by_terrasweep(seed: bytes, first: Cell) -> int:
    return int(lay_mines(EXPERT, seed, first).sum())


def by_ms_toollib(first: Cell) -> int:
    from ms_toollib import laymine_solvable

    rows, is_solvable = laymine_solvable(EXPERT.height, EXPERT.width, EXPERT.mines, first.y, first.x)
    return sum(row.count(-1) for row in rows) if is_solvable else 0


def measure() -> list[Row]:
    chance, has_peer = random.Random(1), find_spec("ms_toollib") is not None
    by_terrasweep(bytes(SEED_BYTES), Cell(0, 0))  # Compiles.
    ours, theirs = [], []
    for _ in range(BOARDS):
        first = Cell(chance.randrange(EXPERT.width), chance.randrange(EXPERT.height))
        mines, seconds = timed(partial(by_terrasweep, chance.randbytes(SEED_BYTES), first))
        ours.append(1000 * seconds)
        if has_peer:
            their_mines, seconds = timed(partial(by_ms_toollib, first))
            agree("the mines of a no-guess board", mines, their_mines)
            theirs.append(1000 * seconds)
    peer = statistics.median(theirs) if has_peer else None
    return [Row("Lay a no-guess Expert board", "ms", statistics.median(ours), "ms-toollib", peer, least_ratio=1)]
