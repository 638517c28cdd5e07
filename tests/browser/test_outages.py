"""The page while the server cannot save, or a proxy cannot reach it."""

import json
import re
import sqlite3
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from harness.browser import fragment
from harness.homeland import ISLETS, WHOLE, Ground, homeland_server
from harness.saves import query
from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.storage.sqlite import FILE_NAME
from tests.browser.classic import Classic

WIDTH = WHOLE[2]
PLACE = (100, 100)
VIEW = fragment(24, *PLACE, WIDTH)
PAST_A_RETRY_MS = 3500
"""The server asks for two seconds, and jitter adds up to half."""


@pytest.fixture(scope="module")
def homeland(tmp_path_factory):
    with homeland_server(tmp_path_factory.mktemp("homeland"), "--limit", "sockets_an_address=1") as running:
        yield running


@pytest.fixture
def game(visit, homeland):
    """Not yet opened, and with a clock that can skip the waits."""
    game = visit(None, homeland, WIDTH)
    game.page.clock.install()
    return game


@contextmanager
def failing(server, table):
    query(server.data_dir, f"CREATE TRIGGER cut BEFORE INSERT ON {table} BEGIN SELECT RAISE(ABORT, 'cut'); END")
    try:
        yield
    finally:
        query(server.data_dir, "DROP TRIGGER cut")


def skip_waits_until(game, condition):
    game.until(lambda: condition() or game.page.clock.fast_forward(1000))


def withhold_until_reload(game, part):
    """Failing it once is too little, as a browser asks again for a module whose preload failed."""
    loads = []
    game.page.on("request", lambda request: request.is_navigation_request() and loads.append(request))

    def answer(route):
        return route.fallback() if len(loads) > 1 else route.fulfill(status=502)

    game.page.route(f"**/page/{part}", answer)


def is_playing(game):
    return game.page.is_visible("#tools")


def test_moves_that_cannot_be_saved_are_kept_and_played_in_their_order(game):
    page, notice, sent, refused = game.page, game.page.locator("#connection"), [], []

    def listen(socket):
        socket.on("framesent", lambda text: '"move"' in text and sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: '"status":503' in str(text) and refused.append(text))

    page.on("websocket", listen)
    game.open("/?seed=7" + VIEW).wait_for_cells()
    with failing(game.server, "journal"):
        game.click(110, 100, button="right")
        expect(notice).to_have_text("The server cannot save just now. Your move will be sent again.")
        game.click(90, 100, button="right")
        game.click(90, 100, button="right")
        game.click(*PLACE)
        game.click(90, 100)
        expect(page.locator("#toast")).to_contain_text("A second one would not be safe")
        page.clock.fast_forward(PAST_A_RETRY_MS)
        game.until(lambda: len(refused) >= 2)
        expect(notice).to_have_text("The server cannot save just now. Your 4 moves will be sent again.")
        assert all(move == sent[0] for move in sent)
    page.clock.fast_forward(PAST_A_RETRY_MS)
    expect(page.locator("#revealed")).not_to_have_text("0")
    expect(notice).to_be_hidden()
    by_id = {move["id"]: (move["op"], move["x"]) for move in sent}
    assert list(by_id.values()) == [("flag", 110), ("flag", 90), ("flag", 90), ("reveal", 100)]
    assert [game.planet.cells(x, 100, 1, 1) for x in (110, 90)] == [FLAGGED, HIDDEN]


def test_a_move_that_was_saved_after_all_is_played_once_even_across_a_reload(game):
    answers = []

    def deny_the_first_answer(socket):
        def pass_down(message):
            if '"type":"answer"' in str(message):
                answers.append(json.loads(message))
                if len(answers) == 1:
                    refusal = {"type": "error", "id": answers[0]["id"], "status": 503, "error": "", "retry_after": 99}
                    message = json.dumps(refusal)
            socket.send(message)

        socket.connect_to_server().on_message(pass_down)

    game.page.route_web_socket("**/live", deny_the_first_answer)
    game.open("/" + VIEW).wait_for_cells().click(*PLACE, button="right")
    expect(game.page.locator("#connection")).to_contain_text("cannot save")
    game.page.reload()
    game.until(lambda: len(answers) == 2)
    expect(game.page.locator("#connection")).to_be_hidden()
    assert (answers[1], game.planet.cells(*PLACE, 1, 1)) == (answers[0], FLAGGED)


def test_a_ranked_classic_move_that_cannot_be_saved_is_sent_again(game):
    classic = Classic(game).open()
    game.page.click("#modes [value=ranked]")
    classic.ready()
    with failing(game.server, "game_moves"):
        classic.click(2, 3, button="right")
        expect(game.page.get_by_text("cannot save just now").first).to_be_visible()
    skip_waits_until(game, lambda: classic.ranked_game()["cells"][3][2] == FLAGGED)
    expect(game.page.get_by_text("cannot save just now").first).to_be_hidden()


