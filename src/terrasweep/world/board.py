"""A planet in play: two bits of state a cell, and the rules that change them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Final, Literal, NamedTuple, Self, TypeAlias

import numpy as np

from terrasweep import codes
from terrasweep.grid import BLOCK, Cell, ChunkKey, Rect
from terrasweep.kernels.atlas import count_in_blocks
from terrasweep.kernels.bits import Bytes, Keys, PlaneArrays, Words
from terrasweep.kernels.flood import HINTS, spread
from terrasweep.kernels.lattice import NO_STALL
from terrasweep.kernels.solve import Planes, play_squares
from terrasweep.kernels.squares import BLOCKS
from terrasweep.kernels.surge import MOST_CELLS, surge
from terrasweep.kernels.view import block_codes, codes_around
from terrasweep.world.flood import Flood
from terrasweep.world.land import LandMask
from terrasweep.world.mines import Minefield
from terrasweep.world.plane import Plane, chunks_of, distinct
from terrasweep.world.solve import Solve
from terrasweep.world.state import Blocks, ChunkState, Progress, Tally
from terrasweep.world.windows import cut_window

Result: TypeAlias = Literal["revealed", "exploded", "flagged", "unflagged", "chest", "nothing"]

CENTRE: Final = 4
"""A cell's own place in `codes_around`."""
_STANDS_FOR_A_MINE: Final = (codes.FLAGGED, codes.DEFUSED, codes.EXPLODED)
_LARGEST_BUDGET: Final = 2**62
LEAST_SURGE: Final = 100_000
"""A flood with this budget is too large to watch cell by cell, so it may go by squares."""


class Opening(NamedTuple):
    craters: list[Cell]
    flood: Flood | None


@dataclass
class _Changes:
    """What was played since the last save: enough to save it, or to take it back."""

    touched: list[int] = field(default_factory=list)
    toggled: list[tuple[Plane, Cell]] = field(default_factory=list)
    toggled_blocks: list[tuple[Plane, Keys, Words]] = field(default_factory=list)


