"""Rasterizing Natural Earth, from shapely geometries to packed bits."""

from collections.abc import Iterator
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from rasterio import features, transform

from benchmarks.rows import ROOT, Row, agree, timed
from terrasweep import LandMask
from terrasweep.landbuild import rasterize
from terrasweep.landbuild.sources import read_layer

WIDTH, HEIGHT = 25_088, 12_544
WORK = "Rasterize Earth"


def bits_of(land: LandMask) -> NDArray[np.uint8]:
    return np.concatenate(list(land.plane.bands()))


def cells_of(land: LandMask) -> NDArray[np.uint8]:
    return np.unpackbits(bits_of(land), axis=1, bitorder="little")


def _with_gdal(land: list, lakes: list) -> NDArray[np.uint8]:
    shapes = [(polygon, 1) for polygon in land] + [(polygon, 0) for polygon in lakes]
    to_degrees = transform.from_bounds(-180, -90, 180, 90, WIDTH, HEIGHT)
    cells = features.rasterize(shapes, (HEIGHT, WIDTH), transform=to_degrees, dtype="uint8")
    return np.packbits(cells, axis=1, bitorder="little")


def _with_rusterize(land: list, lakes: list) -> NDArray[np.uint8]:
    from rusterize import rusterize

    # It takes the background's value to mean "not yet burnt", so lakes are burnt as 2.
    burn = np.array([1] * len(land) + [2] * len(lakes), np.uint8)
    grid = {"out_shape": (HEIGHT, WIDTH), "extent": (-180, -90, 180, 90)}
    cells = rusterize(land + lakes, **grid, burn=burn, background=0, encoding="numpy", dtype="uint8")
    return np.packbits(cells[0] == 1, axis=1, bitorder="little")


def earth_polygons() -> tuple[list, list]:
    folder = ROOT / "data" / "natural-earth"
    land, lakes = (list(read_layer(folder / f"ne_10m_{name}.zip").rings.to_polygons()) for name in ("land", "lakes"))
    return land, lakes


def measure() -> Iterator[Row]:
    land, lakes = earth_polygons()
    bits = bits_of(rasterize(land, lakes, WIDTH))
    _, ours = timed(lambda: rasterize(land, lakes, WIDTH), runs=9)
    for peer, module, work, target, runs in (
        ("GDAL", "rasterio", _with_gdal, 30, 1),
        ("rusterize", "rusterize", _with_rusterize, 28, 3),
    ):
        theirs = None
        if find_spec(module):
            their_bits, theirs = timed(lambda work=work: work(land, lakes), runs)
            agree(f"the number of cells that differ from {peer}'s", 0, int(np.bitwise_count(bits ^ their_bits).sum()))
        yield Row(WORK, "s", ours, peer, theirs, least_ratio=target)
