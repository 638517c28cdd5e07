"""One player's move while it is played."""

from typing import Final

import msgspec

from terrasweep.game.districts import Districts
from terrasweep.game.pacing import OPENS_AT_ONCE
from terrasweep.game.player import PlayerState
from terrasweep.game.rules import Rules
from terrasweep.game.scoring import Scorer
from terrasweep.game.surroundings import Surroundings
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.world.board import Board

_REVEALED: Final = Outcome("revealed")


class Turn(msgspec.Struct, frozen=True):
    rules: Rules
    board: Board
    districts: Districts
    scorer: Scorer
    player_id: str
    player: PlayerState
    now: float

    def look(self, centre: Cell, radius: int, margin: int) -> Surroundings:
        return Surroundings(self.rules, self.board, centre, radius, margin)

    def flag_mine(self, mine: Cell) -> None:
        self.board.flag(mine)
        if self.rules.judges_flags:  # Elsewhere a flag can be lifted and set again.
            self.scorer.pay_for_mine(self.player_id, mine, is_defused=False)

    def open(self, cells: list[Cell], *, is_blind: bool = False, is_paid: bool = True) -> Outcome:
        """Opens hidden cells, with all that follows for the player. A small opening is whole when this returns."""
        if not cells:
            return NOTHING
        craters, flood = self.board.open(cells)
        self.scorer.pay_for_opened(self.player_id, share=is_paid)
        if flood:
            flood.player_id, flood.is_blind = self.player_id, is_blind
            self.scorer.advance(flood, OPENS_AT_ONCE)
        if not craters:
            return _REVEALED
        was_shielded = self.player.shielded
        self.player.take_blasts(len(craters), self.now)
        return Outcome("exploded", cells=craters, shielded=was_shielded)

    def open_unpaid(self, safe: Cell) -> None:
        """Opens a hidden safe cell. Neither it nor its flood pays any XP."""
        flood = self.board.open([safe]).flood
        self.scorer.pay_for_opened(None)
        if flood:
            flood.player_id, flood.is_unpaid = self.player_id, True
            self.scorer.advance(flood, OPENS_AT_ONCE)
