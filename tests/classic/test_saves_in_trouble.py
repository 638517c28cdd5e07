"""Games whose save is damaged, whose player has gone, or for which there is no room."""

import shutil
import zlib
from contextlib import closing

import pytest

from harness.answers import assert_refused
from harness.classic_games import BOARD, FIRST, Ranked
from harness.saves import query
from harness.server import Server
from terrasweep import clock
from terrasweep.classic.game import Game
from terrasweep.errors import NotSavedError, UnknownPlayerError
from terrasweep.protocol.classic import GameMove, Setup
from terrasweep.storage.games import GameStore
from terrasweep.storage.sqlite import SqliteDatabase


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("damage")) as server:
        yield server


@pytest.mark.parametrize(
    ("column", "blob"),
    [("cells", b"junk"), ("cells", zlib.compress(b"short")), ("cells", "text"), ("layout", b"\1"), ("seed", b"short")],
)
def test_a_damaged_game_says_so_and_harms_no_other(own_server, column, blob):
    game, other = Ranked(own_server), Ranked(own_server)
    game.move("reveal", *FIRST)
    query(own_server.data_dir, f"UPDATE games SET {column} = ? WHERE id = ?", blob, game.id)
    for response in (game.client.get(game.path), game.send("flag", 5, 5), game.replay()):
        assert_refused(response, 503, f"game {game.id} is damaged")
    assert other.win()["status"] == "won"


@pytest.mark.parametrize("blob", [b"junk", zlib.compress(b"[1]"), None])
def test_a_damaged_log_takes_only_the_replay(own_server, blob):
    game = Ranked(own_server)
    won = game.win()
    query(own_server.data_dir, "UPDATE games SET log = ? WHERE id = ?", blob, game.id)
    assert_refused(game.replay(), 503, "is damaged")
    assert game.shown() == won


@pytest.fixture
def database(tmp_path):
    with closing(SqliteDatabase(tmp_path)) as database:
        yield database


def test_a_player_who_was_deleted_after_their_request_arrived_is_unknown(database):
    store, game = GameStore(database), Game.new("gone", "ranked", Setup(**BOARD))
    with pytest.raises(UnknownPlayerError, match="deleted"):
        store.add(game)
    with pytest.raises(UnknownPlayerError, match="deleted"):
        store.play(game.id, "gone", GameMove("flag", 0, 0), clock.moment(), None)


def test_no_game_is_begun_on_a_disk_that_is_nearly_full(database, monkeypatch):
    usage = shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage._replace(free=1 << 20))
    with pytest.raises(NotSavedError, match="nearly full"):
        GameStore(database).add(Game.new("anyone", "ranked", Setup(**BOARD)))
