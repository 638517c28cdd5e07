"""A district map as it is stored: `districts.bin.gz`. `docs/formats.md` has the layout."""

import gzip
from typing import Annotated, Any, Final, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import BLOCK, BLOCKS_IN_CHUNK
from terrasweep.kernels.atlas import Entries
from terrasweep.kernels.bits import Bytes
from terrasweep.world.districts import MOST_DISTRICTS, DistrictMap
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskInfo
from terrasweep.world.regionmap import RegionMap, stays_in_bounds
from terrasweep.world.tablefile import Count, TableFile, read_array

_MOST_PARTS: Final = BLOCK * BLOCK
"""In one block."""
_SLICE_BYTES: Final = 1 << 16


class _Contents(msgspec.Struct, frozen=True):
    land_sha256: str
    entry_rows: Count
    parts: Count
    shapes: Count
    districts: Annotated[int, msgspec.Meta(ge=1, le=MOST_DISTRICTS)]
    name_bytes: Count
    chunks: Count
    provinces: list[str]

    def columns(self) -> dict[str, tuple[tuple[int, ...], type[np.generic]]]:
        """The shape and type of each of the map's columns, in the file's order."""
        rows = self.districts + 1
        return {
            "land_cells": ((rows,), np.int64),
            "populations": ((rows,), np.int64),
            "countries": ((rows,), np.uint16),
            "provinces": ((rows,), np.uint16),
            "hearts": ((rows, 2), np.int32),
            "boxes": ((rows, 4), np.int32),
            "name_ends": ((rows,), np.int32),
            "names": ((self.name_bytes,), np.uint8),
            "chunk_ends": ((rows,), np.int32),
            "chunks": ((self.chunks, 2), np.uint16),
        }


class DistrictFile(TableFile):
    NAME, KIND, MAGIC, FORMAT = "districts.bin.gz", "a district map", b"TSD", 1

    @classmethod
    def encode(cls, districts: DistrictMap, land_sha256: str) -> Self:
        slots, entries, numbers, words = districts.arrays
        # Borders come back to the same few shapes, so each word is stored once, the commonest first.
        shapes, places, counts = np.unique(words, return_inverse=True, return_counts=True)
        order = np.argsort(-counts, kind="stable")
        ranks = np.argsort(order).astype(np.uint32)[places]
        lengths = len(entries), len(numbers), len(shapes), len(districts), len(districts.names), len(districts.chunks)
        contents = _Contents(land_sha256, *lengths, [name for name in districts.province_names if name is not None])
        columns = [_planes(getattr(districts, name)) for name in contents.columns()]
        return cls._pack(contents, [slots, _steps(entries), numbers, shapes[order], _planes(ranks), *columns])

    def count(self) -> int:
        """How many districts it has. It unpacks only the table of contents."""
        with self._open(_Contents) as (contents, _):
            return contents.districts

    def decode(self, info: MaskInfo, land: LandMask) -> DistrictMap | None:
        """Unpacks and checks the districts. Returns None if they are for other land, left by an earlier build."""
        with self._open(_Contents) as (contents, stream):
            if contents.land_sha256 != info.sha256:
                return None
            slots = read_array(stream, (land.grid.chunks_down, land.grid.chunks_across, 2), np.int32)
            entries = read_array(stream, (contents.entry_rows, BLOCKS_IN_CHUNK), np.uint16)
            _undo_steps(entries)
            numbers = read_array(stream, contents.parts, np.uint16)
            shapes = read_array(stream, contents.shapes, np.uint64)
            words = np.zeros(contents.parts, np.uint64)
            _fill_planes(_planes(words)[:4], stream)
            if words.max() >= len(shapes):
                raise self._misfit()
            for ranks in _slices(words):
                ranks[:] = shapes[ranks]
            arrays = slots, entries, numbers, words
            columns: dict[str, Any] = {name: _read_planes(stream, *form) for name, form in contents.columns().items()}
            districts = DistrictMap(
                land, RegionMap(arrays), **columns, province_names=[None, *contents.provinces], sha256=self._sha256()
            )
            if stream.read(1) or not _fits(districts):
                raise self._misfit()
            return districts


def _planes(column: NDArray[Any]) -> Bytes:
    """Returns the first byte of every row, then the second, and so on, which gzip packs better."""
    return column.reshape(len(column), -1).view(np.uint8).T


def _read_planes(stream: gzip.GzipFile, shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    column = np.empty(shape, dtype)
    _fill_planes(_planes(column), stream)
    return column


def _fill_planes(planes: Bytes, stream: gzip.GzipFile) -> None:
    for plane in planes:
        for piece in _slices(plane):
            piece[:] = read_array(stream, len(piece), np.uint8)


def _slices(array: NDArray[Any]) -> list[NDArray[Any]]:
    """Cuts an array up to be worked on in place, as a server would keep the memory of a whole copy."""
    return np.array_split(array, array.nbytes // _SLICE_BYTES + 1)


def _steps(entries: Entries) -> Entries:
    """Gives an entry that passes all before it in its row as that step less one, and any other as itself plus 64."""
    steps = np.diff(np.maximum.accumulate(entries, axis=1), prepend=np.uint16(0))
    return np.where(steps > 0, steps - 1, entries + _MOST_PARTS)


def _undo_steps(entries: Entries) -> None:
    for rows in _slices(entries):
        is_step = rows < _MOST_PARTS
        rows[:] = np.where(is_step, ((rows + 1) * is_step).cumsum(axis=1, dtype=np.uint16), rows - _MOST_PARTS)


def _fits(districts: DistrictMap) -> bool:
    """Whether every index fits what it points into, and the districts' cells add up to the land's."""
    grid = districts.land.grid
    districts.names.tobytes().decode()
    return bool(
        stays_in_bounds(districts.arrays, len(districts) + 1)
        and districts.land_cells.sum() == districts.land.land_cells
        and districts.provinces.max() < len(districts.province_names)
        and districts.countries.max() <= len(districts.land.atlas.countries)
        and ((districts.hearts >= 0) & (districts.hearts < (grid.width, grid.height))).all()
        and (districts.chunks < (grid.chunks_across, grid.chunks_down)).all()
        and _cuts_up(districts.name_ends, districts.names)
        and _cuts_up(districts.chunk_ends, districts.chunks)
    )


def _cuts_up(ends: NDArray[np.int32], items: NDArray[Any]) -> bool:
    return bool(ends[0] == 0 and (ends[1:] > ends[:-1]).all() and ends[-1] == len(items))
