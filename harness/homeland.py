"""A small shared Earth under a known key, so that a test knows what each move will do.

Its west is mountains, four chunks in two countries. Its east is sea, with islets of plains.
"""

import hashlib
from contextlib import closing
from functools import cache
from unittest import mock

import numpy as np

from harness.atlases import files_of, land_with_atlas, write_land
from harness.districts import square_districts, write_districts
from harness.reference.keyed import keyed_mines, neighbours_in
from harness.server import Planet, Server
from terrasweep.regions import MOUNTAINS
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.sqlite import SqliteDatabase

KEY, OTHER_KEY = (hashlib.sha256(word).digest() for word in (b"one", b"other"))
WHOLE, CONTINENT = (0, 0, 1024, 512), (0, 0, 512, 512)
CONTINENT_CHUNKS = [(0, 0), (1, 0), (0, 1), (1, 1)]
SEA = (900, 500)
ISLETS = [(x, y) for x in range(540, 1000, 24) for y in range(12, 250, 24)]
"""The middles of squares of 3×3, in no country."""
ROCKS = {f"C{number}": (500 + 12 * number, 400) for number in range(3, 43)}
"""Countries of one cell."""
CELL_XP, FLAG_XP = 5, 2
"""On the continent."""


@cache
def _geography():
    countries, terrains = np.zeros((2, 512, 1024), int)
    countries[:, :256], countries[:, 256:512], terrains[:, :512] = 1, 2, MOUNTAINS
    for country, (x, y) in ROCKS.items():
        countries[y, x] = int(country[1:])
    is_land = countries > 0
    for x, y in ISLETS:
        is_land[y - 1 : y + 2, x - 1 : x + 2] = True
    return is_land, countries, np.where(terrains == MOUNTAINS, 0.2, 0.13), land_with_atlas(is_land, countries, terrains)


def start_season(data_dir, masks, key=KEY):
    with closing(SqliteDatabase(data_dir)) as database, mock.patch("secrets.token_bytes", return_value=key):
        PlanetStore(database, masks).current_season()


def homeland_server(folder, *arguments, key=KEY, has_districts=False, **options):
    """A `Server`, still to be entered, whose first season has that key. Its districts would be squares of 64."""
    land = _geography()[-1]
    start_season(folder / "data", Masks(*files_of(land)), key)
    land_folder = write_land(folder / "land", land)
    if has_districts:
        write_districts(land_folder, square_districts(land, 64))
    return Server(folder / "data", "--land", land_folder, *arguments, **options)


class Ground:
    """What a key hides, by the naive twin."""

    def __init__(self, key=KEY):
        self.is_land, self.countries, self.densities, _ = _geography()
        self.mines = keyed_mines(key, self.is_land, self.densities)
        self.numbers = neighbours_in(self.mines)
        zeros = self.is_land & ~self.mines & (self.numbers == 0)
        # No flood reaches such a number, so only its own move can open it.
        self.kinds = {"mine": self.mines, "zero": zeros, "number": ~self.mines & ~zeros & (neighbours_in(zeros) == 0)}
        self._unused = {}

    def take(self, kind, country=1):
        """A cell of that kind on the continent, which no earlier call gave."""
        if (kind, country) not in self._unused:
            cells = np.argwhere(self.kinds[kind] & (self.countries == country))[:, ::-1]
            self._unused[kind, country] = np.random.default_rng(1).permutation(cells).tolist()
        return tuple(self._unused[kind, country].pop())

    def safe_cells_of_islets(self):
        """Those of one district of 64 cells square. The last is a number that no flood reaches."""
        for left in range(576, 960, 64):
            is_safe = (self.is_land & ~self.mines)[:64, left : left + 64]
            cells = [(left + x, y) for y, x in np.argwhere(is_safe).tolist()]
            if any(self.kinds["number"][y, x] for x, y in cells):
                return sorted(cells, key=lambda cell: self.kinds["number"][cell[::-1]])
        raise AssertionError("no district of islets has such a number")

    def safe_rocks(self):
        return [country for country, (x, y) in ROCKS.items() if not self.mines[y, x]]


class Digger(Planet):
    """A new player on `earth`."""

    def __init__(self, server, name="Ada", headers=()):
        super().__init__(server.client(), "earth")
        self.client.headers.update(headers)
        player = self.client.post("/api/players", json={"name": name}).raise_for_status().json()
        self.name, self.player_id, self.token = player["name"], player["id"], player["token"]
        self.client.cookies.clear()
        self.client.headers["Authorization"] = f"Bearer {self.token}"

    def get(self, route, **query):
        return self.client.get(f"{self.path}/{route}", params=query).raise_for_status().json()

    def found(self, team_name):
        return self.client.post("/api/teams", json={"name": team_name}).raise_for_status().json()

    def reveal_all(self, cells):
        for cell in cells:
            self.move("reveal", *cell)
