"""Whole campaigns on ragged little planets, by a player who only unties knots."""

import math

import msgspec
import numpy as np
import pytest

from harness.atlases import land_with_atlas, patchwork
from harness.crews import ISLETS, crew_table, dispatch, level_with
from harness.districts import districts_of, numbers_of, squares_of
from harness.tables import PLAYER, seeded_mines
from terrasweep.codes import HIDDEN
from terrasweep.game.areas import Areas
from terrasweep.game.crews.state import CrewChanges
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.rules import PRIVATE
from terrasweep.grid import Cell, Rect
from terrasweep.solver.deductions import touches
from terrasweep.world.board import Board

PLANET = Rect(0, 0, 512, 256)
START = Cell(500, 12)


def without_gaps(numbers):
    return np.unique(numbers, return_inverse=True)[1].reshape(numbers.shape)


def ragged_map(seed):
    """Coasts, lakes and specks of islands, across the date line and at both poles, with some one-cell countries."""
    rng = np.random.default_rng(seed)
    is_land = patchwork(rng, (256, 512), 3, (16, 4, 1)) > 0
    is_land[:, 40:470] = is_land[50:236] = False
    is_land[START.y, START.x] = True
    countries = patchwork(rng, (256, 512), 3, (48,)) + 1
    for number, (y, x) in enumerate(rng.permutation(np.argwhere(is_land))[:8], 4):
        countries[y, x] = number
    for x, y in ISLETS:
        is_land[y, x] = True
    land = land_with_atlas(is_land, without_gaps(countries * is_land))
    numbers = squares_of(land, 32)
    # Districts that lie on both sides of the date line.
    for y in (0, 240):
        east = numbers[y : y + 16, 0:32]
        if len(wests := np.unique(numbers[y : y + 16, 480:])[1:]):
            same_country = countries[y : y + 16, 0:32] == countries[numbers == wests[0]][0]
            east[same_country & (east > 0)] = wests[0]
    return districts_of(land, without_gaps(numbers))


@pytest.mark.parametrize("reach", [0, 2, 8])
def test_the_districts_near_some_cells_are_those_of_a_cell_by_cell_search(reach):
    district_map, rng = ragged_map(0), np.random.default_rng(reach)
    numbers = numbers_of(district_map)
    for y, x in rng.permutation(np.argwhere(numbers))[:300].tolist():
        cell = Cell(x, y)
        around = {numbers[near.y, near.x] for near in district_map.land.grid.square_around(cell, reach)}
        found = district_map.near(np.array([[cell.block_key, cell.bit]], np.uint64), reach)
        assert set(found.tolist()) == around - {0}


class Campaign:
    """Plays as a server does: it commits, fails to commit, restarts and keeps a follower, each at random."""

    def __init__(self, seed, level, density):
        self.rng = np.random.default_rng(seed)
        self.map = ragged_map(seed)
        self.table = crew_table(level, 3, seed, density, self.map)
        self._mines = seed, density
        self._journal, self._marks, self._knots, self._state = [], {}, {}, None
        self.commit()
        self.follower = self._load()

    @property
    def game(self):
        return self.table.game

    def commit(self, fails=False):
        game = self.game
        marks, crews = game.districts.take_changes(), game.crews.take_changes()
        blocks, _ = game.board.take_changes(), game.roster.take_changed()
        if fails:
            game.undo(self._progress, self._areas.progress)
            return
        crews = msgspec.msgpack.decode(msgspec.msgpack.encode(crews), type=CrewChanges)
        self._progress, self._areas, self._player = (
            game.board.progress(),
            game.areas.counts(),
            game.roster.saved(PLAYER),
        )
        if self._journal:
            self.follower.follow(self._progress, [blocks], self._areas.progress, marks, crews)
            assert self.follower.crews.report(self.table.now) == game.crews.report(self.table.now)
            assert self.follower.crews.is_busy == game.crews.is_busy
        self._journal.append(blocks)
        self._marks, self._knots = self._marks | marks, self._knots | crews.knots
        self._state = crews.state or self._state

    def _load(self):
        land = self.map.land
        mines = seeded_mines(land, *self._mines, self._progress.first_dig)
        board = Board.restore(land, mines, self._progress, [], self._journal)
        districts, crews = Districts(board, self.map, self._marks), CrewChanges(self._state, self._knots)
        return Game(PRIVATE, board, Areas(board, self._areas), districts, {PLAYER: self._player}, crews)

    def step(self):
        self.table.settle()
        self.table.now += float(self.rng.choice([0.1, 3, 9, 9]))
        self.game.crews.work(self.table.now, self.rng.choice([0, math.inf, math.inf]))
        if (roll := self.rng.random()) < 0.5:
            self.commit(fails=roll < 0.03)
        if 0.47 < roll < 0.5:
            self.table.game = self._load()
            self.table.board = self.game.board

    def run_until_idle(self):
        self.commit()
        while self.game.crews.is_busy:
            self.step()
        self.commit()


