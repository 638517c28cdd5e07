"""Tiles a second over HTTP, from the cache and freshly painted."""

import io
import random
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import rasterio
from PIL import Image

from benchmarks.build import cells_of
from benchmarks.last_release import RELEASE, release_environment
from benchmarks.loopback import fetch_each, peer_server, wrk
from benchmarks.rows import Row, agree, timed
from harness.server import SAHARA, Server
from terrasweep import LandMask
from terrasweep.grid import TileKey
from terrasweep.kernels.bits import FULL_SLOT
from terrasweep.tiles import palette

_SAMPLE = 500
_TURNS = 7
"""Many and short, so that a machine's slow spells fall on both sides."""
_PEER_SETTINGS = {
    "PYTHONWARNINGS": "ignore",
    "GDAL_CACHEMAX": "200",
    "GDAL_DISABLE_READDIR_ON_OPEN": "EMPTY_DIR",
    "VSI_CACHE": "TRUE",
}


def _coastal_tiles(land: LandMask) -> dict[str, list[TileKey]]:
    """Only tiles with both land and water, as no server needs to paint the others."""
    coast = [(x, y) for y, x in np.argwhere(land.plane.slots > FULL_SLOT).tolist()]
    levels = range(1, land.grid.top_level + 1)
    overview = sorted({TileKey(level, x >> level, y >> level) for level in levels for x, y in coast})
    chance = random.Random(7)
    return {
        "mid": chance.sample([TileKey(0, *chunk) for chunk in coast], _SAMPLE),
        "overview": chance.sample(overview, _SAMPLE),
    }


def _our_path(world_id: str, tile: TileKey) -> str:
    return f"/tiles/{world_id}/{f'overview/{tile.level}' if tile.level else 'mid'}/{tile.x}/{tile.y}.png"


def _write_cog(land: LandMask, path: Path) -> None:
    # An average that skips water as "no data" is land when any cell is, which is our rule too.
    layout = {"blocksize": 256, "compress": "deflate", "overview_resampling": "average", "nodata": 0}
    place = {
        "crs": "EPSG:4326",
        "transform": rasterio.transform.from_bounds(-180, -90, 180, 90, land.width, land.height),
    }
    with rasterio.open(path, "w", "COG", land.width, land.height, 1, dtype="uint8", **place, **layout) as cog:
        cog.write(cells_of(land), 1)
        cog.write_colormap(1, {0: (0, 0, 0, 0), 1: (*palette.GRASS, 255)})


def _is_land(png: bytes) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))[..., 3] > 0


def _cached(folder: Path) -> Row:
    work, peer = "Cached tiles", "a bare Starlette route"
    if not shutil.which("wrk"):
        return Row(work, "tiles/s", None, peer, least_ratio=0.7)
    with Server(folder / "cached") as server:
        planet = server.planet(seed=7)
        planet.move("reveal", *SAHARA)
        path = _our_path(planet.id, TileKey(3, 6, 2))
        [body] = fetch_each(server.port, [path])
        (folder / "tile.png").write_bytes(body)
        with peer_server("bare_route", TILE_FILE=str(folder / "tile.png")) as port:
            agree("the tile's bytes", [body], fetch_each(port, ["/tile.png"]))
            turns = [(wrk(server.port, path, 1), wrk(port, "/tile.png", 1)) for _ in range(_TURNS)]
    ours, theirs = sorted(turns, key=lambda turn: turn[0] / turn[1])[_TURNS // 2]
    return Row(work, "tiles/s", ours, peer, theirs, least_ratio=0.7)


def _uncached(folder: Path, land: LandMask) -> Iterator[Row]:
    samples = _coastal_tiles(land)
    ours: dict[str, list[float]] = {kind: [] for kind in samples}
    our_bodies, theirs = {}, {}
    for run in range(3):
        with Server(folder / f"uncached-{run}") as server:
            world_id = server.planet(seed=7).id
            for kind, tiles in samples.items():
                paths = [_our_path(world_id, tile) for tile in tiles]
                our_bodies[kind], seconds = timed(lambda paths=paths: fetch_each(server.port, paths))
                ours[kind].append(len(tiles) / seconds)
    if find_spec("titiler"):
        top = land.grid.top_level
        _write_cog(land, folder / "land.tif")
        with peer_server(
            "titiler_app", COG_FILE=str(folder / "land.tif"), TOP_LEVEL=str(top), **_PEER_SETTINGS
        ) as port:
            fetch_each(port, [f"/tiles/cells/{top}/{x}/48.png" for x in range(16)])
            for kind, tiles in samples.items():
                paths = [f"/tiles/cells/{top - tile.level}/{tile.x}/{tile.y}.png" for tile in tiles]
                bodies, seconds = timed(lambda paths=paths: fetch_each(port, paths))
                theirs[kind] = len(tiles) / seconds
                differing = sum(
                    int((_is_land(a) != _is_land(b)).sum()) for a, b in zip(our_bodies[kind], bodies, strict=True)
                )
                agree(f"the number of {kind} pixels that are land on one side only", 0, differing)
    for kind in samples:
        yield Row(
            f"Uncached {kind} tiles",
            "tiles/s",
            statistics.median(ours[kind]),
            "TiTiler",
            theirs.get(kind),
            least_ratio=50,
        )


def _dug_tiles_a_second(server: Server) -> tuple[list[bytes], float]:
    planet = server.planet(seed=7, density=0.05)
    planet.move("reveal", *SAHARA)
    planet.settled()
    x, y = (cell // 256 for cell in SAHARA)
    paths = [_our_path(planet.id, TileKey(0, x + dx, y + dy)) for dx in range(-4, 28) for dy in range(-9, 3)]
    bodies, seconds = timed(lambda: fetch_each(server.port, paths))
    return [Image.open(io.BytesIO(body)).tobytes() for body in bodies], len(paths) / seconds


def _freshly_dug(folder: Path) -> Row:
    """Dug ground is noise to a compressor. TiTiler's mask shows only land, so the peer is the last release."""
    work = "Uncached tiles of dug ground"
    if (environment := release_environment()) is None:
        return Row(work, "tiles/s", None, RELEASE, least_ratio=2)
    with Server(folder / "dug") as ours, Server(folder / "released", env=environment) as theirs:
        (our_pixels, our_rate), (their_pixels, their_rate) = map(_dug_tiles_a_second, (ours, theirs))
    agree("the tiles that differ", 0, sum(map(bytes.__ne__, our_pixels, their_pixels)))
    return Row(work, "tiles/s", our_rate, RELEASE, their_rate, least_ratio=2)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        yield _cached(Path(folder))
        yield from _uncached(Path(folder), LandMask.earth())
        yield _freshly_dug(Path(folder))
