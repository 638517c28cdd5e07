"""Runs the floods of all worlds within one share of the event loop's time."""

import asyncio
import time
from typing import Final

from terrasweep.game.game import Game
from terrasweep.game.pacing import flood_budget
from terrasweep.runtime.ledger import Ledger

TICK_SECONDS: Final = 1 / 30
_SLICE_SECONDS: Final = 0.006
"""About how long floods may hold the loop at a stretch. It then rests for as long as they took."""
_MOST_REST_AHEAD_SECONDS: Final = 0.02
"""Time lost to a slow commit counts as rest for the next few turns too."""
_CELLS_BETWEEN_CLOCK_CHECKS: Final = 100_000


class FloodTurns:
    """Worlds take turns, so however many flood, a request waits behind one slice and one commit."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._rested_at = 0.0

    async def run(self, ledger: Ledger, seconds: float) -> bool:
        """Gives a world's floods their budget for `seconds`. Returns whether a slice was enough for that."""
        async with self._turn:
            async with ledger.tick() as (game, _):
                start = time.perf_counter()
                kept_pace = spread_a_slice(game, seconds)
                end = time.perf_counter()
            # The loop is free during the commit, so that counts as rest.
            self._rested_at = max(self._rested_at, start - _MOST_REST_AHEAD_SECONDS) + 2 * (end - start)
            await asyncio.sleep(max(self._rested_at - time.perf_counter(), 0))
        return kept_pace


def spread_a_slice(game: Game, seconds: float) -> bool:
    """Returns whether that was enough for the floods' budget for `seconds`."""
    deadline = time.perf_counter() + _SLICE_SECONDS
    # Smallest first, so that a continent never holds up the opening that a player is looking at.
    for flood in sorted(game.board.floods, key=lambda flood: flood.opened):
        budget = flood_budget(flood.opened, game.board.land.land_cells, seconds)
        while budget > 0 and not flood.is_over:
            budget -= game.advance(flood, min(budget, _CELLS_BETWEEN_CLOCK_CHECKS))
            if time.perf_counter() > deadline:
                return False
    return True