def untie(table, cell):
    table.game.roster[PLAYER].kits = 1
    assert table.play("defuse", *cell).result in ("revealed", "defused")


def check_knots(table):
    """Each knot is a hidden cell of its district, beside a number."""
    codes = table.board.view(-1, 0, 514, 256)
    is_by_a_number = touches(codes <= 8)[:, 1:-1]
    for number, cells in table.game.crews.knots.items():
        assert not table.game.districts.cleared[number]
        for cell in cells:
            assert table.game.districts.map.number_at(cell) == number
            assert table.code(*cell) == HIDDEN
            assert is_by_a_number[cell.y, cell.x]


def check_counts(game):
    board = game.board
    recount = Districts(board, game.districts.map, {})
    assert (recount.revealed == game.districts.revealed).all()
    assert (recount.cleared == game.districts.cleared).all()
    assert game.districts.cleared_count == recount.cleared.sum()
    assert (Areas.recount(board).counts().revealed == game.areas.counts().revealed).all()
    assert board.tally.revealed == recount.revealed.sum()


@pytest.mark.parametrize(
    ("seed", "ability", "density"), [(1, "boats", 0.16), (2, "boats", 0.3), (3, "pairs", 0.22), (4, "pairs", 0.6)]
)
def test_a_player_who_only_unties_knots_finishes_the_planet(seed, ability, density):
    campaign = Campaign(seed, level_with("boats", ability), density)
    table, xp = campaign.table, campaign.table.state.xp
    dispatch(table, START, "everything")
    campaign.run_until_idle()
    assert table.state.xp == xp
    check_counts(campaign.game)
    while knots := dict(campaign.game.crews.knots):
        check_knots(table)
        assert set(knots) == set(np.flatnonzero(~campaign.game.districts.cleared).tolist()) - {0}
        for cells in knots.values():
            for cell in cells:
                if table.board.is_hidden(cell):
                    untie(table, cell)
        campaign.run_until_idle()
    game = campaign.game
    check_counts(game)
    assert game.districts.cleared[1:].all()
    assert game.areas.cleared[1:].all()
    assert game.board.tally.exploded == 0
    assert game.crews.state.finished_at


@pytest.mark.parametrize("seed", [5, 6])
def test_without_boats_what_is_left_has_a_knot_or_lies_across_water_or_is_dug_by_hand(seed):
    campaign = Campaign(seed, 1, 0.14)
    table, numbers = campaign.table, numbers_of(campaign.map)
    by_hand = int(numbers[40][numbers[40] > 0][0])
    table.play("land", *campaign.map.hearts[by_hand])
    table.settle()
    before = table.board.view(*PLANET)[numbers == by_hand]
    dispatch(table, START, "everything")
    campaign.run_until_idle()
    check_knots(table)
    check_counts(campaign.game)
    codes = table.board.view(*PLANET)
    assert (codes[numbers == by_hand] == before).all()
    is_open = (codes <= 8) & (numbers != by_hand)
    could_be_dug = touches(is_open) & (codes == HIDDEN) & ~table.board.mines.window(PLANET)
    assert set(numbers[could_be_dug].tolist()) - {by_hand} <= set(campaign.game.crews.knots)
    assert table.game.crews.state.opened
