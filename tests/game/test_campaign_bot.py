"""The table of crews' ranks, and the bot that it is tuned to. `make bench ARGS="--only campaign"` plays all Earth."""

from itertools import pairwise
from typing import get_args

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.bots import HOUR
from harness.campaign import EVENING, Campaign
from harness.campaigner import Campaigner, home_town
from harness.crews import SIDE, WEST, crew_land
from harness.districts import square_districts
from harness.masks import mask_of
from harness.sight import Sight
from terrasweep import World
from terrasweep.balance import BALANCE, CrewAbility
from terrasweep.grid import Rect
from terrasweep.protocol.play import Move


def test_each_rank_adds_something_that_shows_and_takes_nothing_away():
    ranks = BALANCE.crews.ranks
    assert (ranks[0].level, set(ranks[-1].abilities)) == (1, set(get_args(CrewAbility)))
    for lower, higher in pairwise(ranks):
        before, after = ((rank.crews, rank.cells_a_second, set(rank.abilities)) for rank in (lower, higher))
        assert before != after
        assert all(old <= new for old, new in zip(before, after, strict=True))
        assert not 1 < higher.cells_a_second / lower.cells_a_second < 1.25
        assert lower.level < higher.level
        assert [BALANCE.crews.rank_at(higher.level + step) for step in (-1, 0)] == [lower, higher]


def test_the_first_ten_minutes_in_germany_earn_a_crew_and_put_it_to_work():
    campaign = Campaign.on_earth(seed=7, most_seconds=600)
    home = home_town(campaign)
    Campaigner(campaign, home).play()
    assert 60 < campaign.first_crew_at == campaign.cleared_at[home] < 600
    assert campaign.game.crews.report(campaign.now).goal.name == "Germany"
    assert campaign.game.crews.state.opened > 1000


@pytest.mark.parametrize("seed", [1, 2])
def test_a_small_planets_campaign_ends_with_every_safe_cell_open_and_every_second_counted(seed):
    districts = square_districts(crew_land(), SIDE)
    campaign = Campaigner(Campaign(districts, seed, HOUR), districts.number_at(WEST)).play()
    board, crews = campaign.game.board, campaign.game.crews
    assert campaign.is_won
    assert board.tally.revealed == districts.land.land_cells - board.mines.count()
    assert (crews.knots.total, crews.state.opened > board.tally.revealed / 4) == (0, True)
    assert sum(half.seconds.total() for half in campaign.half_hours) == campaign.played
    assert all(half.decisions.total() == half.seconds["moves"] for half in campaign.half_hours)


def test_the_next_evening_begins_with_the_work_that_crews_banked():
    districts = square_districts(land_with_atlas(np.ones((256, 512), bool), np.ones((256, 512), int)), SIDE)
    campaign = Campaign(districts, seed=1, most_seconds=600)
    Campaigner(campaign, home=1).play()
    campaign.most_seconds, campaign.played = 2 * EVENING, EVENING - 1
    before = campaign.game.board.tally.revealed
    for _ in range(30):
        campaign.play(Move("chord", 0, 0), "errand")
    assert campaign.game.board.tally.revealed > 5 * before


def test_the_bot_counts_as_needing_several_numbers_just_what_single_numbers_leave():
    world, rect = World(mask_of(np.ones((256, 512), bool)), seed=3, density=0.19), Rect(0, 0, 256, 256)
    world.reveal(128, 128)
    world.step(10**6)
    mines, easy = world._board.mines.window(rect), Sight(world._board, rect).safe_by_one_number
    assert easy.any()
    assert not (easy & mines).any()
    world.solve()
    sight = Sight(world._board, rect)
    safe, mined = sight.proven(sight.undecided)
    assert (sight.safe_by_one_number.any(), safe.any()) == (False, True)
    assert not (safe & mines | (mined | sight.plain_mines) & ~mines).any()
