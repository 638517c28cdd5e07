"""Each test has a size of its own."""

from harness.answers import assert_refused
from harness.classic_games import FIRST, Instant, Ranked
from harness.commands import output_of
from terrasweep.classic.layout import lay_mines
from terrasweep.grid import Cell
from tests.classic.boards import as_cells

SEED = bytes(32)


def leaders(server, game, **choices):
    size = {"width": game.setup.width, "height": game.setup.height, "mines": game.setup.mines}
    return server.client().get("/api/leaderboard", params=size | choices).raise_for_status().json()


def test_the_top_ten_has_each_players_best_and_the_earlier_of_equal_times(server):
    players, games = [server.player() for _ in range(11)], []
    for player, seconds in [*zip(players, range(20, 31), strict=True), (players[5], 10), (players[5], 15)]:
        games.append(game := Instant(server, player, width=11))
        game.win(1000 * seconds)
    assert [row["seconds"] for row in leaders(server, game, mode="instant")] == [10, 20, 21, 22, 23, 24, 26, 27, 28, 29]
    (tie := Instant(server, players[0], width=11)).win(10_000)
    best, second, *_ = leaders(server, game, mode="instant")
    me, record = players[5].get("/api/players/me").json(), games[11]
    figures = {"seconds": 10, "bbbv": record.bbbv(), "clicks": len(record.winning_cells())}
    assert (best, second["game"]) == ({"name": me["name"], "player_id": me["id"], "game": record.id} | figures, tie.id)


def test_modes_and_no_guess_boards_are_kept_apart(server):
    player, ids = server.player(), {}
    for kind, mode in ((Ranked, "ranked"), (Instant, "instant")):
        for no_guess in (False, True):
            game = kind(server, player, SEED, width=7, mines=12, no_guess=no_guess)
            game.mines = as_cells(lay_mines(game.setup, SEED, Cell(*FIRST)))
            assert (game.win() if kind is Ranked else game.win(1000))["scored"]
            ids[mode, no_guess] = game.id
    for (mode, no_guess), game_id in ids.items():
        assert [row["game"] for row in leaders(server, game, mode=mode, no_guess=no_guess)] == [game_id]
    assert leaders(server, game) == leaders(server, game, mode="ranked", no_guess=False)


def test_a_win_with_too_little_3bv_or_with_winning_flags_holds_no_record(server):
    easy = Ranked(server, seed=SEED, width=12, mines=1)
    assert easy.win().items() >= {"status": "won", "scored": False}.items()
    flagged = Ranked(server, easy.client, width=12, win_by_flags=True)
    flagged.move("reveal", *FIRST)
    last = [flagged.move("flag", *cell) for cell in flagged.mines][-1]
    assert (last["status"], last["scored"]) == ("won", False)
    assert leaders(server, easy) == leaders(server, flagged) == []


def test_a_banned_player_leaves_the_leaderboard_and_their_name_the_replay(server):
    (game := Instant(server, width=13)).win(1000)
    (row,) = leaders(server, game, mode="instant")
    output_of("ban", row["player_id"], "--data-dir", server.data_dir)
    assert leaders(server, game, mode="instant") == []
    assert server.client().get(f"/page/games/{game.id}/replay").json()["name"] == "A banned player"
    output_of("ban", row["player_id"], "--undo", "--data-dir", server.data_dir)
    assert leaders(server, game, mode="instant") == [row]


def test_a_bad_query_gets_a_sentence(server):
    client = server.client()
    for parameters, cause in {
        "width=9&height=9": "mines",
        "width=9&height=9&mines=73": "from 1 to 72",
        "width=3&height=9&mines=1": "from 4 to 100",
        "width=9&height=9&mines=10&no_guess=1": "true or false",
        "width=9&height=9&mines=10&mode=best": "ranked or instant",
    }.items():
        assert_refused(client.get(f"/api/leaderboard?{parameters}"), 400, cause)


def test_the_page_is_told_the_presets(server):
    presets = server.client().get("/page/classic-rules").json()["presets"]
    sizes = {(each["width"], each["height"], each["mines"]) for each in presets}
    assert sizes == {(8, 8, 10), (9, 9, 10), (10, 10, 10), (16, 16, 40), (30, 16, 99), (40, 40, 100)}
