"""A small planet of many countries, and a recount of them from the cells."""

import numpy as np

from harness.atlases import land_with_atlas, patchwork
from harness.reference.rules import CHEST, HIDDEN
from terrasweep.grid import Rect
from terrasweep.protocol.play import Move

WINDOW = Rect(-24, 236, 48, 40)
"""All of the land. It lies where four chunks meet, on the date line."""
_OPS = {"reveal": 6, "flag": 3, "chord": 2, "defuse": 3, "sweep": 2, "drop": 1}


class Archipelago:
    def __init__(self, seed):
        rng, shape = np.random.default_rng(seed), (WINDOW.h, WINDOW.w)
        is_land = rng.random(shape) < 0.95
        countries = patchwork(rng, shape, 12, [12, 3])
        countries.flat[rng.choice(countries.size, 12, replace=False)] = range(12, 24)
        # Numbers close up where a country has no cell.
        self.countries = np.unique(np.append(countries * is_land, 0), return_inverse=True)[1][:-1].reshape(shape)
        self._is_land = is_land
        self.land = land_with_atlas(*map(self._on_planet, (is_land, self.countries, patchwork(rng, shape, 5, [9]))))

    @staticmethod
    def _on_planet(window):
        planet = np.zeros((512, 1024), window.dtype)
        planet[WINDOW.y : WINDOW.y + WINDOW.h, np.arange(WINDOW.x, WINDOW.x + WINDOW.w)] = window
        return planet

    def random_moves(self, rng, count):
        """A third of them on the countries of one cell."""
        lone = np.argwhere(np.bincount(self.countries.ravel())[self.countries] == 1)
        for op in rng.choice([op for op, weight in _OPS.items() for _ in range(weight)], count).tolist():
            row, column = (rng.choice(lone) if rng.random() < 1 / 3 else rng.integers(self.countries.shape)).tolist()
            yield Move(op, (WINDOW.x + column) % 1024, WINDOW.y + row)

    def assert_counted(self, game, was_cleared):
        codes, mines = game.board.view(*WINDOW), game.board.mines.window(WINDOW)

        def by_country(cells):
            return np.bincount(self.countries[cells], minlength=len(was_cleared))

        revealed, safe = by_country((codes <= 8) | (codes == CHEST)), by_country(self._is_land & ~mines)
        is_dealt_with = (by_country(codes == HIDDEN) == 0) & (game.board.mines.first_dig is not None)
        cleared = np.where(safe > 0, revealed == safe, is_dealt_with | was_cleared)
        cleared[0] = False
        np.testing.assert_array_equal(game.areas.counts(), [by_country(mines), revealed, cleared])
