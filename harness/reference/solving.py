"""Plays what one or two numbers prove, by counting, as a player would. Shares no code with the engine.

It sees only codes, and plays through moves.
"""

from harness.reference.rules import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN


def solve(code, around, cells, dig, flag, pairs=False, allowed=None):
    """Plays on the land `cells` until nothing more is proven, and only on those `allowed`, if given."""
    allowed = cells if allowed is None else allowed
    near = {far for cell in allowed for beside in (cell, *around(*cell)) for far in around(*beside)}
    proven_mines = set()
    while True:
        codes = {cell: code(*cell) for cell in cells}
        mines = proven_mines | {cell for cell in cells if codes[cell] in (DEFUSED, EXPLODED)}
        undecided = {cell for cell in cells if codes[cell] in (HIDDEN, FLAGGED)} - mines
        numbers = {
            cell: 0 if shown == CHEST else shown for cell, shown in codes.items() if shown <= 8 or shown == CHEST
        }
        clues = {
            cell: (beside, number - len(mines.intersection(around(*cell))))
            for cell, number in numbers.items()
            if (beside := undecided.intersection(around(*cell)))
        }
        safe, mined = _by_singles(clues)
        if pairs:
            more_safe, more_mined = _by_pairs(clues, around)
            safe, mined = safe | more_safe, mined | more_mined & near
        if not safe & allowed and not mined:
            return
        proven_mines |= mined
        for cell in mined & allowed:
            if codes[cell] == HIDDEN:
                flag(*cell)
        for cell in safe & allowed:
            if codes[cell] == FLAGGED:
                flag(*cell)
            dig(*cell)


def _by_singles(clues):
    safe = {cell for cells, mines in clues.values() if mines == 0 for cell in cells}
    return safe, {cell for cells, mines in clues.values() if mines == len(cells) for cell in cells}


def _by_pairs(clues, around):
    """Tries every count of mines among the cells that two numbers share, and keeps what holds for all that fit."""
    safe, mined = set(), set()
    for place, (first, in_first) in clues.items():
        for second, in_second in (clues[other] for other in around(*place, radius=2) if other in clues):
            shared, own, others = first & second, first - second, second - first
            left = {
                in_first - count
                for count in range(len(shared) + 1)
                if 0 <= in_first - count <= len(own) and 0 <= in_second - count <= len(others)
            }
            safe |= own if left == {0} else set()
            mined |= own if left == {len(own)} else set()
    return safe, mined
