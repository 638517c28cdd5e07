"""Each test has an address of its own, by standing in for the proxy."""

from itertools import count

import pytest

from harness.answers import assert_refused
from harness.classic_games import BOARD, FIRST, Instant, Ranked
from harness.refusals import allowed_before_429
from harness.server import Server
from terrasweep.codes import FLAGGED

LIMITS = {
    "games_a_minute": 1,
    "games_burst": 4,
    "solving_ms_a_second": 1,
    "solving_ms_burst": 100,
    "moves_a_second": 1,
    "moves_burst": 60,
    "messages_a_second": 1,
    "messages_burst": 5,
}
HOSTS = count(1)


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    limits = [f"--limit={name}={value}" for name, value in LIMITS.items()]
    folder = tmp_path_factory.mktemp("classic")
    with Server(folder, "--trusted-proxy", "127.0.0.1", *limits, limited=True) as server:
        yield server


def newcomer(server):
    client = server.player()
    client.headers["X-Forwarded-For"] = f"192.0.2.{next(HOSTS)}"
    return client


def test_new_games_of_both_modes_share_a_limit(strict):
    client, routes = newcomer(strict), ("/api/games", "/page/instant-games")
    assert allowed_before_429(lambda number: client.post(routes[number % 2], json=BOARD)) == 4
    assert newcomer(strict).post(routes[0], json=BOARD).status_code == 201


def test_a_search_stops_when_its_address_has_had_its_time_and_plain_games_go_on(strict):
    # This seed's draws fail late, so its search needs many times the burst.
    hopeless = Ranked(strict, newcomer(strict), bytes(32), width=100, height=100, mines=2100, no_guess=True)
    assert_refused(hopeless.send("reveal", 50, 50), 429, "hard boards")
    assert hopeless.shown()["status"] == "ready"
    assert Ranked(strict, hopeless.client).move("reveal", *FIRST)["status"] == "playing"
    assert Ranked(strict, newcomer(strict), no_guess=True, mines=8).move("reveal", *FIRST)["status"] != "ready"


def test_ranked_moves_count_against_the_players_and_the_sockets_rates(strict):
    game = Ranked(strict, newcomer(strict))
    with game.live() as live:
        refusal = next(answer for n in range(50) if (answer := live.move("flag", 0, 0, id=f"a{n}"))["type"] == "error")
    assert (refusal["id"][0], refusal["status"], "socket messages" in refusal["error"]) == ("a", 429, True)
    assert allowed_before_429(lambda _: game.send("flag", 0, 0)) >= 50


@pytest.mark.parametrize("limit", ["moves", "traffic"])
def test_a_repeat_of_an_answered_move_is_never_refused_as_too_many(tmp_path, limit):
    with Server(tmp_path, f"--limit={limit}_a_second=1", f"--limit={limit}_burst=5", limited=True) as server:
        game, stranger = Ranked(server), server.player()
        assert allowed_before_429(lambda number: game.send("flag", *divmod(number, 8), id=f"m{number}")) >= 2
        before = game.move("flag", 0, 0, id="m0")
        assert before["cells"][0][0] == before["cells"][1][0] == FLAGGED
        assert [game.move("flag", 0, 1, id="m1") for _ in range(30)] == [before] * 30
        game.client = stranger
        assert 429 in {game.send("flag", 0, 0, id="m0").status_code for _ in range(30)}


def test_games_and_records_survive_a_kill(strict):
    client = newcomer(strict)
    ranked, instant, finished = Ranked(strict, client), Instant(strict, client), Instant(strict, client)
    won = finished.win(1000)
    instant.start()
    ranked.move("reveal", *FIRST)
    before = ranked.move("flag", *min(ranked.mines), id="flag")
    strict.kill()
    strict.start()
    after = ranked.move("flag", *min(ranked.mines), id="flag")
    assert after.pop("elapsed") > before.pop("elapsed")
    assert (after, finished.shown()) == (before, won)
    assert client.get("/api/leaderboard", params=BOARD | {"mode": "instant"}).json()[0]["game"] == finished.id
    assert ranked.win()["clicks"] == len(ranked.replay().json()["actions"]) == 2 + len(ranked.winning_cells())
    assert instant.log(instant.winning_log(round(1000 * instant.shown()["elapsed"]))).json()["status"] == "won"
