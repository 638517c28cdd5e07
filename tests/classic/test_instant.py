from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.answers import assert_refused
from harness.classic_games import BOARD, FIRST, Instant
from harness.saves import query
from terrasweep.classic.layout import lay_mines
from terrasweep.classic.logs import counted_ms
from terrasweep.errors import BadInputError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Action, Log
from tests.classic.boards import as_cells


@pytest.fixture(scope="module")
def player(server):
    return server.player()


@pytest.fixture
def game(server, player):
    return Instant(server, player)


def test_a_winning_log_ends_its_game_once_with_its_own_time(game):
    assert game.made.json() == {"id": game.id, "seed": game.seed.hex()}
    won = game.win(12_345)
    assert (won["mode"], won["status"], won["seconds"], won["scored"]) == ("instant", "won", 12.345, True)
    assert (won["bbbv"], won["clicks"]) == (game.bbbv(), len(game.winning_cells()))
    assert game.replay().json()["actions"] == game.winning_log(12_345)
    assert_refused(game.log(game.winning_log(12_000)), 409, "already has its log")
    assert_refused(game.start(), 409)
    assert game.shown() == won


def test_a_losing_log_is_kept_for_its_replay(game):
    actions = [["flag", *max(game.mines), 0], ["reveal", *FIRST, 0], ["reveal", *min(game.mines), 10]]
    game.start()
    lost = game.log(actions, "lost").json()
    assert (lost["status"], lost["scored"], game.replay().json()["actions"]) == ("lost", False, actions)


def test_a_no_guess_log_is_played_on_the_no_guess_board(server, player):
    game = Instant(server, player, no_guess=True, mines=16)
    game.mines = as_cells(lay_mines(game.setup, game.seed, Cell(*FIRST)))
    assert game.win(5000)["status"] == "won"


def at(ms, action):
    return [*action[:3], ms]


FORGERIES = {
    "empty": (lambda log, mine: [], 400, "does not win"),
    "unfinished": (lambda log, mine: log[:-1], 400, "does not win"),
    "losing": (lambda log, mine: [*log[:-1], ["reveal", *mine, 60_000]], 400, "does not win"),
    "past a mine": (lambda log, mine: [log[0], ["reveal", *mine, 1], *log[1:]], 400, "after the end"),
    "past the win": (lambda log, mine: [*log, log[-1]], 400, "after the end"),
    "backwards": (lambda log, mine: [*log[:2], at(59_999, log[2]), *log[3:]], 400, "backwards"),
    "negative": (lambda log, mine: [at(-1, log[0]), *log[1:]], 400, "backwards"),
    "another first cell": (lambda log, mine: [at(0, log[1]), *log], 400, "cell that was reported"),
    "a late first reveal": (lambda log, mine: [at(1, log[0]), *log[1:]], 400, "at 0 ms"),
    "off the board": (lambda log, mine: [["flag", -1, 0, 0], *log], 400, "off this"),
    "too slow": (lambda log, mine: [*log[:-1], at(90_000, log[-1])], 400, "claims 90.0 s"),
    "endless": (lambda log, mine: [*log[:-1], at(10**400, log[-1])], 400, "not as expected"),
    "a fraction of a ms": (lambda log, mine: [*log[:-1], at(60_000.5, log[-1])], 400, "not as expected"),
    "an unknown move": (lambda log, mine: [["sweep", 0, 0, 0], *log], 400, "not as expected"),
    "too many actions": (lambda log, mine: [["flag", 0, 0, 0]] * 20_000 + log, 413, "20000 actions"),
    "too many bytes": (lambda log, mine: [["flag", 0, 0, 0]] * 50_000 + log, 413, "640 KiB"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_a_forged_log_is_refused_with_its_cause_and_changes_nothing(game, forgery):
    (forge, status, cause), honest = FORGERIES[forgery], game.winning_log(60_000)
    forged = forge(honest, min(game.mines))
    game.start()
    game.began_ago(60_000)
    assert_refused(game.log(forged), status, cause)
    game.began_ago(60_000)
    assert game.log(honest).json()["status"] == "won"


def test_a_log_may_differ_from_the_servers_clock_by_two_seconds():
    log = Log("won", [Action("reveal", 0, 0, 10_000)])
    assert [counted_ms(log, server_ms) for server_ms in (8000, 12_000, 12_001)] == [10_000, 10_000, 12_001]
    with pytest.raises(BadInputError, match="have passed"):
        counted_ms(log, 7999)


def test_a_late_log_is_scored_by_the_servers_clock_and_replays_as_long(server):
    game = Instant(server, mines=21)
    log = game.winning_log(10_000)
    game.start()
    game.began_ago(60_000)
    won = game.log(log).json()
    assert (won["status"], won["scored"], 60 <= won["seconds"] < 90) == ("won", True, True)
    assert game.replay().json()["actions"] == [*log[:-1], at(round(1000 * won["seconds"]), log[-1])]
    leaders = game.client.get("/api/leaderboard", params=BOARD | {"mines": 21, "mode": "instant"}).json()
    assert [leader["seconds"] for leader in leaders if leader["game"] == game.id] == [won["seconds"]]
    assert game.log(log).json() == won
    for other in (game.log(log, "lost"), game.log(log[:-1]), game.log([*log[:-1], at(99_000, log[-1])]), game.log([])):
        assert_refused(other, 409, "already has its log")


def test_a_log_must_be_of_its_own_seed_and_end_as_it_says(server, player):
    game, other = (Instant(server, player, seed=bytes([byte] * 32)) for byte in (1, 2))
    theirs, ours = other.winning_log(), game.winning_log()
    game.start()
    assert_refused(game.log(theirs), 400)
    assert_refused(game.log(ours, "lost"), 400, "does not lose")
    assert_refused(game.log([], "lost"), 400, "does not lose")


def test_the_longest_log_is_taken(game):
    log = game.winning_log(60_000)
    log[1:1] = [["chord", *FIRST, 60_000]] * (20_000 - len(log))
    game.start()
    game.began_ago(60_000)
    assert game.log(log).json()["clicks"] == 20_000


def test_a_seed_belongs_to_one_player_and_starts_once(server, player, game):
    assert_refused(game.log(game.winning_log()), 409, "never reported")
    assert_refused(game.start(9, 0), 400, "off this")
    game.client = server.player()
    assert_refused(game.start(), 403)
    assert_refused(game.log(game.winning_log()), 403)
    game.client = player
    assert game.start().json() == {}
    assert_refused(game.start(1, 1), 409, "already begun")
    assert_refused(game.replay(), 409)


def test_of_racing_logs_one_counts_and_its_copy_gets_the_same_answer(game):
    logs = [game.winning_log(ms) for ms in (500, 600)] * 2
    game.start()
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(game.log, logs))
    assert sorted(answer.status_code for answer in answers) == [200, 200, 409, 409]
    assert [answer.json() for answer in answers if answer.is_success] == [game.shown()] * 2


def test_a_game_that_never_began_is_dropped_after_a_week(server, player):
    idle, begun, newer = (Instant(server, player) for _ in range(3))
    begun.start()
    for game, days in ((idle, 7.1), (begun, 7.1), (newer, 6.9)):
        query(server.data_dir, "UPDATE games SET expires_at = expires_at - ? WHERE id = ?", days * 86_400, game.id)
    Instant(server, player)
    assert [player.get(game.path).status_code for game in (idle, begun, newer)] == [404, 200, 200]
