"""Times the engine through its public names alone, so that the last release can run it too.

Prints JSON: what it opened and counted, and the seconds of a flood on each budget and then of a count.
"""

import json
import sys
import time

from terrasweep import LandMask, World

seed, density, x, y, budgets = json.loads(sys.argv[1])


def play(budget: int | None) -> tuple[int, float]:
    start, world = time.perf_counter(), World(LandMask.earth(), seed, density)
    world.reveal(x, y)
    while budget and world.flooding:
        world.step(budget)
    return world.revealed if budget else world.count_mines(), time.perf_counter() - start


print(json.dumps([min(play(budget) for _ in range(3)) for budget in (*budgets, None)]))
