"""Books what a player does: opened cells to their areas, and XP to the player."""

from terrasweep.balance import BALANCE
from terrasweep.game.areas import Areas, area_of
from terrasweep.game.rewards import country_xp, paid_share
from terrasweep.game.roster import Roster
from terrasweep.game.rules import Rules
from terrasweep.grid import Cell
from terrasweep.regions import TERRAIN_BITS
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood
from terrasweep.world.generators import terrain_like


class Scorer:
    def __init__(self, rules: Rules, board: Board, areas: Areas, roster: Roster) -> None:
        self._rules = rules
        self._board = board
        self._atlas = board.land.atlas
        self._areas = areas
        self._roster = roster
        self._terrains = [terrain_like(density) for density in board.mines.densities]

    def pay_for_opened(self, player_id: str | None, share: float = 1.0) -> None:
        for region, cells in self._board.take_opened().items():
            area = area_of(region)
            has_cleared = self._areas.add_revealed(area, cells)
            if player_id and share:
                self._roster.pay(player_id, cells * share * self._terrains[region & TERRAIN_BITS].pay, area)
                if has_cleared:
                    self._pay_for_area(player_id, area)

    def book_for_crews(self, untier: str | None) -> None:
        """Books what crews opened, for no XP. An area's prize goes to the player who let them go on, if any."""
        for region, cells in self._board.take_opened().items():
            area = area_of(region)
            if self._areas.add_revealed(area, cells) and untier and not self._roster.absent([untier]):
                self._pay_for_area(untier, area)

    def level_of(self, player_id: str | None) -> int:
        """A player's level as it stands now, or the first level if they are not in memory."""
        return self._roster[player_id].level if player_id and not self._roster.absent([player_id]) else 1

    def advance(self, flood: Flood, budget: int) -> int:
        if cells := self._board.advance(flood, budget):
            self.pay_for_opened(flood.player_id, 0 if flood.is_unpaid else paid_share(flood, cells))
        return cells

    def pay_for_mine(self, player_id: str, mine: Cell, *, is_defused: bool) -> None:
        """Pays for a flagged or defused mine, unless its area is cleared, where every hidden cell is a known mine."""
        region = self._atlas.region_at(mine)
        terrain, area = self._terrains[region & TERRAIN_BITS], area_of(region)
        if not self._areas.cleared[area]:
            self._roster.pay(player_id, terrain.pay * BALANCE.defuse_cells if is_defused else terrain.flag_pay, area)

    def pay_for_knot(self, player_id: str, cell: Cell) -> None:
        region = self._atlas.region_at(cell)
        self._roster.pay(
            player_id, self._terrains[region & TERRAIN_BITS].pay * BALANCE.crews.knot_cells, area_of(region)
        )

    def pay_for_chest(self, player_id: str, chest: Cell) -> None:
        self._roster.pay(player_id, BALANCE.chest_xp, area_of(self._atlas.region_at(chest)))

    def pay_for_all_mined_areas(self, player_id: str | None, near: Cell | None) -> None:
        for area in self._areas.clear_the_all_mined(near):
            if player_id:
                self._pay_for_area(player_id, area)

    def _pay_for_area(self, player_id: str, area: int) -> None:
        if not self._rules.pays_for_clearing:
            return
        floods_join = max(self._board.mines.densities) < BALANCE.floods_join_below_density
        xp = BALANCE.country_xp_where_floods_join if floods_join else country_xp(self._areas.places[area])
        self._roster.pay(player_id, xp, area)
