import fcntl
import os
import resource
import signal
import sys
from contextlib import contextmanager
from unittest import mock

import numpy as np
import pytest
import rasterio
import rasterio.shutil

import terrasweep.landbuild
from harness.atlases import patchwork
from harness.commands import failure_of, output_of
from harness.homeland import WHOLE, Digger, Ground, homeland_server
from harness.masks import write_mask
from terrasweep import codes
from terrasweep.tiles import palette
from terrasweep.world.windows import cut_window

WIDTH = 4608
"""Wider than a window, and with half a tile at the bottom."""


@pytest.fixture(scope="module")
def cells():
    return patchwork(np.random.default_rng(1), (WIDTH // 2, WIDTH), 2, [300, 7]).astype(bool)


@pytest.fixture(scope="module")
def land(tmp_path_factory, cells):
    return write_mask(tmp_path_factory.mktemp("land"), cells)


def test_a_mask_reads_back_as_the_same_cells_in_the_right_place(tmp_path, land, cells):
    out = tmp_path / "Côte d'Azur #1!" / "mask.TIF"
    out.parent.mkdir()
    out.write_text("An earlier export.")
    with mock.patch("terrasweep.landbuild.geotiff.cut_window", wraps=cut_window) as reads:
        assert "4,608×2,304" in output_of("export", "--land", land, "--out", out)
    assert max(call.args[1][2:] for call in reads.call_args_list) == (4096, 512)
    assert list(out.parent.iterdir()) == [out]
    with rasterio.open(out) as tiff:
        assert np.array_equal(tiff.read(1), cells)
        assert (tiff.crs.to_epsg(), tiff.bounds, tiff.nodata) == (4326, (-180, -90, 180, 90), 0)
        assert (tiff.colormap(1)[0][3], tiff.colormap(1)[1]) == (0, (*palette.GRASS, 255))
        assert tiff.tags(ns="IMAGE_STRUCTURE").items() >= {"LAYOUT": "COG", "COMPRESSION": "DEFLATE"}.items()
        assert (tiff.block_shapes, tiff.overviews(1)) == ([(512, 512)], [2, 4, 8, 16])
        levels = [3, 2, 1, 0, None]
        directories = [int(tiff.get_tag_item("IFD_OFFSET", "TIFF", 1, level)) for level in levels]
        first_tiles = [int(tiff.get_tag_item("BLOCK_OFFSET_0_0", "TIFF", 1, level)) for level in levels]
        assert [max(directories), *first_tiles] == sorted([max(directories), *first_tiles])
    with rasterio.open(out, overview_level=0) as half:
        assert (half.read(1) == cells[::2, ::2]).mean() > 0.95


def test_a_planet_is_what_players_see_and_its_save_is_left_alone(tmp_path):
    def export(world_id, *options):
        out = tmp_path / "planet.tif"
        output_of("export", "--world", world_id, "--data-dir", server.data_dir, "--out", out, *options)
        with rasterio.open(out) as tiff:
            assert (tiff.nodata, tiff.colormap(1)[codes.FLAGGED]) == (codes.WATER, (*palette.FLAG, 255))
            return tiff.read(1)

    def saved_bytes():
        return {path.name: path.read_bytes() for path in server.data_dir.glob("*.sqlite3*") if path.stat().st_size}

    with homeland_server(tmp_path) as server:
        digger, ground, own = Digger(server), Ground(), server.planet(seed=7, density=0.1)
        for op, kind in [("reveal", "zero"), ("flag", "mine"), ("reveal", "mine")]:
            digger.move(op, *ground.take(kind))
        own.move("reveal", 100, 100)
        digger.settled(), own.settled()
        seen, seen_of_own = digger.cells(*WHOLE), own.cells(*WHOLE)
        assert {0, 1, codes.HIDDEN, codes.FLAGGED, codes.EXPLODED, codes.WATER} <= set(np.unique(seen))
        assert np.array_equal(export("earth", "--land", tmp_path / "land"), seen)
    before = saved_bytes()
    assert np.array_equal(export(own.id), seen_of_own)
    assert saved_bytes()["terrasweep.sqlite3"] == before["terrasweep.sqlite3"]
    assert "terrasweep.sqlite3-wal" not in saved_bytes()
    options = "--data-dir", server.data_dir, "--out", tmp_path / "none.tif"
    assert "no world" in failure_of("export", "--world", "nowhere", "--land", tmp_path / "land", *options)
    assert "--land" in failure_of("export", "--world", "earth", *options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "terrasweep.sqlite3"], ".tif"),
        (["--out", "missing/mask.tif"], "No such file"),
        (["--out", "folder.tif"], "directory"),
        (["--out", "mask.tif", "--land", "folder.tif"], "land.json"),
        (["--out", "mask.tif", "--world", "earth", "--data-dir", "folder.tif"], "--data-dir"),
    ],
)
def test_a_failure_is_a_sentence_and_leaves_nothing(tmp_path, monkeypatch, land, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "folder.tif").mkdir()
    assert cause in failure_of("export", *([] if "--land" in options else ["--land", land]), *options)
    assert [path.name for path in tmp_path.rglob("*")] == ["folder.tif"]


@contextmanager
def files_limited_to(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_leaves_the_earlier_file(tmp_path, land, capfd):
    out = tmp_path / "mask.tif"
    out.write_text("An earlier export.")
    with files_limited_to(100_000):
        sentence = failure_of("export", "--land", land, "--out", out)
    assert "disk may be full" in sentence
    assert capfd.readouterr().err == ""
    assert (list(tmp_path.iterdir()), out.read_text()) == ([out], "An earlier export.")


def test_a_tile_that_gdal_loses_without_a_word_is_noticed(tmp_path, land):
    def copy_less_a_tile(draft, *arguments, copy=rasterio.shutil.copy, **options):
        with rasterio.open(draft, "r+") as tiff:
            tiff.write(np.zeros((512, 512), np.uint8), 1, window=((512, 1024), (0, 512)))
        copy(draft, *arguments, **options)

    with mock.patch("rasterio.shutil.copy", copy_less_a_tile):
        assert "could not finish" in failure_of("export", "--land", land, "--out", tmp_path / "mask.tif")
    assert list(tmp_path.iterdir()) == []


def test_the_file_is_synced_while_open_for_writing_as_windows_demands(tmp_path):
    modes = []
    with mock.patch("os.fsync", lambda file: modes.append(fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE)):
        output_of(
            "export", "--land", write_mask(tmp_path / "land", np.ones((256, 512), bool)), "--out", tmp_path / "a.tif"
        )
    assert modes == [os.O_RDWR]


def test_without_rasterio_it_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.delattr(terrasweep.landbuild, "geotiff", raising=False)
    with mock.patch.dict(sys.modules, {"rasterio": None}):
        sys.modules.pop("terrasweep.landbuild.geotiff", None)
        assert "land extra" in failure_of("export", "--out", tmp_path / "mask.tif")
