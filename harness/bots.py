"""Bots that play a simulated hour on one terrain, at a move a second. They see codes and answers, and no mines."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from terrasweep import LandMask
from terrasweep.balance import BALANCE
from terrasweep.codes import CHEST, HIDDEN
from terrasweep.game.areas import AreaCounts, Areas
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.rules import PRIVATE, SHARED
from terrasweep.grid import CHUNK, Cell
from terrasweep.protocol.play import Answer, Move
from terrasweep.regions import TERRAIN_BITS
from terrasweep.solver.deductions import MINE, SAFE, Deductions, Spot
from terrasweep.solver.pockets import is_forced_guess
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.mines import Minefield
from terrasweep.world.state import Progress, Tally
from terrasweep.world.windows import unpack_chunk

HOUR = 3600
_PLOT = 32
"""The side of the square that a bot clears before it moves on, as a player clears a small country."""
_MARGIN = 16


class _HourIsOverError(Exception):
    pass


class Hour:
    """One player's hour on a new planet, and its `tally`."""

    def __init__(self, seed: int, is_shared: bool) -> None:
        land = LandMask.earth()
        mines = Minefield(land, SeededGenerator(land, seed, densities_for(land, None)))
        mines.is_secret, rules = is_shared, SHARED if is_shared else PRIVATE
        board = Board.restore(land, mines, Progress(Tally()), [], [])
        districts = Districts(board, DistrictMap.none(board.land.grid), {})
        self._game = Game(rules, board, Areas(board, AreaCounts.untouched(mines.by_country())), districts, {})
        self._now = 0.0
        self.view = board.view
        self.player = self._game.roster.saved("bot").standing(self._now)
        self.tally: Counter[str] = Counter()
        self.minute_of_level = {1: 0.0}

    def can_use(self, skill: str) -> bool:
        level = self._game.rules.skill_levels[skill]
        return self.player.level >= level and self.player.ready_at.get(skill, 0) <= self._now

    def play(self, op: str, cell: Cell) -> Answer:
        self._now = max(self._now + 1, self.player.down_until or 0)
        if self._now > HOUR:
            raise _HourIsOverError
        answer = self._game.play("bot", Move(op, *cell), self._now)
        while self._game.board.floods:
            self._game.advance(self._game.board.floods[0], 1_000_000)
        self._game.board.take_changes()
        if changed := self._game.roster.take_changed():
            self.player = changed["bot"].standing(self._now)
        self.minute_of_level.setdefault(self.player.level, self._now / 60)
        self.tally.update(
            blasts=answer.result == "exploded",
            free_guesses=answer.forced,
            chests=answer.result == "chest",
            kits_found=answer.prize == "kit",
            kits_spent=op == "defuse",
        )
        return answer

    def xp_of_a_follower(self) -> float:
        """What a second player earns by flagging each mine that the numbers now prove."""
        board, follower = self._game.board, self._game.roster["follower"]
        for chunk in board.opened.chunks():
            left, top, side = chunk.first_cell.x - _MARGIN, chunk.first_cell.y - _MARGIN, CHUNK + 2 * _MARGIN
            codes = self.view(left, top, side, side)
            for y, x in np.argwhere(Deductions(codes).verdicts(codes == HIDDEN) == MINE).tolist():
                self._game.play("follower", Move("flag", (left + x) % board.land.width, top + y), self._now)
        return follower.xp


