"""Decides which hidden cells the visible numbers prove safe or mined.

The kernels keep a *guess*: one way to lay mines that fits every number. A cell is proven when no such way has it the
other way round. To find out, they flip the cell and search for further flips that mend the numbers it broke, so the
work stays near the cell however long the frontier is.

Cells are indexes into flat arrays, with a rim of water so that every cell that matters has eight neighbours.
"""

from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.jit import inline, kernel

Cells: TypeAlias = NDArray[np.int64]
Table: TypeAlias = NDArray[np.int8]

# The rows of a table.
VERDICT: Final = 0
_GUESS: Final = 1
_IS_FREE: Final = 2
"""Whether a cell is hidden, not proven, and not yet settled by the running search."""
_IS_CLUE: Final = 3
_OWED: Final = 4
"""A number, less the guessed mines around it."""
_IS_WAITING: Final = 5
"""Whether a cell is a number that the first guess does not fit yet."""
ROWS: Final = 6

# Verdicts.
UNASKED: Final = 0
SAFE: Final = 1
MINE: Final = 2
EITHER: Final = 3
TOO_HARD: Final = 4
NOT_HIDDEN: Final = 5

_MENDED, _IMPOSSIBLE, _GAVE_UP = range(3)
_NO_CELL: Final = -1
_MOST_LOOKS: Final = 100_000
"""Cells that one search may look around, which takes about a millisecond."""
_LOOKS_UNTIL_TIRED: Final = 10 * _MOST_LOOKS
_MOST_LOOKS_WHEN_TIRED: Final = 300
"""The limit on a search once many have given up, so that a window of hard cells cannot hold the server up."""


@inline
def _flip(table: Table, steps: Cells, cell: int) -> None:
    table[_GUESS, cell] ^= 1
    change = 1 if table[_GUESS, cell] else -1
    for step in steps:
        table[_OWED, cell + step] -= change


@inline
def _prove(table: Table, cell: int) -> None:
    table[VERDICT, cell], table[_IS_FREE, cell] = MINE if table[_GUESS, cell] else SAFE, False


@inline
def _ways_to_mend(table: Table, steps: Cells, clue: int) -> tuple[int, int]:
    """How many free cells could mend a broken number, beyond those it needs, and one of them."""
    spare, chosen = -abs(np.int64(table[_OWED, clue])), _NO_CELL
    for step in steps:
        if table[_IS_FREE, clue + step] and table[_GUESS, clue + step] == (table[_OWED, clue] < 0):
            spare, chosen = spare + 1, clue + step
    return spare, chosen  # type: ignore[return-value]


@inline
def _next_flip(table: Table, steps: Cells, trail: Cells, depth: int, origin: int) -> tuple[int, int]:
    """As `_ways_to_mend`, for the number with the fewest ways. Only `origin` and those beside a flip can break."""
    fewest, chosen = len(steps), _NO_CELL
    if table[_IS_CLUE, origin] and table[_OWED, origin] != 0:
        fewest, chosen = _ways_to_mend(table, steps, origin)
    for i in range(depth + 1):
        cell = trail[i] if i < depth else origin
        for step in steps:
            if cell >= 0 and table[_IS_CLUE, cell + step] and table[_OWED, cell + step] != 0:
                spare, candidate = _ways_to_mend(table, steps, cell + step)
                if spare < fewest:
                    fewest, chosen = spare, candidate
    return fewest, chosen


