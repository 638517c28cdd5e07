from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
from sqlalchemy import select

from harness.saves import commit_flag
from terrasweep import clock
from terrasweep.errors import DamagedError, NotFoundError, NotSavedError, StorageError, UnknownPlayerError
from terrasweep.game.shares import TerritoryChanges
from terrasweep.storage import schema
from terrasweep.storage.changes import change_after
from terrasweep.storage.deletions import delete_planet, delete_player, deletions_after, finish, tidy_some
from terrasweep.storage.friends import invite, join
from terrasweep.storage.leases import Leases
from terrasweep.storage.players import change_account, find_player, latest_revision, start_transfer
from terrasweep.storage.pruning import prune
from terrasweep.storage.teams import found_team
from terrasweep.world.flood import SavedFlood
from terrasweep.world.state import Progress, Tally
from tests.storage.community import Season, add_game


def filled_planet(saves, chunks=600):
    """With more rows than one transaction deletes."""
    world_id = saves.planet()
    commit_flag(saves, world_id, "a")
    with saves.database.writing() as connection:
        rows = [{"world_id": world_id, "x": x, "y": 0, "version": 1, "state": b""} for x in range(chunks)]
        connection.execute(schema.chunks.insert(), rows)
    return world_id


def flood_of(player_id):
    return Progress(Tally(), None, (SavedFlood(player_id, 1, np.ones((1, 2), np.uint64)),))


def tables_naming(saves, text):
    with saves.database.reading() as connection:
        return {
            name
            for name, table in schema.metadata.tables.items()
            if text in str(connection.execute(select(table)).all())
        }


def test_a_deleted_player_is_left_in_no_table_and_nobody_elses_rows_go(saves):
    season, ada = Season(saves), saves.owner
    (bob,) = season.players(1)
    season.pay({(ada, 1): 9, (bob, 1): 5}, cleared=[1], progress=flood_of(ada))
    planet, bobs_planet = filled_planet(saves, 2), saves.store.create(bob, 1, 0.1)
    for player in (ada, bob):
        add_game(saves, player, 1000)
        saves.change("INSERT INTO game_moves VALUES (:game, 1, 'a', 'flag', 0, 0, 0)", game=add_game(saves, player))
        start_transfer(saves.database, player)
        found_team(saves.database, player, "Foxes")
    shares = {(1, ada): 1, (2, bob): 1, (3, ada): 1, (3, bob): 1}
    season.pay({}, territory=TerritoryChanges(shares, {1: 9, 2: 9}), progress=flood_of(ada))
    for world_id, owner, guest in ((planet, ada, bob), (bobs_planet, bob, ada)):
        join(saves.database, world_id, guest, invite(saves.database, world_id, owner).code, 1)
    keys = [key for table in schema.metadata.tables.values() for key in table.foreign_keys]
    assert tables_naming(saves, ada) >= {key.parent.table.name for key in keys if key.references(schema.players)}
    bobs = tables_naming(saves, bob) - {"guests"}

    finish(saves.database, delete_player(saves.database, ada))
    assert tables_naming(saves, ada) == tables_naming(saves, planet) == {"deletions"}
    assert (tables_naming(saves, bob), saves.rows("game_moves"), saves.rows("clearings")) == (bobs, 1, 1)
    assert saves.store.load(bobs_planet).planet.owner_id == bob
    assert [flood.player_id for flood in saves.store.load(season.id).game.board.floods] == [None]


def test_an_interrupted_deletion_is_out_of_sight_at_once_and_is_finished_later_in_steps(saves):
    world_id = filled_planet(saves)
    marked = delete_player(saves.database, saves.owner)
    with saves.failing("DELETE", "chunks"), pytest.raises(StorageError):
        finish(saves.database, marked)
    assert (find_player(saves.database, saves.player.token), saves.store.owned_by(saves.owner)) == (None, [])
    with pytest.raises(NotFoundError):
        saves.store.load(world_id)
    with pytest.raises(UnknownPlayerError):
        saves.planet()
    left = [saves.rows("chunks")]
    while tidy_some(saves.database):
        left.append(saves.rows("chunks"))
    assert (left, saves.rows("worlds"), saves.rows("players")) == ([600, 344, 88, 0], 0, 0)


@pytest.mark.parametrize("is_finished", [False, True])
def test_nothing_can_be_written_to_a_deleted_planet_or_read_from_it(saves, is_finished):
    world_id = saves.planet()
    commit = commit_flag(saves, world_id, "a")._replace(
        serial=2, version=2, receipts=None, progress=flood_of(saves.owner)
    )
    saves.store.commit(world_id, 0, commit)
    marked = delete_planet(saves.database, world_id)
    finish(saves.database, marked if is_finished else [])
    assert saves.store.unfinished() == []
    for attempt in [
        lambda: saves.store.commit(world_id, 0, commit._replace(serial=3, version=3)),
        lambda: saves.store.save_chunks(world_id, 0, {}),
        lambda: saves.store.trim_journal(world_id, 0, 1),
        lambda: change_after(saves.store, world_id, 0, 0, []),
        lambda: Leases(saves.database, "node").claim(world_id),
        lambda: delete_planet(saves.database, world_id),
    ]:
        with pytest.raises(NotFoundError):
            attempt()


