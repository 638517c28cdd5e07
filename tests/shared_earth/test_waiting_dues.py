import asyncio
from contextlib import closing
from unittest import mock

from harness.saves import Saves, query
from harness.server import Server, until, wait_until
from terrasweep import clock
from terrasweep.protocol.play import Move
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.room import Room
from terrasweep.storage.sqlite import SqliteDatabase
from tests.storage.community import Season


def test_dues_that_a_stopped_server_left_reach_the_rows_with_no_request(tmp_path):
    with closing(Saves(SqliteDatabase(tmp_path))) as saves, mock.patch.object(clock, "now", return_value=1000.0):
        season = Season(saves)
        season.pay({(player, 0): 40 for player in season.players(40)})
        assert saves.rows("scores") == 0
    with Server(tmp_path):
        wait_until(lambda: not query(tmp_path, "SELECT 1 FROM dues"))
    assert query(tmp_path, "SELECT count(*), sum(xp) FROM scores WHERE country = -1") == [(40, 1600)]


def test_dues_wait_no_longer_once_their_season_is_over(tmp_path):
    async def story(saves):
        season, audience = Season(saves), Audience()
        season.pay({(player, 0): 40 for player in season.players(70)})
        room = Room(Ledger(saves.store, saves.store.load(season.id), audience), audience, FloodTurns())
        room.set_open_to_all(True)
        assert not room.ledger.dues.is_overdue
        room.set_open_to_all(False)
        await until(lambda: not room.ledger.dues)
        await room.close()

    with closing(Saves(SqliteDatabase(tmp_path))) as saves, mock.patch.object(clock, "now", return_value=1000.0):
        asyncio.run(story(saves))
    assert query(tmp_path, "SELECT count(*), sum(xp) FROM scores WHERE country = -1") == [(70, 2800)]


def test_a_new_writer_knows_how_a_crowds_players_stood_before_their_rows_do(tmp_path):
    async def story(saves):
        season = Season(saves)
        players, ledger = season.players(12), Ledger(saves.store, saves.store.load(season.id), Audience())
        async with ledger.tick(players) as (game, _):
            answers = [game.play(each, Move("reveal", 80 * place, 99), 0) for place, each in enumerate(players)]
        assert saves.rows("player_states") == 0
        later = Ledger(saves.store, saves.store.load(season.id), Audience())
        assert [await later.standing(each) for each in players] == [answer.player for answer in answers]
        assert all(answer.player.landed for answer in answers)

    with closing(Saves(SqliteDatabase(tmp_path))) as saves:
        asyncio.run(story(saves))
