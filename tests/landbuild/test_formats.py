"""One map, saved in many ways, gives one mask."""

import json
import os
import sqlite3
from contextlib import closing

import pytest
import shapely
from shapely import GeometryCollection, LineString, MultiPolygon, Point, Polygon, box
from shapely.geometry import mapping

from harness.maps import (
    DRIVERS,
    SAMPLE,
    beside,
    collection,
    feature,
    gzipped,
    polygon,
    raw_shapefile,
    renamed,
    saved,
    without,
    written,
    zipped,
)
from harness.reference.scanline import naive_rasterize

EXPECTED = naive_rasterize(SAMPLE, [], 512)
PARTS = shapely.get_parts(SAMPLE)
every_format = pytest.mark.parametrize("suffix", DRIVERS)


def linked(path):
    path.with_name("link.zip").symlink_to(zipped(path).rename(path.with_name("blob")))
    return path.with_name("link.zip")


PACKINGS = {
    "as it is": lambda path: path,
    "in upper case": lambda path: renamed(path, str.upper),
    "an odd name": lambda path: renamed(path, lambda name: f"Côte d'Ivoire! [v1.2] #1 50%? {name}"),
    "zipped in folders, in upper case": lambda path: zipped(path, folders=["día 1/maps/"], rename=str.upper),
    "gzipped": gzipped,
    "its folder": lambda path: path.parent,
    "the folder above, gzipped": lambda path: gzipped(path).parent.parent,
    "zipped on a Mac": lambda path: zipped(path, folders=["maps/", "__MACOSX/maps/._", "maps/._"]),
}


@every_format
@pytest.mark.parametrize("pack", PACKINGS.values(), ids=PACKINGS)
def test_every_format_however_named_or_zipped_gives_the_same_land(gives, tmp_path, suffix, pack):
    (folder := tmp_path / "downloads" / "coast").mkdir(parents=True)
    gives(EXPECTED, pack(written(folder / f"land{suffix}")))


SHAPEFILES = {
    "each part in its own case": lambda path: renamed(path, lambda name: name.title() if "sh" in name else name),
    "a name that is not UTF-8": lambda path: renamed(path, lambda name: os.fsdecode(b"c\xf4te ") + name),
    "a link to a zip": linked,
    "zipped with backslashes": lambda path: zipped(path, folders=["maps\\"]),
    "zipped with its metadata": lambda path: zipped(beside(path, ".json", {"title": "Coast"})),
    "no attributes": lambda path: without(path, ".dbf"),
    "no index": lambda path: without(path, ".shx"),
    "zipped with no index": lambda path: zipped(without(path, ".shx")),
    "a .prj from Notepad": lambda path: beside(path, ".prj", f"\ufeff{path.with_suffix('.prj').read_text()}\r\n"),
}


@pytest.mark.parametrize("prepare", SHAPEFILES.values(), ids=SHAPEFILES)
def test_every_form_of_a_shapefile_gives_the_same_land_and_is_left_as_it_was(gives, tmp_path, prepare):
    (folder := tmp_path / "maps").mkdir()
    file = prepare(written(folder / "land.shp"))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    gives(EXPECTED, file)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@every_format
def test_a_format_is_known_by_its_content(gives, tmp_path, suffix):
    gives(EXPECTED, written(tmp_path / f"land{suffix}").rename(tmp_path / "land.zip"))


def with_rings(change):
    """The sample, with each ring passed through `change` as a list of lists."""
    rings = ([shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(part)] for part in PARTS)
    return collection([polygon(*map(change, each)) for each in rings])


