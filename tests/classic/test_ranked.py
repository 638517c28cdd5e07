import base64
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosedOK, InvalidStatus

from harness.answers import assert_refused, assert_sentence
from harness.classic_games import BOARD, FIRST, Instant, Ranked
from harness.commands import output_of
from harness.reference.classic import Twin, drawn
from harness.saves import query
from harness.server import wait_until
from terrasweep.classic.layout import lay_mines
from terrasweep.grid import Cell
from tests.classic.boards import as_cells


@pytest.fixture(scope="module")
def player(server):
    return server.player()


@pytest.fixture
def game(server, player):
    return Ranked(server, player)


def as_the_twin_shows(game, twin):
    fixed = {"id": game.id, "mode": "ranked", **BOARD, "no_guess": False, "win_by_flags": False}
    return fixed | {"status": twin.status(), "cells": twin.codes()}


def test_a_win_shows_its_mines_and_figures_to_anyone_and_can_be_replayed(server, game):
    assert game.move("flag", *min(game.mines))["status"] == "ready"
    won, cells = game.win(), game.winning_cells()
    assert (won["status"], won["bbbv"], won["clicks"], won["scored"]) == ("won", game.bbbv(), len(cells) + 1, True)
    assert (set(map(tuple, won["mine_cells"])), "elapsed" in won) == (game.mines, False)
    assert server.client().get(game.path).json() == won
    replay = server.client().get(f"/page/games/{game.id}/replay").json()
    assert (replay["game"], replay["name"]) == (won, game.client.get("/api/players/me").json()["name"])
    moves = [["flag", *min(game.mines)], *(["reveal", *cell] for cell in cells)]
    assert [action[:3] for action in replay["actions"]] == moves
    times = [action[3] for action in replay["actions"]]
    assert (times[:2], times[-1] / 1000, sorted(times)) == ([0, 0], won["seconds"], times)


def test_nothing_moves_after_a_loss(game):
    game.move("reveal", *FIRST)
    x, y = min(game.mines)
    lost = game.move("reveal", x, y, id="last")
    assert (lost["status"], lost["cells"][y][x], lost["scored"]) == ("lost", 12, False)
    assert_refused(game.send("flag", *max(game.mines)), 409, "over")
    assert game.move("reveal", x, y, id="last") == game.shown() == lost


def test_a_no_guess_game_gets_the_no_guess_board_of_its_seed(server, player):
    game = Ranked(server, player, no_guess=True, mines=16)
    game.mines = as_cells(lay_mines(game.setup, game.seed, Cell(*FIRST)))
    assert game.win()["status"] == "won"


@pytest.mark.parametrize("route", ["/api/games", "/page/instant-games"])
def test_a_board_that_cannot_be_gets_a_sentence(server, player, route):
    for wrong, cause in [
        ({"width": 3}, "from 4 to 100"),
        ({"height": 101}, "from 4 to 100"),
        ({"width": -9, "height": -8}, "from 4 to 100"),
        ({"width": 10**30}, "from 4 to 100"),
        ({"mines": 0}, "from 1 to 63 mines"),
        ({"mines": 64}, "from 1 to 63 mines"),
        ({"mines": 1.5}, "mines"),
        ({"no_guess": "yes"}, "no_guess"),
        ({"seed": 7}, "seed"),
    ]:
        assert_refused(player.post(route, json=BOARD | wrong), 400, cause)
    assert_refused(server.client().post(route, json=BOARD), 401)


@pytest.mark.parametrize("size", [(4, 4, 7), (100, 100, 9991)])
def test_the_fullest_board_is_won_by_a_click_that_sets_no_record(server, player, size):
    won = Ranked(server, player, **dict(zip(BOARD, size, strict=True))).move("reveal", 1, 1)
    assert (won["status"], won["bbbv"], won["seconds"], won["scored"]) == ("won", 1, 0, False)


def test_a_refused_move_changes_nothing(server, player, game):
    move = {"op": "reveal", "x": 0, "y": 0}
    for cell in [(9, 0), (0, 8), (-1, 0), (10**30, 0)]:
        assert_refused(game.send("reveal", *cell), 400, "off this 9×8 board")
    assert_refused(game.send("sweep", 0, 0), 400)
    assert_refused(game.send("reveal", 0, 0, id=""), 400)
    assert_refused(server.client().post(f"{game.path}/moves", json=move), 401)
    assert_refused(server.player().post(f"{game.path}/moves", json=move), 403, "another player")
    assert_refused(player.post(f"{Instant(server, player).path}/moves", json=move), 409, "in the browser")
    assert_refused(player.post("/api/games/none/moves", json=move), 404)
    for path in ("/api/games/none", "/api/games/%00%ff", "/page/games/none/replay"):
        assert_refused(player.get(path), 404)
    assert game.shown() == game.made.json()


def test_a_move_is_played_once_for_its_id(game):
    for x, move_id in [(1, "a"), (1, "a"), (2, "b"), (1, "a"), (3, "b"), (4, None), (4, None)]:
        shown = game.move("flag", x, 0, id=move_id)
    assert shown["cells"][0][:5] == [9, 10, 10, 9, 9]


