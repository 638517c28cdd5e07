"""Grids that are fitted to land for which the planet's grid is too coarse."""

import json

import fiona
import numpy as np
import pytest
import rasterio
import shapely
from rasterio import warp
from shapely import Point, Polygon, box

from harness.commands import output_of
from harness.maps import collection, saved
from harness.masks import cells_of
from harness.reference.gdal import exported_and_expected
from terrasweep import LandMask, TerrasweepError
from terrasweep.grid import MAX_WIDTH, Grid
from terrasweep.landbuild.bounds import Bounds
from terrasweep.landbuild.fitting import MARGIN, Frame
from terrasweep.landbuild.rings import rings_of
from terrasweep.world.maskfile import MaskFile, earth_folder

COUNTRIES = earth_folder() / "natural-earth/ne_10m_admin_0_countries.zip"
MANHATTAN = Polygon([(-74.019, 40.701), (-73.972, 40.711), (-73.907, 40.873), (-73.927, 40.878), (-74.012, 40.756)])
ACROSS_THE_DATE_LINE = [box(179.98, -16.82, 180, -16.8), box(-180, -16.81, -179.99, -16.79)]
LANDS = {
    "Manhattan": ([MANHATTAN], 1_000_000),
    "a courtyard": ([Point(2.3358, 48.8606).buffer(2e-4).difference(Point(2.3358, 48.8606).buffer(1e-4))], 10_000),
    "across the date line": (ACROSS_THE_DATE_LINE, 10_000),
    "just east of the date line": ([box(-179.999, 51, -179.99, 51.01)], 10_000),
    "up to the north pole": ([Polygon([(10, 89.999), (10.5, 90), (11, 89.9992)])], 10_000),
    "near the south pole": ([box(-30, -89.9, -29, -89.899)], 10_000),
    "far apart": ([box(0, 0, 0.003, 0.002), box(0.4, 0.01, 0.402, 0.013)], 2_000),
    "one cell": ([box(0.0001, 0.0001, 0.0002, 0.0002)], 1),
}


@pytest.fixture
def build(run, out, tmp_path):
    def build(shapes, target, *options):
        ending = run("--land", saved(tmp_path / "land.geojson", collection(shapes)), "--target-cells", target, *options)
        assert ending.status == 0, ending.errors
        return LandMask.load(out), ending.output

    return build


@pytest.fixture
def agrees_with_gdal(out, tmp_path):
    def agrees_with_gdal(shapes):
        output_of("export", "--land", out, "--out", tmp_path / "mask.tif")
        exported, expected = exported_and_expected(tmp_path / "mask.tif", shapes)
        return exported.any() and np.array_equal(exported, expected)

    return agrees_with_gdal


@pytest.mark.parametrize(("shapes", "target"), LANDS.values(), ids=LANDS)
def test_small_land_reaches_its_target_in_the_right_place_with_water_at_the_sides(
    build, agrees_with_gdal, shapes, target
):
    land, _ = build(shapes, target)
    assert land.grid.is_fitted
    assert target <= land.land_cells <= 1.05 * target + 3
    assert agrees_with_gdal(shapes)
    columns = cells_of(land).any(axis=0).nonzero()[0]
    assert MARGIN <= columns[0] <= columns[-1] < land.width - MARGIN
    assert (land.box.x, land.box.w) == (columns[0], columns[-1] + 1 - columns[0])
    assert land.width - land.box.w < 512 + 2 * MARGIN + 2


@pytest.mark.parametrize(("name", "target"), [("Vatican", 10_000), ("Malta", 1_000_000)])
def test_a_small_country_is_as_gdal_draws_it(run, out, agrees_with_gdal, name, target):
    assert run("--land", COUNTRIES, "--where", f"NAME={name}", "--target-cells", target).status == 0
    assert target <= LandMask.load(out).land_cells <= 1.05 * target
    with fiona.open(f"zip://{COUNTRIES}") as countries:
        (country,) = countries.filter(where=f"NAME = '{name}'")
    assert agrees_with_gdal([shapely.geometry.shape(country.geometry)])


def test_a_huge_export_leaves_out_its_tiles_of_water_and_reads_the_same(build, agrees_with_gdal, tmp_path, monkeypatch):
    monkeypatch.setattr("terrasweep.landbuild.geotiff._SPARSE_FROM_CELLS", 2**20)
    shapes = [box(0, 0, 0.003, 0.002), box(0.03, 0.4, 0.032, 0.403)]
    build(shapes, 2_000)
    assert agrees_with_gdal(shapes)
    with rasterio.open(tmp_path / "mask.tif") as tiff:
        assert tiff.get_tag_item("BLOCK_OFFSET_0_4", "TIFF", 1) is None


