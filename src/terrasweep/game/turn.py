"""One player's move while it is played."""

from typing import NamedTuple

from terrasweep.game.pacing import OPENS_AT_ONCE
from terrasweep.game.player import PlayerState
from terrasweep.game.purse import Purse
from terrasweep.grid import Cell
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.world.board import Board


class Turn(NamedTuple):
    purse: Purse
    player_id: str
    player: PlayerState
    now: float

    @property
    def board(self) -> Board:
        return self.purse.board

    def flag_mine(self, mine: Cell) -> None:
        self.board.flag(mine)
        if self.board.mines.is_secret:  # Elsewhere a flag can be lifted and set again.
            self.purse.pay_for_mine(self.player_id, mine, is_defused=False)

    def open(self, cells: list[Cell], *, is_blind: bool = False, is_paid: bool = True) -> Outcome:
        """Opens hidden cells, with all that follows for the player. A small opening is whole when this returns."""
        if not cells:
            return NOTHING
        craters, flood = self.board.open(cells)
        self.purse.pay_for_opened(self.player_id, share=is_paid)
        if flood:
            flood.player_id, flood.is_blind = self.player_id, is_blind
            self.purse.advance(flood, OPENS_AT_ONCE)
        if not craters:
            return Outcome("revealed")
        was_shielded = self.player.shielded
        self.player.take_blasts(len(craters), self.now)
        return Outcome("exploded", cells=craters, shielded=was_shielded)
