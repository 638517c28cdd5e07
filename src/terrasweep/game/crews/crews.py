"""A planet's crews: their rank, their orders, and which of them plays next."""

import time
from functools import partial
from typing import Final

from terrasweep.balance import BALANCE, CrewRank
from terrasweep.errors import RefusedError
from terrasweep.game.crews.bank import AWAY_SECONDS, Bank
from terrasweep.game.crews.claims import claim
from terrasweep.game.crews.goal import Goal
from terrasweep.game.crews.job import Job
from terrasweep.game.crews.knots import Knots
from terrasweep.game.crews.state import NO_CREW_CHANGES, CrewChanges, CrewState, Post
from terrasweep.game.districts import CLAIMED, CLEARED, CREWED, STUCK, WAITING, WOKEN, Districts
from terrasweep.game.player import xp_for_level
from terrasweep.game.rules import Rules
from terrasweep.game.scoring import Scorer
from terrasweep.game.turn import Turn
from terrasweep.grid import Cell
from terrasweep.protocol.crews import Crew, CrewReport, Extent, Knot
from terrasweep.protocol.play import NOTHING, Outcome
from terrasweep.world.board import Board

_DIGS: Final = frozenset({"revealed", "exploded", "defused", "swept"})
_MOST_EXTRA_JOBS: Final = 16
"""Untied knots go on at once, though every crew is elsewhere. Beyond these, the oldest waits for a crew."""
_MOST_CELLS_A_TURN: Final = 30_000
_SMOOTH_SECONDS: Final = 0.5
"""Work for less time than this is an animation, so all crews share it. More goes to one at a time, in fewer turns."""
_KNOT_MOVES_WITHIN: Final = 2


