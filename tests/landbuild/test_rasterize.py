from pathlib import Path

import numpy as np
import pytest
import rasterio.features
from hypothesis import given, settings
from hypothesis import strategies as st
from rasterio.transform import Affine
from shapely import GeometryCollection, LineString, MultiPolygon, Point, Polygon, box

from harness.masks import cells_of
from harness.programs import fiona
from harness.reference.scanline import naive_rasterize
from terrasweep import LandMask, TerrasweepError
from terrasweep.grid import Grid
from terrasweep.landbuild import rasterize
from terrasweep.landbuild.rings import rings_of
from terrasweep.landbuild.scan import Coasts, Scan
from terrasweep.landbuild.sources import read_layer

NATURAL_EARTH = Path(__file__).parents[2] / "data" / "natural-earth"
CELL = 360 / 512
REACHES = [90, 70, 40, 60, 25, 15, 8, 4]


def natural_earth(scale):
    fiona()
    for layer in ("land", "lakes"):
        yield list(read_layer(NATURAL_EARTH / f"ne_{scale}_{layer}.zip").rings.to_polygons())


def degrees(x, y):
    """From cells of a grid 512 wide. Exact for halves, so a point can lie on a cell's centre."""
    return x * CELL - 180, 90 - y * CELL


def cell_box(left, top, right, bottom):
    return box(*degrees(left, bottom), *degrees(right, top))


