"""One crew's work in one district, from its arrival until the district is cleared or the crew is stuck."""

from collections.abc import Container

from terrasweep.balance import CrewAbility
from terrasweep.game.crews.site import Site
from terrasweep.game.crews.state import Post
from terrasweep.game.districts import HELPED, REACHED, Districts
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
            self._book()
        return cell

    def play(self, budget: int, abilities: Container[CrewAbility]) -> int:
        """Takes a short turn, and returns how many cells it played. Free digs can take that a little past `budget`."""
        if self._under_way is None:
            return self._begin(abilities)
        site, run = self._under_way
        if played := self._board.solve(run, budget):
            self.cell = run.last_cell or self.cell
            self._book()
        if not run.is_over:
            return played
        self._districts.note_settled_mine(self.district)
        self._districts.book()
        if self._districts.cleared.item(self.district):
            if not self._districts.revealed.item(self.district):
                self._scorer.pay_for_all_mined_areas(None, self.cell)
            self.knots = []
            return played
        digs, knots = site.survey(run.proofs, abilities)
        if digs:
            self._dig(digs)
            self._book()
        else:
            self.knots = knots
        return played + len(digs)

    def _begin(self, abilities: Container[CrewAbility]) -> int:
        districts, site = self._districts, Site(self._board, self._districts, self.district)
        if landing := site.first_landing(has_boats="boats" in abilities):
            self._dig([landing])
            self._book()
        if "boats" not in abilities:
            for number in site.neighbours_on_foot():
                if not districts.revealed.item(number):
                    districts.mark(number, REACHED)
        self._under_way = site, Solve(self._board.land.grid, pairs="pairs" in abilities, within=site.allowed().items())
        return 1 if landing else 0

    def _dig(self, cells: list[Cell]) -> None:
        """Opens safe cells and defuses mines, as a free guess does."""
        for cell in cells:
            self._board.unflag(cell)
            if self._board.mines.has(cell):
                self._board.defuse(cell)
            else:
                self._board.open_alone(cell)
        self.cell = cells[-1]

    def _book(self) -> None:
        self._districts.mark(self.district, HELPED)
        self._districts.holds_crew_work = True
        self._scorer.book_for_crews(self.untier)
