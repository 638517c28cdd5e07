"""One district as a crew finds it: where it may play, where it can be set down, and where it is stuck."""

from collections.abc import Container, Iterator
from typing import Final, NamedTuple

import numpy as np

from terrasweep.balance import BALANCE, CrewAbility
from terrasweep.game.crews.window import Cells, Window
from terrasweep.game.districts import CREWS_REACH, Districts
from terrasweep.game.surroundings import PROOF_REACH
from terrasweep.grid import Cell, ChunkKey, Rect
from terrasweep.kernels.bits import Words
from terrasweep.solver.deductions import Spot
from terrasweep.solver.pockets import first_forced_guess
from terrasweep.world.board import Board
from terrasweep.world.plane import Plane

MOST_KNOTS: Final = 16
"""In one district. Any more show as these are untied."""
_MOST_DIGS: Final = 16
"""From one survey, so that it stays short."""
_SAME_PLACE_WITHIN: Final = 3
"""Stuck cells this near share numbers, so one knot does for them."""


class Findings(NamedTuple):
    digs: list[Cell]
    """Cells that a crew may dig at no risk. If there are any, the work goes on and the knots do not count."""
    knots: list[Cell]


class _Ground(NamedTuple):
    """A site's cells at one moment."""

    opened: Cells
    mines: Cells
    undecided: Cells
    """Neither open nor proven mines. Flags play no part."""
    frontier: Cells
    """The undecided cells beside a number."""


class Site:
    def __init__(self, board: Board, districts: Districts, number: int) -> None:
        self._board = board
        self._districts = districts
        self._map = districts.map
        self._heart = Cell(*self._map.hearts[number].tolist())
        window = self._window = Window(board.land.grid, Rect(*self._map.boxes[number].tolist()))
        land = board.land.plane
        self._land = window.read(land.chunk)
        self._own = window.read(lambda chunk: self._map.select(chunk, land.chunk(chunk), number)) & window.box
        self._zone = window.grow(self._own, CREWS_REACH) & self._land

    def allowed(self) -> dict[ChunkKey, Words]:
        """The cells that its crew may play: its own, and a rim of those that nobody is digging by hand."""
        land, by_hand = self._board.land.plane, self._districts.dug_by_hand()
        taken = self._window.read(lambda chunk: self._map.cells.select(chunk, land.chunk(chunk), by_hand))
        return self._window.by_chunk(self._zone & ~taken)

    def first_landing(self, *, has_boats: bool) -> Cell | None:
        """Where to set a crew down, if nothing is open in the district."""
        window, own = self._window, self._own
        if window.read(self._board.opened.chunk) & own:
            return None
        mines = window.read(self._board.mines.chunk)
        mainland = own if has_boats else window.fill(window.grow(self._land & ~own), own)
        return self._landing(mainland, mines, self._heart) or self._landing(own, mines, self._heart)

    def landing_near(self, aim: Cell) -> Cell | None:
        """Where to set a crew down that is sent to a cell, if no number leads into its ground."""
        window, ground = self._window, self._look()
        piece = window.fill(window.only(aim), self._own & ~ground.opened)
        is_untouched = not self._own & ground.opened or not window.grow(piece) & ground.opened
        return self._landing(piece, ground.mines, aim) if is_untouched else None

    def neighbours_on_foot(self) -> list[int]:
        """The districts that land joins to its open ground."""
        window, own, totals = self._window, self._own, self._map.new_totals()
        trodden = window.fill(window.read(self._board.opened.chunk), own) or own
        for chunk, words in window.by_chunk(window.grow(trodden) & self._land & ~own).items():
            self._map.count(chunk, words, totals)
        return list(np.not_equal(totals, 0).nonzero()[0].tolist())

    def survey(self, proofs: Plane, abilities: Container[CrewAbility]) -> Findings:
        """Looks at what a solve has left. `proofs` has the mines that its pairs proved."""
        window, own, ground = self._window, self._own, self._look(proofs)
        flagged, found = window.read(self._board.marked.chunk), Findings([], [])
        if not own & ~ground.mines:
            # A district that is all mines is cleared by settling each.
            hidden = own & ~ground.opened & ~flagged
            return Findings(window.nearest(hidden, self._heart, _MOST_DIGS**2) if hidden else [], [])
        for place in self._stuck_places(ground):
            if not (frontier := place & own & ground.frontier):
                if "boats" in abilities or self._is_ashore(place, ground.opened):
                    found.digs.extend(filter(None, [self._landing(place & own, ground.mines, self._heart)]))
            elif "pockets" in abilities and (guess := self._free_guess(place, frontier, ground)):
                found.digs.append(guess)
            elif not found.digs:
                self._add_knot(found.knots, window.nearest(frontier & ~flagged or frontier)[0])
            if len(found.digs) == _MOST_DIGS or len(found.knots) == MOST_KNOTS:
                break
        return found

    def _look(self, proofs: Plane | None = None) -> _Ground:
        window = self._window
        opened, mines = window.read(self._board.opened.chunk), window.read(self._board.mines.chunk)
        unopened, numbers = self._land & ~opened, opened & ~mines
        # As in the solve, a number proves its neighbours to be mines exactly when none of them is hidden and safe.
        undecided = unopened & ~window.grow(numbers & ~window.grow(unopened & ~mines))
        if proofs:
            undecided &= ~window.read(proofs.chunk)
        return _Ground(opened, mines, undecided, undecided & window.grow(numbers))

    def _stuck_places(self, ground: _Ground) -> Iterator[Cells]:
        """Yields each group of undecided cells that touch, and hold a safe cell of the district."""
        within, left = ground.undecided & self._zone, ground.undecided & self._own & ~ground.mines
        while left:
            place = self._window.fill(left & -left, within)
            left &= ~place
            yield place

    def _is_ashore(self, place: Cells, opened: Cells) -> bool:
        """Whether land joins a place to open ground, though only mines may lie between."""
        return bool(self._window.grow(self._window.fill(place, self._land & ~opened)) & opened)

    def _landing(self, piece: Cells, mines: Cells, aim: Cell) -> Cell | None:
        """The zero of a piece that is nearest to `aim`, or else the nearest safe cell."""
        starts = piece & ~self._window.grow(mines) or piece & ~mines
        return self._window.nearest(starts, aim)[0] if starts else None

    def _free_guess(self, place: Cells, frontier: Cells, ground: _Ground) -> Cell | None:
        """A cell that the player could dig for free, if the place is closed and the numbers prove none of it safe."""
        window, grid = self._window, self._board.land.grid
        # The full solver may prove more mines than crews do, which leaves a smaller pocket.
        if place.bit_count() > 2 * BALANCE.pocket_cells or window.grow(place) & ground.undecided != place:
            return None
        xs, ys = window.places(place)
        left, top = int(xs.min()) - PROOF_REACH, int(ys.min()) - PROOF_REACH
        codes = self._board.view(
            left, top, int(xs.max()) + PROOF_REACH + 1 - left, int(ys.max()) + PROOF_REACH + 1 - top
        )
        xs, ys = window.places(frontier)
        spot = first_forced_guess(codes, map(Spot, (ys - top).tolist(), (xs - left).tolist()), BALANCE.pocket_cells)
        return None if spot is None else Cell((left + spot.column) % grid.width, top + spot.row)

    def _add_knot(self, knots: list[Cell], cell: Cell) -> None:
        if all(self._board.land.grid.distance_squared(cell, *other) > _SAME_PLACE_WITHIN**2 for other in knots):
            knots.append(cell)
