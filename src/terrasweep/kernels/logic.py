"""Finds what the numbers in a square prove, for all its cells at once.

The engine knows the mines, so it need not count. A number proves its undecided neighbours safe exactly when none of
them is a mine, and proves them mines exactly when none is safe. Two numbers prove something exactly when the undecided
cells beside only the first are all mines, and those beside only the second are all safe. Flags play no part.
"""

from terrasweep.kernels.jit import inline
from terrasweep.kernels.squares import (
    Square,
    from_east,
    from_north,
    from_south,
    from_west,
    inner_cells,
    is_empty,
    no_cells,
)


@inline
def _widen(cells: Square) -> Square:
    return cells | from_west(cells) | from_east(cells)


@inline
def _heighten(cells: Square) -> Square:
    return cells | from_north(cells) | from_south(cells)


@inline
def beside(cells: Square) -> Square:
    """The cells themselves, and their neighbours."""
    return _widen(_heighten(cells))


@inline
def _play_singles(
    readable: Square, hidden: Square, unproven: Square, allowed: Square, one_round: bool
) -> tuple[Square, Square]:
    """Returns the safe cells that are still hidden, and the mines still unproven, when single numbers are done."""
    while True:
        numbers = readable & ~hidden
        unproven &= ~beside(numbers & ~beside(hidden))
        clear = readable & ~beside(unproven)
        fresh = beside(clear & ~hidden) & hidden & allowed
        hidden &= ~fresh
        if one_round or is_empty(fresh):
            return hidden, unproven
        # The new numbers often prove more cells safe as they are, and that takes a quarter of a round's work.
        hidden &= ~(beside(clear & ~hidden) & allowed)


@inline
def _taken_from(cells: Square, east: int, south: int) -> Square:
    """Gives each cell the bit of the one that lies so far east and south of it."""
    for _ in range(abs(east)):
        cells = from_east(cells) if east > 0 else from_west(cells)
    for _ in range(abs(south)):
        cells = from_south(cells) if south > 0 else from_north(cells)
    return cells


@inline
def _beside_alone(cells: Square, east: int, south: int) -> Square:
    """The places beside one of `cells` that is not also beside their partner, so far east and south of them."""
    found = no_cells()
    if east:
        far_column = from_west(cells) if east > 0 else from_east(cells)
        found |= _heighten(far_column | cells if abs(east) == 2 else far_column)
    if south:
        far_row = from_north(cells) if south > 0 else from_south(cells)
        found |= _widen(far_row | cells if abs(south) == 2 else far_row)
    return found


@inline
def _prove_by_pairs(numbers: Square, hidden: Square, unproven: Square) -> tuple[Square, Square]:
    """Returns the hidden safe cells, and the unproven mines, that any two overlapping numbers prove."""
    safe, mined = no_cells(), no_cells()
    numbers &= beside(hidden)
    if is_empty(numbers):
        return safe, mined
    for south in range(-2, 3):
        for east in range(-2, 3):
            seconds = numbers & ~_beside_alone(unproven, -east, -south)
            firsts = numbers & ~_beside_alone(hidden, east, south) & _taken_from(seconds, east, south)
            if not is_empty(firsts):
                # Seen from the cell, the way to its number is the opposite one.
                mined |= _beside_alone(firsts, -east, -south)
                safe |= _beside_alone(_taken_from(firsts, -east, -south), east, south)
    return safe & hidden, mined & unproven


@inline
def prove(
    safe: Square, hidden: Square, unproven: Square, allowed: Square, pairs: bool, one_round: bool
) -> tuple[Square, Square, Square]:
    """Opens the `allowed` cells that are proven safe, and reads their numbers, round after round until none is left.

    `hidden` are the `safe` cells that are not open, and `unproven` the mines that are not known.
    Returns what is left of both, and the mines whose proof took a pair.
    """
    readable, by_pairs, at_first = safe & inner_cells(), no_cells(), hidden
    while True:
        hidden, unproven = _play_singles(readable, hidden, unproven, allowed, one_round)
        if not pairs or (one_round and not is_empty(at_first & ~hidden)):
            break
        fresh, mined = _prove_by_pairs(readable & ~hidden, hidden, unproven)
        # Only a mine within two cells shares a number with an allowed cell.
        fresh, mined = fresh & allowed, mined & beside(beside(allowed))
        hidden, unproven, by_pairs = hidden & ~fresh, unproven & ~mined, by_pairs | mined
        if is_empty(fresh | mined) or (one_round and not is_empty(fresh)):
            break
    return hidden, unproven, by_pairs
