"""Books the cells that open: to their countries, and as XP to the player who opened them."""

from terrasweep.balance import BALANCE
from terrasweep.game.countries import Countries
from terrasweep.game.player import PlayerState
from terrasweep.game.rewards import country_xp, paid_share
from terrasweep.grid import Cell
from terrasweep.regions import COUNTRY_SHIFT, TERRAIN_BITS
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood
from terrasweep.world.generators import terrain_like


class Purse:
    def __init__(self, board: Board, countries: Countries) -> None:
        self.board = board
        self._countries = countries
        self._pays = [terrain_like(density).pay for density in board.mines.densities]

    def pay_for_opened(self, player: PlayerState, share: float = 1.0) -> None:
        for region, cells in self.board.take_opened().items():
            player.xp += cells * share * self._pays[region & TERRAIN_BITS]
            if self._countries.add_revealed(region >> COUNTRY_SHIFT, cells):
                player.xp += self._country_xp(region >> COUNTRY_SHIFT)

    def advance(self, flood: Flood, budget: int, player: PlayerState) -> int:
        if cells := self.board.advance(flood, budget):
            self.pay_for_opened(player, paid_share(flood, cells))
        return cells

    def pay_for_defusing(self, player: PlayerState, mine: Cell) -> None:
        player.xp += BALANCE.defuse_cells * self._pays[self.board.land.atlas.region_at(mine) & TERRAIN_BITS]

    def pay_for_all_mined_countries(self, player: PlayerState) -> None:
        for number in self._countries.clear_the_all_mined():
            player.xp += self._country_xp(number)

    def _country_xp(self, number: int) -> int:
        if max(self.board.mines.densities) < BALANCE.floods_join_below_density:
            return BALANCE.country_xp_where_floods_join
        return country_xp(self.board.land.atlas.countries[number])
