"""District maps for small lands, from arrays with a number for each cell, in shape (height, width)."""

import numpy as np

from harness.atlases import files_of, regions_of
from harness.masks import cells_of
from terrasweep.grid import Cell, ChunkKey
from terrasweep.landbuild.districts.assemble import Label, assemble
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.maskfile import MaskFile, earth_folder


def earths_districts(earth):
    return DistrictFile.read(earth_folder()).decode(MaskFile.read(earth_folder()).info, earth)


def districts_of(land, numbers, names=None, provinces=None, populations=None):
    """A district map in which each land cell has its number. Every number from 1 to the last needs a land cell.

    The others are dicts by number: of names ("District 7" by default), provinces' names, and towns' populations.
    """
    names, provinces, populations = names or {}, provinces or {}, populations or {}
    numbers = np.where(cells_of(land), numbers, 0)
    rows, starts = np.nonzero(np.diff(numbers, prepend=0) * numbers)
    ends = np.nonzero(np.diff(numbers, append=0) * numbers)[1] + 1
    province_names = sorted(set(provinces.values()))
    labels = []
    for number, heart in enumerate(_hearts(numbers), 1):
        province = province_names.index(provinces[number]) + 1 if number in provinces else 0
        labels.append(Label(names.get(number, f"District {number}"), heart, province, populations.get(number, 0)))
    runs = np.column_stack((rows, starts, ends, numbers[rows, starts])).astype(np.int32)
    return assemble(land, runs, labels, province_names)


def _hearts(numbers):
    """Each district's cell that is nearest to its middle."""
    y, x = np.nonzero(numbers)
    own = numbers[y, x] - 1
    middle_x, middle_y = (np.bincount(own, axis) / np.bincount(own) for axis in (x, y))
    order = np.lexsort(((x - middle_x[own]) ** 2 + (y - middle_y[own]) ** 2, own))
    return [Cell(int(x[i]), int(y[i])) for i in order[np.unique(own[order], return_index=True)[1]]]


def squares_of(land, side):
    """Numbers that cut the land into squares, and those again along the borders of countries. Water has 0."""
    is_land = cells_of(land)
    y, x = np.nonzero(is_land)
    keys = (y // side * land.width + x // side) << 12 | regions_of(land)[y, x] >> 4
    numbers = np.zeros(is_land.shape, int)
    numbers[y, x] = np.unique(keys, return_inverse=True)[1] + 1
    return numbers


def square_districts(land, side):
    """Districts that are squares. Those of a country in one row of squares make a province, such as "Province 1-0"."""
    numbers = squares_of(land, side)
    countries = regions_of(land) >> 4
    provinces = {n: f"Province {countries[y, x]}-{y // side}" for n, (x, y) in enumerate(_hearts(numbers), 1)}
    return districts_of(land, numbers, provinces=provinces)


def numbers_of(districts):
    grid = districts.land.grid
    across, down = range(grid.chunks_across), range(grid.chunks_down)
    return np.block([[districts.numbers_in(ChunkKey(x, y)) for x in across] for y in down])


def district_file_of(districts):
    return DistrictFile.encode(districts, files_of(districts.land)[0].info.sha256)


def write_districts(folder, districts):
    """Adds the districts to a folder that `write_land` has written their land to."""
    (folder / DistrictFile.NAME).write_bytes(district_file_of(districts).gzipped)
    return folder
