import errno
import gzip
import hashlib
import json
import math
import os
import re
import shutil
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import fiona
import numpy as np
import pytest
from PIL import Image
from shapely import Point, box
from shapely.geometry import mapping

from terrasweep import LandMask, World
from terrasweep.cli import main
from terrasweep.tiles import palette
from tests.reference.scanline import naive_rasterize
from tests.support.atlases import regions_of
from tests.support.masks import cells_of

ROOT = Path(__file__).parents[2]
ISLANDS = [box(-100, -20, -30, 40), box(10, 10, 50, 60)]
OUTPUTS = ["land.bin.gz", "land.json", "overview.png"]


def shapefile(path, geometries=ISLANDS, crs="EPSG:4326", kind="Polygon"):
    with fiona.open(path, "w", "ESRI Shapefile", {"geometry": kind, "properties": {"n": "int"}}, crs) as file:
        for n, geometry in enumerate(geometries):
            file.write({"geometry": geometry and mapping(geometry), "properties": {"n": n}})
    return path


def zipped(path, *folders):
    with zipfile.ZipFile(path.with_name("map.zip"), "w") as archive:
        for folder in folders or [""]:
            for part in path.parent.glob(f"{path.stem}.*"):
                archive.write(part, folder + part.name)
    return path.with_name("map.zip")


def without(path, suffix):
    path.with_suffix(suffix).unlink()
    return path


def cut(path, suffix=None, by=20):
    part = path.with_suffix(suffix or path.suffix)
    part.write_bytes(part.read_bytes()[:-by])
    return path


def overwritten(path, text):
    path.write_text(text)
    return path


def scrambled(path):
    data = bytearray(path.read_bytes())
    data[144:152] = b"\xff\xff\xff\x7f" * 2  # The first record's counts of parts and points.
    path.write_bytes(data)
    return path


def linked(path):
    path.with_name("link.zip").symlink_to(zipped(path).rename(path.with_name("blob")))
    return path.with_name("link.zip")


def mercator(polygon):
    west, south, east, north = map(math.radians, polygon.bounds)
    return box(*(6378137 * v for v in (west, math.asinh(math.tan(south)), east, math.asinh(math.tan(north)))))


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


@pytest.fixture
def land(tmp_path):
    return shapefile(tmp_path / "land.shp")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "masks" / "out"


