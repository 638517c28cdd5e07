"""Crews' state and knots through a save, on a node that missed the news, and in a check."""

from contextlib import closing

import pytest

from harness.countries import Archipelago
from harness.saves import Saves, commit_only, masks_with_districts
from terrasweep.errors import DamagedError, NotSavedError
from terrasweep.game.crews.state import CrewChanges, CrewState, Post
from terrasweep.grid import Cell
from terrasweep.storage.changes import change_after
from terrasweep.storage.damage import find_damage
from terrasweep.storage.deletions import delete_planet, finish
from terrasweep.storage.masks import Masks
from terrasweep.storage.moving import move_to_postgres
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.pruning import prune
from terrasweep.storage.sqlite import SqliteDatabase

HERE, THERE = Cell(3, 256), Cell(1020, 240)
STATE = CrewState(level=4, extent="everything", aim=HERE, worked_until=12.5, posts=(Post(2, THERE),))
CREWS = CrewChanges(STATE, {2: [HERE, THERE], 70: [THERE]})


@pytest.fixture(scope="module")
def masks() -> Masks:
    return masks_with_districts(Archipelago(1).land)


@pytest.fixture
def saves(database, masks):
    return Saves(database, masks)


def missed(store, world_id, serial):
    return change_after(store, world_id, serial, 0, []).crews


def test_a_planet_loads_with_its_orders_its_banked_time_and_its_knots(saves):
    commit_only(saves, world_id := saves.planet(), crews=CREWS)
    crews = saves.store.load(world_id).game.crews
    assert (crews.state, dict(crews.knots)) == (STATE, CREWS.knots)
    assert crews.report(STATE.worked_until + 60).banked_seconds == 60


def test_a_node_catches_up_on_commits_that_changed_no_cell(saves):
    commit_only(saves, world_id := saves.planet(), crews=CREWS)
    commit_only(saves, world_id, crews=CrewChanges(None, {2: [], 3: [HERE]}))
    assert [missed(saves.store, world_id, serial) for serial in range(3)] == [
        CrewChanges(STATE, {2: [], 3: [HERE], 70: [THERE]}),
        CrewChanges(STATE, {2: [], 3: [HERE]}),
        CrewChanges(STATE, {}),
    ]
    assert not missed(saves.store, saves.planet(), 0)


def test_state_and_knots_are_saved_together_or_not_at_all(saves):
    world_id = saves.planet()
    with saves.failing("INSERT", "knots"), pytest.raises(NotSavedError):
        commit_only(saves, world_id, crews=CREWS)
    assert not missed(saves.store, world_id, 0)


def test_knots_count_towards_a_planets_size_and_go_with_it(saves):
    commit_only(saves, bare := saves.planet())
    commit_only(saves, world_id := saves.planet(), crews=CREWS)
    sizes = {each.id: each.size for each in prune(saves.database, 2e10, with_dug=True, is_deleting=False)}
    assert sizes[world_id] > sizes[bare]
    finish(saves.database, delete_planet(saves.database, world_id))
    assert saves.rows("knots") == 0


def test_crews_move_to_postgresql(tmp_path, postgres, masks):
    with closing(Saves(SqliteDatabase(tmp_path), masks)) as saves:
        commit_only(saves, world_id := saves.planet(), crews=CREWS)
    move_to_postgres(tmp_path, url := postgres.new_database(), lambda *_: None)
    with closing(PostgresDatabase(url)) as database:
        assert missed(PlanetStore(database, masks), world_id, 0) == CREWS


@pytest.mark.parametrize(
    ("crews", "named"),
    [
        (CrewChanges(None, {9999: [HERE]}), "unknown district"),
        (CrewChanges(CrewState(posts=(Post(0, HERE),))), "unknown district"),
        (CrewChanges(None, {1: [Cell(0, 512)]}), "off the map"),
        (CrewChanges(CrewState(aim=Cell(-1, 0))), "off the map"),
    ],
)
def test_a_place_that_the_map_lacks_is_damage(tmp_path, masks, crews, named):
    with closing(Saves(SqliteDatabase(tmp_path), masks)) as saves:
        commit_only(saves, world_id := saves.planet(), crews=crews)
        with pytest.raises(DamagedError, match=f"{world_id}.*{named}"):
            saves.store.load(world_id)
        find_damage(saves.database, (reports := []).append)
    assert [("in its crews" in report, named in report) for report in reports] == [(True, True)]
