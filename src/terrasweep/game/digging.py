"""Reveal, chord and defuse, as a served player has them."""

from terrasweep.balance import BALANCE
from terrasweep.codes import CHEST, FLAGGED, HIDDEN, WATER
from terrasweep.game.rewards import prize_in
from terrasweep.game.surroundings import PROOF_REACH, Surroundings
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.solver.pockets import is_forced_guess
from terrasweep.world.board import CENTRE


def reveal(turn: Turn, cell: Cell) -> Outcome:
    board = turn.board
    around = board.codes_around(cell)
    if around[CENTRE] == CHEST:
        return _open_chest(turn, cell)
    if around[CENTRE] != HIDDEN:
        return NOTHING
    is_blind = board.mines.is_fixed and all(code in (HIDDEN, FLAGGED, WATER) for code in around)
    board.fix_mines(cell)
    if board.mines.has(cell):
        seen = Surroundings(board, cell, BALANCE.pocket_cells, PROOF_REACH)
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
        turn.purse.pay_for_chest(turn.player_id, chest)
    return Outcome("chest", prize=prize)


def chord(turn: Turn, cell: Cell) -> Outcome:
    return turn.open(turn.board.chorded_cells(cell))


def defuse(turn: Turn, cell: Cell) -> Outcome:
    board = turn.board
    turn.player.check_kit()
    if not board.land.plane.has(cell) or board.opened.has(cell):
        return NOTHING
    turn.player.kits -= 1
    board.fix_mines(cell)
    board.unflag(cell)
    if not board.mines.has(cell):
        return turn.open([cell])
    board.defuse(cell)
    turn.purse.pay_for_mine(turn.player_id, cell, is_defused=True)
    return Outcome("defused")
