"""Moves that wait for the server: none spoils the safe first dig, and none is lost without a word."""

import json
import time
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from harness.browser import Game, fragment
from harness.commands import output_of
from harness.homeland import WHOLE, Ground, homeland_server
from terrasweep.codes import FLAGGED, HIDDEN

WIDTH = WHOLE[2]
PLACE, BESIDE, FAR = (100, 100), (102, 100), (112, 104)
VIEW = fragment(24, *PLACE, WIDTH)
OWN, EARTH = "/", "/?world=earth"
HOUR_MS = 3_600_000


class Wire:
    """Stands between a tab and its socket. While it is stalled, it holds what goes either way."""

    def __init__(self, page):
        self.is_stalled = self.is_cut = False
        self.refusal = None
        self.moves, self._held = [], []
        page.route_web_socket("**/live", self._connect)

    def _connect(self, socket):
        self._socket = socket
        if not self.is_cut:
            self._server = socket.connect_to_server()
            self._held = []  # On a slow machine the page gives up on a stalled socket, and opens this one.
            self._server.on_message(lambda message: self._pass(socket, message))
            socket.on_message(self._pass_up)

    def _pass_up(self, text):
        if (message := json.loads(text))["type"] == "move":
            self.moves.append(message)
            if self.refusal:
                return self._socket.send(json.dumps({"type": "error", "id": message["id"], **self.refusal}))
        return self._pass(self._server, text)

    def _pass(self, end, message):
        if self.is_stalled:
            self._held.append((end, message))
        else:
            end.send(message)

    def cut(self):
        self.is_cut = True
        self._socket.close()

    def let_go(self):
        self.is_stalled = False
        for end, message in self._held:
            end.send(message)


class Tab(Game):
    def __init__(self, page, server):
        super().__init__(page, server, WIDTH)
        self.wire = Wire(page)
        self.notice, self.given_up = page.locator("#connection"), page.locator("#given-up")

    def enter(self, address=OWN):
        self.open(address + VIEW).wait_for_cells().camera()
        return self

    def flag(self, *cells):
        for cell in cells:
            self.click(*cell, button="right")

    def codes(self, *cells):
        return [self.planet.cells(*cell, 1, 1).item() for cell in cells]


@pytest.fixture
def new_tab(visit, homeland):
    """Opens another tab of one browser."""
    context, tabs = visit(None, homeland, WIDTH).page.context, []

    def new_tab(server=homeland, later_ms=0):
        tabs.append(Tab(context.new_page(), server))
        if later_ms:
            tabs[-1].page.add_init_script(f"{{ const now = Date.now; Date.now = () => now() + {later_ms}; }}")
        return tabs[-1]

    yield new_tab
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.mark.parametrize("address", [OWN, EARTH])
def test_a_second_dig_is_held_back_from_the_first_moment_of_a_stall_and_after_a_reload(new_tab, address):
    tab = new_tab().enter(address)
    expect(tab.page.locator("#hint")).to_contain_text("Your first dig")
    points = [tab.point_of(*cell) for cell in (PLACE, FAR)]
    tab.wire.is_stalled = True
    for point in points:
        tab.page.mouse.click(*point)
    expect(tab.page.locator("#toast")).to_contain_text("A second one would not be safe")
    expect(tab.page.locator("#hint")).to_be_hidden()

    tab.page.reload()
    expect(tab.notice).to_have_text("Your move will be sent once the page has connected.")
    tab.page.mouse.click(*points[1])
    expect(tab.page.locator("#toast")).to_contain_text("A second one would not be safe")
    assert [(move["x"], move["y"]) for move in tab.wire.moves] == [PLACE]


def test_a_dig_is_held_back_behind_a_drop_that_was_made_offline(new_tab):
    tab = new_tab().enter()
    tab.wire.cut()
    expect(tab.notice).to_contain_text("Connection lost")
    tab.page.keyboard.press("1")
    tab.click(*PLACE)
    tab.click(*FAR)
    expect(tab.page.locator("#toast")).to_contain_text("A dig after it would not be safe")
    expect(tab.notice).to_contain_text("Your move will")


@pytest.mark.parametrize("address", [OWN, EARTH])
def test_a_tab_that_has_not_heard_of_a_first_dig_made_elsewhere_cannot_explode(new_tab, address):
    tab = new_tab().enter(address)
    tab.wire.is_stalled = True
    tab.own_planet.move("reveal", 300, 300)
    mine = next(cell for cell in ((x, 100) for x in range(90, 110)) if Ground().mines[cell[::-1]])
    expect(tab.page.locator("#hint")).to_contain_text("Your first dig")
    tab.click(*mine)
    tab.until(lambda: tab.wire.moves)
    tab.wire.let_go()
    expect(tab.page.locator("#toast")).to_contain_text("already used, so nothing more was dug")
    assert tab.codes(mine) == [HIDDEN]


def test_moves_that_were_never_sent_outlast_a_killed_tab_and_an_hour(new_tab):
    tab = new_tab().enter()
    tab.wire.cut()
    expect(tab.notice).to_contain_text("Connection lost")
    tab.flag(PLACE, BESIDE, FAR, BESIDE)
    expect(tab.notice).to_contain_text("Your 4 moves will be sent again")
    with tab.page.expect_event("crash"), suppress(Error):
        tab.page.goto("chrome://crash")

    later = new_tab(later_ms=HOUR_MS).enter()
    later.until(lambda: len(later.wire.moves) == 4)
    expect(later.notice).to_be_hidden()
    expect(later.given_up).to_be_hidden()
    assert later.codes(PLACE, BESIDE, FAR) == [FLAGGED, HIDDEN, FLAGGED]
    assert "/move/" not in later.page.evaluate("Object.keys(localStorage).join()")


