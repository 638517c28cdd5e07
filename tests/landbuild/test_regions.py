"""`--regions`, `--title` and `--credit`, on maps that take nothing from Earth."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
import shapely
from shapely import box

from harness.atlases import regions_of
from harness.maps import beside, feature, projected, saved, without, written
from harness.masks import cells_of
from terrasweep import LandMask
from terrasweep.landbuild import rasterize
from terrasweep.landbuild.custom import build, goals
from terrasweep.landbuild.districts import build as districts_build
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.maskfile import MaskFile

CELL = 360 / 512


def cells(x, y, w, h):
    """A box on whole cells of the narrowest grid, counted east and north from 0°, 0°."""
    return box(x * CELL, y * CELL, (x + w) * CELL, (y + h) * CELL)


WEST, EAST = cells(0, 0, 20, 10), cells(20, 0, 30, 10)


@pytest.fixture
def file_of(tmp_path):
    def file_of(*features, name="regions.json"):
        """Each is a shape with its name, or with all its fields."""
        rows = [feature(shape, **(own if isinstance(own, dict) else {"name": own})) for shape, own in features]
        return saved(tmp_path / name, {"type": "FeatureCollection", "features": rows})

    return file_of


@pytest.fixture
def sizes(run, out):
    def sizes(file, *options, notices=()):
        """Builds, expects just these notices, and returns each region's cells by its name."""
        status, _, errors = run("--regions", file, "--width", 512, *options)
        assert (status, errors.count("\n")) == (0, len(notices)), errors
        assert all(notice in errors for notice in notices), errors
        return {each.name: each.land_cells for each in LandMask.load(out).atlas.countries.values()}

    return sizes


def districts_in(folder):
    return DistrictFile.read(folder).decode(MaskFile.read(folder).info, LandMask.load(folder))


def test_each_cell_is_in_the_feature_that_holds_it_and_each_district_in_one_region(sizes, file_of, out):
    dots = shapely.multipoints(np.random.default_rng(1).uniform((-150, -70), (150, 70), (9, 2)))
    frame = box(-170, -80, 170, 80)
    shapes = shapely.intersection(shapely.get_parts(shapely.voronoi_polygons(dots, extend_to=frame)), frame)
    assert list(sizes(file_of(*zip(shapes, "IHGFEDCBA", strict=True)))) == list("ABCDEFGHI")
    land, districts = LandMask.load(out), districts_in(out)
    expected = sum(cells_of(rasterize([shape], [], 512)) * (9 - n) for n, shape in enumerate(shapes))
    np.testing.assert_array_equal((regions_of(land) >> 4) * cells_of(land), expected)
    numbers = np.hstack([districts.numbers_in(chunk) for chunk in land.plane.chunks()])
    np.testing.assert_array_equal(districts.countries[numbers], expected)
    names = [districts.name_of(number) for number in range(1, len(districts) + 1)]
    assert len(set(names)) == len(names) > 9
    assert [name[0] for name in names] == ["-ABCDEFGHI"[number] for number in districts.countries[1:]]
    assert land.atlas.has_regions


def test_where_regions_overlap_the_smaller_wins_whatever_their_order(sizes, file_of):
    pair = [(WEST, "County"), (cells(2, 2, 4, 5), "City")]
    for features in (pair, pair[::-1]):
        assert sizes(file_of(*features), notices=["overlap on 20 land cells"]) == {"City": 20, "County": 180}


def test_land_beside_the_regions_joins_the_nearest_and_land_far_off_is_in_none(sizes, file_of, out):
    land = file_of((cells(-3, 0, 53, 10), ""), (cells(100, 0, 10, 7), ""), name="land.json")
    regions = file_of((cells(0, 0, 18, 10), "West"), (cells(22, 0, 28, 10), "East"), (cells(95, 0, 3, 3), "Sunk"))
    notices = ["70 land cells lay just outside", "no region is near 70 land cells (12%)", "no land cell (Sunk)"]
    assert sizes(regions, "--land", land, notices=notices) == {"East": 300, "West": 230}
    districts = districts_in(out)
    assert {districts.name_of(number) for number in (1, 2, 3)} == {"East", "West", "Open land"}


