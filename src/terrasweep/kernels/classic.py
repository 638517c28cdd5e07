"""Opens the cells of a classic board, for a player or by logic.

As in `deduce`, cells are indexes into flat arrays with a rim of water. `truth` has the code that each would open to.
"""

from terrasweep.codes import DEFUSED, EXPLODED, HIDDEN, MAX_NUMBER, WATER
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.deduce import MINE, SAFE, TOO_HARD, VERDICT, Cells, Table, decide, read_clues
from terrasweep.kernels.jit import inline, kernel


@kernel
def open_cell(codes: Bytes, truth: Bytes, steps: Cells, waiting: Cells, cell: int) -> None:
    """Opens a hidden cell, and floods from a zero. `waiting` is scratch."""
    codes[cell], waiting[0], count = truth[cell], cell, 1
    while count:
        count -= 1
        here = waiting[count]
        if codes[here] == 0:
            for step in steps:
                if codes[here + step] == HIDDEN:
                    codes[here + step], waiting[count] = truth[here + step], here + step
                    count += 1


@kernel
def has_coin_toss(codes: Bytes, truth: Bytes, stride: int) -> bool:
    """Whether a mine could change places with a hidden cell beside it, and no other cell's number would tell."""
    for mine in range(len(codes)):
        if truth[mine] == EXPLODED:
            for along, across in ((1, stride), (-1, stride), (stride, 1), (-stride, 1)):
                if codes[mine + along] == HIDDEN and truth[mine + along] != EXPLODED:
                    is_told = False
                    for end in (mine - along, mine + 2 * along):
                        for cell in (end - across, end, end + across):
                            is_told |= codes[cell] != WATER and truth[cell] != EXPLODED
                    if not is_told:
                        return True
    return False


@inline
def _play_single_numbers(codes: Bytes, truth: Bytes, steps: Cells, waiting: Cells) -> bool:
    has_moved = False
    for cell in range(len(codes)):
        if 0 < codes[cell] <= MAX_NUMBER:
            hidden = known_mines = 0
            for step in steps:
                hidden += codes[cell + step] == HIDDEN
                known_mines += codes[cell + step] == DEFUSED
            if hidden and (codes[cell] == known_mines or codes[cell] == known_mines + hidden):
                has_moved = True
                for step in steps:
                    if codes[cell + step] == HIDDEN and codes[cell] == known_mines:
                        open_cell(codes, truth, steps, waiting, cell + step)
                    elif codes[cell + step] == HIDDEN:
                        codes[cell + step] = DEFUSED
    return has_moved


@inline
def _list_frontier(codes: Bytes, steps: Cells, frontier: Cells) -> int:
    count = 0
    for cell in range(len(codes)):
        if codes[cell] == HIDDEN:
            for step in steps:
                if codes[cell + step] <= MAX_NUMBER:
                    frontier[count] = cell
                    count += 1
                    break
    return count


@kernel
def play_by_logic(codes: Bytes, truth: Bytes, steps: Cells, table: Table, trail: Cells, frontier: Cells) -> int:
    """Opens what the numbers prove safe and defuses what they prove mined, for as long as that goes on.

    Returns how many hidden cells touch a number then, or -1 if some were too hard to decide.
    """
    while True:
        while _play_single_numbers(codes, truth, steps, trail):
            pass
        count = _list_frontier(codes, steps, frontier)
        table[:], trail[:] = 0, 0
        read_clues(codes, table, steps, trail)
        decide(frontier[:count], table, steps, trail)
        is_sure, has_moved = trail[-1] == 0, False
        for cell in frontier[:count]:
            verdict = table[VERDICT, cell]
            is_sure, has_moved = is_sure and verdict != TOO_HARD, has_moved or verdict in (SAFE, MINE)
            if verdict == MINE:
                codes[cell] = DEFUSED
            elif verdict == SAFE and codes[cell] == HIDDEN:
                open_cell(codes, truth, steps, trail, cell)
        if not has_moved:
            return count if is_sure else -1
