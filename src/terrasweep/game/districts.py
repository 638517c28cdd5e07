"""Keeps count of each district as its cells open, and notes which are cleared and how.

Only a district's `Marks` are saved. Its counts follow from its cells, and are made again when a world loads.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntFlag
from functools import cached_property
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.game.shares import Shares, TerritoryChanges
from terrasweep.grid import Cell, ChunkKey
from terrasweep.kernels.atlas import Totals, count_in_blocks
from terrasweep.kernels.bits import Words
from terrasweep.protocol.play import Outcome
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.plane import chunks_of
from terrasweep.world.sparse import sparse_zeros


class Marks(IntFlag):
    """What has happened in a district. Once it is cleared it keeps only the first three, which never change."""

    CLEARED = 1
    HELPED = 2
    """The game played moves there for the player."""
    BLASTED = 4
    CLAIMED = 8
    """A player dug there by hand, before any crew came."""
    CREWED = 16
    """A crew has taken it, which overrides a claim."""
    STUCK = 32
    """Crews have done all that they can there."""
    WOKEN = 64
    """They must go back, as something has changed. With `STUCK`, they go back once they have worked a neighbour."""
    REACHED = 128
    """Land joins it to ground that a crew has stood on."""


# As plain numbers, which combine some twenty times as fast.
CLEARED, HELPED, BLASTED, CLAIMED, CREWED, STUCK, WOKEN, REACHED = (mark.value for mark in Marks)
WAITING: Final = STUCK | WOKEN
_KEPT_WHEN_CLEARED: Final = CLEARED | HELPED | BLASTED
CREWS_REACH: Final = 8
"""How far past a district's edge its crew plays, and so from how far a player's move can let it go on."""
_CREWS_WAKE_WITHIN: Final = 2
"""The same for other crews' work. It is less, as all that could be proven further out has been played."""

DistrictMarks: TypeAlias = Mapping[int, int]
"""Marks by district number."""

_MARKS_OF_RESULTS: Final = {"exploded": BLASTED, "swept": HELPED, "flagged": 0, "defused": 0}
"""The results that can settle a mine, each with the mark that it leaves."""


@dataclass
class _Changes:
    """What was booked since the last save: enough to save it, or to take it back."""

    revealed: list[tuple[NDArray[np.intp], Totals]] = field(default_factory=list)
    old_marks: dict[int, int] = field(default_factory=dict)