def test_repeated_names_are_one_region_until_a_second_field_tells_them_apart(sizes, file_of):
    file = file_of((WEST, {"NAME": "Lake", "st": "OH"}), (EAST, {"NAME": "Lake", "st": "IN"}))
    assert sizes(file, notices=["share a name are one region (Lake)"]) == {"Lake": 500}
    assert sizes(file, "--name-field=name", "--name-field=ST") == {"Lake, IN": 300, "Lake, OH": 200}
    assert sizes(file, "--where=st=OH") == {"Lake": 200}
    assert sizes(file_of((shapely.MultiPolygon([WEST, cells(30, 0, 2, 2)]), "Isles"))) == {"Isles": 204}


def test_names_are_tidied_and_ids_are_distinct_and_safe_in_an_address(sizes, file_of, out):
    names = [" Val-d'Oise\n", "Val d Oise", "val doise", "東京", "Co\u0302te / Or\0", "None", 75, None, {}, "\u200b"]
    file = file_of(*((cells(3 * n, 0, 3, 3), name) for n, name in enumerate(names)))
    sizes(file, notices=["Unnamed is made of 3 features with no name"])
    assert {each.name: each.id for each in LandMask.load(out).atlas.countries.values()} == {
        "75": "75",
        "Côte / Or": "cote-or",
        "None": "none",
        "Unnamed": "unnamed",
        "Val d Oise": "val-d-oise",
        "Val-d'Oise": "val-doise_6",
        "val doise": "val-doise_7",
        "東京": "region_8",
    }


def test_numbers_and_lists_are_names_as_a_person_writes_them(sizes, file_of, tmp_path):
    assert sizes(file_of((WEST, ["Bozen", None, "Bolzano"]), (EAST, 7.5))) == {"7.5": 300, "Bozen, Bolzano": 200}
    wards = written(tmp_path / "wards.shp", [WEST, EAST], "EPSG:4326", rows=[{"ward": 10.0}, {"ward": 2.0}])
    assert list(sizes(wards, "--name-field=ward").items()) == [("2", 300), ("10", 200)]


def test_regions_are_in_the_order_of_their_names_in_any_script(sizes, file_of):
    names = ["Kraków", "Łódź", "Lublin", "Ward 2", "ward 10", *map(chr, range(0x410, 0x41B))]
    assert list(sizes(file_of(*((cells(3 * n, 0, 3, 3), name) for n, name in enumerate(names[::-1]))))) == names


def test_features_with_no_polygon_are_named_unless_they_only_mark_a_region(sizes, file_of, run):
    dot, line = shapely.Point(1, 1), shapely.LineString([(1, 1), (2, 2)])
    file = file_of((WEST, "West"), (dot, "West"), (dot, "Town"), (line, "Road"), (None, "Void"))
    for land in ([], ["--land", file_of((WEST, ""), name="land.json")]):
        assert sizes(file, *land, notices=["no polygon are not regions (Road, Town, Void)"]) == {"West": 200}
        assert "Skipped 1 line, 1 null or empty geometry, 2 points." in run("--regions", file, *land, "--width=512")[1]


def test_a_neighbour_that_grazes_the_land_is_named_and_a_files_own_where_leaves_it_out(sizes, file_of):
    land = file_of((cells(0, 0, 21, 10), "Home"), (cells(90, 0, 9, 9), "Away"), name="land.json")
    file = file_of((WEST, {"name": "Ours", "flag": "A"}), (EAST, {"name": "Theirs", "flag": "B"}))
    home = ["--land", land, "--where=name=Home"]
    assert sizes(file, *home, notices=["1 region got under 5% of its area (Theirs)"]) == {"Ours": 200, "Theirs": 10}
    assert sizes(f"{file},where=flag=A", *home, notices=["10 land cells lay just outside"]) == {"Ours": 210}
    assert sizes(f"{file},where=flag=A", "--where=flag=B") == {"Ours": 200, "Theirs": 300}
    assert sizes(file, "--lakes", f"{file},where=flag=A", notices=["no land cell (Ours)"]) == {"Theirs": 300}


def test_crs_and_layer_may_be_meant_for_the_regions_alone(sizes, file_of, tmp_path):
    land, rows = file_of((WEST | EAST, ""), name="land.json"), [{"name": "A"}, {"name": "B"}]
    file = without(written(tmp_path / "own.shp", projected([WEST, EAST], "EPSG:3857"), "EPSG:3857", rows=rows), ".prj")
    both = {"A": 200, "B": 300}
    assert sizes(file, "--land", land, "--crs=EPSG:3857", notices=["land.json, --crs was set aside"]) == both
    assert sizes(file, "--land", f"{land},crs=EPSG:4326", "--crs=EPSG:3857") == both
    folder = tmp_path / "download"
    folder.mkdir()
    file_of((WEST, "A"), (EAST, "B"), name="download/states.geojson")
    file_of((WEST | EAST, "All"), name="download/nation.geojson")
    assert sizes(folder, "--land", land, "--layer=states", notices=["was read despite --layer"]) == both