def test_racing_first_reveals_lay_one_board_and_racing_repeats_play_once(server, game):
    moves = [("reveal", 0, 0, "a"), ("reveal", 8, 7, "b"), ("reveal", 4, 4, "c"), *[("flag", 8, 0, "d")] * 4]
    with ThreadPoolExecutor(len(moves)) as threads:
        answers = list(threads.map(lambda move: game.send(*move[:3], id=move[3]), moves))
    assert {answer.status_code for answer in answers} <= {200, 409}
    ((*first,),) = query(server.data_dir, "SELECT first_x, first_y FROM games WHERE id = ?", game.id)
    twin = Twin(game.setup, drawn(game.setup, game.seed, tuple(first)))
    game.send("flag", 8, 0, id="d")
    for cell in sorted(twin.mines)[:3]:
        game.send("reveal", *cell)
    actions = game.replay().json()["actions"]
    for op, x, y, _ in actions:
        twin.play(op, (x, y))
    assert game.shown()["cells"] == twin.codes()
    assert [action[0] for action in actions].count("flag") <= 1


def test_the_socket_answers_moves_in_order_and_stays_open_after_a_refusal(game):
    cells = game.winning_cells()
    with game.live() as live:
        assert live.first == {"type": "game", "id": None, "game": game.made.json()}
        for text in ("{", b"\0", '{"op": "dig", "id": "odd"}'):
            live.socket.send(text)
        for place, cell in enumerate([(99, 0), *cells, FIRST]):
            live.send("reveal", *cell, id=str(place))
        *refusals, won, late = answers = [live.receive() for _ in range(len(cells) + 5)]
    assert [answer["id"] for answer in answers] == [None, None, "odd", *map(str, range(len(cells) + 2))]
    for refusal, status in zip([*refusals[:4], late], [400, 400, 400, 400, 409], strict=True):
        assert (refusal["type"], refusal["status"], refusal["retry_after"]) == ("error", status, None)
        assert_sentence(refusal["error"])
    assert (won["game"], won["game"]["status"]) == (game.shown(), "won")


def test_only_its_owner_opens_a_ranked_games_socket(server, player, game):
    ranked, instant = game.path, Instant(server, player).path
    tries = [(ranked, server.client(), 401), (ranked, server.player(), 403), (instant, player, 409)]
    for game.path, client, status in [*tries, ("/api/games/none", player, 404)]:
        with pytest.raises(InvalidStatus) as refusal, game.live(client):
            pass
        assert refusal.value.response.status_code == status


def test_a_ban_ends_play_on_an_open_socket(server):
    game = Ranked(server)
    with game.live() as live:
        output_of("ban", game.client.get("/api/players/me").json()["id"], "--data-dir", server.data_dir)
        with pytest.raises(ConnectionClosedOK):
            wait_until(lambda: not live.move("flag", 0, 0))


def test_nothing_said_of_a_running_game_holds_its_mines_or_seed(server, player, game):
    """Each answer is, to the last field, what the open cells alone would give."""
    twin, said = Twin(game.setup, game.mines), []

    def check(shown):
        assert isinstance(shown.pop("elapsed", 0), int | float)
        assert shown == as_the_twin_shows(game, twin)

    check(game.made.json())
    moves = [("flag", min(game.mines)), *(("reveal", cell) for cell in game.winning_cells()[:-1])]
    with game.live() as live:
        for place, (op, cell) in enumerate(moves):
            twin.play(op, cell)
            if place % 2:
                check(game.move(op, *cell))
            else:
                message = live.move(op, *cell)
                check(message.pop("game"))
                assert message == {"type": "game", "id": None}
        said.append(json.dumps(live.move("reveal", 99, 99)).encode())
    with game.live() as live:
        check(live.first["game"])
    check(server.client().get(game.path).json())
    as_instant = f"/page/instant-games/{game.id}"
    refusals = [
        game.replay(),
        player.post(f"{as_instant}/start", json={"x": 0, "y": 0}),
        player.post(f"{as_instant}/log", json={"status": "lost", "actions": [["reveal", 0, 0, 0]]}),
    ]
    for response in refusals:
        assert_refused(response, 409)
    for response in [*refusals, game.made, player.get(game.path), player.get("/metrics")]:
        said += response.content, repr(response.headers).encode()
    for spelling in (game.seed, game.seed.hex().encode(), base64.b64encode(game.seed)):
        assert not any(spelling[:12] in content for content in [*said, server.errors().encode()])
    assert len(game.seed) == 32
    check(game.shown())


def test_a_hopeless_search_gives_up_while_another_board_is_laid(server, player):
    hopeless = Ranked(server, player, width=100, height=100, mines=2800, no_guess=True, seed=bytes(32))
    other = Ranked(server, player, no_guess=True, mines=8, seed=bytes(32))
    with hopeless.live() as live:
        live.send("reveal", 50, 50)
        assert other.move("reveal", *FIRST)["status"] != "ready"
        with pytest.raises(TimeoutError):
            live.socket.recv(timeout=0)
        refusal = live.receive()
    assert (refusal["status"], refusal["error"][:18]) == (409, "None of 100 boards")
    assert hopeless.shown() == hopeless.made.json()
