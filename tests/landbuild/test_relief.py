"""The relief pack: the one that comes with Terrasweep, and one built for a small land."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness.colours import is_desert, is_forest, is_ice
from harness.masks import mask_of
from terrasweep.errors import SourceError
from terrasweep.grid import ChunkKey
from terrasweep.landbuild import colouring, relief
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.progress import SILENT
from terrasweep.landbuild.relief import ALL_LAND, ALPHA_STEP, SOURCE, build_relief
from terrasweep.world.maskfile import earth_folder

NATURAL_EARTH = Path(__file__).parents[2] / "data" / "natural-earth"


@pytest.fixture(scope="module")
def pack():
    with zipfile.ZipFile(earth_folder() / "relief.zip") as archive:
        yield archive


def tile_of(pack, level, x, y):
    """Its colours and its coast."""
    with Image.open(io.BytesIO(pack.read(f"{level}/{x}/{y}.webp"))) as image:
        pixels = np.asarray(image.convert("RGBA"), int)
    return pixels[..., :3], ALL_LAND - (255 - pixels[..., 3]) // ALPHA_STEP


def pixel_at(lat, lon, level):
    return int((lon + 180) * 25088 / 360) >> level, int((90 - lat) * 25088 / 360) >> level


def land_under(land, level, x, y):
    """The tile's cells, as far as the grid goes."""

    def cells(chunk_x, chunk_y):
        blocks = land.plane.chunk(ChunkKey(chunk_x, chunk_y)).view(np.uint8).reshape(32, 32, 8)
        return np.unpackbits(blocks.transpose(0, 2, 1).reshape(256, 32), axis=1, bitorder="little")

    across = range(x << level, min(x + 1 << level, land.grid.chunks_across))
    down = range(y << level, min(y + 1 << level, land.grid.chunks_down))
    return np.block([[cells(chunk_x, chunk_y) for chunk_x in across] for chunk_y in down])


def assert_coast_follows_mask(pack, land, level, x, y):
    cells, side = land_under(land, level, x, y), 1 << level
    by_pixel = cells.reshape(len(cells) // side, side, -1, side).transpose(0, 2, 1, 3)
    if level == 1:
        expected = (by_pixel * [[1, 2], [4, 8]]).sum(axis=(2, 3))
    else:
        expected = np.ceil(by_pixel.sum(axis=(2, 3), dtype=int) * ALL_LAND / side**2)
    np.testing.assert_array_equal(tile_of(pack, level, x, y)[1], expected if expected.any() else [[0]])


def test_every_tile_of_earth_is_there(pack):
    keys = [(level, x, y) for level in range(1, 8) for x in range(49) for y in range(25)]
    tiles = {f"{level}/{x}/{y}.webp" for level, x, y in keys if x << level < 98 and y << level < 49}
    assert set(pack.namelist()) == tiles | {"sea.webp", "pack.json"}
    assert (earth_folder() / "relief.zip").stat().st_size < 7_000_000


@pytest.mark.parametrize("place", [(38, 24), (-16.6, 179.9), (-85, -170), (-30, -120)], ids=str)
def test_the_coast_is_the_masks(pack, earth, place):
    for level in range(1, 5):
        x, y = pixel_at(*place, level)
        assert_coast_follows_mask(pack, earth, level, x // 256, y // 256)


@pytest.mark.parametrize(
    ("place", "looks_right"),
    [
        pytest.param((-4, -63), is_forest, id="the Amazon"),
        pytest.param((-12, 27), is_forest, id="Zambia's highland"),
        pytest.param((30.8, 31), is_forest, id="the Nile's delta"),
        pytest.param((13.17, -59.55), is_forest, id="Barbados"),
        pytest.param((22, -5), is_desert, id="the Sahara"),
        pytest.param((43, 105), is_desert, id="the Gobi"),
        pytest.param((73, -40), is_ice, id="Greenland"),
    ],
)
def test_land_has_its_natural_colour(pack, place, looks_right):
    for level in (1, 3):
        x, y = pixel_at(*place, level)
        assert looks_right(tile_of(pack, level, x // 256, y // 256)[0][y % 256, x % 256])


@pytest.mark.parametrize("place", [(38, 24), (-17, 178), (12, 123), (24, -77)], ids=str)
def test_no_blue_bleeds_onto_warm_coasts(pack, place):
    x, y = pixel_at(*place, 1)
    colours, coast = tile_of(pack, 1, x // 256, y // 256)
    _, green, blue = colours[coast > 0].T
    assert (blue < green).all()


def sources_in(folder, land):
    (folder / "ne_10m_admin_0_countries.zip").symlink_to(NATURAL_EARTH / "ne_10m_admin_0_countries.zip")
    (folder / "towns.tsv.gz").write_bytes(gzip.compress(b"name\n"))
    return EarthSources(land, "0" * 64, folder, folder / "towns.tsv.gz", SILENT)


def test_another_mask_gets_its_own_coast_and_the_same_bytes_each_time(tmp_path, monkeypatch):
    for module in (colouring, relief):  # At full size, the colours take most of the time.
        monkeypatch.setattr(module, "SIZE", (540, 270))
    cells = np.zeros((768, 1536), bool)
    cells[201:430, 700:911] = cells[500:503, -2:] = cells[500:503, :1] = True
    sources = sources_in(tmp_path, mask_of(cells))
    with Image.open(NATURAL_EARTH / SOURCE) as image:
        image.draft("RGB", (1350, 675))
        image.save(tmp_path / SOURCE)
    built = build_relief(sources)
    assert build_relief(sources) == built
    with zipfile.ZipFile(io.BytesIO(built)) as pack:
        for name in set(pack.namelist()) - {"sea.webp", "pack.json"}:
            assert_coast_follows_mask(pack, sources.land, *map(int, name.removesuffix(".webp").split("/")))


@pytest.mark.parametrize(("size", "cause"), [(None, "No such file"), (0, "cannot identify"), (9000, "truncated")])
def test_a_missing_or_damaged_source_is_named(tmp_path, size, cause):
    sources = sources_in(tmp_path, mask_of(np.ones((256, 512), bool)))
    if size is not None:
        (tmp_path / SOURCE).write_bytes((NATURAL_EARTH / SOURCE).read_bytes()[:size])
    with pytest.raises(SourceError, match=f"(?i)Cannot read .*{SOURCE}: .*{cause}"):
        build_relief(sources)