@kernel
def _mend(table: Table, steps: Cells, trail: Cells, origin: int) -> tuple[int, int]:
    """Flips free cells until the numbers at and around `origin` fit, and all others too. Failing, it changes nothing.

    Returns the outcome and the length of the trail: each cell that was flipped, or the complement of one held.
    The trail's last item is beyond any search, and counts the looks of those that gave up.
    """
    most_looks = _MOST_LOOKS if trail[-1] < _LOOKS_UNTIL_TIRED else _MOST_LOOKS_WHEN_TIRED
    depth = looks = 0
    while True:
        spare, cell = _next_flip(table, steps, trail, depth, origin)
        looks += depth + 1
        if spare == len(steps):
            break
        if spare >= 0 and looks < most_looks:
            _flip(table, steps, cell)
            table[_IS_FREE, cell], trail[depth] = False, cell
            depth += 1
            continue
        while depth > 0 and (trail[depth - 1] < 0 or looks >= most_looks):
            depth -= 1
            if trail[depth] >= 0:
                _flip(table, steps, trail[depth])
            table[_IS_FREE, max(trail[depth], ~trail[depth])] = True
        if depth == 0 and looks < most_looks:
            return _IMPOSSIBLE, 0
        if depth == 0:
            trail[-1] += looks
            return _GAVE_UP, 0
        _flip(table, steps, trail[depth - 1])
        trail[depth - 1] = ~trail[depth - 1]
    for i in range(depth):
        table[_IS_FREE, max(trail[i], ~trail[i])] = True
    return _MENDED, depth


@inline
def _apply_single_numbers(table: Table, steps: Cells, proven: Cells, clue: int) -> None:
    """Proves what `clue` proves alone, and what follows in the same way. Free cells are all guessed safe so far."""
    waiting, centre, around = 0, clue, 0
    while True:
        if table[_IS_CLUE, clue]:
            is_mine = table[_OWED, clue] > 0
            if not is_mine or _ways_to_mend(table, steps, clue)[0] == 0:
                for step in steps:
                    if table[_IS_FREE, clue + step]:
                        if is_mine:
                            _flip(table, steps, clue + step)
                        _prove(table, clue + step)
                        proven[waiting] = clue + step
                        waiting += 1
        if around == 0:
            if waiting == 0:
                return
            waiting -= 1
            centre, around = proven[waiting], len(steps)
        around -= 1
        clue = centre + steps[around]


@kernel
def read_clues(codes: Bytes, table: Table, steps: Cells, trail: Cells) -> None:
    """Fills a table from `codes`, with a first guess. The table and the trail start as zeros."""
    for cell in range(len(codes)):
        is_hidden = codes[cell] == HIDDEN or codes[cell] == FLAGGED
        table[_IS_FREE, cell], table[VERDICT, cell] = is_hidden, UNASKED if is_hidden else NOT_HIDDEN
    for cell in range(len(codes)):
        if codes[cell] <= MAX_NUMBER or codes[cell] == CHEST:
            table[_OWED, cell] = 0 if codes[cell] == CHEST else codes[cell]
            for step in steps:
                table[_OWED, cell] -= codes[cell + step] == DEFUSED or codes[cell + step] == EXPLODED
                table[_IS_CLUE, cell] |= table[_IS_FREE, cell + step]
    for cell in range(len(codes)):
        if table[_IS_CLUE, cell]:
            _apply_single_numbers(table, steps, trail, cell)
    # The guess takes on the numbers that it breaks one at a time. Leaving out a hard one only proves less.
    for cell in range(len(codes)):
        if table[_IS_CLUE, cell] and table[_OWED, cell] != 0:
            table[_IS_CLUE, cell], table[_IS_WAITING, cell] = False, True
    for cell in range(len(codes)):
        if table[_IS_WAITING, cell]:
            table[_IS_CLUE, cell] = True
            table[_IS_CLUE, cell] = _mend(table, steps, trail, cell)[0] == _MENDED


@kernel
def decide(cells: Cells, table: Table, steps: Cells, trail: Cells) -> None:
    """Gives each of `cells` its verdict."""
    for cell in cells:
        if table[VERDICT, cell] != UNASKED:
            continue
        _flip(table, steps, cell)
        table[_IS_FREE, cell] = False
        outcome, depth = _mend(table, steps, trail, cell)
        table[_IS_FREE, cell], table[VERDICT, cell] = True, EITHER if outcome == _MENDED else TOO_HARD
        for i in range(depth):
            if trail[i] >= 0:
                table[VERDICT, trail[i]] = EITHER
        if outcome != _MENDED:
            _flip(table, steps, cell)
        if outcome == _IMPOSSIBLE:
            _prove(table, cell)
