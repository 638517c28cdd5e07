"""Areas are the large parts of a map that players set out to clear. This keeps count of each as its cells open.

An atlas numbers its areas from 1, and today they are its countries. Commits, saves and the cluster's news carry counts
by those numbers, and never ask what kind of place one is. Districts are too many for that: see `districts.py`.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from terrasweep.grid import Cell, ChunkKey
from terrasweep.kernels.atlas import Totals
from terrasweep.kernels.bits import Words
from terrasweep.protocol.worlds import CountryRow
from terrasweep.regions import COUNTRY_SHIFT, NO_COUNTRY
from terrasweep.world.atlas import by_country
from terrasweep.world.board import Board


class AreaProgress(NamedTuple):
    """How far each area is dug, by its number. It tells nothing of the mines."""

    revealed: Totals
    cleared: NDArray[np.bool_]


class AreaCounts(NamedTuple):
    """Each area's mines and progress, by its number. Item 0 is for the land of no area."""

    mines: Totals
    revealed: Totals
    cleared: NDArray[np.bool_]

    @classmethod
    def untouched(cls, mines: Totals) -> Self:
        return cls(mines, np.zeros_like(mines), np.zeros(len(mines), bool))

    @property
    def progress(self) -> AreaProgress:
        return AreaProgress(self.revealed, self.cleared)

    def changed_since(self, before: Self) -> list[int]:
        differs = (before.mines != self.mines) | (before.revealed != self.revealed) | (before.cleared != self.cleared)
        return [number for number in differs.nonzero()[0].tolist() if number != NO_COUNTRY]


class AreaTable:
    """Makes what players are told of areas. Where the mines are secret, so is their count."""

    def __init__(self, board: Board) -> None:
        self._places = board.land.atlas.countries
        self._expected = board.mines.expected_by_country() if board.mines.is_secret else None

    def mines(self, counts: AreaCounts) -> int:
        return round(float((counts.mines if self._expected is None else self._expected).sum()))

    def rows(self, counts: AreaCounts, numbers: Iterable[int]) -> list[CountryRow]:
        return [self._row(counts, number) for number in numbers]

    def _row(self, counts: AreaCounts, number: int) -> CountryRow:
        place = self._places[number]
        known = place.id, place.name, place.land_cells, counts.revealed.item(number), counts.cleared.item(number)
        if self._expected is None:
            return CountryRow(*known, safe_cells=place.land_cells - counts.mines.item(number))
        return CountryRow(*known, expected_safe_cells=round(place.land_cells - self._expected.item(number)))


def area_of(region: int) -> int:
    """The number of the area that a cell of this region lies in."""
    return region >> COUNTRY_SHIFT


class Areas:
    def __init__(self, board: Board, counts: AreaCounts) -> None:
        self._board = board
        self._atlas = board.land.atlas
        self.places = self._atlas.countries
        self._land_cells = np.array([0, *(place.land_cells for place in self.places.values())])
        self._revealed = counts.revealed.copy()
        self.cleared = counts.cleared.copy()
        self._all_mined: list[int] | None = None
        self._near_all_mined: set[ChunkKey] = set()

    @classmethod
    def recount(cls, board: Board) -> Self:
        """Counts a board's areas from its cells, for a planet that was dug before it had them."""
        totals = board.land.atlas.new_totals()
        for chunk in board.opened.chunks():
            board.land.atlas.count(chunk, board.opened.chunk(chunk) & ~board.mines.chunk(chunk), totals)
        revealed = by_country(totals)
        areas = cls(board, AreaCounts.untouched(board.mines.by_country()))
        for number in np.flatnonzero(revealed).tolist():
            areas.add_revealed(number, revealed.item(number))
        return areas

    def counts(self) -> AreaCounts:
        return AreaCounts(self._board.mines.by_country().copy(), self._revealed.copy(), self.cleared.copy())

    def follow(self, progress: AreaProgress) -> None:
        """Takes on the counts of another copy of the planet, or of an earlier time."""
        self._revealed[:], self.cleared[:], self._all_mined = *progress, None

    def add_revealed(self, number: int, cells: int) -> bool:
        """Counts cells that have opened in an area, and returns whether they were its last safe ones."""
        self._revealed[number] += cells
        safe_cells = self._land_cells.item(number) - self._board.mines.by_country().item(number)
        if number == NO_COUNTRY or self._revealed.item(number) < safe_cells:
            return False
        self._clear(number)
        return True

    def clear_the_all_mined(self, near: Cell | None) -> list[int]:
        """Clears the areas with no safe cell whose mines are all flagged, defused or exploded, and lists them.

        Given a move's cell, it looks only if the move could have reached one.
        """
        if not self._board.mines.is_fixed:
            return []
        if self._all_mined is None:
            is_all_mined = np.equal(self._land_cells, self._board.mines.by_country()) & ~self.cleared
            self._all_mined = [number for number in np.flatnonzero(is_all_mined).tolist() if number != NO_COUNTRY]
            self._near_all_mined = {chunk for number in self._all_mined for chunk in self._chunks_near(number)}
        if near and near.chunk not in self._near_all_mined:
            return []
        done = [number for number in self._all_mined if not self._has_hidden_cells(number)]
        for number in done:
            self._all_mined.remove(number)
            self._clear(number)
        return done

    def unopened(self, number: int, chunk: ChunkKey) -> Words | None:
        """The area's hidden and flagged cells in a chunk, if it has any."""
        cells = self._board.land.plane.chunk(chunk) & ~self._board.opened.chunk(chunk)
        return self._atlas.select(chunk, cells, self._atlas.regions_of_country(number))

    def _chunks_near(self, number: int) -> set[ChunkKey]:
        across, chunks = self._board.land.grid.chunks_across, self.places[number].chunks
        return {ChunkKey((x + dx) % across, y + dy) for x, y in chunks for dx in (-1, 0, 1) for dy in (-1, 0, 1)}

    def _has_hidden_cells(self, number: int) -> bool:
        regions, chunks = self._atlas.regions_of_country(number), self.places[number].chunks
        return any(self._atlas.select(chunk, self._board.hidden_in(chunk), regions) is not None for chunk in chunks)

    def _clear(self, number: int) -> None:
        self.cleared[number] = True
        for chunk in self.places[number].chunks:
            self._board.touch(chunk.first_cell)  # Its colour changes, so its tiles need new versions.
