"""One district as a crew finds it: where it may play, where it can be set down, and where it is stuck."""

from collections.abc import Callable, Container, Iterator
from typing import Final, NamedTuple

from terrasweep.balance import BALANCE, CrewAbility
from terrasweep.game.crews.window import Cells, Window
from terrasweep.game.districts import CREWS_REACH, Districts
from terrasweep.game.surroundings import PROOF_REACH
from terrasweep.grid import Cell, ChunkKey, Rect
from terrasweep.kernels.bits import Bytes, Words
from terrasweep.solver.deductions import SAFE, Deductions, Spot
from terrasweep.solver.pockets import first_forced_guess
from terrasweep.world.board import Board
from terrasweep.world.plane import Plane

MOST_KNOTS: Final = 16
"""In one district. Any more show as these are untied."""
_MOST_DIGS: Final = 16
"""From one survey, so that it stays short."""
_MOST_MINES_DEFUSED: Final = 256
_SAME_PLACE_WITHIN: Final = 3
"""Stuck cells this near share numbers, so one knot does for them."""


class Findings(NamedTuple):
    digs: list[Cell]
    """Cells that a crew may dig at no risk. If there are any, the work goes on and the knots do not count."""
    knots: list[Cell]
    edges: list[Cell]
    """Stuck places that run on into a district which crews have yet to work. They are no knots so far."""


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
        """The districts in its reach that land joins to open ground, or to the district if none of it is open."""
        window = self._window
        opened = window.read(self._board.opened.chunk) & self._zone
        trodden = window.fill(opened if opened & self._own else self._own, self._zone)
        return self._others_among(window.grow(trodden) & self._land)

    def neighbours(self) -> list[int]:
        """The districts that its rim reaches into."""
        return self._others_among(self._zone)

    def survey(self, proofs: Plane, abilities: Container[CrewAbility], is_to_come: Callable[[int], bool]) -> Findings:
        """Looks at what a solve has left. `proofs` has the mines that its pairs proved."""
        window, own, ground = self._window, self._own, self._look(proofs)
        flagged, found = window.read(self._board.marked.chunk), Findings([], [], [])
        if not own & ~ground.mines:
            # A district that is all mines is cleared by settling each.
            hidden = own & ~ground.opened & ~flagged
            return Findings(window.nearest(hidden, self._heart, _MOST_MINES_DEFUSED) if hidden else [], [], [])
        for place in self._stuck_places(ground):
            is_closed, frontier = window.grow(place) & ground.undecided == place, place & own & ground.frontier
            can_wait = bool(frontier) and not is_closed and any(map(is_to_come, self._others_among(place)))
            if not can_wait and (dig := self._way_into(place, ground, abilities, is_closed=is_closed)):
                found.digs.append(dig)
            elif frontier and not found.digs:
                cell = window.nearest(frontier & ~flagged or frontier)[0]
                self._add_place(found.edges if can_wait else found.knots, cell)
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

    def _way_into(
        self, place: Cells, ground: _Ground, abilities: Container[CrewAbility], *, is_closed: bool
    ) -> Cell | None:
        """A free dig in a stuck place. Where thought would find a safe cell there is none: that is for the player."""
        own, frontier = place & self._own, place & ground.frontier
        if not own & frontier:
            may_land = "boats" in abilities or self._is_ashore(place, ground.opened)
        elif is_closed and "pockets" in abilities and (guess := self._free_guess(place, own & frontier)):
            return guess
        else:
            may_land = "pairs" in abilities and not self._has_proven_cell(frontier)
        return self._landing(own, ground.mines, self._heart) if may_land else None

    def _is_ashore(self, place: Cells, opened: Cells) -> bool:
        """Whether land joins a place to open ground, though only mines may lie between."""
        return bool(self._window.grow(self._window.fill(place, self._land & ~opened)) & opened)

    def _landing(self, piece: Cells, mines: Cells, aim: Cell) -> Cell | None:
        """The zero of a piece that is nearest to `aim`, or else the nearest safe cell."""
        starts = piece & ~self._window.grow(mines) or piece & ~mines
        return self._window.nearest(starts, aim)[0] if starts else None

    def _free_guess(self, place: Cells, frontier: Cells) -> Cell | None:
        """A cell of a closed place that the player could dig for free, as the numbers prove none of it safe."""
        # The full solver may prove more mines than crews do, which leaves a smaller pocket.
        if place.bit_count() > 2 * BALANCE.pocket_cells:
            return None
        rect, codes = self._view(place)
        spot = first_forced_guess(codes, self._spots(frontier, rect), BALANCE.pocket_cells)
        return None if spot is None else Cell((rect.x + spot.column) % self._board.land.width, rect.y + spot.row)

    def _has_proven_cell(self, frontier: Cells) -> bool:
        """Whether any numbers, however many, prove one of the cells safe."""
        rect, codes = self._view(frontier)
        return SAFE in map(Deductions(codes).verdict, self._spots(frontier, rect))

    def _view(self, cells: Cells) -> tuple[Rect, Bytes]:
        """What a player sees of some cells, and as far round them as a proof may reach."""
        xs, ys = self._window.places(cells)
        left, top = int(xs.min()) - PROOF_REACH, int(ys.min()) - PROOF_REACH
        rect = Rect(left, top, int(xs.max()) + PROOF_REACH + 1 - left, int(ys.max()) + PROOF_REACH + 1 - top)
        return rect, self._board.view(*rect)

    def _spots(self, cells: Cells, rect: Rect) -> Iterator[Spot]:
        xs, ys = self._window.places(cells)
        return map(Spot, (ys - rect.y).tolist(), (xs - rect.x).tolist())

    def _add_place(self, places: list[Cell], cell: Cell) -> None:
        if all(self._board.land.grid.distance_squared(cell, *other) > _SAME_PLACE_WITHIN**2 for other in places):
            places.append(cell)

    def _others_among(self, land: Cells) -> list[int]:
        return list(self._map.near(self._window.by_block(land & ~self._own), 0).tolist())