def gdal(land, lakes, width):
    burns = [(polygon, 1) for polygon in land] + [(polygon, 0) for polygon in lakes]
    transform = Affine(360 / width, 0, -180, 0, -360 / width, 90)
    return rasterio.features.rasterize(burns, (width // 2, width), transform=transform, dtype="uint8")


@pytest.mark.parametrize("width", [512, 2048])
def test_no_bit_differs_from_gdal_on_the_110m_files(width):
    land, lakes = natural_earth("110m")
    assert np.count_nonzero(cells_of(rasterize(land, lakes, width)) != gdal(land, lakes, width)) == 0


@pytest.mark.parametrize("threads", [1, 3])
def test_any_number_of_threads_gives_gdals_bits(threads, monkeypatch):
    monkeypatch.setattr("terrasweep.kernels.threads.THREADS", threads)
    (land, lakes), grid = natural_earth("110m"), Grid(5632)
    mask = LandMask.from_rows(grid, Scan(Coasts.of(rings_of(land), [rings_of(lakes)]), grid).rows(threads))
    assert np.count_nonzero(cells_of(mask) != gdal(land, lakes, grid.width)) == 0


@pytest.mark.parametrize(("scale", "width", "cells"), [("110m", 2048, 693_277), ("10m", 79_360, 1_033_702_612)])
def test_natural_earth_has_the_reference_count_of_land_cells(scale, width, cells):
    mask = rasterize(*natural_earth(scale), width)
    assert (mask.width, mask.height, mask.land_cells) == (width, width // 2, cells)


anywhere = st.tuples(st.floats(-250, 250), st.floats(-130, 130))
on_centres_and_corners = st.builds(lambda x, y: degrees(x / 2, y / 2), st.integers(-20, 1044), st.integers(-20, 532))
crowded_centres = st.builds(lambda x, y: degrees(x + 0.5, y + 0.5), st.integers(58, 70), st.integers(0, 12))
rings = st.one_of(
    st.lists(points, min_size=3, max_size=8) for points in (anywhere, on_centres_and_corners, crowded_centres)
)
polygons = st.builds(Polygon, rings, st.lists(rings, max_size=2))
shapes = polygons | st.builds(MultiPolygon, st.lists(polygons, max_size=3))
geometries = shapes | st.builds(GeometryCollection, st.lists(shapes | st.builds(LineString, rings), max_size=3))


@settings(max_examples=80)
@given(st.lists(geometries, max_size=3), st.lists(geometries, max_size=2), st.sampled_from([512, 1536]))
def test_any_polygons_however_twisted_fill_as_in_the_twin(land, lakes, width):
    mask, expected = rasterize(land, lakes, width), naive_rasterize(land, lakes, width)
    np.testing.assert_array_equal(cells_of(mask), expected)
    assert mask.land_cells == expected.sum()


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.sampled_from([512, 1536]))
def test_random_polygons_without_ties_fill_as_in_gdal(seed, width):
    # From numpy, as hypothesis favours the round numbers that make ties.
    rng = np.random.default_rng(seed)

    def scribble():
        centre, reach = rng.uniform((-190, -95), (190, 95)), 10 ** rng.uniform(-0.5, 2.3)
        shell, *holes = (
            centre + rng.uniform(-reach, reach, (rng.integers(3, 30), 2)) for _ in range(rng.integers(1, 4))
        )
        return Polygon(shell, holes)

    land, lakes = [scribble() for _ in range(8)], [scribble() for _ in range(3)]
    # A ring at a time, as GDAL makes land where two holes overlap, and has no islands in lakes.
    expected = naive_rasterize(land, lakes, width, lambda ring, width: gdal([Polygon(ring)], [], width) == 1)
    assert np.count_nonzero(cells_of(rasterize(land, lakes, width)) != expected) == 0


@pytest.mark.parametrize("seed", range(12))
def test_lakes_islands_and_ponds_within_each_other_fill_as_in_the_twin(seed):
    rng = np.random.default_rng(seed)

    def square(reach):
        return box(*rng.uniform(-reach, -reach / 3, 2), *rng.uniform(reach / 3, reach, 2))

    shapes = [Polygon(square(reach).exterior, [square(reach / 6).exterior][: n % 3]) for n, reach in enumerate(REACHES)]
    land, lakes = shapes[::2], shapes[1::2]
    np.testing.assert_array_equal(cells_of(rasterize(land, lakes, 512)), naive_rasterize(land, lakes, 512))


def test_a_polygon_that_crosses_each_row_hundreds_of_times_fills_as_in_the_twin():
    scribble = [Polygon(np.random.default_rng(1).uniform((-180, -90), (180, 90), (2000, 2)))]
    np.testing.assert_array_equal(cells_of(rasterize(scribble, [], 512)), naive_rasterize(scribble, [], 512))


def test_an_edge_through_cell_centres_takes_them_on_the_north_and_east():
    cells = cells_of(rasterize([cell_box(10.5, 20.5, 12.5, 22.5)], [], 512))
    assert np.argwhere(cells).tolist() == [[20, 11], [20, 12], [21, 11], [21, 12]]


SQUARE, OVERLAPPING, INNER = cell_box(0, 0, 10, 10), cell_box(5, 0, 15, 10), cell_box(2, 2, 4, 4)
WITH_HOLE = Polygon(SQUARE.exterior, [INNER.exterior])
LAKE, TILES = cell_box(1, 1, 9, 9), range(0, 10, 2)
COUNTS = {
    "nothing": ([], [], 0),
    "only lakes": ([], [SQUARE], 0),
    "no area": ([Polygon(), GeometryCollection(), Point(0, 0), SQUARE.exterior], [], 0),
    "overlapping parts unite": ([MultiPolygon([SQUARE, OVERLAPPING])], [], 150),
    "nested collections": ([GeometryCollection([SQUARE, GeometryCollection([MultiPolygon([OVERLAPPING])])])], [], 150),
    "a hole stays a hole": ([WITH_HOLE], [], 96),
    "another polygon fills a hole": ([INNER, WITH_HOLE], [], 100),
    "overlapping lakes unite": ([SQUARE], [OVERLAPPING, OVERLAPPING], 50),
    "an island in a lake": ([SQUARE], [WITH_HOLE], 4),
    "holes that overlap": ([Polygon(SQUARE.exterior, [INNER.exterior, cell_box(3, 3, 5, 5).exterior])], [], 93),
    "a hole in a hole": ([Polygon(SQUARE.exterior, [cell_box(1, 1, 5, 5).exterior, INNER.exterior])], [], 84),
    "a hole that sticks out": ([Polygon(SQUARE.exterior, [OVERLAPPING.exterior])], [], 50),
    "land wholly in a lake": ([SQUARE, INNER], [LAKE], 40),
    "a pond on it": ([SQUARE, INNER], [LAKE, cell_box(2.2, 2.2, 2.8, 2.8)], 39),
    "an islet in that pond": ([SQUARE, INNER, cell_box(2.4, 2.4, 2.6, 2.6)], [LAKE, cell_box(2.2, 2.2, 2.8, 2.8)], 40),
    "another lake over half of it": ([SQUARE, INNER], [LAKE, cell_box(3, 0, 30, 30)], 16),
    "an island of two tiles": ([SQUARE, INNER, cell_box(4, 2, 6, 4)], [LAKE], 44),
    "tiles of the mainland under a lake": ([cell_box(x, y, x + 2, y + 2) for x in TILES for y in TILES], [LAKE], 36),
    "a bow-tie": ([Polygon([degrees(0, 0), degrees(20, 10), degrees(0, 10), degrees(20, 0)])], [], 100),
    "past the date line is cut, not wrapped": ([cell_box(510, 0, 520, 10)], [], 20),
    "larger than the map": ([box(-1e6, -1e6, 1e6, 1e6)], [], 512 * 256),
}


@pytest.mark.parametrize(("land", "lakes", "cells"), COUNTS.values(), ids=COUNTS)
def test_plain_shapes_cover_the_cells_they_should(land, lakes, cells):
    assert rasterize(land, lakes, 512).land_cells == cells


@pytest.mark.parametrize("coordinate", [float("nan"), float("inf"), 1e300])
def test_a_coordinate_that_is_no_place_is_refused(coordinate):
    with np.errstate(invalid="ignore"):
        polygon = Polygon([(0, 0), (10, 0), (5, coordinate)])
    with pytest.raises(TerrasweepError, match="NaN, infinite or far too large"):
        rasterize([polygon], [], 512)


@pytest.mark.parametrize("width", [0, 256, 1000, 512.0, "512"])
def test_a_bad_width_is_refused(width):
    with pytest.raises(TerrasweepError, match="The width must be"):
        rasterize([SQUARE], [], width)
