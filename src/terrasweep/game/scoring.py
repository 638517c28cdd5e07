"""Books what a player does: opened cells to their countries, and XP to the player."""

from terrasweep.balance import BALANCE
from terrasweep.game.countries import Countries
from terrasweep.game.rewards import country_xp, paid_share
from terrasweep.game.roster import Roster
from terrasweep.game.rules import Rules
from terrasweep.grid import Cell
from terrasweep.regions import COUNTRY_SHIFT, TERRAIN_BITS
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood
from terrasweep.world.generators import terrain_like


class Scorer:
    def __init__(self, rules: Rules, board: Board, countries: Countries, roster: Roster) -> None:
        self._rules = rules
        self._board = board
        self._atlas = board.land.atlas
        self._countries = countries
        self._roster = roster
        self._terrains = [terrain_like(density) for density in board.mines.densities]

    def pay_for_opened(self, player_id: str | None, share: float = 1.0) -> None:
        for region, cells in self._board.take_opened().items():
            country = region >> COUNTRY_SHIFT
            has_cleared = self._countries.add_revealed(country, cells)
            if player_id and share:
                self._roster.pay(player_id, cells * share * self._terrains[region & TERRAIN_BITS].pay, country)
                if has_cleared:
                    self._pay_for_country(player_id, country)

    def advance(self, flood: Flood, budget: int) -> int:
        if cells := self._board.advance(flood, budget):
            self.pay_for_opened(flood.player_id, paid_share(flood, cells))
        return cells

    def pay_for_mine(self, player_id: str, mine: Cell, *, is_defused: bool) -> None:
        """A cleared country's mines pay nothing, as all its hidden cells are known to be mines."""
        region = self._atlas.region_at(mine)
        terrain, country = self._terrains[region & TERRAIN_BITS], region >> COUNTRY_SHIFT
        if not self._countries.cleared[country]:
            self._roster.pay(player_id, terrain.pay * BALANCE.defuse_cells if is_defused else terrain.flag_pay, country)

    def pay_for_chest(self, player_id: str, chest: Cell) -> None:
        self._roster.pay(player_id, BALANCE.chest_xp, self._atlas.region_at(chest) >> COUNTRY_SHIFT)

    def pay_for_all_mined_countries(self, player_id: str, near: Cell | None) -> None:
        for country in self._countries.clear_the_all_mined(near):
            self._pay_for_country(player_id, country)

    def _pay_for_country(self, player_id: str, country: int) -> None:
        if not self._rules.pays_for_clearing:
            return
        floods_join = max(self._board.mines.densities) < BALANCE.floods_join_below_density
        xp = BALANCE.country_xp_where_floods_join if floods_join else country_xp(self._atlas.countries[country])
        self._roster.pay(player_id, xp, country)