class Board:
    """A planet's cells and the moves on them. For one thread at a time, as even reading fills the mine cache."""

    def __init__(self, land: LandMask, mines: Minefield) -> None:
        self.land = land
        self.mines = mines
        self.opened = Plane(land.grid)
        self.marked = Plane(land.grid)
        self.craters = Plane(land.grid)
        """The mines that exploded. They follow from the other planes, and are kept so an overview needs no mines."""
        self.tally = Tally()
        self.floods: list[Flood] = []
        self._opened_by_region: dict[int, int] = defaultdict(int)
        self._unbooked_by_region = land.atlas.new_totals()
        self._dug_cells: list[tuple[int, int]] = []
        self._dug_blocks: list[Words] = []
        self._nine_codes = np.empty(9, np.uint8)
        self._queue_hints = np.zeros(HINTS, np.uint32)
        self._changes: _Changes | None = None
        self._taken = _Changes()
        self._undos = 0

    @classmethod
    def restore(
        cls,
        land: LandMask,
        mines: Minefield,
        progress: Progress,
        chunks: Iterable[tuple[ChunkKey, ChunkState]],
        journal: Iterable[Blocks],
    ) -> Self:
        """Rebuilds a saved planet, which then keeps track of its changes for `take_changes` and `take_dug`."""
        board = cls(land, mines)
        board.tally = replace(progress.tally)
        board.floods = [Flood(saved) for saved in progress.floods]
        board._changes = _Changes()
        for chunk, state in chunks:
            board.opened.set_chunk(chunk, state.opened)
            board.marked.set_chunk(chunk, state.marked)
        for blocks in journal:
            board._set_blocks(blocks)
        if board.tally.exploded:
            board._find_craters(board.opened.chunks())
        return board

    def follow(self, progress: Progress, changes: Sequence[Blocks]) -> None:
        """Takes on what was played on another copy of the planet, all but its floods."""
        if progress.first_dig and not self.mines.first_dig:
            self.mines.dig_first(progress.first_dig)
        keys = distinct(np.concatenate([np.empty(0, np.uint32), *(blocks.keys for blocks in changes)]))
        before = self.opened.blocks(keys)
        for blocks in changes:
            self._set_blocks(blocks)
        dug = self.opened.blocks(keys) & ~before
        keys, dug = keys[dug != 0], dug[dug != 0]
        self._dug_blocks.append(np.column_stack((keys, dug & ~self.mines.blocks(keys))))
        if progress.tally.exploded != self.tally.exploded:
            self._find_craters(chunks_of(keys))
        self.tally = replace(progress.tally)

    @property
    def nbytes(self) -> int:
        """The memory that the planet takes, without the land, which planets share."""
        return sum(part.nbytes for part in (self.opened, self.marked, self.craters, self.mines))

    def progress(self) -> Progress:
        floods = tuple(flood.save() for flood in self.floods)
        return Progress(replace(self.tally), self.mines.first_dig, floods)

    def chunk_state(self, chunk: ChunkKey) -> ChunkState:
        return ChunkState(self.opened.chunk(chunk).copy(), self.marked.chunk(chunk).copy())

    def take_changes(self) -> Blocks:
        """Returns the blocks that changed since the last call, as they are now."""
        taken, self._changes = self._changes or _Changes(), _Changes()
        in_bulk = (keys for _, keys, _ in taken.toggled_blocks)
        keys = distinct(np.concatenate([np.array(taken.touched, np.uint32), *in_bulk]))
        self._taken = taken
        return Blocks(keys, self.opened.blocks(keys), self.marked.blocks(keys))

    def undo(self, before: Progress) -> None:
        """Takes back the changes that were last taken. It cannot bring back the mines that a first dig cleared."""
        self._undos += 1
        for plane, keys, cells in self._taken.toggled_blocks:
            plane.toggle_blocks(keys, cells)
        for plane, cell in self._taken.toggled:
            plane.toggle(cell)
        self.tally, self.floods = replace(before.tally), [Flood(saved) for saved in before.floods]

    def take_opened(self) -> dict[int, int]:
        """Returns how many safe cells of each region opened since the last call."""
        opened, self._opened_by_region = self._opened_by_region, defaultdict(int)
        return opened

    def take_dug(self) -> Words:
        """Returns the safe cells that opened since the last call. Each row is a block's key and some of its cells."""
        rows = np.concatenate([np.array(self._dug_cells, np.uint64).reshape(-1, 2), *self._dug_blocks])
        self._dug_cells, self._dug_blocks = [], []
        return rows

    def touch(self, cell: Cell) -> None:
        """Counts a cell's block as changed."""
        if self._changes:
            self._changes.touched.append(cell.block_key)

    def fix_mines(self, cell: Cell) -> None:
        """Makes the mines final before a move looks at them. The first such move's cell gets the safe zone."""
        if not self.mines.is_fixed:
            self.mines.dig_first(cell)
            self.touch(cell)  # The move may open nothing, and must still be saved.

    def is_hidden(self, cell: Cell) -> bool:
        return self.land.plane.has(cell) and not self.opened.has(cell) and not self.marked.has(cell)

    def hidden_in(self, chunk: ChunkKey) -> Words:
        return self.land.plane.chunk(chunk) & ~self.opened.chunk(chunk) & ~self.marked.chunk(chunk)

    def reveal(self, cell: Cell) -> Result:
        code = self.codes_around(cell)[CENTRE]
        if code == codes.CHEST:
            self.open_chest(cell)
            return "chest"
        if code != codes.HIDDEN:
            return "nothing"
        self.fix_mines(cell)
        return "exploded" if self.open([cell]).craters else "revealed"

    def flag(self, cell: Cell) -> Result:
        if not self.land.plane.has(cell) or self.opened.has(cell):
            return "nothing"
        self._toggle(self.marked, cell)
        is_flagged = self.marked.has(cell)
        self.tally.flagged += 1 if is_flagged else -1
        return "flagged" if is_flagged else "unflagged"

    def unflag(self, cell: Cell) -> None:
        if self.marked.has(cell):
            self.flag(cell)

    def chord(self, cell: Cell) -> Result:
        if not (cells := self.chorded_cells(cell)):
            return "nothing"
        return "exploded" if self.open(cells).craters else "revealed"

    def chorded_cells(self, cell: Cell) -> list[Cell]:
        around = self.codes_around(cell)
        number = 0 if around[CENTRE] == codes.CHEST else around[CENTRE]
        if number > codes.MAX_NUMBER or number != sum(code in _STANDS_FOR_A_MINE for code in around):
            return []
        return self._hidden_among(around, cell)

    def open(self, cells: list[Cell]) -> Opening:
        """Opens hidden land cells, and queues their flood."""
        craters: list[Cell] = []
        reached: list[Cell] = []
        for cell in cells:
            self._toggle(self.opened, cell)
        for cell in cells:
            around = self.codes_around(cell)
            if around[CENTRE] == codes.EXPLODED:
                self._toggle(self.craters, cell)
                self.tally.exploded += 1
                craters.append(cell)
                continue
            self.tally.revealed += 1
            self._opened_by_region[self.land.atlas.region_at(cell)] += 1
            if self._changes:
                self._dug_cells.append((cell.block_key, cell.bit))
            if around[CENTRE] in (0, codes.CHEST):
                reached += self._hidden_among(around, cell)
        if not reached:
            return Opening(craters, None)
        self.floods.append(Flood.reaching(reached))
        return Opening(craters, self.floods[-1])

    def open_alone(self, safe: Cell) -> None:
        """Opens a hidden safe cell, and starts no flood."""
        if flood := self.open([safe]).flood:
            self.floods.remove(flood)

    def open_chest(self, chest: Cell) -> None:
        self._toggle(self.marked, chest)

    def defuse(self, hidden_mine: Cell) -> None:
        self._toggle(self.opened, hidden_mine)
        self._toggle(self.marked, hidden_mine)
        self.tally.defused += 1

    def advance(self, flood: Flood, budget: int) -> int:
        """Spreads a flood by `budget` cells and at most the rest of a block. Returns how many opened."""
        budget = min(budget, _LARGEST_BUDGET)
        total = self._surge(flood, budget) if budget >= LEAST_SURGE and not self._changes else 0
        while total < budget and not flood.is_over:
            flood.make_room()
            start = flood.head
            done, flood.head, flood.tail, count, stalled = spread(
                self._planes(), self.mines.arrays, flood.queue, self._queue_hints, start, flood.tail, budget - total
            )
            total += count
            if count and self._changes:
                self._note_opened(self._changes, flood.queue[start:done].copy())
            if stalled:
                key = flood.queue.item(flood.head, 0)
                self.opened.own_chunk(Cell.first_of_block(key).chunk)
                self.mines.load_around(key)
        self._book_regions()
        flood.opened += total
        self.tally.revealed += total
        if flood.is_over:
            self.floods.remove(flood)
        return total

    def solve(self, run: Solve, budget: int) -> int:
        """Opens or flags `budget` cells that the numbers prove, or as many as are left. Returns how many it played.

        It plays none while a flood is waiting, as a flood stops at cells that something else has opened.
        """
        if run.undos_seen != self._undos:  # Its proofs may rest on numbers that are hidden again.
            run.proofs, run.undos_seen = Plane(self.land.grid), self._undos
        budget = min(budget, _LARGEST_BUDGET)
        total, has_looked, run.is_over = 0, False, False
        while total < budget and not self.floods and not run.is_over:
            if run.head < run.tail:
                total += self._play_squares(run, budget - total)
            elif has_looked:
                run.is_over = True
            else:
                run.look_over(self.opened)
                has_looked = True
        self._book_regions()
        return total

    def block_codes(self, keys: Keys) -> Bytes:
        """Returns what a player sees of each block, in shape (blocks, 8, 8)."""
        rows = np.empty((len(keys), BLOCK), np.uint64)
        done = 0
        while (done := block_codes(self._planes(), self.mines.arrays, self.mines.chests, keys, done, rows)) < len(keys):
            self.mines.load_around(keys.item(done))
        return rows.view(np.uint8).reshape(-1, BLOCK, BLOCK)

    def view(self, x: int, y: int, w: int, h: int) -> Bytes:
        """Returns what a player sees of a window, in shape (h, w). `x` wraps, and water lies past the poles."""
        return cut_window(self.land.grid, Rect(x, y, w, h), self.block_codes, past_poles=codes.WATER)

    def codes_around(self, cell: Cell) -> bytes:
        """Returns the codes of the 3×3 cells around one, row by row. `view` would cost more than a whole move."""
        out = self._nine_codes
        while (key := codes_around(self._planes(), self.mines.arrays, self.mines.chests, cell.x, cell.y, out)) >= 0:
            self.mines.load_around(key)
        return out.tobytes()

    def _surge(self, flood: Flood, budget: int) -> int:
        """Spends nearly all of a budget by squares. It keeps no track of changes, so a saved planet does without."""
        total, scratch = 0, np.empty(BLOCKS, np.uint64)
        while total + MOST_CELLS <= budget and not flood.is_over:
            flood.make_room()
            waiting = flood.queue, self._queue_hints, flood.head, flood.tail
            flood.head, flood.tail, count, stall = surge(
                self._planes(), self.mines.arrays, *waiting, budget - total, scratch
            )
            total += count
            if stall != NO_STALL:
                self._ready_chunk(stall, self.opened)
        return total

    def _play_squares(self, run: Solve, budget: int) -> int:
        """Calls the kernel once, books what it played, and readies the chunk that it stalled for."""
        run.make_room()
        land, opened, marked = self._planes()
        planes = Planes(
            land, self.mines.arrays, opened, marked, (run.allowed or self.land.plane).arrays, run.proofs.arrays
        )
        run.head, run.tail, rows, revealed, flagged, lifted, stall = play_squares(
            planes, run.work, run.pairs, run.head, run.tail, budget
        )
        run.opened += revealed
        self.tally.revealed += revealed
        self.tally.flagged += flagged - lifted
        if rows and self._changes:
            run.note_last_cell(rows)
            played = run.work.played[:rows]
            self._note_opened(self._changes, played[played[:, 1] != 0, :2])
            flags = played[played[:, 2] != 0]
            self._changes.toggled_blocks.append((self.marked, flags[:, 0].astype(np.uint32), flags[:, 2].copy()))
        if stall != NO_STALL:
            self._ready_chunk(stall, self.opened, self.marked, run.proofs if run.pairs else self.opened)
        return revealed + flagged

    def _ready_chunk(self, block_key: int, *planes: Plane) -> None:
        """Lays the mines of the chunk that a kernel stalled for, and gives it words of its own in some planes."""
        chunk = Cell.first_of_block(block_key).chunk
        self.mines.chunk(chunk)
        for plane in planes:
            plane.own_chunk(chunk)

    def _note_opened(self, changes: _Changes, rows: Words) -> None:
        """Keeps track of safe cells that a kernel opened. Each row is a block's key and some of its cells."""
        count_in_blocks(self.land.atlas.arrays, rows, self._unbooked_by_region)
        changes.toggled_blocks.append((self.opened, rows[:, 0].astype(np.uint32), rows[:, 1]))
        self._dug_blocks.append(rows)

    def _book_regions(self) -> None:
        for region in np.not_equal(self._unbooked_by_region, 0).nonzero()[0].tolist():
            self._opened_by_region[region] += self._unbooked_by_region.item(region)
            self._unbooked_by_region[region] = 0

    def _hidden_among(self, around: bytes, cell: Cell) -> list[Cell]:
        return [
            Cell((cell.x + i % 3 - 1) % self.land.width, cell.y + i // 3 - 1)
            for i, code in enumerate(around)
            if code == codes.HIDDEN
        ]

    def _set_blocks(self, blocks: Blocks) -> None:
        self.opened.set_blocks(blocks.keys, blocks.opened)
        self.marked.set_blocks(blocks.keys, blocks.marked)

    def _find_craters(self, chunks: Iterable[ChunkKey]) -> None:
        for chunk in chunks:
            revealed = self.opened.chunk(chunk) & ~self.marked.chunk(chunk)
            self.craters.set_chunk(chunk, revealed & self.mines.chunk(chunk))

    def _toggle(self, plane: Plane, cell: Cell) -> None:
        plane.toggle(cell)
        self.touch(cell)
        if self._changes:
            self._changes.toggled.append((plane, cell))

    def _planes(self) -> tuple[PlaneArrays, PlaneArrays, PlaneArrays]:
        return self.land.plane.arrays, self.opened.arrays, self.marked.arrays
