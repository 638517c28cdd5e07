"""`--layer`, `--where` and `--bounds`."""

import pytest
from shapely import Point, box

from harness.maps import DRIVERS, collection, feature, patched, saved, without, written, zipped

A, B, C = box(0, 0, 20, 20), box(30, 0, 50, 20), box(60, 0, 80, 20)
POND = box(35, 5, 40, 10)


def geopackage(folder, **layers):
    for name, shape in layers.items():
        written(folder / "map.gpkg", [shape], layer=name)
    return folder / "map.gpkg"


def archive(folder, **layers):
    return zipped(*(written(folder / f"{name}.shp", [shape]) for name, shape in layers.items()), folders=["data/"])


CONTAINERS = [geopackage, archive, lambda folder, **layers: zipped(geopackage(folder, **layers))]


@pytest.mark.parametrize("make", CONTAINERS, ids=["GeoPackage", "zip", "zipped GeoPackage"])
def test_several_layers_are_listed_until_one_is_chosen_from_every_file(refused, gives, tmp_path, make):
    (tmp_path / "water").mkdir()
    land, lakes = make(tmp_path, reefs=A, Coast=B), make(tmp_path / "water", reefs=B, Coast=POND)
    refused([land, "several layers", "reefs", "Coast", "--layer"], "--land", land)
    refused([land, "no layer shore", "reefs", "Coast", "--layer"], "--land", land, "--layer", "shore")
    gives([B], land, "--lakes", lakes, "--layer", "coast", lakes=[POND])


def test_layers_of_one_name_are_told_apart_by_their_folders(refused, gives, tmp_path):
    file = zipped(written(tmp_path / "land.shp", [A]), folders=["2020/", "2024/"])
    refused(["2020/land.shp, 2024/land.shp", "--layer"], "--land", file, "--layer", "land")
    gives([A], file, "--layer", "2024/land")


@pytest.mark.parametrize("name", ["coast.json", "coast.GeoJSONL"])
def test_geojson_under_another_suffix_is_a_layer_of_its_zip_and_other_json_is_not(refused, gives, tmp_path, name):
    coast, notes = saved(tmp_path / name, feature(B), "utf-8-sig"), saved(tmp_path / "notes.json", {"title": "Coast"})
    gives([B], zipped(notes, coast))
    file = zipped(notes, coast, written(tmp_path / "reefs.shp", [A]))
    refused([f"(reefs.shp, {name})", "--layer"], "--land", file, "--width", 512)
    gives([B], file, "--layer", "coast")


def test_layers_within_a_layer_of_a_zip_are_chosen_by_a_second_name(refused, gives, tmp_path):
    file = zipped(geopackage(tmp_path, reefs=A, coast=B), saved(tmp_path / "ponds.json", feature(POND)))
    refused([file, "(coast, reefs), so choose with another --layer"], "--land", file, "--layer", "map")
    gives([B], file, "--layer", "map", "--layer", "coast")


def test_a_file_without_layers_may_stand_beside_one_with_them_but_the_name_must_fit_one(refused, gives, tmp_path):
    lakes = saved(tmp_path / "ponds.json", collection([POND]))
    land = geopackage(tmp_path, reefs=A, coast=B)
    gives([B], land, "--lakes", lakes, "--layer", "coast", lakes=[POND], notice=f"In {lakes}, the only layer is ponds")
    refused([lakes, "no layer coast", "--layer"], "--land", lakes, "--layer", "coast")
    gives([POND], lakes, "--layer", "ponds")


ROWS = [
    {"NAME": "Côte d'Ivoire", "rank": 1, "area": 2.0},
    {"NAME": "a=b, c", "rank": 2, "area": 2.0},
    {"NAME": "Chad", "rank": 2, "area": 0.5},
]


@pytest.fixture
def countries(tmp_path):
    return written(tmp_path / "land.shp", [A, B, C], rows=ROWS)


@pytest.mark.parametrize("suffix", DRIVERS)
def test_where_picks_land_in_every_format_and_leaves_lakes_alone(gives, tmp_path, suffix):
    land, lakes = written(tmp_path / f"land{suffix}", [A, B, C], rows=ROWS), written(tmp_path / "lakes.shp", [POND])
    gives([B, C], land, "--lakes", lakes, "--where", "RANK=2", lakes=[POND])


