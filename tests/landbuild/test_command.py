import errno
import gzip
import hashlib
import itertools
import json
import os
import re
import runpy
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shapely import box

from harness.atlases import regions_of
from harness.maps import collection, cut, feature, saved, written, zipped
from harness.masks import cells_of
from harness.programs import fiona
from harness.reference.scanline import naive_rasterize
from terrasweep import LandMask, World
from terrasweep.landbuild import outputs, progress
from terrasweep.tiles import palette

ROOT = Path(__file__).parents[2]
ISLANDS = [box(-100, -20, -30, 40), box(10, 10, 50, 60)]
OUTPUTS = ["land.bin.gz", "land.json", "overview.png"]


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def pixels(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


@pytest.fixture
def land(tmp_path):
    return written(tmp_path / "land.shp", ISLANDS)


@pytest.fixture
def build(run, out):
    def build(*arguments):
        status, _, errors = run(*arguments)
        assert (status, errors) == (0, "")
        return LandMask.load(out)

    return build


@pytest.fixture
def refused(refused, build, tmp_path):
    """Over an older build."""
    build("--land", saved(tmp_path / "old.json", collection([box(0, 0, 9, 9)])), "--width", 512)
    return refused


@pytest.mark.slow
def test_the_script_reproduces_the_committed_earth(tmp_path, monkeypatch):
    """A given width leaves out the districts and the packs, which take minutes and have tests of their own."""
    fiona()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["build_land.py", "--out", str(tmp_path), "--width", "25088"])
    with pytest.raises(SystemExit, match="0"):
        runpy.run_path(str(ROOT / "scripts" / "build_land.py"), run_name="__main__")
    assert sorted(contents(tmp_path)) == ["atlas.bin.gz", *OUTPUTS]
    assert (tmp_path / "land.json").read_bytes() == (ROOT / "data" / "land.json").read_bytes()
    np.testing.assert_array_equal(pixels(tmp_path / "overview.png"), pixels(ROOT / "data" / "overview.png"))
    # Other builds of zlib may compress the same bits differently.
    for folder in (tmp_path, ROOT / "data"):
        bits = gzip.decompress((folder / "land.bin.gz").read_bytes())
        assert hashlib.sha256(bits).hexdigest() == "3f6d13d1d20bf6a9ddfbbb4c963d37643f24d802bc3e5055c60a73fd308cf2e6"
    built, committed = (gzip.decompress((folder / "atlas.bin.gz").read_bytes()) for folder in (tmp_path, ROOT / "data"))
    assert hashlib.sha256(built).digest() == hashlib.sha256(committed).digest()


def test_a_mask_from_other_files_is_plains_and_ignores_an_atlas_put_in_its_folder(build, land, out):
    build("--land", land, "--width", 512)
    shutil.copy(ROOT / "data" / "atlas.bin.gz", out)
    mask = LandMask.load(out)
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
    files = [written(tmp_path / f"{n}.shp", [polygon]) for n, polygon in enumerate(ISLANDS + lakes)]
    mask = build(*(f"--{role}={file}" for role, file in zip(roles, files, strict=True)), "--width", 1024)
    np.testing.assert_array_equal(cells_of(mask), naive_rasterize(ISLANDS, lakes, 1024))
    assert json.loads((out / "land.json").read_text())["sources"] == [
        {"role": role, "name": file.name, "sha256": hashlib.sha256(file.read_bytes()).hexdigest()}
        for role, file in zip(roles, files, strict=True)
    ]


@pytest.mark.parametrize("picture_width", [outputs._PICTURE_WIDTH])
def test_the_picture_shows_the_mask_at_2048_by_1024(build, land, out):
    cells = cells_of(build("--land", land, "--width", 1024)).repeat(2, 0).repeat(2, 1)
    expected = np.where(cells[..., None], list(palette.GRASS), list(palette.SEA))
    np.testing.assert_array_equal(pixels(out / "overview.png"), expected)


@pytest.mark.parametrize(("target", "width"), [(1, 512), (65_536, 512), (65_537, 1024), (1_000_000, 2048)])
def test_a_target_is_rounded_up_to_the_next_grid_and_counts_lakes_out(build, tmp_path, target, width):
    everywhere = written(tmp_path / "all.shp", [box(-180, -90, 180, 90)])
    south = written(tmp_path / "south.shp", [box(-180, -90, 180, 0)])
    assert build("--land", everywhere, "--lakes", south, "--target-cells", target).width == width