def test_the_crowds_commits_go_on_while_its_players_are_deleted(saves):
    season = Season(saves)
    *leavers, stayer = players = season.players(8)
    with ThreadPoolExecutor() as threads:
        deleting = threads.submit(
            lambda: [finish(saves.database, delete_player(saves.database, each)) for each in leavers]
        )
        is_last = False
        while not is_last:
            is_last = deleting.done()
            season.pay({(player, 1): 2 for player in players}, progress=flood_of(leavers[season.serial % 7]))
        deleting.result()
    assert [tables_naming(saves, each) for each in leavers] == [{"deletions"}] * 7
    assert saves.store.player_states(season.id, players).keys() == {stayer}
    with saves.database.reading() as connection:
        assert connection.exec_driver_sql("SELECT sum(players) FROM score_bands").scalar() == 4


def test_with_no_room_no_planet_or_season_starts_and_deleting_still_works(saves):
    world_id = saves.planet()
    with (
        mock.patch.object(saves.database, "check_room", side_effect=NotSavedError("No room.")),
        mock.patch("terrasweep.storage.planets.Minefield", side_effect=AssertionError("mines were counted")),
    ):
        for start in (saves.planet, saves.store.current_season):
            with pytest.raises(NotSavedError):
                start()
        finish(saves.database, delete_planet(saves.database, world_id))
    assert saves.rows("worlds") == 0


def test_a_damaged_planet_is_named_as_that_and_can_be_deleted(saves):
    world_id = saves.planet()
    saves.change("INSERT INTO chunks VALUES (:world, 0, 0, 1, :state)", world=world_id, state=b"\0")
    for read in (saves.store.load, lambda world_id: change_after(saves.store, world_id, 0, 0, [])):
        with pytest.raises(DamagedError, match=world_id):
            read(world_id)
    finish(saves.database, delete_planet(saves.database, world_id))
    assert saves.rows("chunks") == 0


def test_old_deletions_are_forgotten_and_revisions_still_only_rise(saves):
    season = Season(saves)
    for player in season.players(3):
        change_account(saves.database, player, name="Other")
        finish(saves.database, delete_player(saves.database, player))
    assert not tidy_some(saves.database)
    assert [each.revision for each in season.read(deletions_after, 0, 9)] == [2, 4, 6]
    with mock.patch("terrasweep.clock.now", return_value=clock.now() + 3601):
        assert [tidy_some(saves.database) for _ in range(2)] == [True, False]
    assert (saves.rows("deletions"), season.read(latest_revision)) == (1, 6)


def test_prune_takes_only_what_is_old_and_holds_nothing(saves):
    season = Season(saves)
    idle, browser, quitter, winner, digger, banned, returning = season.players(7)
    dug, undug = filled_planet(saves, 2), saves.store.create(browser, 1, 0.1)
    unfinished, _won = add_game(saves, quitter), add_game(saves, winner, 1000)
    season.pay({(digger, 1): 1})
    change_account(saves.database, banned, is_banned=True)
    before = clock.now()
    saves.store.create(returning, 1, 0.1)
    add_game(saves, season.players(2)[0])

    def pruned(**options):
        return {each.id for each in prune(saves.database, before, **options)}

    def counts():
        return [saves.rows(table) for table in ("players", "worlds", "games")]

    abandoned = {idle, browser, undug, quitter, unfinished}
    assert (pruned(with_dug=False, is_deleting=False), counts()) == (abandoned, [10, 4, 3])
    assert (pruned(with_dug=False, is_deleting=True), counts()) == (abandoned, [7, 3, 2])
    assert (pruned(with_dug=True, is_deleting=True), counts()) == ({dug, saves.owner}, [6, 2, 2])


def test_a_planet_that_is_dug_just_after_prune_found_it_stays(saves):
    world_id, writing = saves.planet(), saves.database.writing

    def dig_first(turn):
        del saves.database.writing
        commit_flag(saves, world_id, "a")
        return writing(turn)

    saves.database.writing = dig_first
    assert list(prune(saves.database, clock.now() + 60, with_dug=False, is_deleting=True)) == []
    assert saves.store.load(world_id).game.board.tally.flagged == 1


def test_prune_spares_those_whose_only_digging_still_waits_as_dues(saves):
    season, writing = Season(saves), saves.database.writing
    idle, *crowd = season.players(19)
    early, late, before = crowd[:9], crowd[9:], clock.now() + 60
    season.pay({(player, 1): 1 for player in early})

    def pruned(is_deleting):
        return {each.id for each in prune(saves.database, before, with_dug=False, is_deleting=is_deleting)}

    def dig_first(turn):
        del saves.database.writing
        season.pay({(player, 1): 1 for player in late})
        return writing(turn)

    assert pruned(False) == {saves.owner, idle, *late}
    saves.database.writing = dig_first
    assert (pruned(True), saves.rows("player_states")) == ({saves.owner, idle}, 0)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_the_room_of_a_deleted_planet_is_used_again(saves):
    pages = []
    for _ in range(4):
        world_id = filled_planet(saves, 2000)
        with saves.database.reading() as connection:
            pages.append(connection.exec_driver_sql("PRAGMA page_count").scalar())
        finish(saves.database, delete_planet(saves.database, world_id))
    assert pages[-1] <= pages[0] * 1.05
