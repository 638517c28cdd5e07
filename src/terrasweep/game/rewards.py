"""What play earns."""

import math
import random

from terrasweep.balance import BALANCE
from terrasweep.game.player import PlayerState
from terrasweep.grid import Cell
from terrasweep.world.atlas import Country
from terrasweep.world.flood import Flood


def _paid_cells(flood_cells: int) -> float:
    full = BALANCE.fully_paid_flood_cells
    return flood_cells if flood_cells <= full else full * (1 + math.log(flood_cells / full))


def paid_share(flood: Flood, latest_cells: int) -> float:
    """How much of their pay a flood's latest cells get. A flood is luck, so it pays less the more it has opened."""
    share = (_paid_cells(flood.opened) - _paid_cells(flood.opened - latest_cells)) / latest_cells
    return share * BALANCE.blind_flood_share if flood.is_blind else share


def country_xp(country: Country) -> int:
    return min(round(BALANCE.country_xp_a_root_cell * math.sqrt(country.land_cells)), BALANCE.most_country_xp)


def prize_in(chest: Cell, player: PlayerState) -> str:
    """Draws a chest's prize from its place. A player in full health gets XP instead of a hit point."""
    (prize,) = random.Random(chest.y << 32 | chest.x).choices(*zip(*BALANCE.chest_odds.items(), strict=True))
    return "xp" if prize == "hp" and player.hp >= BALANCE.hit_points else str(prize)
