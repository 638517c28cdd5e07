"""Districts through a save: older planets gain them, and a planet keeps those that its stars were won in."""

import asyncio

import pytest

from harness.atlases import files_of
from harness.countries import Archipelago
from harness.saves import Saves, commit_only, masks_with_districts
from terrasweep.errors import DamagedError
from terrasweep.protocol.play import Move
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Ledger
from terrasweep.storage.changes import change_after
from terrasweep.storage.damage import find_damage
from terrasweep.storage.district_pages import MARKS
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore

LAND = Archipelago(1).land


def play(store, world_id, player_id, *moves):
    async def story():
        ledger = Ledger(store, store.load(world_id), Audience())
        for move in moves:
            async with ledger.tick([player_id]) as (game, _):
                game.play(player_id, move, 0)
                while game.board.floods:
                    game.advance(game.board.floods[0], 10**6)

    asyncio.run(story())


def test_marks_keep_the_order_of_their_commits_and_are_caught_up_on_one_by_one(database):
    saves = Saves(database, masks_with_districts(LAND))
    world_id, other = saves.planet(), saves.planet()
    commit_only(saves, other, districts={3: 1, 5: 1})
    for marks in ({70: 1, 3: 2, 4: 4}, {64: 1, 63: 5}, {3: 3}):
        commit_only(saves, world_id, districts=marks)
    assert saves.store.clearing_order(world_id) == [70, 63, 64, 3]
    missed = [change_after(saves.store, world_id, serial, 0, []).districts for serial in range(4)]
    assert missed == [{70: 1, 3: 3, 4: 4, 64: 1, 63: 5}, {3: 3, 64: 1, 63: 5}, {3: 3}, {}]


def test_a_planet_gains_districts_with_its_digging_counted_and_then_keeps_them(database):
    saves = Saves(database, Masks(*files_of(LAND)))
    world_id = saves.veterans_planet(0.04)
    play(saves.store, world_id, saves.owner, Move("reveal", 0, 256))
    assert len(saves.store.load(world_id).game.districts.map) == 0

    with_districts = PlanetStore(database, masks_with_districts(LAND, 6))
    gained = with_districts.load(world_id).game
    assert gained.districts.revealed.sum() == gained.board.tally.revealed > 500
    assert len(gained.district_table.cleared()) > 10
    assert saves.rows("district_marks") == saves.rows("district_maps") == 0

    play(with_districts, world_id, saves.owner, Move("shield", 0, 256))
    with database.reading() as connection:
        assert (MARKS.load(connection, world_id), saves.rows("district_maps")) == (gained.districts.all_marks(), 1)
    for later in (saves.store, PlanetStore(database, masks_with_districts(LAND, 9))):
        assert later.load(world_id).game.district_table.cleared() == gained.district_table.cleared()


def test_a_planets_districts_count_towards_the_memory_that_it_holds(database):
    saves = Saves(database, masks_with_districts(LAND))
    saved = saves.store.load(saves.veterans_planet(0.04))
    more = Ledger(saves.store, saved, Audience()).nbytes - saved.game.board.nbytes
    assert more >= 2 * saved.game.districts.revealed.nbytes


def test_a_check_names_a_mark_of_no_district_which_keeps_its_planet_from_opening(database):
    saves = Saves(database, masks_with_districts(LAND))
    world_id, beyond = saves.veterans_planet(0.04), len(saves.store.district_map) + 1
    commit_only(saves, world_id, districts={beyond: 1})
    with pytest.raises(DamagedError, match=world_id):
        saves.store.load(world_id)
    reports = []
    find_damage(database, reports.append)
    assert ["in its districts: a mark is unknown" in each for each in reports] == [True]


def test_a_check_names_a_damaged_district_map_and_an_unknown_mark(database):
    saves = Saves(database, masks_with_districts(LAND))
    world_id = saves.veterans_planet(0.04)
    play(saves.store, world_id, saves.owner, Move("land", 0, 256))
    reports = []
    find_damage(database, reports.append)
    assert reports == []
    commit_only(saves, world_id, districts={0: 1})
    saves.change("UPDATE district_maps SET gzipped = :junk", junk=b"junk")
    find_damage(database, reports.append)
    assert [("The district map" in each, "in its districts: a mark is unknown" in each) for each in reports] == [
        (True, False),
        (False, True),
    ]
