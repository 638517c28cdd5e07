"""What Classic says of a finished game, of its replay, and of a server that comes back."""

import json
import re

import pytest
from playwright.sync_api import expect

from harness.browser import Game
from harness.saves import query
from terrasweep.classic.layout import lay_mines
from terrasweep.grid import Cell
from tests.browser.classic import BEGINNER, MIDDLE, SEED, Classic, cells_where

MINES = lay_mines(BEGINNER, SEED, Cell(*MIDDLE))
UNREACHABLE = "cannot be reached"


def deal_the_known_board(classic):
    """In instant games, and on the server too, so that it scores them."""

    def with_our_seed(route):
        ticket = (response := route.fetch()).json()
        query(classic.game.server.data_dir, "UPDATE games SET seed = ? WHERE id = ?", SEED, ticket.get("id"))
        route.fulfill(response=response, json=ticket)

    classic.fix_the_seed().page.route("**/page/instant-games", with_our_seed)
    return classic


@pytest.fixture
def classic(visit):
    classic = deal_the_known_board(Classic(visit(None, reduced_motion="reduce")))
    yield classic
    classic.page.unroute_all(behavior="ignoreErrors")


def lose(classic, mode="instant"):
    if mode == "ranked":
        classic.page.click("#modes [value=ranked]")
        classic.begin_ranked()
    else:
        classic.begin()
    classic.expect_status("playing")
    classic.click(*cells_where(MINES)[0])
    classic.expect_status("lost")


def win(classic):
    classic.finish(*classic.begin())


def logs_sent(classic):
    return sum(url.endswith("/log") for url in classic.game.requests)


def watch_the_replay(page):
    page.click("#watch")
    expect(page.locator("body")).to_have_attribute("data-state", "watching")


@pytest.mark.parametrize(("mode", "status"), [("instant", "lost"), ("ranked", "lost"), ("instant", "won")])
def test_a_result_outlasts_a_reload_and_back_from_its_replay_and_counts_once(classic, mode, status):
    page = classic.open().page
    if status == "won":
        win(classic)
    else:
        lose(classic, mode)
    link = classic.replay_link()
    expect(page.locator("#show-odds" if status == "lost" else "#result .best").first).to_be_visible()
    card, stars, logs = page.inner_text("#result"), page.locator("#result .best").count(), logs_sent(classic)

    for come_back in (page.reload, lambda: watch_the_replay(page) or page.go_back()):
        come_back()
        expect(page.locator("#watch")).to_be_visible()
        expect(page.locator("#result")).to_have_text(card, use_inner_text=True)
        classic.expect_status(status)
        assert (classic.replay_link(), page.locator("#result .best").count()) == (link, stars)
    assert (page.locator("#own-list li").count(), logs_sent(classic)) == (status == "won", logs)
    if status == "lost":
        page.keyboard.press("o")
        expect(page.locator("#cell-odds")).to_contain_text("Percentages")


def test_a_page_that_back_brings_out_of_memory_does_not_undo_a_later_page(classic):
    """The tests' browser keeps no page in memory, so this one is sent the events."""
    page, key = classic.open().page, "sessionStorage['terrasweep/1/classic/game']"
    turn = "type => dispatchEvent(new PageTransitionEvent(type, { persisted: true }))"
    lose(classic)
    classic.replay_link()
    page.evaluate(turn, "pagehide")
    lost = page.evaluate(key)
    page.keyboard.press("F2")
    classic.ready().begin()
    page.evaluate(turn, "pagehide")
    page.evaluate(f"lost => {{ {key} = lost; ({turn})('pageshow') }}", lost)
    classic.expect_status("lost")


def test_a_win_says_that_it_is_being_sent_until_it_is_scored(classic):
    page, held = classic.open().page, []
    page.route("**/log", lambda route: held.append((route, route.fetch())))
    win(classic)
    expect(page.locator("#result-note")).to_contain_text("Sending your win")
    expect(page.locator("#warning")).to_have_text("Your win is still being sent.")
    classic.game.until(lambda: held)
    held[0][0].fulfill(response=held[0][1])
    expect(page.locator("#watch")).to_be_visible()
    expect(page.locator("#result-note")).not_to_contain_text("Sending")
    expect(page.locator("#warning")).to_be_hidden()


def test_a_win_that_meets_a_fault_of_the_server_outlasts_a_new_game_and_its_tab(classic):
    page = classic.open().page
    page.route("**/log", lambda route: route.fulfill(status=500, json={"error": "A fault."}))
    win(classic)
    expect(page.locator("#warning")).to_contain_text("Your win will be sent again")
    page.keyboard.press("F2")
    expect(page.locator("#warning")).to_have_text("Your last win is still being sent.")
    later = Classic(Game(page.context.new_page(), classic.game.server))
    page.goto("about:blank")

    page = later.open().page
    expect(page.locator("#own-list a")).to_have_attribute("href", re.compile(r"\?replay="))
    expect(page.locator("#warning")).to_be_hidden()
    game_id = page.get_attribute("#own-list a", "href").partition("=")[2]
    assert classic.game.server.client().get(f"/api/games/{game_id}").json()["scored"]
    assert page.evaluate("localStorage['terrasweep/1/classic/unsent']") == "[]"
    assert later.game.problems == []


