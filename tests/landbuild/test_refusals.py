"""Files that cannot be read, are too large, or point somewhere else."""

import json
import os
import sqlite3
import struct
import tracemalloc
import zipfile
from contextlib import closing

import numpy as np
import pytest
from shapely import LineString, Point, box

from harness.maps import (
    DRIVERS,
    SAMPLE,
    beside,
    collection,
    cut,
    patched,
    polygon,
    raw_shapefile,
    saved,
    without,
    written,
    zipped,
)
from terrasweep.landbuild import limits, shapes

PAGE = "\n<!DOCTYPE html>\n<html><title>406 Not Acceptable</title></html>"
CORNERS = [[0, 0], [0, 9], [9, 9]]


def scrambled(path):
    return patched(path, 144, b"\xff\xff\xff\x7f" * 2)  # The first record's counts of parts and points.


def half_downloaded(path):
    """At its full size, with zeros from the last record on."""
    start = 2 * int.from_bytes(path.with_suffix(".shx").read_bytes()[-8:-4], "big")
    return patched(path, start, bytes(path.stat().st_size - start))


def with_first_member(path, offset, content):
    """Changes a field of the zip's directory."""
    return patched(path, path.read_bytes().index(b"PK\1\2") + offset, content)


def with_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


def as_text(content):
    return lambda path: saved(path.with_name("land.json"), content)


def pipe(path):
    os.mkfifo(path.with_name("pipe"))
    return path.with_name("pipe")


def with_table_of_one_row(path):
    return beside(path, ".dbf", written(path.with_name("other.shp"), SAMPLE[:1]).with_suffix(".dbf").read_bytes())


def cut_between_features(path):
    first, both = (written(path.with_name(f"land{count}.fgb"), SAMPLE[:count]) for count in (1, 2))
    return cut(both, by=both.stat().st_size - first.stat().st_size)


UNREADABLE = {
    "missing": (lambda path: without(path, ".shp"), "No such file"),
    "a folder with no map": (lambda path: without(path, ".shp").parent, "holds no shapefile"),
    "a pipe": (pipe, "not a regular file"),
    "text": (lambda path: saved(path, "not a map"), "not a shapefile, GeoJSON"),
    "empty": (lambda path: saved(path, ""), "is empty"),
    "a web page": (lambda path: saved(path.with_name("land.zip"), PAGE), "HTML page"),
    "the index instead": (lambda path: path.with_suffix(".shx"), "name the .shp"),
    "cut short, then zipped": (lambda path: zipped(cut(path)), "cut short"),
    "zipped, then cut short": (lambda path: cut(zipped(path)), "not a whole zip archive"),
    "a flipped bit in a zip": (lambda path: with_first_member(zipped(path), 16, b"\0\0"), "not a whole zip archive"),
    "a zip with a password": (lambda path: with_first_member(zipped(path), 8, b"\1"), "password"),
    "Deflate64": (lambda path: with_first_member(zipped(path), 10, b"\x09"), "unzip it first"),
    "a zip of other files": (lambda path: zipped(without(path, ".shp")), "holds no shapefile"),
    "attributes cut short": (lambda path: cut(path, ".dbf", 12), "damaged"),
    "another map's attributes": (with_table_of_one_row, "1 rows for 2 shapes"),
    "index cut short": (lambda path: cut(path, ".shx", 8), ".shx is cut short"),
    "no index, and cut short": (lambda path: cut(without(path, ".shx")), ".shx cannot be restored"),
    "no index, and damaged": (lambda path: patched(without(path, ".shx"), 104, b"\x7f" * 4), "cannot be restored"),
    "zeros for the rest": (half_downloaded, "shape 2 of 2 is blank"),
    "no index, and zeros for the rest": (lambda path: without(half_downloaded(path), ".shx"), "cannot be restored"),
    "a damaged record": (scrambled, "damaged"),
    "FlatGeobuf cut between features": (cut_between_features, "cut short"),
    "only null geometries": (lambda path: written(path, [None]), "no polygons"),
    "no features": (as_text(collection([])), "no polygons"),
    "NaN in a shapefile": (lambda path: raw_shapefile(path, [[[*CORNERS, [np.nan, 0], [0, 0]]]] * 2), "NaN"),
    "NaN in GeoJSON": (as_text(polygon([*CORNERS, [np.nan, 0]])), "NaN"),
    "nan in GeoJSON": (as_text(json.dumps(polygon([*CORNERS, [np.nan, 0]])).lower()), "NaN"),
    "null for NaN": (as_text(polygon([*CORNERS, [None, 0]])), "NaN"),
    "infinity": (as_text(json.dumps(polygon([*CORNERS, [7, 0]])).replace("7", "1e999")), "infinite"),
    "near infinity": (as_text(polygon([*CORNERS, [1e300, 0]])), "far too large"),
    "a bracket too few": (as_text(collection([*SAMPLE, polygon(*CORNERS)])), "not rings"),
    "a bracket too many": (as_text(collection([*SAMPLE, polygon([CORNERS])])), "not rings"),
    "half a point": (as_text(collection([*SAMPLE, polygon([*CORNERS, [4]])])), "not rings"),
    "no coordinates": (as_text(collection([*SAMPLE, {"type": "Polygon"}])), "no list of coordinates"),
    "a misspelt type": (as_text(collection([*SAMPLE, {"type": "Poly\ngon\x1b"}])), "unknown type Poly gon?"),
    "WKT for a geometry": (as_text(collection([*SAMPLE, SAMPLE[0].wkt])), "not an object"),
    "half of TopoJSON": (as_text({"type": "Topology", "arcs": []}), 'no "objects"'),
    "an error in JSON": (as_text({"message": "Not Found"}), "not GeoJSON"),
    "endless brackets": (as_text("[" * 100_000), "damaged"),
    "another database": (lambda path: with_sql(path.with_name("a.db"), "CREATE TABLE a (b)"), "not a GeoPackage"),
}


