"""A planet with its players and countries. Every served move and flood goes through here."""

from collections.abc import Mapping

import msgspec

from terrasweep.game import digging, shared, skills
from terrasweep.game.countries import Countries, CountryCounts, CountryTable
from terrasweep.game.player import PlayerState
from terrasweep.game.purse import Purse
from terrasweep.game.roster import Roster
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import Answer, Move, Op, Outcome
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood
from terrasweep.world.state import Progress


class Game:
    """A planet whose mines are secret is the shared one, and plays by its rules."""

    def __init__(self, board: Board, countries: Countries, players: Mapping[str, PlayerState]) -> None:
        self.board = board
        self.countries = countries
        self.table = CountryTable(board)
        self.is_shared = board.mines.is_secret
        self.roster = Roster(players, shared.newcomer() if self.is_shared else PlayerState())
        self._purse = Purse(board, countries, self.roster)

    def play(self, player_id: str, move: Move, now: float) -> Answer:
        """Plays a move whose cell is on the grid. A `RefusedError` leaves everything as it was."""
        turn, cell = Turn(self._purse, player_id, self.roster[player_id], now), Cell(move.x, move.y)
        turn.player.check_up(now)
        were_mines_fixed = self.board.mines.is_fixed
        outcome = (self.is_shared and shared.play(turn, move.op, cell)) or _play(turn, move.op, cell)
        self._purse.pay_for_all_mined_countries(player_id, cell if were_mines_fixed else None)
        return Answer(*msgspec.structs.astuple(outcome), player=turn.player.standing(now))

    def advance(self, flood: Flood, budget: int) -> int:
        """As the board's, with pay for whoever began the flood."""
        return self._purse.advance(flood, budget)

    def undo(self, progress: Progress, countries: CountryCounts) -> None:
        """Goes back to how it stood before the changes that were last taken, which could not be saved."""
        self.board.undo(progress)
        self.countries.follow(countries.revealed, countries.cleared)
        self.roster.undo()


def _play(turn: Turn, op: Op, cell: Cell) -> Outcome:
    match op:
        case "reveal":
            return digging.reveal(turn, cell)
        case "flag":
            return Outcome(turn.board.flag(cell))
        case "chord":
            return digging.chord(turn, cell)
        case "defuse":
            return digging.defuse(turn, cell)
        case skill:
            return skills.use(turn, skill, cell)