TEXT = json.dumps(collection(name="Côte"), indent=1, ensure_ascii=False)
GEOJSON = {
    "a feature": feature(MultiPolygon(PARTS)),
    "a bare geometry": mapping(MultiPolygon(PARTS)),
    "nested collections": mapping(GeometryCollection([SAMPLE[0], GeometryCollection([SAMPLE[1]])])),
    "a list of features": collection()["features"],
    "a feature a line": "".join(f"\x1e{json.dumps(feature(each))}\n" for each in SAMPLE),
    "a byte order mark and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "sorted keys": json.dumps(collection(), sort_keys=True),
    "types in lower case": TEXT.lower(),
    "NaN in a field": feature(MultiPolygon(PARTS), area=float("nan")),
    "a field that looks like a polygon": feature(MultiPolygon(PARTS), old=polygon("none")),
    "an old CRS member": collection(crs={"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}),
    "Z": with_rings(lambda ring: [[*point, 1e4] for point in ring]),
    "Z and M, with gaps": with_rings(lambda ring: [[*point, None, n] for n, point in enumerate(ring)]),
    "Z on some points": with_rings(lambda ring: [point + [5] * (n % 2) for n, point in enumerate(ring)]),
    "numbers as text": with_rings(lambda ring: [list(map(str, point)) for point in ring]),
    "the other winding": with_rings(lambda ring: ring[::-1]),
    "unclosed": with_rings(lambda ring: ring[:-1]),
    "repeated points": with_rings(lambda ring: [point for point in ring for _ in range(2)]),
}


@pytest.mark.parametrize("content", GEOJSON.values(), ids=GEOJSON)
def test_every_copy_of_the_sample_geojson_gives_the_same_land(gives, tmp_path, content):
    gives(EXPECTED, saved(tmp_path / "land.json", content))


@pytest.mark.parametrize("suffix", [".shp", ".gpkg", ".fgb"])
def test_heights_are_ignored(gives, tmp_path, suffix):
    gives(EXPECTED, written(tmp_path / f"land{suffix}", list(shapely.force_3d(PARTS, 500)), kind="3D Polygon"))


@pytest.mark.parametrize(
    ("shell_step", "hole_step", "end", "measured"),
    [(1, 1, None, True), (1, 1, -1, False), (-1, -1, None, False), (-1, 1, None, False)],
    ids=["measures", "unclosed", "the other winding", "all anticlockwise"],
)
def test_a_shapefile_from_a_careless_writer_keeps_its_holes(gives, tmp_path, shell_step, hole_step, end, measured):
    parts = [*PARTS, box(23, 23, 27, 27)]  # An island in a hole.
    rings = [
        shapely.get_coordinates(ring)[:: hole_step if n else shell_step][:end]
        for part in shapely.orient_polygons(parts, exterior_cw=True)
        for n, ring in enumerate(shapely.get_rings(part))
    ]
    gives(parts, raw_shapefile(tmp_path / "land.shp", [rings], measured=measured), "--crs", "EPSG:4326")


BOW_TIE = Polygon([(-60, -30), (-20, 31), (-60, 31), (-20, -30)])
AWKWARD = [
    MultiPolygon([box(0, 0, 20, 20), box(10, 10, 30, 30), box(2, 2, 6, 6), BOW_TIE]),
    box(25, 25, 40, 40),
    Polygon(box(100, 0, 140, 40).exterior, [[(100, 20), (120, 31), (120, 9)]]),
]


@every_format
def test_overlaps_unite_a_bow_tie_keeps_both_halves_and_a_hole_may_touch_its_shell(gives, tmp_path, suffix):
    notice = "--inner-rings holes" if suffix == ".shp" else None
    gives(naive_rasterize(AWKWARD, [], 512), written(tmp_path / f"land{suffix}", AWKWARD), notice=notice)


@every_format
def test_an_island_in_a_lake_is_land(gives, tmp_path, suffix):
    land, lake, island = box(0, 0, 40, 40), box(10, 10, 30, 30), box(15, 15, 25, 25)
    expected = naive_rasterize([land], [lake], 512) | naive_rasterize([island], [], 512)
    lakes = written(tmp_path / f"lakes{suffix}", [lake - island])
    gives(expected, written(tmp_path / f"land{suffix}", [land]), "--lakes", lakes)


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg"])
def test_what_has_no_area_is_skipped_and_counted(gives, tmp_path, suffix):
    line = LineString([(0, -50), (40, -50), (40, -70), (0, -50)])
    mixed = [None, Point(0, 0), SAMPLE[0], line, Polygon(), GeometryCollection([Point(1, 1), SAMPLE[1], line, line])]
    ending = gives(EXPECTED, written(tmp_path / f"land{suffix}", mixed))
    assert "Skipped 3 lines, 2 null or empty geometries, 2 points.\n" in ending.output


def test_null_shapes_in_land_and_lakes_are_counted_together(gives, tmp_path):
    lakes = saved(tmp_path / "lakes.json", collection([polygon([]), polygon([[0, 0], [1, 1]]), box(0, -9, 5, -5)]))
    ending = gives(
        EXPECTED, written(tmp_path / "land.shp", [SAMPLE[0], None, SAMPLE[1]]), "--lakes", lakes, notice="no lake cuts"
    )
    assert "Skipped 3 null or empty geometries.\n" in ending.output


def test_a_geopackage_with_styles_and_edits_still_in_its_log_is_read_whole(gives, tmp_path):
    file = written(tmp_path / "land.gpkg", [*SAMPLE, box(-170, -80, -150, -60)])
    with closing(sqlite3.connect(file, isolation_level=None)) as editor:
        editor.executescript("""
            PRAGMA journal_mode = WAL;
            CREATE TABLE layer_styles (id INTEGER PRIMARY KEY);
            INSERT INTO gpkg_contents (table_name, data_type) VALUES ('layer_styles', 'attributes');
            DELETE FROM land WHERE n = 2;
        """)
        gives(EXPECTED, file)
        gives(EXPECTED, zipped(file))
