"""One crew's work in one district, from its arrival until the district is cleared or the crew is stuck."""

from collections.abc import Callable, Container

from terrasweep.balance import CrewAbility
from terrasweep.game.crews.site import Findings, Site
from terrasweep.game.crews.state import Post
from terrasweep.game.districts import HELPED, REACHED, STUCK, WAITING, WOKEN, Districts
from terrasweep.game.scoring import Scorer
from terrasweep.grid import Cell
from terrasweep.world.board import Board
from terrasweep.world.solve import Solve


class Job:
    """Only its `Post` is saved. The rest follows from the board, and is worked out at its first turn."""

    def __init__(self, board: Board, districts: Districts, scorer: Scorer, post: Post) -> None:
        self.district, self.cell, self.untier = post.district, post.cell, post.untier
        self.knots: list[Cell] | None = None
        """What it left, once it is over."""
        self._board = board
        self._districts = districts
        self._scorer = scorer
        self._under_way: tuple[Site, Solve] | None = None
        self._neighbours: list[int] = []
        self._all_mined: list[int] = []
        """The districts in its reach that have no safe cell, so that flags can clear them."""

    @property
    def post(self) -> Post:
        return Post(self.district, self.cell, self.untier)

    @property
    def has_begun(self) -> bool:
        return self._under_way is not None

    @property
    def nbytes(self) -> int:
        return self._under_way[1].nbytes if self._under_way else 0

    def land_near(self, aim: Cell) -> Cell | None:
        """Sets the crew down, if it is sent to untouched ground."""
        if cell := Site(self._board, self._districts, self.district).landing_near(aim):
            self._dig([cell])
        return cell

    def play(self, budget: int, abilities: Container[CrewAbility], is_to_come: Callable[[int], bool]) -> int:
        """Takes a short turn, and returns how many cells it played. Free digs can take that a little past `budget`."""
        if self._under_way is None:
            return self._begin(abilities)
        site, run = self._under_way
        if played := self._board.solve(run, budget):
            self.cell = run.last_cell or self.cell
            self._book()
        if not run.is_over:
            return played
        self._districts.book()
        if self._districts.cleared.item(self.district):
            found = Findings([], [], [])
        else:
            found = site.survey(run.proofs, abilities, is_to_come)
        if found.digs:
            self._dig(found.digs)
        else:
            self._mark_ways_on(site, abilities)
            self._leave(found)
        return played + len(found.digs)

    def _leave(self, found: Findings) -> None:
        districts, self.knots = self._districts, found.knots
        is_first_visit = not districts.marks.item(self.district) & WOKEN
        districts.mark(self.district, WAITING if found.edges else STUCK, without=WOKEN)
        if is_first_visit:
            for number in self._neighbours:
                if districts.marks.item(number) & WAITING == WAITING:
                    districts.mark(number, WOKEN, without=STUCK)

    def _begin(self, abilities: Container[CrewAbility]) -> int:
        districts, site = self._districts, Site(self._board, self._districts, self.district)
        self._neighbours = site.neighbours()
        in_reach = [self.district, *self._neighbours]
        self._all_mined = [
            each for each in in_reach if not (districts.revealed.item(each) or districts.safe_cells(each))
        ]
        if landing := site.first_landing(has_boats="boats" in abilities):
            self._dig([landing])
        self._mark_ways_on(site, abilities)
        self._under_way = site, Solve(self._board.land.grid, pairs="pairs" in abilities, within=site.allowed().items())
        return 1 if landing else 0

    def _mark_ways_on(self, site: Site, abilities: Container[CrewAbility]) -> None:
        """Marks the untouched districts that crews with no boats can walk to."""
        if "boats" not in abilities:
            for number in site.neighbours_on_foot():
                if not self._districts.revealed.item(number):
                    self._districts.mark(number, REACHED)

    def _dig(self, cells: list[Cell]) -> None:
        """Opens safe cells and defuses mines, as a free guess does."""
        for cell in cells:
            self._board.unflag(cell)
            if self._board.mines.has(cell):
                self._board.defuse(cell)
            else:
                self._board.open_alone(cell)
        self.cell = cells[-1]
        self._book()

    def _book(self) -> None:
        self._districts.mark(self.district, HELPED)
        self._districts.holds_crew_work = True
        self._scorer.book_for_crews(self.untier)
        for number in self._all_mined:
            self._districts.note_settled_mine(number)
            self._scorer.pay_for_all_mined_areas(None, None)