@pytest.mark.parametrize("latitude", [0, 40.8, -65, 89])
def test_cells_are_square_on_the_ground(latitude):
    grid = Frame.around(rings_of([box(5, latitude, 5.02, latitude + 0.01)]), []).grid(7.5)
    longitudes, latitudes = grid.to_degrees(
        grid.width / 2 + np.array([0, 1, 0]), grid.height / 2 + np.array([0, 0, -1])
    )
    flat = f"+proj=aeqd +lon_0={longitudes[0]} +lat_0={latitudes[0]} +datum=WGS84"
    metres = warp.transform("EPSG:4326", flat, longitudes, latitudes)
    np.testing.assert_allclose(metres, [[0, 7.5, 0], [0, 0, 7.5]], atol=0.001)


def test_any_frame_has_a_sound_grid_at_its_finest_and_its_coarsest():
    rng = np.random.default_rng(1)
    for _ in range(500):
        width, height = 10 ** rng.uniform(-7, (2.5, 2.2))
        west, south = rng.uniform(-180, 180), rng.choice([-90, 90 - height, rng.uniform(-90, 90 - height)])
        frame = Frame(Bounds(west, south, west + width, south + height), south + height / 2)
        for side in (frame.least_side, frame.greatest_side) if frame.least_side <= frame.greatest_side else ():
            grid = frame.grid(side)
            left, right = (grid.cell_at(x, frame.latitude).x for x in (west, west + width))
            assert MARGIN - 1 <= left <= right <= grid.width - MARGIN
            assert grid.placement.south <= south <= south + height <= grid.placement.north + 1e-12


def test_the_planets_grid_serves_for_as_long_as_it_can(run, out, tmp_path, monkeypatch):
    monkeypatch.setattr("terrasweep.landbuild.sizing.MAX_WIDTH", 2048)
    land = saved(tmp_path / "land.geojson", collection([box(0, 0, 20 * 360 / 2048, 30 * 360 / 2048)]))
    for target, version in [(600, 1), (601, 2)]:
        assert run("--land", land, "--target-cells", target).status == 0
        info = json.loads((out / "land.json").read_text())
        assert (info["format"], "placement" in info) == (version, version == 2)


def test_the_grid_fits_what_the_bounds_keep_and_lakes_are_cut_on_both_sides_of_the_date_line(
    build, agrees_with_gdal, tmp_path
):
    lakes = [box(179.997, 65.002, 180, 65.004), box(-180, 65.003, -179.996, 65.006)]
    file = saved(tmp_path / "lakes.geojson", collection(lakes))
    land, _ = build([box(-180, 60, 180, 70)], 20_000, "--lakes", file, "--bounds", "179.99,65,-179.98,65.01")
    assert (land.width, land.height) == (512, 512)
    kept = [box(179.99, 65, 180, 65.01), box(-180, 65, -179.98, 65.01)]
    assert agrees_with_gdal(shapely.difference(kept, lakes))


def test_the_summary_says_where_the_land_is_and_how_large_a_cell(build):
    _, said = build(ACROSS_THE_DATE_LINE, 10_000)
    assert "from 16.820°S to 16.790°S, and from 179.980°E east to 179.990°W." in said
    assert "fitted to it, with cells 26.5 m square." in said


def test_land_that_no_grid_gives_enough_is_refused_with_the_most(refused, tmp_path):
    specks = saved(tmp_path / "specks.geojson", collection([box(0, 0, 0.01, 0.01), box(100, 0, 100.01, 0.01)]))
    refused(["262,144×256", "of the 5,000 wanted", "--bounds"], "--land", specks, "--target-cells", 5000)
    cap = saved(tmp_path / "cap.geojson", collection([box(-180, -90, 180, -90 + 360 / MAX_WIDTH)]))
    refused(["262,144×131,072", "only 262,144 cells"], "--land", cap, "--target-cells", 300_000, "--long-edges", "flat")


def test_the_hash_covers_the_placement(build, out):
    land, _ = build([MANHATTAN], 10_000)
    info = json.loads((out / "land.json").read_text())
    assert MaskFile.read(out).info.grid == land.grid != Grid(land.width)
    moved = info["placement"] | {"west": -75.0}
    for change, cause in [
        ({"placement": moved}, "SHA-256 differs"),
        ({"placement": moved | {"north": 91}}, "a box on Earth"),
        ({"format": 1}, "format 1 has none"),
        ({"height": 300}, "cannot be 300 high"),
    ]:
        (out / "land.json").write_text(json.dumps(info | change))
        with pytest.raises(TerrasweepError, match=cause):
            LandMask.load(out)