@pytest.mark.parametrize(("prepare", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_cannot_be_read_is_refused_by_name(refused, tmp_path, prepare, cause):
    file = prepare(written(tmp_path / "land.shp"))
    refused([file, cause], "--land", file, "--width", 512)


@pytest.mark.parametrize("suffix", DRIVERS)
def test_a_cut_file_and_one_of_lines_are_refused_in_every_format(refused, tmp_path, suffix):
    file = cut(written(tmp_path / f"land{suffix}"))
    refused([file, "cut short"], "--land", file, "--width", 512)
    file = written(tmp_path / f"coast{suffix}", [LineString(SAMPLE[0].exterior)] * 2)
    refused([file, "no polygons, only 2 lines"], "--land", file, "--width", 512)


def test_bad_lakes_fail_the_build_too(refused, tmp_path):
    lakes = saved(tmp_path / "lakes.json", collection([Point(0, 0)]))
    refused([lakes, "no polygons"], "--land", written(tmp_path / "land.shp"), "--lakes", lakes, "--width", 512)


@pytest.fixture
def peak_bytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def test_a_zip_that_unzips_past_the_limit_is_refused_unopened(refused, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "land.zip", "w") as archive:
        archive.write(written(tmp_path / "land.shp"), "land.shp")
        archive.writestr("land.dbf", "")
        archive.getinfo("land.dbf").file_size = limits.MOST_BYTES
    refused([file, "limit of 8,589,934,592"], "--land", file)


def test_a_zip_that_understates_its_size_is_not_unzipped_past_it(refused, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "land.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("land.json", json.dumps(collection()) + " " * 100_000)
    refused("not a whole zip archive", "--land", with_first_member(file, 24, struct.pack("<I", 5000)))


@pytest.mark.parametrize("suffix", [".shp", ".fgb"])
def test_a_file_with_room_for_too_many_vertices_is_refused_unread(refused, tmp_path, suffix):
    file = written(tmp_path / f"land{suffix}")
    os.truncate(file, 16 * (limits.MOST_POINTS + 1))  # Sparse, so it takes no room.
    refused([file, "limit of 400,000,000"], "--land", file)


@pytest.mark.parametrize("suffix", [".geojson", ".gpkg"])
def test_vertices_are_counted_before_any_is_read(refused, tmp_path, suffix, monkeypatch):
    monkeypatch.setattr(limits, "MOST_POINTS", 20)
    monkeypatch.delattr(shapes, "_array_from")
    file = written(tmp_path / f"land{suffix}")
    refused([file, "limit of 20"], "--land", file)


def test_edges_that_would_densify_past_the_limit_are_refused(refused, tmp_path, peak_bytes):
    file = raw_shapefile(tmp_path / "land.shp", [[np.tile([[-9e7, 0], [9e7, 1e3]], (6000, 1))]])
    refused([file, "vertices, past the limit"], "--land", file, "--crs", "EPSG:3857")
    assert peak_bytes() < 50 * 2**20


def test_edges_that_cross_too_many_rows_are_refused(refused, tmp_path, peak_bytes):
    file = raw_shapefile(tmp_path / "land.shp", [[np.tile([[0, -89], [1, 89]], (2000, 1))]])
    refused([file, "limit of 500,000,000", "--width"], "--land", file, "--width", 262_144)
    assert peak_bytes() < 50 * 2**20


@pytest.mark.timeout(30)
@pytest.mark.parametrize(("kind", "member"), [("link", "href"), ("name", "name")])
def test_a_crs_at_an_address_or_in_another_file_is_not_fetched(refused, tmp_path, address, kind, member):
    for place in (address, written(tmp_path / "other.shp").with_suffix(".prj")):
        file = saved(tmp_path / "land.json", collection(crs={"type": kind, "properties": {member: str(place)}}))
        refused([file, "--crs"], "--land", file, "--width", 512)


def test_a_prj_cannot_name_a_grid_file(refused, tmp_path):
    file = written(tmp_path / "land.shp")
    wkt = file.with_suffix(".prj").read_text().replace("]],", f'],EXTENSION["PROJ4_GRIDS","{tmp_path}/grid"]],', 1)
    refused([file, "refers to another file", "--crs"], "--land", beside(file, ".prj", wkt), "--width", 512)


@pytest.mark.parametrize("start", ["", "{", "fgb\3fgb\1", "SQLite format 3\0"])
def test_a_vrt_is_not_followed_whatever_it_starts_with(refused, tmp_path, start):
    other = written(tmp_path / "other.shp")
    layer = f'<OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    file = saved(tmp_path / "land.fgb", f"{start}<OGRVRTDataSource>{layer}</OGRVRTDataSource>")
    refused(file, "--land", file, "--width", 512)


def test_a_geopackage_layer_that_is_computed_is_refused(refused, tmp_path):
    script = "ALTER TABLE land RENAME TO stored; CREATE VIEW land AS SELECT * FROM stored"
    file = with_sql(written(tmp_path / "land.gpkg"), script)
    refused([file, "a view"], "--land", file, "--width", 512)


def test_a_zip_cannot_write_outside_the_scratch_folder(gives, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "land.zip", "w") as archive:
        archive.writestr("../" * 20 + f"{tmp_path}/escaped.geojson", json.dumps(collection([box(0, 0, 9, 9)])))
    gives([box(0, 0, 9, 9)], file)
    assert not (tmp_path / "escaped.geojson").exists()
