"""The page on a server that limits it, answers slowly, or has no room for more."""

import re

import pytest
from playwright.sync_api import expect

from harness.browser import fragment
from harness.homeland import WHOLE, homeland_server
from harness.server import SAHARA, Server
from terrasweep.codes import FLAGGED
from tests.browser.classic import Classic
from tests.browser.scenes import in_menu

WIDTH = WHOLE[2]
PLACE = (100, 100)
VIEW = fragment(24, *PLACE, WIDTH)
AUSTRALIA = (21900, 8000)
NO_ROOM = "There is no room for more."


@pytest.fixture(scope="module")
def homeland(tmp_path_factory):
    limits = ["--limit", "moves_burst=2", "--limit", "moves_a_second=1"]
    with homeland_server(tmp_path_factory.mktemp("homeland"), *limits, limited=True) as running:
        yield running


@pytest.fixture
def game(visit, homeland):
    return visit(None, homeland, WIDTH)


class Wire:
    """Stands between the page and its socket. It holds back moves until `let_go`, and can change what comes down."""

    def __init__(self, page, change=lambda text: text):
        self._held, self._change = [], change
        page.route_web_socket("**/live", self._connect)

    def _connect(self, socket):
        self._server = socket.connect_to_server()
        self._server.on_message(lambda sent: socket.send(self._change(sent) if isinstance(sent, str) else sent))
        socket.on_message(self._pass_up)

    def _pass_up(self, text):
        (self._held.append if self._held is not None and '"op"' in text else self._server.send)(text)

    def let_go(self):
        """Sends the moves all at once, however slowly the test has clicked."""
        held, self._held = self._held, None
        for text in held:
            self._server.send(text)


def test_moves_past_the_limit_wait_and_none_is_dropped_or_overtaken(game):
    refusals, notice = [], game.page.locator("#connection")
    wire = Wire(game.page, lambda text: ('"status":429' in text and refusals.append(text)) or text)
    game.open("/" + VIEW).wait_for_cells()
    for x in (100, 101, 102, 103):
        game.click(x, 100, button="right")
    game.click(103, 100, button="right")
    expect(notice).to_have_text("The server is busy. Your 5 moves will be played in order.")
    wire.let_go()
    expect(notice).to_be_hidden()
    assert refusals
    assert (game.planet.cells(100, 100, 4, 1) == FLAGGED).tolist() == [[True, True, True, False]]


def test_ranked_moves_past_the_limit_wait_too(game):
    wire, classic = Wire(game.page), Classic(game).open()
    game.page.click("#modes [value=ranked]")
    classic.ready()
    for x in range(4):
        classic.click(x, 0, button="right")
    expect(game.page.locator("#warning")).to_have_text("The server is busy. Your 4 moves will be played in order.")
    wire.let_go()
    expect(game.page.locator("#warning")).to_be_hidden()
    assert classic.ranked_game()["cells"][0][:4] == [FLAGGED] * 4


def test_a_flood_that_stands_still_is_said_to_wait_and_the_planet_plays_on(game):
    floods = ["true"]
    wire = Wire(game.page, lambda text: text.replace('"flooding":false', f'"flooding":{floods[0]}'))
    game.open("/" + VIEW).wait_for_cells()
    wire.let_go()
    expect(game.page.locator("#connection")).to_contain_text("The flood is waiting its turn")
    game.click(*PLACE, button="right")
    expect(game.page.locator("#flags")).to_have_text("1")
    expect(game.page.locator("#connection")).to_contain_text("The flood is waiting its turn")
    floods[0] = "false"
    game.click(*PLACE, button="right")
    expect(game.page.locator("#connection")).to_be_hidden()


@pytest.mark.parametrize("status", [503, 429])
def test_with_no_room_for_planets_or_games_a_newcomer_is_told_and_still_has_something_to_play(game, status):
    page, refusal = game.page, {"status": status, "json": {"error": NO_ROOM}, "headers": {"Retry-After": "3600"}}
    for path in ("api/worlds", "api/games", "page/instant-games"):
        page.route(f"**/{path}", lambda route: route.fulfill(**refusal))
    page.goto(game.server.url)
    expect(page.locator("#failure")).to_contain_text(NO_ROOM)
    expect(page.locator("#way-out")).to_be_hidden()
    page.get_by_role("alert").get_by_role("link", name="Shared Earth").click()
    game.wait_for_cells()

    classic = Classic(game).fix_the_seed()
    in_menu(page, "#menu-go-home").click()
    page.get_by_role("alert").get_by_role("link", name="Classic").click()
    page.click("#modes [value=ranked]")
    expect(page.locator("#warning")).to_contain_text(f"{NO_ROOM} A ranked game")
    page.click("#modes [value=instant]")
    expect(page.locator("#warning")).to_have_text(f"{NO_ROOM} This game is unscored.")
    classic.finish(*classic.begin())


def test_an_address_that_has_stored_too_much_is_told_why_its_move_waits(visit, tmp_path):
    with Server(tmp_path, "--limit=stored_mib_a_day=1", "--limit=stored_mib_burst=1", limited=True) as server:
        game = visit("/?seed=7&density=0.05" + fragment(24, *SAHARA), server).wait_for_cells()
        page = game.page
        game.click(*SAHARA)
        expect(page.locator("#revealed")).to_have_text("39,445,909", timeout=60_000)
        game.look_at(24, *AUSTRALIA)
        game.wait_for_cells().click(*AUSTRALIA, button="right")
        expect(page.locator("#connection")).to_contain_text(re.compile("stored too much.*Your move will be sent then"))
        in_menu(page, "#new-planet").click()
        page.click("#create-planet")
        expect(page.locator("#planet-problem")).to_contain_text("stored too much")
