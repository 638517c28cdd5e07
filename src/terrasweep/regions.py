"""A region is all that geography says of a land cell, in 16 bits: `country << 4 | border << 3 | terrain`."""

from typing import Final

PLAINS: Final = 0
ROUGH: Final = 1
DESERT: Final = 2
MOUNTAINS: Final = 3
ICE: Final = 4
TERRAINS: Final = 5

TERRAIN_BITS: Final = 7
BORDER: Final = 8
"""The bit that is set where the cell to the west or north is land of another country."""
COUNTRY_SHIFT: Final = 4
MOST_COUNTRIES: Final = (1 << 16 - COUNTRY_SHIFT) - 1
NO_COUNTRY: Final = 0
"""The country number of land that lies in none. Countries are numbered from 1."""