class Districts:
    """The arrays go by district number, and are as of the last `book`."""

    def __init__(self, board: Board, district_map: DistrictMap, saved: DistrictMarks) -> None:
        self.map = district_map
        self._board = board
        # Most planets are played in a few districts, and these columns would be most of their memory.
        self.revealed = sparse_zeros(len(district_map) + 1, np.int64)
        self.marks = sparse_zeros(len(self.revealed), np.uint8)
        self.cleared = sparse_zeros(len(self.revealed), np.bool_)
        self.cleared_count = 0
        self.holds_crew_work = False
        """Whether it was crews who opened the cells that are not booked yet."""
        self._has_been_stuck = False
        self._stirred: list[int] = []
        self._booked_tally = board.tally.revealed
        self._safe = sparse_zeros(len(self.revealed), np.int64)
        self._counted: set[ChunkKey] = set()
        """The chunks whose safe cells are in `_safe`. Counting them all would slow every world's start."""
        self._counted_for = board.mines.first_dig
        self._maybe_all_mined: set[int] = set()
        self._credited: list[Words] = []
        """The cells that `credit` has taken from the board, and that are not booked yet."""
        self._lone_cells = 0
        """How many of the board's first dug rows `credit_lone_cell` has given out already."""
        self._changes, self._taken = _Changes(), _Changes()
        self._set_marks(saved)
        if len(district_map):
            self._count_what_is_dug()

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in (self.revealed, self.marks, self.cleared, self._safe))

    @cached_property
    def _shares(self) -> Shares:
        return Shares(self.map)

    def safe_cells(self, number: int) -> int:
        """It tells of hidden mines, so it must not leave the server where those are secret."""
        self._count_safe(self.map.chunks_of(number))
        return int(self._safe.item(number))

    def unopened(self, number: int, chunk: ChunkKey) -> Words | None:
        """The district's hidden and flagged cells in a chunk, if it has any."""
        return self.map.select(chunk, self._board.land.plane.chunk(chunk) & ~self._board.opened.chunk(chunk), number)

    def chunks_of_cleared(self) -> set[ChunkKey]:
        return {chunk for number in self.cleared.nonzero()[0].tolist() for chunk in self.map.chunks_of(number)}

    def note(self, cell: Cell, outcome: Outcome) -> None:
        """Marks the districts that a move blasted or helped in."""
        if (mark := _MARKS_OF_RESULTS.get(outcome.result)) is None:
            return
        for number in {self.map.number_at(played) for played in outcome.cells or [cell]}:
            self.mark(number, mark)
            self.note_settled_mine(number)
        if self._has_been_stuck:
            self._stir(np.array([[cell.block_key, cell.bit]], np.uint64), CREWS_REACH)

    def note_settled_mine(self, number: int) -> None:
        """Has the next `book` check whether a district is all mines, with none left hidden."""
        if number and not self.revealed.item(number):
            self._maybe_all_mined.add(number)

    def credit_lone_cell(self, player_id: str, cell: Cell) -> None:
        """Does what `credit` does for most moves, which open only the cell that they aim at. It costs far less."""
        if len(self.map):
            self._shares.add_one(player_id, self.map.cells.region_at(cell))
            self._lone_cells += 1

    def credit(self, player_id: str | None, opened: int, near: Cell | None = None) -> None:
        """Gives a player the cells that their move or flood has just opened. A world with territory calls it for each.

        Whoever settles a mine where nothing is open gets a share of no cells, in case that district is all mines.
        """
        if not (opened or self._maybe_all_mined) or not len(self.map):
            return
        self._credited.append(self._board.take_dug())
        dug, self._lone_cells = self._credited[-1][self._lone_cells :], 0
        number = self.map.number_at(near) if near else 0
        if player_id and (opened or number in self._maybe_all_mined):
            self._shares.add(player_id, dug, opened, number)

    def take_territory(self, marks: DistrictMarks) -> TerritoryChanges:
        """Returns what was credited since the last call, with what `take_changes` has just given as cleared."""
        return self._shares.take([number for number, value in marks.items() if value & CLEARED])

    def may_be_finished(self, number: int) -> bool:
        """Whether `book` could clear a district, if all that opened since lies in it. It costs far less."""
        unbooked = self._board.tally.revealed - self._booked_tally
        return bool(self._maybe_all_mined) or self.revealed.item(number) + unbooked >= self._safe.item(number)

    def mark(self, number: int, marks: int, without: int = 0) -> None:
        """Changes the marks of a district that is not cleared."""
        old = self.marks.item(number)
        if number and not old & CLEARED and (new := old & ~without | marks) != old:
            self._changes.old_marks.setdefault(number, old)
            self._set_marks({number: new})

    def dug_by_hand(self) -> NDArray[np.bool_]:
        """Which districts crews must leave alone."""
        return np.asarray(self.marks & (CLAIMED | CREWED) == CLAIMED)

    def wake_all(self, marked: int) -> None:
        """Has crews go back to every district with these marks, which include `STUCK`."""
        numbers = np.equal(self.marks & marked, marked).nonzero()[0]
        old_marks = dict(zip(numbers.tolist(), self.marks[numbers].tolist(), strict=True))
        self._changes.old_marks = old_marks | self._changes.old_marks
        self.marks[numbers] = self.marks[numbers] ^ STUCK | WOKEN

    def take_stirred(self) -> list[int]:
        """Returns the districts where crews had been stuck, and in or near which something has been played since."""
        stirred, self._stirred = self._stirred, []
        return stirred

    def book(self) -> None:
        """Counts the cells that have opened since the last call, and clears the districts that they finish."""
        dug, by_crews = self._board.take_dug(), self.holds_crew_work
        self.holds_crew_work, self._booked_tally, self._lone_cells = False, self._board.tally.revealed, 0
        if not len(self.map):
            return
        if self._credited:
            dug, self._credited = np.concatenate([*self._credited, dug]), []
        numbers = self._add_revealed(dug)
        if len(numbers):
            self._count_safe(chunks_of(dug[:, 0].astype(np.uint32)))
            if self._has_been_stuck:
                self._stir(dug, _CREWS_WAKE_WITHIN if by_crews else CREWS_REACH)
        for number in self._finished_among(numbers):
            self.mark(number, CLEARED | HELPED * by_crews, without=~_KEPT_WHEN_CLEARED)
            for chunk in self.map.chunks_of(number):
                self._board.touch(chunk.first_cell)  # Its colour changes, so its tiles need new versions.

    def take_changes(self) -> DistrictMarks:
        """Books what is left to book, and returns the marks that changed since the last call."""
        self.book()
        self._taken, self._changes = self._changes, _Changes()
        return {number: self.marks.item(number) for number in self._taken.old_marks}

    def all_marks(self) -> DistrictMarks:
        return {number: self.marks.item(number) for number in self.marks.nonzero()[0].tolist()}

    def undo(self) -> None:
        """Takes back the changes that were last taken."""
        for numbers, cells in self._taken.revealed:
            self.revealed[numbers] -= cells
        self._set_marks(self._taken.old_marks)
        self._stirred, self._booked_tally = [], self._board.tally.revealed

    def follow(self, marks: DistrictMarks) -> None:
        """Takes on what was played on another copy of the planet, once the board has."""
        self._add_revealed(self._board.take_dug())
        self._set_marks(marks)
        self._changes = _Changes()

    def _count_what_is_dug(self) -> None:
        """Counts a loaded board. One that was dug before it had districts gets their marks here."""
        board, settled, craters = self._board, self.map.new_totals(), self.map.new_totals()
        for chunk in sorted({*board.opened.chunks(), *board.marked.chunks()}):
            self._count_safe([chunk])
            self.map.count(chunk, board.opened.chunk(chunk) & ~board.mines.chunk(chunk), self.revealed)
            self.map.count(chunk, board.opened.chunk(chunk) | board.marked.chunk(chunk), settled)
            self.map.count(chunk, board.craters.chunk(chunk), craters)
        self.marks[(craters > 0) & ~self.cleared] |= BLASTED
        self._maybe_all_mined.update(
            np.flatnonzero((settled == self.map.land_cells) & (settled > self.revealed)).tolist()
        )
        finished = self._finished_among(self.revealed.nonzero()[0])
        self._set_marks({number: self.marks.item(number) & _KEPT_WHEN_CLEARED | CLEARED for number in finished})

    def _add_revealed(self, dug: Words) -> NDArray[np.intp]:
        """Returns the numbers of the districts that the cells lie in."""
        if not len(dug):
            return np.empty(0, np.intp)
        if len(dug) == 1 and dug.item(0, 1).bit_count() == 1:  # Most moves, which are spared a look at every district.
            numbers = np.array([self.map.cells.region_at(Cell.last_among(*dug[0].tolist()))])
            cells = np.ones(1, np.int64)
        else:
            count_in_blocks(self.map.arrays, dug, fresh := self.map.new_totals())
            numbers = np.not_equal(fresh, 0).nonzero()[0]
            cells = fresh[numbers]
        self.revealed[numbers] += cells
        self._changes.revealed.append((numbers, cells))
        return numbers

    def _count_safe(self, chunks: Iterable[ChunkKey]) -> None:
        mines, land = self._board.mines, self._board.land.plane
        if self._counted_for != mines.first_dig:  # It has cleared some mines.
            self._safe = sparse_zeros(len(self._safe), np.int64)
            self._counted, self._counted_for = set(), mines.first_dig
        for chunk in chunks:
            if chunk not in self._counted:
                self._counted.add(chunk)
                self.map.count(chunk, land.chunk(chunk) & ~mines.chunk(chunk), self._safe)

    def _finished_among(self, numbers: NDArray[np.intp]) -> list[int]:
        """Which of these districts are newly done, with those that are all mines and now have none hidden."""
        # `_safe` may lack a district's far chunks, so it only rules districts out.
        suspects = set(numbers[self.revealed[numbers] >= self._safe[numbers]].tolist())
        if self._board.mines.is_fixed:
            suspects, self._maybe_all_mined = suspects | self._maybe_all_mined, set()
        return [number for number in sorted(suspects) if not self.cleared.item(number) and self._is_done(number)]

    def _is_done(self, number: int) -> bool:
        if safe_cells := self.safe_cells(number):
            return bool(self.revealed.item(number) == safe_cells)
        chunks = self.map.chunks_of(number)
        return all(self.map.select(chunk, self._board.hidden_in(chunk), number) is None for chunk in chunks)

    def _stir(self, rows: Words, reach: int) -> None:
        near = self.map.near(rows, reach)
        for number in near[self.marks[near] & (STUCK | WOKEN) != 0].tolist():
            self.mark(number, WOKEN, without=STUCK)
            self._stirred.append(number)

    def _set_marks(self, marks: DistrictMarks) -> None:
        for number, value in marks.items():
            self.cleared_count += (value & CLEARED) - self.cleared.item(number)
            self.marks[number], self.cleared[number] = value, value & CLEARED
            self._has_been_stuck |= bool(value & (STUCK | WOKEN))
