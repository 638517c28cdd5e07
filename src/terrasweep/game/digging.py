"""The moves that need no skill: reveal, flag, chord and defuse."""

from typing import Final

from terrasweep.balance import BALANCE
from terrasweep.codes import CHEST, FLAGGED, HIDDEN, WATER
from terrasweep.game.landing import land_newcomer
from terrasweep.game.rewards import prize_in
from terrasweep.game.surroundings import PROOF_REACH
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.solver.pockets import is_forced_guess
from terrasweep.world.board import CENTRE

_TELL_NOTHING: Final = frozenset({HIDDEN, FLAGGED, WATER})


def reveal(turn: Turn, cell: Cell) -> Outcome:
    if not turn.player.landed:
        return land_newcomer(turn, cell)
    board = turn.board
    around = board.codes_around(cell)
    if around[CENTRE] == CHEST:
        return _open_chest(turn, cell)
    if around[CENTRE] != HIDDEN:
        return NOTHING
    is_blind = board.mines.is_fixed and _TELL_NOTHING.issuperset(around)
    board.fix_mines(cell)
    if board.mines.has(cell):
        seen = turn.look(cell, BALANCE.pocket_cells, PROOF_REACH)
        if is_forced_guess(seen.codes, seen.centre, BALANCE.pocket_cells):
            board.defuse(cell)
            return Outcome("defused", forced=True)
    return turn.open([cell], is_blind=is_blind)


def _open_chest(turn: Turn, chest: Cell) -> Outcome:
    turn.board.open_chest(chest)
    prize = prize_in(chest, turn.player)
    turn.player.kits += prize == "kit"
    turn.player.hp += prize == "hp"
    if prize == "xp":
        turn.scorer.pay_for_chest(turn.player_id, chest)
    return Outcome("chest", prize=prize)


def flag(turn: Turn, cell: Cell) -> Outcome:
    if not turn.rules.judges_flags:
        return Outcome(turn.board.flag(cell))
    if not turn.board.is_hidden(cell):
        return NOTHING
    turn.board.fix_mines(cell)
    if turn.board.mines.has(cell):
        turn.flag_mine(cell)
        return Outcome("flagged")
    turn.open([cell], is_blind=True, is_paid=False)
    turn.player.hurt(1, turn.now)
    return Outcome("wrong_flag")


def chord(turn: Turn, cell: Cell) -> Outcome:
    return turn.open(turn.board.chorded_cells(cell))


def defuse(turn: Turn, cell: Cell) -> Outcome:
    board = turn.board
    if turn.rules.judges_flags and not board.is_hidden(cell):
        return NOTHING
    turn.player.check_kit()
    if not board.land.plane.has(cell) or board.opened.has(cell):
        return NOTHING
    turn.player.kits -= 1
    board.fix_mines(cell)
    board.unflag(cell)
    if not board.mines.has(cell):
        return turn.open([cell])
    board.defuse(cell)
    turn.scorer.pay_for_mine(turn.player_id, cell, is_defused=True)
    return Outcome("defused")
