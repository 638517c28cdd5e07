"""Small islands on the seams of a grid, and moves to play on them."""

from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st

from harness.masks import mask_of
from harness.reference.rules import NaiveWorld
from terrasweep import World

SEAMS = {
    "chunk corner": (256, 256),
    "north pole": (512, 0),
    "south pole": (768, 511),
    "date line": (0, 256),
    "date line at the north pole": (0, 0),
    "date line at the south pole": (1023, 511),
}
budgets = st.sampled_from([1, 2, 63, 64, 65, 500, 10**6])


def island(x, y, radius=14, width=1024):
    cells = np.zeros((width // 2, width), bool)
    cells[max(y - radius, 0) : y + radius, np.arange(x - radius, x + radius) % width] = True
    return cells


class Scene(NamedTuple):
    centre: tuple
    land_share: float
    seed: int
    density: float

    def start(self):
        """A world, its twin, and a random generator for the player."""
        rng = np.random.default_rng(self.seed)
        cells = island(*self.centre)
        cells[cells] = rng.random(cells.sum()) < self.land_share
        return *pair(cells, self.seed, self.density), rng


def scenes(densities=(0, 0.03, 0.08, 0.16, 0.3, 0.7, 1), centres=None):
    return st.builds(
        Scene,
        st.sampled_from(centres or list(SEAMS.values())),
        st.sampled_from([1, 0.9, 0.55]),
        st.integers(0, 2**32 - 1),
        st.sampled_from(densities),
    )


def pair(cells, seed, density):
    return World(mask_of(cells), seed, density), NaiveWorld(cells, seed, density)


def pick(rng, cells):
    return sorted(cells)[rng.integers(len(cells))]


def random_moves(twin, rng, turns):
    """Yields (op, x, y). Looks at the twin between moves, so that chords often have the flags they need."""
    anywhere = {near for cell in twin.land for near in twin.around(*cell) if 0 <= near[1] < twin.height}
    for _ in range(turns):
        op = rng.choice(["reveal", "flag", "chord", "unflag", "right chord", "guessed chord"])
        frontier = [cell for cell in twin.opened if any(map(twin.is_hidden, twin.around(*cell)))]
        if op in ("reveal", "flag", "chord"):
            yield (op, *pick(rng, anywhere))
        elif op == "unflag" and twin.flags:
            yield ("flag", *pick(rng, twin.flags))
        elif frontier:
            cell = pick(rng, frontier)
            hidden = list(filter(twin.is_hidden, twin.around(*cell)))
            mines = [near for near in hidden if near in twin.mines]
            for near in mines if op == "right chord" else hidden[: len(mines)]:
                yield ("flag", *near)
            yield ("chord", *cell)


def finish(world, budget=10**6):
    """Ends the floods, and holds every step to its budget."""
    while world.flooding:
        before = world.revealed
        opened = world.step(budget)
        assert opened == world.revealed - before
        assert opened <= budget + 256
        assert opened > 0 or not world.flooding


def assert_same(world, twin):
    whole = (0, 0, twin.width, twin.height)
    np.testing.assert_array_equal(world.view(*whole), twin.view(*whole), strict=True)
    assert (world.revealed, world.count_mines()) == (twin.revealed, len(twin.mines))
