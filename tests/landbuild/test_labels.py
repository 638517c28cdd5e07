"""The labels pack: how names are placed, and what Earth's own holds."""

import gzip
import itertools
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
import shapely

from terrasweep.errors import SourceError
from terrasweep.grid import Cell, Grid
from terrasweep.landbuild.labels.layers import Layers, read_layers
from terrasweep.landbuild.labels.lines import Kind
from terrasweep.landbuild.labels.pack import label_entries
from terrasweep.landbuild.labels.placing import Label, Wish, place
from terrasweep.landbuild.towns import Town
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.label_zooms import LAST_STEP, LEVELS, NEVER, zoom_of

DATA = Path(__file__).parents[2] / "data"
SMALL = Grid(512)
FINEST = LEVELS[-1]
EGYPT, ALPS = (14, 4), (12, 2)
"""Tiles of the finest level."""


@pytest.fixture(scope="module")
def entries():
    with zipfile.ZipFile(DATA / "labels.zip") as pack:
        return {name: pack.read(name) for name in pack.namelist() if name.endswith(".gz")}


@pytest.fixture(scope="module")
def names(entries):
    tiles = (json.loads(gzip.decompress(content)) for name, content in entries.items() if name.startswith("names/"))
    return [Label(*row) for rows in tiles for row in rows]


def lines_in(entries, kind, x, y, level=FINEST):
    tile = json.loads(gzip.decompress(entries[f"lines/{level.number}/{x}/{y}.json.gz"]))
    paths = (np.reshape(moves, (-1, 2)).cumsum(axis=0) for own, _, *moves in tile["lines"] if own == kind)
    return shapely.MultiLineString([path * tile["unit"] + (x * level.side, y * level.side) for path in paths])


def cell_of(earth, lat, lon):
    return Cell(int((lon + 180) * earth.width / 360), int((90 - lat) * earth.width / 360))


def meet(one, other, step, gap):
    """The naive twin, which lays two labels out at one zoom, on each lap."""
    zoom = zoom_of(step)

    def box(label, lap):
        return np.add(label.box, [(label.x + lap) * zoom, label.y * zoom] * 2)

    left, top, right, bottom = box(one, 0) + np.array([-1, -1, 1, 1]) * (gap - 1e-6)
    boxes = (box(other, lap) for lap in (-SMALL.width, 0, SMALL.width))
    return any(west < right and left < east and north < bottom and top < south for west, north, east, south in boxes)


@pytest.mark.parametrize("seed", range(3))
def test_a_name_comes_in_as_soon_as_it_stays_clear_of_those_before_it(seed):
    chance, gap = random.Random(seed), 3
    wanted = []
    for number in range(40):
        x, start = chance.randrange(-60, 60) % SMALL.width, chance.randrange(-8, 4)
        shape = chance.randrange(20, 120), chance.randrange(-40, 40), chance.randrange(-12, 12), chance.choice((0, 40))
        end = chance.choice((start + 9, NEVER))
        wanted.append(Label(str(number), "town", 12, x, chance.randrange(80), start, end, *shape))

    expected = []
    for label in wanted:
        busy = [
            step
            for other in expected
            for step in range(max(label.start, other.start), min(label.end, other.end, LAST_STEP + 1))
            if meet(label, other, step, gap)
        ]
        start = max(busy, default=label.start - 1) + 1
        if start <= LAST_STEP and start + 2 < label.end:
            expected.append(label._replace(start=start))

    placed = [label for (label,) in place([Wish(turn, [(label, gap)]) for turn, label in enumerate(wanted)], SMALL)]
    assert 10 < len(expected) < len(wanted)
    assert placed == expected


