"""The balance table, held to what bots earn in a simulated hour."""

from functools import cache
from itertools import pairwise

import pytest

from harness import bots
from terrasweep.balance import BALANCE

pytestmark = pytest.mark.slow

SEED = 7
careful_hour = cache(bots.careful_hour)
each_terrain = pytest.mark.parametrize("terrain", range(5), ids=[terrain.id for terrain in BALANCE.terrains])


@each_terrain
def test_blind_clicking_earns_less_than_careful_play(terrain):
    careful, blind = careful_hour(terrain, SEED), bots.blind_hour(terrain, SEED)
    assert 0 < blind.player.xp < careful.player.xp
    assert careful.tally["blasts"] < 10 < 100 < blind.tally["blasts"]


@each_terrain
def test_a_careful_hour_unlocks_every_skill_but_not_at_once(terrain):
    last_unlock = max(skill.level for skill in BALANCE.skills.values())
    assert 3 < careful_hour(terrain, SEED).minute_of_level[last_unlock] < 45


def test_a_careful_hour_pays_more_on_harder_terrain():
    easiest_first = sorted(range(5), key=lambda terrain: BALANCE.terrains[terrain].density)
    earned = [careful_hour(terrain, SEED).player.xp for terrain in easiest_first]
    assert all(less < more for less, more in pairwise(earned)), earned


@each_terrain
def test_digging_pays_several_times_more_than_flagging_the_mines_that_it_proved(terrain):
    hour = careful_hour(terrain, SEED, is_shared=True)
    assert 0 < 3 * hour.xp_of_a_follower() < hour.player.xp


def test_luck_in_the_mountains_does_not_soon_unlock_pulse_on_the_shared_earth():
    level, mountains = BALANCE.skills["pulse"].shared_level, 3
    assert bots.dropping_hour(mountains, SEED).minute_of_level[level] > 20
    assert 3 < careful_hour(mountains, SEED, is_shared=True).minute_of_level[level] < 10
