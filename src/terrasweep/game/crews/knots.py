"""The places where crews are stuck, by district and by distance."""

from collections.abc import Iterator, Mapping
from typing import Final

import numpy as np

from terrasweep.grid import Cell, Grid

_LEAST_ROOM: Final = 64
_BYTES_A_KNOT: Final = 400


class Knots(Mapping[int, list[Cell]]):
    """Each district that has knots, with their cells. The lists must not be changed."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._by_district: dict[int, list[Cell]] = {}
        self._places = np.empty((2, _LEAST_ROOM), np.int64)
        """Every knot's x and y, in the first columns."""
        self._columns: dict[Cell, int] = {}
        self._before: dict[int, list[Cell]] = {}
        self._taken: dict[int, list[Cell]] = {}

    def __getitem__(self, district: int) -> list[Cell]:
        return self._by_district[district]

    def __contains__(self, district: object) -> bool:
        return district in self._by_district

    def __iter__(self) -> Iterator[int]:
        return iter(self._by_district)

    def __len__(self) -> int:
        return len(self._by_district)

    @property
    def total(self) -> int:
        return len(self._columns)

    @property
    def nbytes(self) -> int:
        return self.total * _BYTES_A_KNOT

    def nearest(self, cell: Cell, most: int) -> list[Cell]:
        xs, ys = self._places[:, : self.total]
        # Ties go by place, so that every copy of a planet gives the same answer.
        distances = self._grid.distance_squared(cell, xs, ys)
        if most < self.total:
            (near,) = (distances <= np.partition(distances, most - 1)[most - 1]).nonzero()
            distances, xs, ys = distances[near], xs[near], ys[near]
        order = np.lexsort((xs, ys, distances))[:most]
        return list(map(Cell, xs[order].tolist(), ys[order].tolist()))

    def replace(self, district: int, cells: list[Cell]) -> None:
        if cells != (old := self._by_district.get(district, [])):
            self._before.setdefault(district, old)
            self.follow({district: cells})

    def take_changes(self) -> dict[int, list[Cell]]:
        self._taken, self._before = self._before, {}
        return {district: cells for district, old in self._taken.items() if (cells := self.get(district, [])) != old}

    def undo(self) -> None:
        self.follow(self._taken)

    def follow(self, changes: Mapping[int, list[Cell]]) -> None:
        """Takes on knots that are saved already."""
        for district, cells in changes.items():
            for cell in self._by_district.pop(district, ()):
                self._remove(cell)
            for cell in cells:
                self._add(cell)
            if cells:
                self._by_district[district] = cells

    def _add(self, cell: Cell) -> None:
        if self.total == self._places.shape[1]:
            self._places = np.concatenate((self._places, self._places), axis=1)
        self._places[:, self._columns.setdefault(cell, self.total)] = cell

    def _remove(self, cell: Cell) -> None:
        """Moves the last knot into the gap."""
        if (column := self._columns.pop(cell, self.total)) < self.total:
            last = self._places[:, column] = Cell(*self._places[:, self.total].tolist())
            self._columns[last] = column