@pytest.mark.parametrize(
    ("text", "kind", "lat", "lon", "least", "most"),
    [
        ("INDIAN OCEAN", "ocean", -25, 80, 0, 0.03),
        ("NORTH ATLANTIC OCEAN", "ocean", 30, -40, 0, 0.05),
        ("BRAZIL", "country", -10, -52, 0, 0.03),
        ("GERMANY", "country", 51, 10, 0.05, 0.2),
        ("DEMOCRATIC REPUBLIC OF THE CONGO", "country", -3, 23, 0.05, 0.3),
        ("BARBADOS", "island", 13, -59.5, 0.08, 0.5),
        ("JAMAICA", "island", 18, -77, 0.08, 0.4),
        ("JAPAN", "country", 36, 138, 0.05, 0.25),
        ("FIJI", "island", -18, 178, 0.05, 0.3),
        ("Mediterranean Sea", "sea", 35, 18, 0.05, 0.35),
        ("Sahara", "landform", 22, 8, 0.05, 0.3),
        ("Nile", "river", 24, 32, 0.1, 0.3),
        ("KANSAS", "province", 38.5, -98, 0.15, 0.5),
        ("BAVARIA", "province", 49, 11.5, 0.3, 1.5),
        ("Tokyo", "city", 35.7, 139.7, 0.05, 0.15),
        ("Cairo", "city", 30, 31, 0.05, 0.15),
        ("London", "city", 51.5, 0, 0.05, 0.15),
        ("Paris", "city", 48.9, 2.3, 0.05, 0.2),
        ("Berlin", "city", 52.5, 13.4, 0.08, 0.3),
        ("Wichita", "town", 37.7, -97.3, 0.2, 1),
        ("Alice Springs", "town", -23.7, 133.9, 0.2, 0.7),
        ("Davos", "town", 46.8, 9.8, 1, 6),
    ],
)
def test_a_known_name_comes_in_at_its_zoom(earth, names, text, kind, lat, lon, least, most):
    cell = cell_of(earth, lat, lon)
    reach = {"ocean": 2000, "landform": 1000, "town": 30, "city": 30}.get(kind, 600)
    starts = [
        label.start
        for label in names
        if label.text.replace("\n", " ") == text and label.kind == kind
        if earth.grid.distance_squared(cell, label.x, label.y) < reach**2
    ]
    assert least <= zoom_of(min(starts)) <= most


def test_countries_have_their_whole_names(names):
    countries = {label.text.replace("\n", " ") for label in names if label.kind in ("country", "island")}
    assert len(countries) > 235
    assert {"SOUTH SUDAN", "DOMINICAN REPUBLIC", "BOSNIA AND HERZEGOVINA", "UNITED STATES"} <= countries
    assert [name for name in countries if "." in name] == []


def test_the_nile_runs_unbroken_from_khartoum_to_cairo_on_the_world_map(earth, entries):
    rivers = lines_in(entries, Kind.RIVER, 0, 0, LEVELS[0])
    khartoum, cairo = (shapely.Point(cell_of(earth, *place)) for place in ((15.6, 32.5), (30.05, 31.23)))
    pixel = 1 / zoom_of(LEVELS[0].until)
    assert any(part.contains(khartoum) and part.contains(cairo) for part in shapely.get_parts(rivers.buffer(pixel)))


@pytest.mark.parametrize("tile", [EGYPT, ALPS])
def test_rivers_keep_to_the_land(earth, entries, tile):
    points = shapely.get_coordinates(shapely.segmentize(lines_in(entries, Kind.RIVER, *tile), 1))
    assert len(points) > 1000
    corners = list(itertools.product((-0.4, 0.4), repeat=2))
    for x, y in points.tolist():
        assert any(earth.plane.has(Cell(int(x + dx), int(y + dy))) for dx, dy in corners)


def test_a_border_runs_between_every_two_cells_of_different_countries(earth, entries):
    left, top = (at * FINEST.side for at in ALPS)
    chunk = Cell(left + 3 * 256, top + 3 * 256).chunk
    countries = earth.atlas.regions_in(chunk) >> COUNTRY_SHIFT
    pairs = [
        (chunk.first_cell.x + x + 1, chunk.first_cell.y + y)
        for y, x in np.argwhere((countries[:, 1:] != countries[:, :-1]) & (countries[:, 1:] * countries[:, :-1] > 0))
    ]
    inland = [(x, y + 0.5) for x, y in pairs if all(map(earth.plane.has, earth.grid.square_around(Cell(x, y), 2)))]
    assert len(inland) > 200
    assert shapely.distance(lines_in(entries, Kind.COUNTRY, *ALPS), shapely.points(inland)).max() < 0.7


def test_the_first_picture_takes_little(entries):
    assert sum(len(entries[f"{folder}/7/0/0.json.gz"]) for folder in ("lines", "names")) < 16_000


@pytest.mark.slow
def test_the_build_gives_the_same_bytes_twice_and_the_borders_that_are_shipped(earth, entries):
    around_egypt = shapely.box(*np.multiply((*EGYPT, EGYPT[0] + 1, EGYPT[1] + 1), FINEST.side))
    layers = read_layers(DATA / "natural-earth", earth.grid)
    layers = Layers(*([feature for feature in layer if feature.shape.intersects(around_egypt)] for layer in layers))
    cairo = cell_of(earth, 30.06, 31.25)
    towns = [Town("Cairo", [], 9_000_000, "Africa/Cairo", cairo, cairo, 0)]
    built = label_entries(layers, towns, earth)
    assert built == label_entries(layers, towns, earth)
    assert built.keys() == entries.keys()
    assert lines_in(built, Kind.COUNTRY, *EGYPT).length == lines_in(entries, Kind.COUNTRY, *EGYPT).length > 0


def test_a_missing_layer_is_named(tmp_path):
    with pytest.raises(SourceError, match=r"Cannot read .*ne_10m_admin_0_countries\.zip: "):
        read_layers(tmp_path, SMALL)
