"""A crowd's rows wait as dues, and end up as if each commit had written them."""

import random
from contextlib import closing
from functools import partial
from unittest import mock

import pytest
from sqlalchemy import text

from harness.saves import Saves
from terrasweep import clock
from terrasweep.errors import DamagedError, NotSavedError
from terrasweep.game.player import PlayerState
from terrasweep.game.shares import TerritoryChanges
from terrasweep.protocol.players import Player
from terrasweep.runtime import dues
from terrasweep.storage.careers import career_of
from terrasweep.storage.damage import find_damage
from terrasweep.storage.deletions import delete_player, finish
from terrasweep.storage.dues import waiting_states
from terrasweep.storage.sqlite import SqliteDatabase
from tests.storage.community import Season

COLUMNS = {
    "player_states": "hp, xp, kits, landed",
    "scores": "country, xp, day_xp",
    "shares": "district, cells, first_serial",
    "holdings": "district, people",
    "clearings": "country",
}


def rows_by_name(season, table):
    whose = "leader_id" if table == "clearings" else "player_id"
    query = text(f"SELECT name, {COLUMNS[table]} FROM {table} JOIN players ON players.id = {whose}")
    return season.read(
        lambda connection: sorted((name, *map(float, rest)) for name, *rest in connection.execute(query))
    )


def play_at_random(season):
    """Some commits fail, and some are the first of a new writer. Amounts are such that no two totals are equal."""
    chance, ids = random.Random(7), season.players(40)
    with mock.patch.object(clock, "now", return_value=clock.now() // 86_400 * 86_400) as now:
        for step in range(1, 61):
            now.return_value += chance.choice([0, 1, 4])
            movers = chance.sample(ids, chance.choice([1, 8, 9, 25]))
            earnings = {(each, step // 20 + chance.randrange(2)): chance.randrange(1 << 20) / 4 for each in movers[1:]}
            shares = {(step // 10 + chance.randrange(3), each): chance.randrange(1 << 20) for each in movers[:-1]}
            parts = {
                "cleared": [step // 20 - 1] * (step % 20 == 0),
                "territory": TerritoryChanges(shares, {step // 10 - 1: step} if step % 10 == 0 else {}),
                "players": {each: PlayerState(hp=chance.randint(1, 3), xp=step) for each in movers},
            }
            if step % 19 == 0:
                with season.saves.failing("INSERT", "sightings"), pytest.raises(NotSavedError):
                    season.pay({(each, 0): 1 for each in ids[:20]})
            if chance.random() < 0.2:
                season.reload_dues()
            season.pay(earnings, **parts)
            if season.dues:
                newest = season.saves.store.player_states(season.id, movers) | season.dues.states_of(movers)
                assert newest == parts["players"]
                anyone = ids[step % len(ids)]
                waiting = season.read(partial(waiting_states, player_id=anyone))
                assert list(waiting.values()) == list(season.dues.states_of([anyone]).values())
        assert bool(season.dues) == season.has_dues
        season.settle()


def test_rows_that_waited_equal_those_that_each_commit_wrote(saves, tmp_path):
    with closing(Saves(SqliteDatabase(tmp_path / "twin"))) as other:
        ours, twin = Season(saves), Season(other, has_dues=False)
        for season in (ours, twin):
            play_at_random(season)
        for table in COLUMNS:
            assert rows_by_name(ours, table) == rows_by_name(twin, table) != []
    assert saves.rows("dues") == 0


@pytest.mark.parametrize("later", [dues.WAIT_SECONDS, -3600], ids=["on time", "with the clock set back"])
def test_the_oldest_dues_are_settled_some_at_a_time_and_only_their_entries_go(saves, later):
    season = Season(saves)
    players = season.players(60)
    for some in (players[:30], players[30:]):
        season.pay({(player, 1): 2 for player in some})
    assert (season.dues.is_overdue, saves.rows("scores"), saves.rows("player_states")) == (False, 0, 0)
    assert saves.store.unfinished() == [season.id]
    with mock.patch.object(clock, "now", return_value=clock.now() + later):
        season.pay({})
    assert (saves.rows("player_states"), saves.rows("dues")) == (32, 2)
    assert len(saves.store.load(season.id).dues) == 28


def test_other_nodes_find_the_states_of_a_crowd_in_the_save(saves):
    season = Season(saves)
    players, season.dues = season.players(9), dues.Dues({}, may_states_wait=False)
    for xp in (1, 2):
        season.pay({(player, 1): xp for player in players})
    assert saves.store.player_states(season.id, players) == dict.fromkeys(players, PlayerState(xp=2))
    assert saves.rows("scores") == 0


def test_a_career_counts_what_still_waits_so_that_a_transfer_warns_of_its_loss(saves):
    season = Season(saves)
    players = season.players(9)
    for xp in (2, 5):
        season.pay({(player, 1): xp for player in players})
    career = season.read(partial(career_of, player=Player(players[0], "Ada"), mask_sha256=saves.store.mask_sha256))
    assert (saves.rows("player_states"), career.xp, career.last_season.world) == (0, 5, season.id)


def test_the_dues_of_a_deleted_player_reach_no_row(saves):
    season = Season(saves)
    players = season.players(9)
    season.pay({(each, 1): 2 for each in players}, territory=TerritoryChanges({(1, each): 1 for each in players}, {}))
    finish(saves.database, delete_player(saves.database, players[0]))
    season.settle()
    assert [saves.rows(table) for table in ("player_states", "shares", "scores", "dues")] == [8, 8, 16, 0]


def test_damaged_dues_are_named(saves):
    season, reports = Season(saves), []
    season.pay({(player, 1): 2 for player in season.players(9)})
    saves.change("UPDATE dues SET entry = :entry", entry=b"\x93")
    find_damage(saves.database, reports.append)
    assert ["is damaged in its dues" in report for report in reports] == [True]
    with pytest.raises(DamagedError, match=season.id):
        saves.store.load(season.id)