def test_an_open_tab_sends_what_another_cannot_and_each_move_is_played_once(new_tab):
    tab, other = new_tab().enter(), new_tab().enter()
    tab.wire.is_stalled = True
    tab.flag(PLACE, BESIDE)
    expect(other.page.locator("#flags")).to_have_text("2")
    tab.wire.let_go()
    for each in (tab, other):
        each.steady(lambda: None)
        expect(each.notice).to_be_hidden()
    assert {move["id"] for move in other.wire.moves} == {move["id"] for move in tab.wire.moves}
    assert tab.codes(PLACE, BESIDE) == [FLAGGED, FLAGGED]


def test_a_move_that_met_a_limit_is_played_an_hour_after_its_tab_closed(new_tab):
    tab = new_tab().enter()
    tab.wire.refusal = {"status": 429, "error": "Too many.", "retry_after": 3000}
    tab.flag(PLACE)
    expect(tab.notice).to_have_text("Too many. Your move will be sent then.")
    tab.page.close()
    expect(new_tab(later_ms=HOUR_MS).enter().page.locator("#flags")).to_have_text("1")


def test_moves_are_given_up_on_time_with_a_notice_that_stays_until_it_is_read(new_tab):
    tab = new_tab()
    tab.page.clock.install()
    tab.enter().wire.is_stalled = True
    tab.flag(PLACE, BESIDE)
    tab.until(lambda: len(tab.wire.moves) == 2)
    tab.wire.cut()
    expect(tab.notice).to_contain_text("Your 2 moves will be sent again")
    tab.page.clock.fast_forward("05:01")
    expect(tab.given_up).to_contain_text("No answer came for five minutes, so 2 waiting moves were given up.")
    expect(tab.notice).to_contain_text("Reconnecting")
    tab.page.close()

    later = new_tab().enter()
    later.given_up.get_by_role("button").click()
    expect(later.given_up).to_be_hidden()
    assert (later.wire.moves, later.codes(PLACE, BESIDE)) == ([], [HIDDEN, HIDDEN])


def leave_a_move(tab):
    tab.wire.cut()
    expect(tab.notice).to_contain_text("Connection lost")
    tab.click(*PLACE)
    expect(tab.notice).to_contain_text("Your move will be sent again")
    tab.page.close()


def test_one_players_move_is_never_played_as_the_next_ones(new_tab):
    tab = new_tab().enter(EARTH)
    leave_a_move(tab)
    tab.page.context.clear_cookies()
    later = new_tab().enter(EARTH)
    expect(later.given_up).to_contain_text("This browser's player changed, so 1 waiting move was given up.")
    assert later.wire.moves == []


def test_digs_made_before_the_greeting_name_their_player_and_count_on_the_safe_first_dig(new_tab):
    tab = new_tab()
    tab.wire.is_stalled = True
    tab.page.goto(tab.server.url + EARTH + VIEW)
    tab.page.wait_for_selector("#map[data-lod=close]")
    tab.page.route("**/page/visitor", lambda route: route.abort())
    for point in [(500, 320), (700, 320)]:
        tab.page.mouse.click(*point)
    expect(tab.notice).to_contain_text("Your 2 moves will be sent")
    kept = tab.page.evaluate("Object.entries(localStorage).filter(([key]) => key.includes('/move/'))")
    assert [json.loads(move)["player"] is None for _, move in kept] == [False, False]
    tab.wire.let_go()
    expect(tab.page.locator("#toast")).to_contain_text("already used")
    assert [move.get("first") for move in tab.wire.moves] == [True, True]


def test_a_move_on_a_planet_that_was_deleted_meanwhile_is_given_up(new_tab):
    tab = new_tab().enter()
    planet = tab.own_planet
    leave_a_move(tab)
    planet.client.delete(planet.path).raise_for_status()
    expect(new_tab().enter(EARTH).given_up).to_contain_text("A planet was deleted, so 1 waiting move was given up.")


def test_a_move_of_the_last_season_is_given_up(new_tab, tmp_path):
    with homeland_server(tmp_path) as server:
        leave_a_move(new_tab(server).enter(EARTH))
        output_of("new-season", "--data-dir", server.data_dir, *server.arguments[:2])
        later, client = new_tab(server), server.client()
        later.until(lambda: client.get("/api/worlds/earth").json()["season"] == 2)
        expect(later.enter(EARTH).given_up).to_contain_text("The season ended, so 1 waiting move was given up.")
        assert later.wire.moves == []


def test_the_moves_that_the_first_release_left_in_a_tab_are_played(new_tab):
    tab = new_tab().enter()
    now = time.time() * 1000
    left = [[f"old-{x}", {"op": "flag", "cell": {"x": x, "y": y}, "madeAt": now}] for x, y in (FAR, PLACE)]
    stored = [f"terrasweep/1/moves/{tab.planet.id}", json.dumps(left)]
    tab.page.evaluate("([key, moves]) => sessionStorage.setItem(key, moves)", stored)
    tab.page.reload()
    expect(tab.page.locator("#flags")).to_have_text("2")
    assert [move["id"] for move in tab.wire.moves] == ["old-112", "old-100"]
    assert tab.page.evaluate("([key]) => sessionStorage.getItem(key)", stored) is None


def test_with_full_storage_the_notice_asks_to_keep_the_tab_open(new_tab):
    tab = new_tab().enter()
    tab.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full') } }")
    tab.wire.is_stalled = True
    tab.flag(PLACE)
    expect(tab.notice).to_contain_text("Keep this tab open.")
    tab.wire.let_go()
    expect(tab.page.locator("#flags")).to_have_text("1")
    expect(tab.notice).to_be_hidden()
