"""Gives the floods and the crews of all worlds a slice of time each, in turn."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Final, TypeAlias

from terrasweep import clock
from terrasweep.game.game import Game
from terrasweep.game.pacing import flood_budget
from terrasweep.runtime.budget import FREE, Budget
from terrasweep.runtime.flood_line import LARGE_FLOOD_CELLS, FloodLine
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.metering import metered
from terrasweep.runtime.threads import FLOODING

TICK_SECONDS: Final = 1 / 30
CREW_TICK_SECONDS: Final = 1 / 10
_ROUND_SECONDS: Final = 0.025
"""The time that the waiting worlds share. More would save commits, but moves and small floods wait for it."""
_SHORTEST_TURN_SECONDS: Final = 0.004
_SLICE_BESIDE_MOVES_SECONDS: Final = 0.006
_CELLS_BETWEEN_CLOCK_CHECKS: Final = 100_000
STORED_BYTES_A_BLOCK: Final = 4
"""What a change to a block comes to, once it is folded into its chunk and compressed."""

_Slice: TypeAlias = Callable[[Game, float], bool]
"""Works on a game for at most so many seconds, and returns whether they sufficed."""


class FloodTurns:
    """Gives floods their turns, in a thread. However many worlds flood, a move waits behind one turn and its commit."""

    def __init__(self, for_strays: Budget = FREE) -> None:
        self.line = FloodLine(for_strays)
        self._turn = asyncio.Lock()
        self._worlds = 0

    def can_spread(self, ledger: Ledger) -> bool:
        """Whether a world has a flood that need not wait in line."""
        floods = ledger.progress.floods
        if self._may_grow_large(ledger):
            return bool(floods)
        payer = self.line.payer_of(ledger.planet.id)
        return any(flood.opened < LARGE_FLOOD_CELLS for flood in floods) and payer.may_flood and payer.may_store

    async def run(self, ledger: Ledger, seconds: float) -> bool:
        """Gives a world's floods their budget for `seconds`. Returns False if they should go on at once."""
        payer = FREE if ledger.planet.rules.serves_a_crowd else self.line.payer_of(ledger.planet.id)
        largest = math.inf if self._may_grow_large(ledger) else LARGE_FLOOD_CELLS
        return await self._run(ledger, payer, lambda game, share: spread_a_slice(game, seconds, share, largest))

    async def run_crews(self, ledger: Ledger, payer: Budget) -> bool:
        """Lets a planet's crews play the time that they have. Returns False if they should go on at once."""
        return not payer.may_store or await self._run(ledger, payer, _work_a_slice)

    def _may_grow_large(self, ledger: Ledger) -> bool:
        return ledger.planet.rules.serves_a_crowd or self.line.has_place(ledger.planet.id)

    async def _run(self, ledger: Ledger, payer: Budget, work: _Slice) -> bool:
        if not payer.may_flood:
            return True
        turn = self._take_turn(ledger, payer, work)
        return await (metered(turn, payer.charge_flood) if payer.is_metered else turn)

    async def _take_turn(self, ledger: Ledger, payer: Budget, work: _Slice) -> bool:
        self._worlds += 1
        try:
            async with self._turn, ledger.tick() as (game, draft):
                share = max(_ROUND_SECONDS / self._worlds, _SHORTEST_TURN_SECONDS)
                kept_pace = await FLOODING.run(work, game, share)
        finally:
            self._worlds -= 1
        payer.charge_stored(draft.saved_blocks * STORED_BYTES_A_BLOCK)
        return kept_pace


def _work_a_slice(game: Game, slice_seconds: float) -> bool:
    return game.crews.work(clock.now(), time.perf_counter() + slice_seconds)


def spread_a_slice(
    game: Game, seconds: float, slice_seconds: float = _SLICE_BESIDE_MOVES_SECONDS, largest: float = math.inf
) -> bool:
    """Spreads floods by `seconds` of their pace, and returns whether the slice sufficed. Those past `largest` rest."""
    deadline = time.perf_counter() + slice_seconds
    # Smallest first, so that a continent never holds up the opening that a player is looking at.
    for flood in sorted(game.board.floods, key=lambda flood: flood.opened):
        budget = flood_budget(flood.opened, game.board.land.land_cells, seconds)
        while budget > 0 and not flood.is_over and flood.opened < largest:
            budget -= game.advance(flood, min(budget, _CELLS_BETWEEN_CLOCK_CHECKS))
            if time.perf_counter() > deadline:
                return False
    return True
