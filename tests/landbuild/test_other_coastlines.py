"""`make land` with options, and the files that a new mask leaves without a use."""

import runpy
import shutil
from pathlib import Path

import pytest
from shapely import box

from harness.maps import collection, projected, saved
from harness.programs import fiona
from terrasweep import LandMask, cli
from terrasweep.grid import Cell
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.server import serve

ROOT = Path(__file__).parents[2]
UGANDA = box(29, -3, 36, 4)
with_defaults = runpy.run_path(str(ROOT / "scripts" / "build_land.py"))["with_defaults"]


def flags(*arguments):
    return {argument.partition("=")[0]: argument.partition("=")[2] for argument in with_defaults(list(arguments))}


@pytest.mark.parametrize("option", ["--land=coast.zip", "--width=512", "--bounds=0,0,9,9"])
def test_earth_is_replaced_by_another_world_only_when_that_is_asked_for(option):
    with pytest.raises(SystemExit, match="Give --out DIR"):
        flags(option)
    assert flags(option, "--out=data")["--out"] == "data"
    assert flags()["--out"] == str(ROOT / "data")


def test_another_coastline_gets_all_that_earth_does():
    assert flags("--land=coast.zip", "--out=out") == flags() | {"--land": "coast.zip", "--out": "out"}
    assert {"--towns", "--width"}.isdisjoint(flags("--target-cells=9", "--out=out"))


def test_another_coastline_in_its_own_crs_keeps_earths_lakes_and_countries(run, out, tmp_path):
    fiona()
    coast = saved(tmp_path / "coast.json", collection(projected([UGANDA], "EPSG:3857")))
    arguments = with_defaults([f"--land={coast}", "--crs=EPSG:3857", "--width=1024", "--out=unused"])
    assert run(*arguments[:-1])[::2] == (0, "")
    land = LandMask.load(out)
    kampala, lake_victoria = Cell(604, 253), Cell(605, 259)
    assert land.atlas.countries[land.atlas.region_at(kampala) >> COUNTRY_SHIFT].name == "Uganda"
    assert not land.plane.chunk(lake_victoria.chunk)[lake_victoria.block_in_chunk] & lake_victoria.bit


@pytest.fixture
def build(run, tmp_path):
    return lambda: run("--land", saved(tmp_path / "land.json", collection()), "--width", 512)


def test_a_build_removes_what_was_built_for_other_land_and_nothing_else(build, out):
    out.mkdir(parents=True)
    for name in ("atlas.bin.gz", "districts.bin.gz", "labels.zip"):
        shutil.copy(ROOT / "data" / name, out)
    (out / "places.zip").write_text("my own")
    assert "removed: atlas.bin.gz, districts.bin.gz, labels.zip." in build().errors
    assert sorted(path.name for path in out.iterdir()) == ["land.bin.gz", "land.json", "overview.png", "places.zip"]


def test_the_server_says_when_an_atlas_is_for_other_land(build, out, tmp_path, monkeypatch, capfd):
    def errors(*arguments):
        with pytest.raises(SystemExit, match="0"):
            cli.main(["serve", "--data-dir", str(tmp_path), *arguments])
        return capfd.readouterr().err

    monkeypatch.setattr(serve, "run_server", lambda _: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    build()
    assert errors() == errors("--land", str(out)) == ""
    shutil.copy(ROOT / "data" / "atlas.bin.gz", out)
    assert "for other land is not used: atlas.bin.gz." in errors("--land", str(out))
