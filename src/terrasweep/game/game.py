"""A planet with its rules, players, areas, districts and crews. Every served move and flood goes through here."""

from collections.abc import Callable, Mapping, Sequence
from typing import Final

import msgspec

from terrasweep.errors import RefusedError
from terrasweep.game import digging, landing, skills
from terrasweep.game.areas import AreaProgress, Areas, AreaTable
from terrasweep.game.crews.crews import Crews
from terrasweep.game.crews.state import NO_CREW_CHANGES, CrewChanges
from terrasweep.game.district_table import DistrictTable
from terrasweep.game.districts import DistrictMarks, Districts
from terrasweep.game.player import PlayerState
from terrasweep.game.roster import Roster
from terrasweep.game.rules import Rules
from terrasweep.game.scoring import Scorer
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.play import Answer, Move, Op, Outcome, Standing
from terrasweep.world.board import Board
from terrasweep.world.flood import Flood
from terrasweep.world.state import Blocks, Progress

_PLAIN_MOVES: Final[dict[str, Callable[[Turn, Cell], Outcome]]] = {
    "reveal": digging.reveal,
    "flag": digging.flag,
    "chord": digging.chord,
    "defuse": digging.defuse,
    "land": landing.land_in_district,
}


class Game:
    def __init__(
        self,
        rules: Rules,
        board: Board,
        areas: Areas,
        districts: Districts,
        players: Mapping[str, PlayerState],
        crews: CrewChanges = NO_CREW_CHANGES,
    ) -> None:
        """`players` must include a planet's owner, whose level gives crews their rank if the save has none."""
        self.rules = rules
        self.board = board
        self.areas = areas
        self.table = AreaTable(board)
        self.districts = districts
        self.district_table = DistrictTable(rules, board, districts)
        self.roster = Roster(players, PlayerState(kits=rules.starting_kits, landed=not rules.lands_newcomers))
        self._scorer = Scorer(rules, board, areas, self.roster)
        level = max((player.level for player in players.values()), default=1)
        self.crews = Crews(rules, board, districts, self._scorer, crews, level)

    @property
    def nbytes(self) -> int:
        """The memory that it takes, without the maps, which planets share."""
        return self.board.nbytes + self.districts.nbytes + self.crews.nbytes

    def standing(self, player_id: str, now: float) -> Standing:
        """How a player in the roster stands, as last committed."""
        return self.roster.saved(player_id).standing(now, self.crews.count)

    def play(self, player_id: str, move: Move, now: float) -> Answer:
        """Plays a move whose cell is on the grid. A `RefusedError` leaves everything as it was."""
        turn = Turn(self.rules, self.board, self.districts, self._scorer, player_id, self.roster[player_id], now)
        turn.player.check_up(now)
        cell, were_mines_fixed, revealed = Cell(move.x, move.y), self.board.mines.is_fixed, self.board.tally.revealed
        has_first_dig = not (turn.player.landed if self.rules.lands_newcomers else were_mines_fixed)
        if move.first and not has_first_dig:
            raise RefusedError("Your safe first dig was already used, so nothing more was dug.")
        if self.districts.holds_crew_work:
            self.crews.settle()
        elif self.rules.gives_stars and self._may_cost_a_star(move.op, cell):
            self.districts.book()  # What the moves before it cleared keeps its stars, though they share a commit.
        if plain := _PLAIN_MOVES.get(move.op):
            outcome = plain(turn, cell)
        elif move.op == "dispatch":
            outcome = self.crews.dispatch(cell, move.goal, now)
        elif move.op == "recall":
            outcome = self.crews.recall()
        else:
            outcome = skills.use(turn, move.op, cell)
        self.districts.note(cell, outcome)
        if self.rules.has_territory:
            opened = self.board.tally.revealed - revealed
            if opened == 1 and move.op == "reveal" and not outcome.cell:
                self.districts.credit_lone_cell(player_id, cell)
            else:
                self.districts.credit(player_id, opened, cell)
        self._scorer.pay_for_all_mined_areas(player_id, cell if were_mines_fixed else None)
        if self.crews.exist:
            is_wide = move.op in ("chord", "sweep") or self.board.tally.revealed > revealed + 1
            self.crews.note(turn, cell, outcome, is_wide=is_wide)
        return Answer(*msgspec.structs.astuple(outcome), player=turn.player.standing(now, self.crews.count))

    def advance(self, flood: Flood, budget: int) -> int:
        """Opens up to `budget` more cells of a flood, and pays whoever began it."""
        opened = self._scorer.advance(flood, budget)
        if self.rules.has_territory:
            self.districts.credit(flood.player_id, opened)
        if self.crews.exist and flood.player_id:
            self.crews.promote(self.roster[flood.player_id].level)
        return opened

    def follow(
        self,
        progress: Progress,
        changes: Sequence[Blocks],
        areas: AreaProgress,
        marks: DistrictMarks,
        crews: CrewChanges = NO_CREW_CHANGES,
    ) -> None:
        """Takes on what was played on another copy of the planet."""
        self.board.follow(progress, changes)
        self.areas.follow(areas)
        self.districts.follow(marks)
        self.crews.follow(crews)

    def undo(self, progress: Progress, areas: AreaProgress) -> None:
        """Goes back to how it stood before the changes that were last taken, which could not be saved."""
        self.board.undo(progress)
        self.areas.follow(areas)
        self.districts.undo()
        self.crews.undo()
        self.roster.undo()

    def _may_cost_a_star(self, op: Op, cell: Cell) -> bool:
        return op in ("chord", "sweep") or (op == "reveal" and self.board.mines.is_fixed and self.board.mines.has(cell))
