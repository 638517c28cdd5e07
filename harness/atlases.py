"""Between atlases and arrays with a number for each cell, in shape (height, width)."""

from dataclasses import replace
from itertools import groupby

import numpy as np
from shapely import box

from harness.masks import mask_of
from terrasweep.grid import ChunkKey
from terrasweep.landbuild.geography import Geography, Inked, build_atlas
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.maskfile import MaskFile


def inked(numbers):
    size, boxes, inks = 360 / numbers.shape[1], [], []
    for y in np.flatnonzero(numbers.any(axis=1)).tolist():
        start = 0
        for ink, run in groupby(numbers[y].tolist()):
            end = start + len(list(run))
            if ink:
                boxes.append(box(start * size - 180, 90 - (y + 1) * size, end * size - 180, 90 - y * size))
                inks.append(ink)
            start = end
    return Inked(np.array(boxes, object), np.array(inks, np.uint16))


def land_with_atlas(cells, countries, terrains=None):
    """Country `n` gets the id `Cn`."""
    land = mask_of(cells)
    names = [(f"C{number}", f"Country {number}") for number in range(1, countries.max() + 1)]
    terrains = np.zeros_like(countries) if terrains is None else terrains
    return replace(land, atlas=build_atlas(land, Geography(inked(terrains), inked(countries), names)))


def patchwork(rng, shape, kinds, sides):
    """Random numbers below `kinds`, in squares of each of `sides` laid over one another."""
    numbers = np.zeros(shape, int)
    for layer, side in enumerate(sides):
        coarse = shape[0] // side + 1, shape[1] // side + 1
        squares = np.where(rng.random(coarse) < (0.15 if layer else 1), rng.integers(kinds, size=coarse), -1)
        squares = squares.repeat(side, 0).repeat(side, 1)[: shape[0], : shape[1]]
        numbers = np.where(squares < 0, numbers, squares)
    return numbers


def regions_of(land):
    across, down = range(land.grid.chunks_across), range(land.grid.chunks_down)
    return np.block([[land.atlas.regions_in(ChunkKey(x, y)) for x in across] for y in down])


def files_of(land):
    mask = MaskFile.encode(land.grid, land.plane.bands(), land.land_cells, [])
    return mask, AtlasFile.encode(land.atlas, mask.info.sha256, [])


def write_land(folder, land):
    mask, atlas = files_of(land)
    folder.mkdir(exist_ok=True)
    for name, content in [
        ("land.json", mask.info_json()),
        ("land.bin.gz", mask.gzipped),
        ("atlas.bin.gz", atlas.gzipped),
    ]:
        (folder / name).write_bytes(content)
    return folder


def cells_of_country(land, country_id):
    """From west to east."""
    number, cells = land.atlas.number_of(country_id), []
    for chunk in land.atlas.countries[number].chunks:
        own = np.argwhere(land.atlas.regions_in(chunk) >> 4 == number).tolist()
        cells += filter(land.plane.has, (land.grid.cell(chunk.x * 256 + x, chunk.y * 256 + y) for y, x in own))
    return sorted(cells)
