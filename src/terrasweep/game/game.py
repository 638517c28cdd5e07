"""A planet with its players and countries. Every served move and flood goes through here."""

from collections.abc import Mapping

import msgspec

from terrasweep.game import digging, skills
from terrasweep.game.countries import Countries
from terrasweep.game.moves import Answer, Move, Outcome
from terrasweep.game.player import PlayerState
from terrasweep.game.purse import Purse
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood


class Game:
    def __init__(self, board: Board, countries: Countries, players: Mapping[str, PlayerState]) -> None:
        self.board = board
        self.countries = countries
        self._players = {player_id: player.copy() for player_id, player in players.items()}
        self._purse = Purse(board, countries)
        self._before: dict[str, PlayerState] = {}

    def play(self, player_id: str, move: Move, now: float) -> Answer:
        """Plays a move whose cell is on the grid. A `RefusedError` leaves everything as it was."""
        player = self._player(player_id)
        player.check_up(now)
        outcome = _apply(Turn(self._purse, player_id, player, now), move)
        self._purse.pay_for_all_mined_countries(player)
        return Answer(*msgspec.structs.astuple(outcome), player=player.standing(now))

    def advance(self, flood: Flood, budget: int) -> int:
        """As the board's, with pay for whoever began the flood."""
        player = self._player(flood.player_id) if flood.player_id else PlayerState()
        return self._purse.advance(flood, budget, player)

    def take_changed_players(self) -> dict[str, PlayerState]:
        """Copies of those who changed since the last call."""
        before, self._before = self._before, {}
        return {name: self._players[name].copy() for name, was in before.items() if self._players[name] != was}

    def _player(self, player_id: str) -> PlayerState:
        if player_id not in self._before:
            self._before[player_id] = self._players.setdefault(player_id, PlayerState()).copy()
        return self._players[player_id]


def _apply(turn: Turn, move: Move) -> Outcome:
    cell = Cell(move.x, move.y)
    match move.op:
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