@pytest.fixture
def run(out, capfd):
    """Runs `build-land` into `out`, and returns its exit status and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["build-land", "--out", str(out), *map(str, arguments)])
        return stop.value.code, capfd.readouterr().err

    return run


@pytest.fixture
def build(run, out):
    def build(*arguments):
        assert run(*arguments) == (0, "")
        return LandMask.load(out)

    return build


@pytest.fixture
def refused(run, build, out, tmp_path):
    """Expects a build over an older one to fail with one sentence, and to leave the old files alone."""
    build("--land", shapefile(tmp_path / "old.shp", [box(0, 0, 9, 9)]), "--width", 512)
    old = contents(out)

    def refused(cause, *arguments):
        status, errors = run(*arguments)
        assert status == 1
        assert re.fullmatch(r"[A-Z][^\n]+\.\n", errors)
        assert cause in errors
        assert contents(out) == old

    return refused


def test_the_script_reproduces_the_committed_earth(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts" / "build_land.py", "--out", tmp_path], check=True, cwd=tmp_path)
    assert sorted(contents(tmp_path)) == ["atlas.bin.gz", *OUTPUTS]
    assert (tmp_path / "land.json").read_bytes() == (ROOT / "data" / "land.json").read_bytes()
    np.testing.assert_array_equal(pixels(tmp_path / "overview.png"), pixels(ROOT / "data" / "overview.png"))
    # Other builds of zlib may compress the same bits differently.
    for folder in (tmp_path, ROOT / "data"):
        bits = gzip.decompress((folder / "land.bin.gz").read_bytes())
        assert hashlib.sha256(bits).hexdigest() == "3f6d13d1d20bf6a9ddfbbb4c963d37643f24d802bc3e5055c60a73fd308cf2e6"
    built, committed = (gzip.decompress((folder / "atlas.bin.gz").read_bytes()) for folder in (tmp_path, ROOT / "data"))
    assert hashlib.sha256(built).digest() == hashlib.sha256(committed).digest()


def test_a_mask_from_other_files_is_plains_and_ignores_an_atlas_left_in_its_folder(build, land, out):
    out.mkdir(parents=True)
    shutil.copy(ROOT / "data" / "atlas.bin.gz", out)
    mask = build("--land", land, "--width", 512)
    assert mask.atlas.countries == {}
    assert not regions_of(mask).any()
    assert World(mask, 7).count_mines() == World(mask, 7, 0.13).count_mines()


def test_a_later_run_writes_the_same_bytes(build, land, out, monkeypatch):
    build("--land", land, "--width", 512)
    first = contents(out)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    build("--land", land, "--width", 512)
    assert contents(out) == first


def test_several_files_unite_and_are_listed_as_sources(build, out, tmp_path):
    lakes = [box(-90, 0, -80, 10), box(20, 20, 30, 30)]
    roles = ["land", "land", "lakes", "lakes"]
    files = [shapefile(tmp_path / f"{n}.shp", [polygon]) for n, polygon in enumerate(ISLANDS + lakes)]
    mask = build(*(f"--{role}={file}" for role, file in zip(roles, files, strict=True)), "--width", 1024)
    np.testing.assert_array_equal(cells_of(mask), naive_rasterize(ISLANDS, lakes, 1024))
    assert json.loads((out / "land.json").read_text())["sources"] == [
        {"role": role, "name": file.name, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}
        for role, file in zip(roles, files, strict=True)
    ]


def test_the_picture_shows_the_mask_at_2048_by_1024(build, land, out):
    cells = cells_of(build("--land", land, "--width", 1024)).repeat(2, 0).repeat(2, 1)
    expected = np.where(cells[..., None], list(palette.GRASS), list(palette.SEA))
    np.testing.assert_array_equal(pixels(out / "overview.png"), expected)


@pytest.mark.parametrize(("target", "width"), [(1, 512), (65_536, 512), (65_537, 1024), (1_000_000, 2048)])
def test_a_target_is_rounded_up_to_the_next_grid_and_counts_lakes_out(build, tmp_path, target, width):
    everywhere = shapefile(tmp_path / "all.shp", [box(-180, -90, 180, 90)])
    south = shapefile(tmp_path / "south.shp", [box(-180, -90, 180, 0)])
    assert build("--land", everywhere, "--lakes", south, "--target-cells", target).width == width


READABLE = {
    "unzipped": lambda path: path,
    "zipped": zipped,
    "zipped in a folder": lambda path: zipped(path, "some maps/"),
    "zipped on a Mac": lambda path: zipped(path, "", "__MACOSX/._"),
    "a link to a zip": linked,
    "another datum": lambda path: shapefile(path, crs="EPSG:4269"),
    "no CRS": lambda path: without(path, ".prj"),
    "no attributes": lambda path: without(path, ".dbf"),
    "Web Mercator": lambda path: shapefile(path, map(mercator, ISLANDS), "EPSG:3857"),
    "null geometries": lambda path: shapefile(path, [None, ISLANDS[0], None, ISLANDS[1]]),
}


@pytest.mark.parametrize("prepare", READABLE.values(), ids=READABLE)
def test_every_form_of_a_shapefile_gives_the_same_land(build, land, prepare):
    mask = build("--land", prepare(land), "--width", 512)
    np.testing.assert_array_equal(cells_of(mask), naive_rasterize(ISLANDS, [], 512))


def test_a_projected_world_rounded_outward_keeps_its_edges(build, land):
    west, south, east, north = mercator(box(-180, -60, 180, 60)).bounds
    mask = build("--land", shapefile(land, [box(west - 0.01, south, east + 0.01, north)], "EPSG:3857"), "--width", 512)
    np.testing.assert_array_equal(cells_of(mask), naive_rasterize([box(-180, -60, 180, 60)], [], 512))


UNREADABLE = {
    "missing": (lambda path: without(path, ".shp"), "No such file"),
    "a folder": (lambda path: path.parent, "Is a directory"),
    "text": (lambda path: overwritten(path, "not a map"), "not a shapefile"),
    "empty": (lambda path: overwritten(path, ""), "not a shapefile"),
    "cut short": (cut, "cut short"),
    "cut short, then zipped": (lambda path: zipped(cut(path)), "cut short"),
    "zipped, then cut short": (lambda path: cut(zipped(path)), "not a whole zip archive"),
    "attributes cut short": (lambda path: cut(path, ".dbf", 12), "damaged"),
    "index cut short": (lambda path: cut(path, ".shx", 4), "damaged"),
    "a damaged record": (scrambled, "damaged"),
    "grads from Paris": (lambda path: shapefile(path, crs="EPSG:4807"), "degrees from Greenwich"),
    "degrees from Rome": (lambda path: shapefile(path, crs="EPSG:4806"), "degrees from Greenwich"),
    "longitudes to 360": (lambda path: shapefile(path, [box(200, 0, 300, 9)]), "from -180 to 180"),
    "projected around a pole": (lambda path: shapefile(path, [box(-1e6, -1e6, 1e6, 1e6)], "EPSG:3031"), "pole"),
    "no index": (lambda path: without(path, ".shx"), "land.shx, is missing"),
    "zipped with no index": (lambda path: zipped(without(path, ".shx")), "land.shx, is missing"),
    "a zip of other files": (lambda path: zipped(without(path, ".shp")), "holds no shapefile"),
    "a zip of two": (lambda path: zipped(path, "a/", "b/"), "several shapefiles (a/land.shp, b/land.shp)"),
    "points": (lambda path: shapefile(path, [Point(0, 0)], kind="Point"), "no polygons"),
    "only null geometries": (lambda path: shapefile(path, [None]), "no polygons"),
    "metres with no CRS": (lambda path: without(shapefile(path, map(mercator, ISLANDS)), ".prj"), "not degrees"),
}


@pytest.mark.parametrize(("prepare", "cause"), UNREADABLE.values(), ids=UNREADABLE)
def test_a_file_that_cannot_be_read_is_refused(refused, land, prepare, cause):
    refused(cause, "--land", prepare(land), "--width", 512)


def test_bad_lakes_fail_the_build_too(refused, land):
    refused("lakes.zip: No such file", "--land", land, "--lakes", land.with_name("lakes.zip"), "--width", 512)


@pytest.mark.parametrize("size", [["--width", 512], []])
def test_a_map_with_no_land_left_is_refused(refused, land, size):
    refused("No ", "--land", land, "--lakes", land, *size)


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        *[(f"--width={width}", "multiple of 512") for width in (0, -512, 256, 1000, 512 * 10**6)],
        *[(f"--target-cells={target}", "at least 1") for target in (0, -5)],
        pytest.param(f"--target-cells={10**400}", "lower --target-cells", id="a huge target"),
        ("--width=512 --target-cells=1000", "not both"),
    ],
)
def test_a_bad_size_is_refused(refused, land, size, cause):
    refused(cause, "--land", land, *size.split())


@pytest.mark.parametrize("option", ["--width", "--target-cells"])
def test_a_size_that_is_not_a_number_gets_the_usage(run, land, out, option):
    status, errors = run("--land", land, option, "1.5")
    assert status == 2
    assert f"Invalid value for '{option}'" in errors.splitlines()[-1]
    assert not out.exists()


def fail_once(monkeypatch, owner, name, after):
    real, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(arguments)
        if len(calls) == after + 1:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize("files_done", [0, 1, 2])
@pytest.mark.parametrize("call", [(os, "fsync"), (Path, "replace")], ids=["writing", "renaming"])
def test_a_disk_that_fails_part_way_leaves_the_old_files(refused, land, monkeypatch, call, files_done):
    fail_once(monkeypatch, *call, after=files_done)
    refused("No space left on device", "--land", land, "--width", 512)


def test_a_first_build_that_fails_at_its_last_rename_leaves_nothing(run, land, out, monkeypatch):
    fail_once(monkeypatch, Path, "replace", after=2)
    assert run("--land", land, "--width", 512)[0] == 1
    assert contents(out) == {}


def test_a_file_in_the_place_of_the_folder_is_refused(run, land, out):
    out.parent.mkdir()
    out.write_text("precious")
    assert run("--land", land, "--width", 512) == (1, f"Cannot write to {out}: File exists.\n")
    assert out.read_text() == "precious"
