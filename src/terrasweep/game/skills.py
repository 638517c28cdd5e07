"""The skills. Only `drop` and `pulse` look at the mines."""

from collections.abc import Callable
from typing import Final

from terrasweep.balance import BALANCE
from terrasweep.game.surroundings import PROOF_REACH
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.solver.deductions import MINE, SAFE, Deductions, explain, touches

_MOST_CELLS_TO_EXPLAIN: Final = 8
_FIRST_DROP_REACH: Final = 8
"""There is nearly always a zero this near, and the search is far quicker."""


def use(turn: Turn, skill: str, cell: Cell) -> Outcome:
    turn.player.check_skill(skill, turn.rules.skill_levels[skill], turn.now)
    radius = BALANCE.skills[skill].radius
    outcome = _SKILLS[skill](turn, cell, radius)
    # A drop that finds nothing among hidden cells has told a secret: that they are all mines.
    if outcome != NOTHING or (turn.board.mines.is_secret and skill == "drop" and has_hidden_cells(turn, cell, radius)):
        turn.player.cool_down(skill, turn.now)
    return outcome


def has_hidden_cells(turn: Turn, centre: Cell, radius: int) -> bool:
    return bool(turn.look(centre, radius, margin=0).hidden.any())


def drop(turn: Turn, centre: Cell, radius: int) -> Outcome:
    if not turn.board.mines.is_fixed:
        _fix_mines_for_drop(turn, centre, radius)
    cell = None
    for reach in (_FIRST_DROP_REACH, radius):
        seen = turn.look(centre, reach, margin=1)
        if not (hidden := seen.hidden).any():
            continue
        mines = turn.board.mines.window(seen.rect)
        zero = seen.nearest(hidden & ~touches(mines))
        if spot := zero or seen.nearest(hidden & ~mines):
            cell = seen.cell_at(spot)
        if zero:
            break
    return NOTHING if cell is None else Outcome(turn.open([cell]).result, cell=cell)


def _fix_mines_for_drop(turn: Turn, centre: Cell, radius: int) -> None:
    """A drop that uses up the safe first dig must open something, so with only mines in reach it takes the nearest."""
    seen = turn.look(centre, radius, margin=0)
    if nearest := seen.nearest(seen.hidden):
        has_safe_cell = (seen.hidden & ~turn.board.mines.window(seen.rect)).any()
        turn.board.fix_mines(centre if has_safe_cell else seen.cell_at(nearest))


def _pulse(turn: Turn, centre: Cell, radius: int) -> Outcome:
    turn.board.fix_mines(centre)
    seen = turn.look(centre, radius, margin=0)
    return Outcome("pulsed", mines=seen.cells(seen.hidden_or_flagged & turn.board.mines.window(seen.rect)))


def _insight(turn: Turn, centre: Cell, radius: int) -> Outcome:
    seen = turn.look(centre, radius, PROOF_REACH)
    verdicts = Deductions(seen.codes).verdicts(seen.hidden_or_flagged)
    # A safe cell comes first, as it is the one that lets a stuck player go on.
    for result, proven in (("safe", verdicts == SAFE), ("mined", (verdicts == MINE) & seen.hidden)):
        for spot in seen.nearest_first(proven, _MOST_CELLS_TO_EXPLAIN):
            if proof := explain(seen.codes, spot):
                return Outcome(result, cell=seen.cell_at(spot), proof=[seen.cell_at(number) for number in proof])
    return NOTHING


def _sweep(turn: Turn, centre: Cell, radius: int) -> Outcome:
    played: list[Cell] = []
    while True:
        seen = turn.look(centre, radius, PROOF_REACH)
        verdicts = Deductions(seen.codes).verdicts(seen.hidden_or_flagged)
        safe, mines = seen.cells(verdicts == SAFE), seen.cells((verdicts == MINE) & seen.hidden)
        for cell in mines:
            turn.flag_mine(cell)
        for cell in safe:
            turn.board.unflag(cell)
        turn.open(safe)
        played += safe + mines
        if not safe:
            return Outcome("swept", cells=played) if played else NOTHING


def _shield(turn: Turn, _centre: Cell, _radius: int) -> Outcome:
    if turn.player.shielded:
        return NOTHING
    turn.player.shielded = True
    return Outcome("shielded")


_SKILLS: Final[dict[str, Callable[[Turn, Cell, int], Outcome]]] = {
    "drop": drop,
    "pulse": _pulse,
    "insight": _insight,
    "sweep": _sweep,
    "shield": _shield,
}
