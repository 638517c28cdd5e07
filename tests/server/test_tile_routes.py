import numpy as np
import pytest

from harness.answers import assert_refused, mines_near_sahara, overview_colour, pixels
from harness.live import decode_close, decode_regions
from harness.looks import MID
from harness.server import SAHARA
from terrasweep import codes
from terrasweep.grid import ChunkKey
from terrasweep.tiles import palette

X, Y = SAHARA[0] // 256, SAHARA[1] // 256
OVER_SAHARA = [f"close/{X}/{Y}.bin", f"mid/{X}/{Y}.png", *(f"overview/{n}/{X >> n}/{Y >> n}.png" for n in range(1, 8))]
ELSEWHERE = [f"close/{X + 1}/{Y}.bin", f"mid/{X}/{Y + 1}.png", f"overview/1/{X // 2 + 1}/{Y // 2}.png"]
IN_THE_LIBYAN_DESERT = (14000, 4500)
COAST = (47, 14)


@pytest.fixture(scope="module")
def planet(server):
    return server.planet(seed=7)


def test_close_and_mid_tiles_show_the_cells(server, earth):
    planet, mines = server.planet(seed=7, density=0.16), mines_near_sahara(earth)
    for op, cell in [("reveal", SAHARA), ("reveal", mines[0]), ("flag", mines[-1])]:
        planet.move(op, *cell)
    cells = planet.cells(X * 256, Y * 256, 256, 256)
    assert {0, 1, codes.HIDDEN, codes.FLAGGED, codes.EXPLODED} <= set(cells.flat)
    body, regions = planet.tile(f"close/{X}/{Y}.bin").content, earth.atlas.regions_in(ChunkKey(X, Y))
    version, close = decode_close(body)
    assert np.array_equal(decode_regions(body), regions)
    assert version == planet.summary()["version"]
    assert np.array_equal(close, cells)
    assert np.array_equal(
        pixels(planet.tile(f"mid/{X}/{Y}.png"))[..., :3], MID[regions & 7, regions >> 3 & 1, cells + 1]
    )


@pytest.mark.parametrize("level", [0, 1, 2])
def test_a_pixel_is_opaque_when_any_of_its_cells_is_land(planet, level):
    x, y, side = COAST[0] >> level, COAST[1] >> level, 256 << level
    land = planet.cells(x * side, y * side, side, side) != codes.WATER
    land = land.reshape(256, 1 << level, 256, 1 << level).any(axis=(1, 3))
    assert 0 < land.mean() < 1
    alpha = pixels(planet.tile(f"overview/{level}/{x}/{y}.png" if level else f"mid/{x}/{y}.png"))[..., 3]
    assert np.array_equal(alpha, land * 255)


def test_the_top_tile_is_transparent_past_the_edge_of_the_grid(planet):
    alpha = pixels(planet.tile("overview/7/0/0.png"))[..., 3]
    assert alpha[97, :196].all()
    assert not alpha[98:].any()
    assert not alpha[:, 196:].any()


def test_the_overview_shows_dug_ground_and_flags_at_every_level(server):
    planet, flag = server.planet(seed=7, density=0.16), (SAHARA[0] + 300, SAHARA[1])
    planet.move("reveal", *SAHARA)
    planet.move("flag", *flag)
    for level in range(1, 8):
        assert overview_colour(planet, level, *SAHARA) not in (*palette.TERRAINS, palette.FLAG)
        assert overview_colour(planet, level, *flag) == palette.FLAG
        assert overview_colour(planet, level, *IN_THE_LIBYAN_DESERT) == palette.DESERT


def test_an_all_water_tile_is_there_and_empty(planet):
    assert not pixels(planet.tile("mid/8/24.png"))[..., 3].any()
    assert not pixels(planet.tile("overview/1/6/14.png"))[..., 3].any()
    assert (decode_close(planet.tile("close/8/24.bin").content)[1] == codes.WATER).all()


@pytest.mark.parametrize("name", OVER_SAHARA[:3])
def test_a_tile_that_is_held_is_not_sent_again(planet, name):
    tile = planet.tile(name)
    etag = tile.headers["etag"]
    for held in (etag, f"W/{etag}", f'"other", {etag}', "*"):
        response = planet.tile(name, headers={"If-None-Match": held})
        assert (response.status_code, response.content, response.headers["etag"]) == (304, b"", etag)
    assert planet.tile(name, headers={"If-None-Match": '"other"'}).content == tile.content


def test_a_move_changes_the_etags_of_the_tiles_over_it_and_no_others(server):
    planet = server.planet()
    held = {name: {"If-None-Match": planet.tile(name).headers["etag"]} for name in OVER_SAHARA + ELSEWHERE}
    planet.move("flag", *SAHARA)
    statuses = {name: planet.tile(name, headers=headers).status_code for name, headers in held.items()}
    assert statuses == dict.fromkeys(OVER_SAHARA, 200) | dict.fromkeys(ELSEWHERE, 304)


def test_planets_never_get_each_others_tiles(server):
    """The two that are played have the same seed and reach the same version."""
    untouched, flagged, dug = planets = [server.planet(seed=7, density=0.16) for _ in range(3)]
    before = [untouched.tile(name).content for name in OVER_SAHARA]
    flagged.move("flag", *SAHARA)
    dug.move("reveal", *SAHARA)
    for name in OVER_SAHARA:
        assert len({planet.tile(name).content for planet in planets}) == 3
    assert [untouched.tile(name).content for name in OVER_SAHARA] == before


@pytest.mark.parametrize(
    ("last", "beyond"),
    [
        ("mid/97/48.png", ["mid/98/48.png", "mid/97/49.png", "mid/-1/0.png", "mid/1.5/0.png", "mid/0/0.bin"]),
        ("close/97/48.bin", ["close/98/48.bin", "close/97/49.bin", f"close/{'9' * 5000}/0.bin", "close/0/0.png"]),
        ("overview/1/48/24.png", ["overview/1/49/24.png", "overview/1/48/25.png", "overview/0/0/0.png"]),
        ("overview/7/0/0.png", ["overview/7/1/0.png", "overview/8/0/0.png", "overview/999999/0/0.png"]),
    ],
)
def test_there_are_no_tiles_past_the_last(planet, last, beyond):
    assert planet.tile(last).status_code == 200
    for name in beyond:
        assert_refused(planet.tile(name, headers={"If-None-Match": "*"}), 404)
