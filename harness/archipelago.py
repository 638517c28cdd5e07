"""A small map that three digs clear, on a planet with no mines. Each of its islands floods from any cell."""

import numpy as np

from harness.atlases import land_with_atlas, write_land
from harness.districts import districts_of, write_districts
from harness.server import Server

WIDTH = 1024
WEST, EAST, MAINLAND = (300, 250), (400, 250), (600, 250)
"""The islands' middles. The first two are a district each, and together the country C1. The mainland is C2."""
NAMES = {1: "<b>Westport</b>", 2: "Eastport"}
DISTRICTS = 2 + 36**2


def archipelago_server(folder, *arguments, **options):
    """A `Server`, still to be entered."""
    numbers = np.zeros((WIDTH // 2, WIDTH), int)
    for number, (x, y) in enumerate((WEST, EAST), 1):
        numbers[y - 10 : y + 10, x - 10 : x + 10] = number
    (x, y), squares = MAINLAND, np.arange(3, DISTRICTS + 1).reshape(36, 36)
    numbers[y - 36 : y + 36, x - 36 : x + 36] = squares.repeat(2, 0).repeat(2, 1)
    land = land_with_atlas(numbers > 0, np.digitize(numbers, [1, 3]))
    land_folder = write_districts(write_land(folder / "land", land), districts_of(land, numbers, NAMES))
    return Server(folder / "data", "--land", land_folder, *arguments, **options)


def clear(planet, *islands):
    for island in islands:
        planet.move("reveal", *island)
        planet.settled()
