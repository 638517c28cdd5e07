"""Spreads the floods of all worlds in turn, a slice of time each."""

import asyncio
import time
from typing import Final

from terrasweep.game.game import Game
from terrasweep.game.pacing import flood_budget
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.threads import FLOODING

TICK_SECONDS: Final = 1 / 30
_ROUND_SECONDS: Final = 0.025
"""Shared by the worlds that wait. More would save commits, but moves and small floods wait for it."""
_SHORTEST_TURN_SECONDS: Final = 0.004
_SLICE_BESIDE_MOVES_SECONDS: Final = 0.006
_CELLS_BETWEEN_CLOCK_CHECKS: Final = 100_000


class FloodTurns:
    """A turn is off the event loop. However many worlds flood, a move waits behind one turn and its commit."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._worlds = 0

    async def run(self, ledger: Ledger, seconds: float) -> bool:
        """Gives a world's floods their budget for `seconds`. Returns whether a turn was enough for that."""
        self._worlds += 1
        try:
            async with self._turn, ledger.tick() as (game, _):
                share = max(_ROUND_SECONDS / self._worlds, _SHORTEST_TURN_SECONDS)
                return await FLOODING.run(spread_a_slice, game, seconds, share)
        finally:
            self._worlds -= 1


def spread_a_slice(game: Game, seconds: float, slice_seconds: float = _SLICE_BESIDE_MOVES_SECONDS) -> bool:
    """Returns whether the slice was enough for the floods' budget for `seconds`."""
    deadline = time.perf_counter() + slice_seconds
    # Smallest first, so that a continent never holds up the opening that a player is looking at.
    for flood in sorted(game.board.floods, key=lambda flood: flood.opened):
        budget = flood_budget(flood.opened, game.board.land.land_cells, seconds)
        while budget > 0 and not flood.is_over:
            budget -= game.advance(flood, min(budget, _CELLS_BETWEEN_CLOCK_CHECKS))
            if time.perf_counter() > deadline:
                return False
    return True
