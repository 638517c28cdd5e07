"""Turns a band of regions, one a cell, into an atlas's parts and the runs of each country."""

import numpy as np
from numpy import uint64

from terrasweep.grid import BLOCK, BLOCKS_ACROSS_CHUNK, BLOCKS_IN_CHUNK
from terrasweep.kernels.atlas import Entries, Regions
from terrasweep.kernels.bits import ALL, NONE, ONE, Bytes, Slots, Words, first_bit
from terrasweep.kernels.jit import inline, kernel
from terrasweep.regions import BORDER, COUNTRY_SHIFT, NO_COUNTRY


@kernel
def trace_countries(band: Regions, land: Bytes, above: Regions, runs: Slots) -> int:
    """Marks the band's border cells, writes its runs as (row, start, end, country), and counts those.

    `above` holds the countries of the row before the band, with none on water, and is left with the last row's.
    """
    count = 0
    for row in range(band.shape[0]):
        western = NO_COUNTRY
        for x in range(band.shape[1]):
            is_land = land[row, x >> 3] >> (x & 7) & 1
            country = band[row, x] >> COUNTRY_SHIFT if is_land else NO_COUNTRY
            if country != NO_COUNTRY:
                if (western != NO_COUNTRY and western != country) or (above[x] != NO_COUNTRY and above[x] != country):
                    band[row, x] |= BORDER
                if country != western:
                    runs[count, 0], runs[count, 1], runs[count, 3] = row, x, country
                    count += 1
                runs[count - 1, 2] = x + 1
            above[x] = western = country
    return count


@inline
def _cells_like_first(chunk: Regions, block: int, cells: uint64) -> tuple[np.uint16, uint64]:
    left, top = block % BLOCKS_ACROSS_CHUNK * BLOCK, block // BLOCKS_ACROSS_CHUNK * BLOCK
    first = first_bit(cells)
    region, alike = chunk[top + first // BLOCK, left + first % BLOCK], NONE
    for row in range(BLOCK):
        for column in range(BLOCK):
            if chunk[uint64(top + row), uint64(left + column)] == region:
                alike |= ONE << uint64(row * BLOCK + column)
    return region, alike & cells


@kernel
def split_chunk(chunk: Regions, land: Words, entries: Entries, regions: Regions, words: Words) -> int:
    """Writes the entries and parts of a chunk that has land, and counts the parts."""
    count = entry = 0
    for block in range(BLOCKS_IN_CHUNK):
        first, cells = count, land[block]
        while cells != NONE:
            regions[count], words[count] = _cells_like_first(chunk, block, cells)
            cells ^= words[count]
            count += 1
        if count > first:
            entry, words[count - 1] = first, ALL
        if count == first + 1:
            # A block of one region can use the last part of any earlier block.
            entry = 0
            while words[entry] != ALL or regions[entry] != regions[first]:
                entry += 1
            count -= entry < first
        entries[block] = entry
    return count