def test_a_win_that_the_last_release_kept_for_sending_is_sent(classic):
    page = classic.open().page
    page.route("**/log", lambda route: route.abort())
    win(classic)
    page.goto(classic.game.server.url + "/healthz")
    kept = json.loads(page.evaluate("sessionStorage['terrasweep/1/classic/game']"))
    old = {"choice": kept["choice"], "game": {name: kept["game"][name] for name in ("deal", "actions")}}
    page.evaluate("old => { sessionStorage['terrasweep/1/classic/game'] = old }", json.dumps(old))
    page.evaluate("localStorage.removeItem('terrasweep/1/classic/unsent')")
    page.unroute("**/log")
    assert classic.open().replay_link() == f"/classic?replay={old['game']['deal']['id']}"
    expect(page.locator("#own-list li")).to_have_count(1)


def test_nothing_says_that_the_server_cannot_be_reached_once_it_is_back(classic):
    page, away = classic.page, re.compile("/api/|/page/(visitor|instant-games)")
    page.clock.install()
    page.route(away, lambda route: route.abort())
    page.goto(classic.game.server.url + "/classic")
    for part in ("#warning", "#leaders-note"):
        expect(page.locator(part)).to_contain_text(UNREACHABLE)
    for _ in range(6):  # A long outage, after which the page must not be slow to ask again.
        classic.game.steady(lambda: None)
        page.clock.fast_forward(60_000)
    twin, mines = classic.begin()
    expect(page.locator("#warning")).to_have_text("The server was away when this game began. This game is unscored.")
    classic.finish(twin, mines)
    expect(page.locator("#result-note")).to_contain_text("Unscored. The server was away when this game began.")
    expect(page.locator("#result-score")).to_have_text("\N{EN DASH}")

    classic.game.steady(lambda: None)
    page.unroute(away)
    with page.expect_response("**/page/instant-games", timeout=15_000):
        page.clock.fast_forward(3000)
    expect(page.locator("body")).not_to_contain_text(UNREACHABLE, use_inner_text=True)
    expect(page.locator("#own-name")).not_to_be_empty()


def test_a_loss_that_the_server_missed_does_not_speak_of_it(classic):
    page = classic.open().page
    page.route("**/log", lambda route: route.abort())
    lose(classic)
    assert "#replay=" in classic.replay_link()
    expect(page.locator("#result-note")).to_be_empty()


def test_a_ranked_game_that_is_out_of_reach_promises_no_moves_and_its_odds_follow(classic):
    page, is_away = classic.open().page, [False]
    page.route_web_socket("**/live", lambda socket: socket.close() if is_away[0] else socket.connect_to_server())
    page.click("#modes [value=ranked]")
    classic.begin_ranked()
    is_away[0] = True
    page.reload()
    expect(page.locator("#warning")).to_have_text("The connection is lost. Your game will show when it is back.")
    is_away[0] = False
    classic.expect_status("playing")
    page.route("**/replay", lambda route: route.abort())
    classic.click(*cells_where(MINES)[0])
    expect(page.locator("#verdict")).to_contain_text(UNREACHABLE)
    page.unroute("**/replay")
    expect(page.locator("#verdict")).to_contain_text("There was a certain move")


def test_on_a_replay_space_plays_after_any_control_and_new_game_begins_one(classic):
    page = classic.open().page
    lose(classic)
    replay = classic.game.server.url + classic.replay_link()
    page.keyboard.press("F2")
    classic.ready().begin()
    page.goto(replay)
    page.click("#scrubber")
    classic.expect_status("playing")
    page.keyboard.press("Space")
    classic.expect_status("lost")
    page.keyboard.press("Home")
    page.click("#speed")
    page.keyboard.press("Space")
    classic.expect_status("lost")
    expect(page.locator("#speed")).to_have_text("2\N{MULTIPLICATION SIGN}")

    page.click("#play-yourself")
    classic.ready().expect_status("ready")
    assert page.url == classic.game.server.url + "/classic"
    classic.begin()
    page.goto(replay)
    expect(page.locator("#game-title")).to_have_text("Move 0 of 2")
    page.keyboard.press("n")
    classic.ready().expect_status("ready")


def test_the_replay_of_a_win_that_the_server_did_not_score_says_so_and_a_link_leaves_the_result(classic):
    page = classic.open().page
    win(classic)
    game_id = classic.replay_link().partition("=")[2]
    query(classic.game.server.data_dir, "UPDATE games SET scored = 0 WHERE id = ?", game_id)
    watch_the_replay(page)
    expect(page.locator("#result-note")).to_contain_text("Unscored.")
    expect(page.locator("#result-score")).to_have_text("\N{EN DASH}")
    page.click("#go-classic")
    classic.ready().expect_status("ready")