class Crews:
    """Their working time is pooled, so none is lost while there are fewer districts to work than crews."""

    _level: int
    _rank: CrewRank
    _bank: Bank
    _jobs: list[Job]
    """One for each crew at work, and then those that go on by themselves at untied knots."""
    _opened: int
    _untied: int
    _finished_at: float | None
    _should_look: bool
    """Whether a district may have gained work since the last search found none."""

    def __init__(
        self, rules: Rules, board: Board, districts: Districts, scorer: Scorer, saved: CrewChanges, level: int
    ) -> None:
        """`level` is the highest among the planet's players, for a save that has no crews yet."""
        self.exist = rules.has_crews and len(districts.map) > 0
        """Whether this world has crews to earn."""
        self.knots = Knots(board.land.grid)
        self._board = board
        self._districts = districts
        self._scorer = scorer
        self._now: float | None = None
        self._turn = 0
        self._goal: Goal | None = None
        self._extent: Extent = "country"
        self.knots.follow(saved.knots)
        self._adopt(saved.state or CrewState())
        if self.exist:
            self.promote(level)
        self._taken = self._before_taken = self.state

    @property
    def count(self) -> int:
        return min(self._rank.crews, self._districts.cleared_count) if self.exist else 0

    @property
    def is_busy(self) -> bool:
        """Whether `work` may have something to do."""
        return bool(self._jobs) or self._bank.worked_until is not None

    @property
    def nbytes(self) -> int:
        return self.knots.nbytes + sum(job.nbytes for job in self._jobs)

    @property
    def state(self) -> CrewState:
        aim, posts = self._goal.aim if self._goal else None, tuple(job.post for job in self._jobs)
        figures = self._opened, self._untied, self._finished_at
        return CrewState(self._level, self._extent, aim, self._bank.worked_until, posts, *figures)

    def report(self, now: float) -> CrewReport:
        goal, jobs, stored = self._goal, self._jobs, self._bank.stored(now)
        at_work = [jobs[crew % len(jobs)] for crew in range(self.count if jobs else 0)]
        return CrewReport(
            count=self.count,
            level=self._level,
            goal=goal.progress() if goal else None,
            working=[Crew(job.district, *job.cell) for job in at_work],
            knots=self.knots.total,
            banked_seconds=int(stored) if stored > AWAY_SECONDS else 0,
            waits_for=goal.obstacle(self.knots) if goal and not jobs else None,
        )

    def knots_near(self, cell: Cell, most: int) -> list[Knot]:
        return [Knot(knot, self._districts.map.number_at(knot)) for knot in self.knots.nearest(cell, most)]

    def dispatch(self, aim: Cell, extent: Extent | None, now: float) -> Outcome:
        """Sends a crew to a cell's district, and has the others go on from there."""
        if not self.exist:
            raise RefusedError("This world has no crews.")
        districts = self._districts
        self.settle()
        if not self.count:
            raise RefusedError("You have no crew yet. Clear a district to earn one.")
        if not (number := districts.map.number_at(aim)):
            return NOTHING
        self._board.fix_mines(aim)
        self._extent = extent or self._extent
        goal = self._goal = Goal(districts, aim, self._extent)
        self._bank.start(now)
        self._should_look = True
        if districts.marks.item(number) & STUCK:
            districts.mark(number, WOKEN, without=STUCK)
        job, taken = self._new_job(Post(number, aim)), [job.district for job in self._jobs]
        if number in taken or len(taken) >= self.count:
            self._jobs[taken.index(number if number in taken else goal.least_wanted(taken[: self.count]))] = job
        else:
            self._jobs.append(job)
        self._turn = self._jobs.index(job)
        landing = job.land_near(aim)
        self._opened += landing is not None
        self.settle()
        return Outcome("dispatched", cell=landing)

    def recall(self) -> Outcome:
        if not self.count:
            return NOTHING
        self._goal, self._jobs = None, []
        self._bank.stop()
        return Outcome("recalled")

    def note(self, turn: Turn, cell: Cell, outcome: Outcome, *, is_wide: bool) -> None:
        """Takes in a player's move. A wide one may have played other cells than its own."""
        districts, self._now = self._districts, turn.now
        is_dig = outcome.result in _DIGS
        if not (is_dig or outcome.result in ("flagged", "chest")):
            return
        number = districts.map.number_at(cell := outcome.cell or cell)
        # The move wakes the district, so the easy cells that follow pay no more than usual.
        if districts.marks.item(number) & STUCK and outcome.result == "revealed" and number in self.knots:
            self._scorer.pay_for_knot(turn.player_id, cell)
        if turn.player.xp >= xp_for_level(self._level + 1):
            self.promote(turn.player.level)
        if is_dig and self._is_free(number) and claim(districts, self.knots, number, cell):
            self._restart_jobs()  # Their rims may reach into it.
        may_earn_a_crew = districts.cleared_count < self._rank.crews and (is_wide or districts.may_be_finished(number))
        if self._goal or self.knots.total or may_earn_a_crew:
            self.settle(turn.player_id)
        if self._goal:
            self._bank.start(turn.now)
            self._should_look = True

    def promote(self, level: int) -> None:
        """Takes in a player's level. A new ability sends crews back to where they were stuck."""
        if level > self._level:
            abilities = self._rank.abilities
            self._level, self._rank, self._should_look = level, BALANCE.crews.rank_at(level), True
            if self._rank.abilities != abilities:
                self._districts.wake_all(STUCK)
                self._restart_jobs()

    def settle(self, untier: str | None = None) -> None:
        """Books what has been played, and sends crews back to where that may let them go on."""
        self._districts.book()
        self._go_back(untier)

    def work(self, now: float, deadline: float) -> bool:
        """Plays what the time until `now` has earned. Returns False if cut short by the `perf_counter` deadline."""
        if not (self.is_busy and (goal := self._goal)) or self._board.floods:
            return True
        self._now = now
        self._bank.start(now)
        speed = self._rank.cells_a_second * max(self.count, 1)
        seconds = self._bank.seconds_to_play(now, lambda: goal.cells_left() / speed)
        budget, played, revealed = int(seconds * speed), 0, self._board.tally.revealed
        if not self._districts.holds_crew_work:
            self.settle()
        self._take_districts()
        share = budget // len(self._jobs) + 1 if self._jobs and seconds < _SMOOTH_SECONDS else _MOST_CELLS_A_TURN
        is_in_time = True
        while self._jobs and played < budget and is_in_time:
            played += self._take_turn(goal, min(share, budget - played))
            is_in_time = time.perf_counter() < deadline
        self._opened += self._board.tally.revealed - revealed
        self._bank.spend(played / speed)
        if not self._jobs:
            self._bank.stop()
        return played >= budget or not self._jobs

    def take_changes(self) -> CrewChanges:
        """Returns what changed since the last call. The districts' changes must have been taken just before."""
        if not self.exist:
            return NO_CREW_CHANGES
        self._go_back(None)
        if self._districts.cleared_count == len(self._districts.map):
            self._finished_at = self._finished_at or self._now
        self._before_taken, self._taken = self._taken, self.state
        return CrewChanges(None if self._taken == self._before_taken else self._taken, self.knots.take_changes())

    def undo(self) -> None:
        """Takes back the changes that were last taken."""
        self.knots.undo()
        self._adopt(self._before_taken)

    def follow(self, changes: CrewChanges) -> None:
        """Takes on what crews did on another copy of the planet."""
        self.knots.follow(changes.knots)
        if changes.state:
            self._adopt(changes.state)

    def _adopt(self, state: CrewState) -> None:
        if not self._goal or (self._goal.aim, self._extent) != (state.aim, state.extent):
            self._goal = Goal(self._districts, state.aim, state.extent) if state.aim else None
        self._level, self._rank, self._extent = state.level, BALANCE.crews.rank_at(state.level), state.extent
        self._bank = Bank(state.worked_until)
        self._jobs = [Job(self._board, self._districts, self._scorer, post) for post in state.posts]
        self._opened, self._untied, self._finished_at = state.opened, state.untied, state.finished_at
        self._taken = state
        self._should_look = True

    def _is_free(self, number: int) -> bool:
        """Whether a district is nobody's. One that crews were called away from is, unless they got stuck there."""
        marks = self._districts.marks.item(number)
        if not number or marks & (CLEARED | STUCK | WOKEN) or marks & (CLAIMED | CREWED) == CLAIMED:
            return False
        return all(job.district != number for job in self._jobs)

    def _new_job(self, post: Post) -> Job:
        self._districts.mark(post.district, CREWED)
        return Job(self._board, self._districts, self._scorer, post)

    def _restart_jobs(self) -> None:
        self._jobs = [self._new_job(job.post) for job in self._jobs]

    def _next_job(self) -> Job | None:
        if self._goal and self._should_look:
            taken = [job.district for job in self._jobs]
            if number := self._goal.next_district(taken, has_boats="boats" in self._rank.abilities):
                return self._new_job(Post(number, self._place_in(number)))
        self._should_look = False
        return None

    def _place_in(self, number: int) -> Cell:
        return self.knots[number][0] if number in self.knots else Cell(*self._districts.map.hearts[number].tolist())

    def _take_districts(self) -> None:
        while len(self._jobs) < self.count and (job := self._next_job()):
            self._jobs.append(job)
        if not self._jobs and (self._districts.marks & WAITING == WAITING).any():
            # No neighbour will come after all, so their edges are knots.
            self._districts.wake_all(WAITING)
            self._should_look = True
            self._take_districts()

    def _take_turn(self, goal: Goal, budget: int) -> int:
        index = self._turn % len(self._jobs)
        job = self._jobs[index]
        had_begun = job.has_begun
        abilities = self._rank.abilities
        played = job.play(budget, abilities, partial(goal.is_to_come, has_boats="boats" in abilities))
        self._turn = index + had_begun
        if job.knots is not None:
            self._go_back(job.untier)
            self._finish(job, job.knots)
        elif played and job.district in self.knots:
            self._drop_dug_knots(job.district, job.untier)
        self.promote(self._scorer.level_of(job.untier))
        self._should_look |= not had_begun
        self._take_districts()
        return played

    def _finish(self, job: Job, knots: list[Cell]) -> None:
        """Leaves a job's knots, and gives its crew the next. The other crews keep their places in the report."""
        self._set_knots(job.district, knots, job.untier)
        self._should_look = True
        if job in self._jobs:
            if len(self._jobs) <= self.count and (following := self._next_job()):
                self._jobs.append(following)
            self._jobs[self._jobs.index(job)] = self._jobs[-1]
            self._jobs.pop()

    def _go_back(self, untier: str | None) -> None:
        for number in self._districts.take_stirred():
            if self._districts.cleared.item(number):
                self._set_knots(number, [], untier)
            elif not self._goal:
                self._drop_dug_knots(number, untier)
            elif job := next((job for job in self._jobs if job.district == number), None):
                job.untier = untier or job.untier
            else:
                if len(self._jobs) >= self.count + _MOST_EXTRA_JOBS:
                    del self._jobs[self.count]
                self._turn = len(self._jobs)
                self._jobs.append(self._new_job(Post(number, self._place_in(number), untier)))

    def _drop_dug_knots(self, number: int, untier: str | None) -> None:
        self._set_knots(number, [cell for cell in self.knots.get(number, ()) if self._board.is_hidden(cell)], untier)

    def _set_knots(self, number: int, cells: list[Cell], untier: str | None) -> None:
        if untier:
            distance_squared = self._board.land.grid.distance_squared
            for old in self.knots.get(number, ()):
                self._untied += all(distance_squared(old, *new) > _KNOT_MOVES_WITHIN**2 for new in cells)
        self.knots.replace(number, cells)