@pytest.mark.parametrize(
    ("conditions", "picked"),
    [
        (["name=Co\N{COMBINING CIRCUMFLEX ACCENT}te d'Ivoire"], [A]),
        (["NAME=a=b, c"], [B]),
        (["area=2"], [A, B]),
        (["NAME=Chad", "name=a=b, c"], [B, C]),
        (["rank=2", "area=2"], [B]),
    ],
)
def test_values_of_one_field_add_up_and_fields_narrow_down(gives, countries, conditions, picked):
    gives(picked, countries, *(f"--where={condition}" for condition in conditions))


def test_accents_match_in_a_shapefile_that_has_lost_its_encoding(gives, countries):
    gives([A], without(countries, ".cpg"), "--where", "NAME=Côte d'Ivoire")


def test_a_field_with_no_name_leaves_the_others_as_they_are(gives, countries):
    patched(countries.with_suffix(".dbf"), 32, bytes(4))
    gives([B, C], countries, "--where", "rank=2")


def test_a_value_or_a_file_that_matches_nothing_beside_one_that_does_gets_a_notice(gives, countries, tmp_path):
    gives([C], countries, "--where", "NAME=Chad", "--where", "NAME=Mali", notice="matches --where NAME=Mali")
    other = saved(tmp_path / "other.json", feature(A, NAME="Mali"))
    gives([C], other, "--land", countries, "--where", "NAME=Chad", notice=f"In {other}, no feature matches")


@pytest.mark.parametrize(
    ("conditions", "cause"),
    [
        (["NAME=chad"], "nearest values are Chad"),
        (["COUNTRY=Chad"], "no field COUNTRY for --where, only NAME, rank, area"),
        (["NAME=Chad", "rank=1"], "every --where at once"),
    ],
)
def test_a_where_that_picks_nothing_is_refused(refused, countries, conditions, cause):
    refused([countries, cause], "--land", countries, *(f"--where={condition}" for condition in conditions))


def test_a_where_that_picks_only_a_point_is_refused(refused, tmp_path):
    file = saved(tmp_path / "land.json", [feature(A, town=False), feature(Point(0, 0), town=True)])
    refused("no polygons that match --where, only 1 point", "--land", file, "--where", "town=true")


LAND = [box(-180, -40, -100, 40), box(-20, -40, 20, 40), box(100, -40, 180, 40)]


@pytest.mark.parametrize(
    ("bounds", "kept"),
    [
        ("-10,-5,110,50", [box(-10, -5, 20, 40), box(100, -5, 110, 40)]),
        ("170, 0, -160, 10", [box(170, 0, 180, 10), box(-180, 0, -160, 10)]),
        ("170,0,200,10", [box(170, 0, 180, 10), box(-180, 0, -160, 10)]),
        ("350,0,10,10", [box(-10, 0, 10, 10)]),
        ("-180,-90,180,90", LAND),
    ],
)
def test_bounds_keep_only_the_land_inside(gives, tmp_path, bounds, kept):
    ending = gives(kept, saved(tmp_path / "land.json", collection(LAND)), "--bounds", bounds)
    assert f"Of {len(kept)} land polygon" in ending.output


def test_a_target_counts_only_the_land_inside_the_bounds(run, tmp_path):
    file = saved(tmp_path / "land.json", collection([box(-180, -90, 180, 90)]))
    ending = run("--land", file, "--bounds", "0,0,90,90", "--target-cells", 65_536)
    assert "a 1,024×512 grid with 65,536 land cells" in ending.output


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        *[(f"--bounds={text}", "four numbers") for text in ("", "1,2,3", "a,b,c,d", "1,5,2,5,3,5,4,5")],
        *[(f"--bounds={text}", "south must be below") for text in ("0,10,5,0", "0,100,5,120", "0,nan,5,9")],
        *[(f"--bounds={text}", "two longitudes") for text in ("5,0,5,9", "-180,0,360,9", "1e6,0,2e6,9", "nan,0,5,9")],
        ("--bounds=40,0,50,10", "land.json inside --bounds"),
        *[(f"--where={text}", "FIELD=VALUE") for text in ("Chad", "=Chad")],
    ],
)
def test_a_bad_choice_is_refused(refused, tmp_path, option, cause):
    refused(cause, "--land", saved(tmp_path / "land.json", collection(LAND)), option)
