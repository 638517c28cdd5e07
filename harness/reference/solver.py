"""What numbers prove, found by listing every way to lay mines. Shares no code with the solver.

Windows of codes have water all around them, and spots are (row, column).
"""

import numpy as np

from harness.reference.rules import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN


def spots_with(codes, *wanted):
    return {(row, column) for row, column in np.argwhere(np.isin(codes, wanted)).tolist()}


def around(spot):
    return {(spot[0] + down, spot[1] + across) for down in (-1, 0, 1) for across in (-1, 0, 1)} - {spot}


def numbers_in(codes):
    return spots_with(codes, *range(9), CHEST)


def proven(codes, numbers=None):
    """The safe spots and the mined ones, by all the numbers or by those at `numbers`."""
    unknown, known_mines = spots_with(codes, HIDDEN, FLAGGED), spots_with(codes, DEFUSED, EXPLODED)
    clues = [
        (around(spot) & unknown, (0 if codes[spot] == CHEST else int(codes[spot])) - len(around(spot) & known_mines))
        for spot in sorted(numbers_in(codes) if numbers is None else numbers)
    ]
    layouts, bits = np.zeros(1, np.uint64), {}
    for spots, mines in clues:
        for spot in sorted(spots - bits.keys()):
            bits[spot] = np.uint64(1 << len(bits))
            layouts = np.concatenate([layouts, layouts | bits[spot]])
        layouts = layouts[np.bitwise_count(layouts & np.uint64(sum(bits[spot] for spot in spots))) == mines]
    assert len(layouts), "no layout fits the numbers"
    ever, always = np.bitwise_or.reduce(layouts), np.bitwise_and.reduce(layouts)
    return {spot for spot, bit in bits.items() if not ever & bit}, {spot for spot, bit in bits.items() if always & bit}


def pockets(codes):
    """Each pocket, and whether a cell of it is proven safe."""
    safe, mines = proven(codes)
    undecided = spots_with(codes, HIDDEN, FLAGGED) - mines
    while undecided:
        pocket = {min(undecided)}
        while beside := set().union(*map(around, pocket)) & undecided - pocket:
            pocket |= beside
        undecided -= pocket
        yield pocket, bool(pocket & safe)


def free_guesses(codes, most_cells):
    return {
        spot for pocket, has_safe in pockets(codes) if len(pocket) <= most_cells and not has_safe for spot in pocket
    }