def test_the_summary_counts_polygons_that_hold_no_centre(run, out, tmp_path):
    # One crosses no row's middle, one crosses it between two centres, and one is split by the date line.
    specks = [box(0.1, 0.1, 0.2, 0.2), box(0.1, 0.1, 0.2, 9), box(179.9, 0, 180.1, 9)]
    shapes = [box(90, 0, 180, 45), *specks, box(-180.1, -45, -90, 0), None]
    assert run("--land", saved(tmp_path / "land.json", collection(shapes)), "--width", 512).output.splitlines() == [
        f"Wrote a 512×256 grid with 16,384 land cells to {out}.",
        "The land lies from 45.0°S to 45.0°N, and from 90.0°E east to 90.0°W.",
        "Skipped 1 null or empty geometry.",
        "Of 5 land polygons, 3 were too small to hold a cell's centre.",
    ]


def test_replacing_a_mask_of_the_same_size_says_what_changed_and_where(run, out, tmp_path):
    def last_line(shapes, width=1024):
        return run("--land", saved(tmp_path / "land.json", collection(shapes)), "--width", width).output.splitlines()[
            -1
        ]

    side = 360 / 32  # Of 32 cells.
    lost = box(-6 * side, -3 * side, -5 * side, -2 * side)
    gained = [box(15.5 * side, 4 * side, 16.5 * side, 5 * side), box(0, -6 * side, side / 2, -5.5 * side)]
    assert "replaced" not in last_line([*ISLANDS[1:], lost])
    assert re.search(
        r"gained 1,280 cells \(80% near 5[01]°N 1(79|80)°[EW]\) and lost 1,024 cells \(100% near 28°S 62°W\)",
        last_line([*ISLANDS[1:], *gained]),
    )
    assert "gained 0 cells and lost 0 cells" in last_line([*ISLANDS[1:], *gained])
    assert "replaced" not in last_line(ISLANDS, 512)
    cut(out / "land.bin.gz")
    assert last_line([lost], 512).startswith("Of 1 land polygon")


def test_a_long_build_shows_its_progress_in_a_log(run, land, monkeypatch):
    monkeypatch.setattr(progress, "monotonic", itertools.count(0, 10).__next__)
    lines = run("--land", land, "--width", 1024).output.splitlines()
    tasks = ["Reading land.shp", "Rasterizing", "Compressing"]
    assert lines[:6] == [f"{task}: {share}" for task in tasks for share in ("0%", "50%")]


def test_a_terminal_gets_bars(run, land, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    assert re.search(r"Rasterizing.+━.+Wrote a", run("--land", land, "--width", 512).output, re.DOTALL)


@pytest.mark.parametrize("size", [["--width", 512], []])
def test_a_map_with_no_land_left_is_refused(refused, land, size):
    refused(
        [f"no land of {land}", "--width" if size else "the finest", "--lakes"], "--land", land, "--lakes", land, *size
    )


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
    status, _, errors = run("--land", land, option, "1.5")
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
    assert run("--land", land, "--width", 512) == (1, "", f"Cannot write to {out}: File exists.\n")
    assert out.read_text() == "precious"


def test_a_map_in_the_folder_that_is_named_as_an_output_is_not_replaced(run, out):
    out.mkdir(parents=True)
    land = saved(out / "land.json", collection(ISLANDS))
    before = contents(out)
    status, _, errors = run("--land", land, "--width", 512)
    assert (status, contents(out)) == (1, before)
    assert f"Cannot write {land}" in errors


@pytest.mark.parametrize("name", ["overview.png", "labels.zip"])
def test_a_build_replaces_its_own_files_even_if_damaged_but_no_other_of_their_names(build, refused, out, name):
    regions = saved(out / "regions.json", {"type": "FeatureCollection", "features": [feature(ISLANDS[0], name="A")]})
    arguments = "--regions", regions, "--width", 512
    build(*arguments)
    for damaged in (name, "land.json"):
        cut(out / damaged, by=(out / damaged).stat().st_size - 20)
    build(*arguments)
    if name.endswith(".zip"):
        zipped(regions).replace(out / name)
    else:
        Image.new("RGB", (4, 4)).save(out / name)
    refused([out / name, "choose another --out"], *arguments)
