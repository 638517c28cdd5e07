"""Where the shared world's rules differ, so that nobody starts with a blast or can spoil another's work."""

from terrasweep.balance import BALANCE
from terrasweep.game import skills
from terrasweep.game.player import PlayerState
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Op, Outcome


def newcomer() -> PlayerState:
    return PlayerState(kits=BALANCE.shared_starting_kits, landed=False)


def play(turn: Turn, op: Op, cell: Cell) -> Outcome | None:
    """None for a move that plays as on any planet."""
    if op == "reveal" and not turn.player.landed:
        outcome = skills.drop(turn, cell, BALANCE.skills["drop"].radius)
        turn.player.landed = outcome != NOTHING
        return outcome
    if op == "flag":
        return _judge_flag(turn, cell)
    if op == "defuse" and not turn.board.is_hidden(cell):
        return NOTHING
    return None


def _judge_flag(turn: Turn, cell: Cell) -> Outcome:
    if not turn.board.is_hidden(cell):
        return NOTHING
    if turn.board.mines.has(cell):
        turn.flag_mine(cell)
        return Outcome("flagged")
    turn.open([cell], is_blind=True, is_paid=False)
    turn.player.hurt(1, turn.now)
    return Outcome("wrong_flag")