@pytest.mark.parametrize("table", ["players", "worlds"])
def test_a_first_visit_in_an_outage_says_so_and_ends_with_one_player_and_planet(game, table):
    def counts():
        return [query(game.server.data_dir, f"SELECT count(*) FROM {name}")[0][0] for name in ("players", "worlds")]

    before = counts()
    with failing(game.server, table):
        game.page.goto(game.server.url)
        expect(game.page.locator("#failure-title")).to_have_text("The server cannot save just now")
        expect(game.page.locator("#failure")).to_contain_text("try again by itself")
    skip_waits_until(game, lambda: is_playing(game))
    expect(game.page.locator("#failure")).to_be_hidden()
    assert counts() == [before[0] + 1, before[1] + 1]


def test_a_newcomer_watches_the_shared_earth_while_nothing_can_be_saved_and_then_joins(game):
    with failing(game.server, "players"):
        game.page.goto(game.server.url)
        game.page.get_by_role("alert").get_by_role("link", name="Shared Earth").click()
        expect(game.page.locator("#hint")).to_contain_text(re.compile("only watch for now.*will join as soon"))
        expect(game.page.locator("#online-count")).not_to_be_empty()
    skip_waits_until(game, lambda: is_playing(game))


def test_a_planet_whose_making_timed_out_at_the_proxy_is_not_made_again(game):
    game.page.route("**/api/worlds", lambda route: route.fetch() and route.fulfill(status=504), times=1)
    game.page.goto(game.server.url)
    expect(game.page.locator("#failure")).to_contain_text("cannot be reached")
    skip_waits_until(game, lambda: is_playing(game))
    assert len(game.own_planet.client.get("/page/visitor").json()["planets"]) == 1


@pytest.mark.parametrize("part", ["kit/grid.js", "planet.css", "planet/features/shared.js"])
def test_a_part_of_the_page_that_a_proxy_failed_to_bring_comes_by_itself(game, part):
    withhold_until_reload(game, part)
    game.page.goto(game.server.url + "/?world=earth")
    skip_waits_until(game, lambda: game.requests.count(f"{game.server.url}/page/kit/rescue.js") == 2)
    game.wait_for_cells()
    expect(game.page.locator("#failure")).to_be_hidden()


@pytest.mark.parametrize("part", ["kit/ui/dom.js", "kit.css"])
def test_so_does_a_part_of_the_classic_page(game, part):
    withhold_until_reload(game, part)
    game.page.goto(game.server.url + "/classic")
    skip_waits_until(game, lambda: game.requests.count(f"{game.server.url}/page/kit/rescue.js") == 2)
    Classic(game).ready()
    expect(game.page.locator("#failure")).to_be_hidden()


def test_a_refused_socket_is_explained_until_it_is_let_in(game, visit):
    other = visit("/", game.server, WIDTH).wait_for_cells()
    notice = game.open("/").page.locator("#connection")
    skip_waits_until(game, lambda: "may have too many open" in notice.text_content())
    game.page.route("**/page/visitor", lambda route: route.fulfill(status=503))
    skip_waits_until(game, lambda: notice.text_content() == "The server cannot save just now. Reconnecting…")
    other.page.close()
    skip_waits_until(game, lambda: is_playing(game))
    expect(notice).to_be_hidden()


def test_an_instant_win_outlasts_an_outage_and_a_reload_and_shows_the_time_that_was_scored(visit, homeland):
    classic = Classic(visit(None, homeland, WIDTH)).open()
    page = classic.page
    page.route("**/log", lambda route: route.fulfill(status=502))
    classic.finish(*classic.begin())
    played = page.inner_text("#result-time")
    for _ in range(2):
        page.reload()
        expect(page.locator("#warning")).to_contain_text("Your win will be sent again")
    page.unroute("**/log")
    link = classic.replay_link()
    scored = homeland.client().get(f"/api/games/{link.partition('=')[2]}").json()["seconds"]
    expect(page.locator("#warning")).to_be_hidden()
    expect(page.locator("#result-note")).to_contain_text(f"Played in {played}, but it reached the server late")
    assert classic.number("#result-time") == pytest.approx(scored, abs=0.006)


def test_a_dig_behind_a_flag_that_meets_a_locked_save_does_not_set_its_mine_off(visit, homeland):
    game, mine = visit(None, homeland, WIDTH), Ground().take("mine")
    game.open("/?world=earth" + fragment(24, *mine, WIDTH)).wait_for_cells()
    game.own_planet.move("reveal", *ISLETS[0])
    game.click(*mine, button="right")  # The first only brings a warning.
    notice = game.page.locator("#connection")
    with closing(sqlite3.connect(homeland.data_dir / FILE_NAME, isolation_level=None)) as save:
        save.execute("BEGIN IMMEDIATE")
        game.click(*mine, button="right")
        game.click(*mine)
        expect(notice).to_have_text("The server cannot save just now. Your 2 moves will be sent again.")
    expect(notice).to_be_hidden()
    assert game.planet.cells(*mine, 1, 1) == FLAGGED
