"""Times the engine through its public names alone, so that the last release can run it. Prints JSON."""

import json
import statistics
import sys
import time

from terrasweep import LandMask, World

seed, density, x, y, budget = json.loads(sys.argv[1])
land, floods, counts = LandMask.earth(), [], []
for _ in range(6):
    start, world = time.perf_counter(), World(land, seed, density)
    world.reveal(x, y)
    while world.flooding:
        world.step(budget)
    floods.append(time.perf_counter() - start)
    start, fresh = time.perf_counter(), World(land, seed, density)
    fresh.reveal(x, y)
    mines = fresh.count_mines()
    counts.append(time.perf_counter() - start)
seconds = {"flood_seconds": statistics.median(floods[1:]), "count_seconds": statistics.median(counts[1:])}
print(json.dumps({"revealed": world.revealed, "mines": mines, **seconds}))