def test_a_shapefile_gives_its_names_in_its_encoding_or_is_refused(sizes, refused, tmp_path):
    shapes = projected([WEST, EAST], "EPSG:3857")
    file = written(tmp_path / "own.shp", shapes, "EPSG:3857", rows=[{"BoroName": "Ard_che"}, {"BoroName": "Ain"}])
    table = file.with_suffix(".dbf")
    table.write_bytes(table.read_bytes().replace(b"Ard_che", "Ardèche".encode("cp1252")))
    assert sizes(beside(file, ".cpg", "1252")) == {"Ain": 300, "Ardèche": 200}
    refused(["could not be decoded", "it has no .cpg"], "--regions", without(file, ".cpg"), "--width=512")


@pytest.mark.parametrize(
    ("fields", "options", "words"),
    [
        ({}, [], "its features have no fields"),
        ({"code": "1", "label": "A"}, [], "give --name-field one of code, label"),
        ({"name_0": "A", "name_1": "B"}, [], "give --name-field one of name_0, name_1"),
        ({"name": "A"}, ["--name-field=nom"], "it has no field nom for --name-field, only name"),
        ({"name": " "}, [], "no feature has anything in name"),
        ({"name": {"en": "A"}}, [], "its field name holds an object"),
        ({"name": "A" * 101}, [], "has over 100 letters"),
        ({"name": "Ard\ufffdche"}, [], "could not be decoded"),
        ({"name": "A"}, ["--title", "T" * 41], "Give --title at most 40 characters"),
        ({"name": "A"}, ["--credit", "\x1b[2J"], "Give --credit plain text"),
    ],
)
def test_bad_names_are_refused_with_the_cause(refused, file_of, fields, options, words):
    refused(words, "--regions", file_of((WEST, fields)), "--width=512", *options)


def test_regions_off_the_land_or_too_many_are_refused(refused, sizes, file_of, monkeypatch):
    land, regions = file_of((cells(-90, 0, 9, 9), ""), name="land.json"), file_of((WEST, "A"), (EAST, "B"))
    refused(["none holds a cell", "longitudes 0 to 35.16"], "--land", land, "--regions", regions, "--width=512")
    refused("Give --regions too", "--land", land, "--name-field=name")
    refused("Give --land, or --regions")
    monkeypatch.setattr(goals, "MOST_COUNTRIES", 1)
    refused("it has 2, past the limit of 1", "--regions", regions, "--width=512")
    assert sizes(regions, "--bounds=0,0,9,9", notices=["no land cell (B)"]) == {"A": 130}


@pytest.mark.parametrize("limit", [(build, "MOST_CELLS"), (districts_build, "MOST_DISTRICTS")], ids=lambda own: own[1])
def test_a_map_too_large_for_districts_keeps_its_regions_and_no_older_files(sizes, file_of, out, monkeypatch, limit):
    file = file_of((WEST, "A"), (EAST, "B"))
    sizes(file)
    monkeypatch.setattr(*limit, 1)
    assert sizes(file, notices=["has no districts", "removed: districts.bin.gz, labels.zip"]) == {"A": 200, "B": 300}


def test_the_same_input_gives_the_same_bytes_and_a_title_changes_only_land_json(sizes, file_of, out):
    def contents(*options):
        sizes(file, *options)
        return {path.name: path.read_bytes() for path in out.iterdir()}

    file = file_of((WEST, "A"), (EAST, "B"))
    plain, titled = contents(), contents("--title", " Two\nshires ", "--credit", "© Us")
    info = json.loads(plain.pop("land.json"))
    assert json.loads(titled.pop("land.json")) == info | {"title": "Two shires", "credit": "© Us"}
    assert (plain, [source["role"] for source in info["sources"]]) == (titled, ["land", "regions"])


def test_make_land_with_regions_does_not_put_countries_in_their_place():
    with_defaults = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "build_land.py"))["with_defaults"]
    assert not any(each.startswith("--geography") for each in with_defaults(["--regions=own.zip", "--out=out"]))