def _plots(terrain: int, chance: random.Random) -> Iterator[Cell]:
    """The corners of plots that are all land of one terrain, side by side within each chunk."""
    land = LandMask.earth()
    chunks = land.plane.chunks()
    chance.shuffle(chunks)
    for chunk in chunks:
        fits = (land.atlas.regions_in(chunk) & TERRAIN_BITS == terrain) & unpack_chunk(land.plane.chunk(chunk))
        for y, x in np.argwhere(fits.reshape(-1, _PLOT, CHUNK // _PLOT, _PLOT).all(axis=(1, 3))).tolist():
            yield Cell(chunk.first_cell.x + x * _PLOT, chunk.first_cell.y + y * _PLOT)


def _clear_carefully(hour: Hour, corner: Cell, chance: random.Random) -> None:
    """Digs what the numbers prove, and opens chests. Stuck, it takes a free guess, a skill or a kit before a risk."""
    side = _PLOT + 2 * _MARGIN
    in_plot = np.pad(np.ones((_PLOT, _PLOT), bool), _MARGIN)
    near_plot = np.pad(np.ones((_PLOT + 4, _PLOT + 4), bool), _MARGIN - 2)

    def cells(chosen: np.ndarray) -> list[Cell]:
        return [Cell(corner.x - _MARGIN + x, corner.y - _MARGIN + y) for y, x in np.argwhere(chosen).tolist()]

    while True:
        codes = hour.view(corner.x - _MARGIN, corner.y - _MARGIN, side, side)
        verdicts = Deductions(codes).verdicts(near_plot & (codes == HIDDEN))
        undecided = in_plot & (codes == HIDDEN) & (verdicts != MINE)
        certain = cells(in_plot & ((verdicts == SAFE) | (codes == CHEST)))
        if not certain and not undecided.any():
            return
        if certain := certain or cells(verdicts == SAFE):
            if hour.can_use("sweep"):
                hour.play("sweep", certain[0])
            _dig_all(hour, certain)
            continue
        _get_unstuck(hour, chance.choice(cells(undecided)))


def _dig_all(hour: Hour, cells: list[Cell]) -> None:
    for cell in cells:
        if hour.view(*cell, 1, 1) in (HIDDEN, CHEST):
            hour.play("reveal", cell)


def _get_unstuck(hour: Hour, cell: Cell) -> None:
    reach = BALANCE.pocket_cells + _MARGIN
    around = hour.view(cell.x - reach, cell.y - reach, 2 * reach + 1, 2 * reach + 1)
    if is_forced_guess(around, Spot(reach, reach), BALANCE.pocket_cells):
        hour.play("reveal", cell)
    elif hour.can_use("pulse"):
        mines, reach = hour.play("pulse", cell).mines, int(BALANCE.skills["pulse"].radius / 2**0.5)
        square = [Cell(cell.x + x, cell.y + y) for x, y in itertools.product(range(-reach, reach + 1), repeat=2)]
        # A player has a few seconds to note which cells did not ping.
        _dig_all(hour, [near for near in square if near not in mines][: BALANCE.skills["pulse"].shows_seconds])
    elif hour.can_use("drop"):
        hour.play("drop", cell)
    elif hour.player.kits:
        hour.play("defuse", cell)
    else:
        if hour.can_use("shield") and not hour.player.shielded:
            hour.play("shield", cell)
        hour.play("reveal", cell)


def _click_nearby(hour: Hour, corner: Cell, chance: random.Random) -> None:
    """Clicks hidden cells at random, until half of the plot is open."""
    while len(hidden := np.argwhere(hour.view(*corner, _PLOT, _PLOT) == HIDDEN).tolist()) > _PLOT**2 / 2:
        y, x = chance.choice(hidden)
        hour.play("reveal", Cell(corner.x + x, corner.y + y))


def _click_far_apart(hour: Hour, corner: Cell, chance: random.Random) -> None:
    """Clicks once in each plot that is mostly hidden, in the hope of a flood."""
    if len(hidden := np.argwhere(hour.view(*corner, _PLOT, _PLOT) == HIDDEN).tolist()) > _PLOT**2 * 3 / 4:
        y, x = chance.choice(hidden)
        hour.play("reveal", Cell(corner.x + x, corner.y + y))


def _drop_and_wait(hour: Hour, corner: Cell, _chance: random.Random) -> None:
    """Takes the free landing and each drop, and risks nothing."""
    while not hour.can_use("drop"):
        hour.play("chord", corner)
    hour.play("drop" if hour.player.landed else "reveal", corner)


def _play(bot: Callable[[Hour, Cell, random.Random], None], terrain: int, seed: int, is_shared: bool) -> Hour:
    hour, chance = Hour(seed, is_shared), random.Random(seed)
    try:
        for corner in itertools.chain(_plots(terrain, chance), _plots(terrain, chance)):
            bot(hour, corner, chance)
    except _HourIsOverError:
        return hour
    raise AssertionError("the bot ran out of ground before its hour was over")


def careful_hour(terrain: int, seed: int, is_shared: bool = False) -> Hour:
    return _play(_clear_carefully, terrain, seed, is_shared)


def blind_hour(terrain: int, seed: int, is_shared: bool = False) -> Hour:
    """The better of two ways to click blindly."""
    hours = (_play(bot, terrain, seed, is_shared) for bot in (_click_nearby, _click_far_apart))
    return max(hours, key=lambda hour: hour.player.xp)


def dropping_hour(terrain: int, seed: int) -> Hour:
    """On the shared world, by luck alone."""
    return _play(_drop_and_wait, terrain, seed, is_shared=True)
