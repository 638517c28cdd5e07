"""A short game of each kind in Firefox."""

import numpy as np
import pytest

from harness.browser import EARTH_WIDTH, camera_of, fragment
from harness.homeland import WHOLE, Ground, homeland_server
from harness.saves import query
from harness.server import SAHARA, Planet, wait_until
from terrasweep.classic.board import Board
from terrasweep.classic.layout import lay_mines
from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.grid import Cell
from tests.browser.classic import BEGINNER, MIDDLE, SEED, cells_where
from tests.browser.firefox import RIGHT, running_firefox
from tests.browser.scenes import AT_SAHARA, WINDOW, chordable


@pytest.fixture(scope="module")
def _program(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def firefox(_program):
    """No page may throw."""
    yield _program
    _program.marionette.navigate("about:blank")
    assert _program.take_errors() == []


def open_planet(firefox, server, address):
    firefox.open(server.url + address, "#tools")
    wait_until(lambda: firefox.read("document.getElementById('region').textContent") not in ("", "…"))
    return Planet(server.client(), firefox.read("document.getElementById('map').dataset.world"))


def camera(firefox, width=EARTH_WIDTH):
    return camera_of(firefox.read("location.hash"), width)


def on_map(firefox, x, y, width=EARTH_WIDTH):
    (zoom, centre_x, centre_y), box = camera(firefox, width), firefox.box_of("#map")
    return box["width"] / 2 + (x + 0.5 - centre_x) * zoom, box["height"] / 2 + (y + 0.5 - centre_y) * zoom


def on_board(firefox, x, y):
    box = firefox.box_of("#extent")
    side = box["width"] / BEGINNER.width
    return box["x"] + (x + 0.5) * side, box["y"] + (y + 0.5) * side


def open_classic(firefox, server, mode):
    """Returns the id of the game that the first click will start, and its seed."""
    earlier = set(query(server.data_dir, "SELECT id, seed FROM games"))
    firefox.open(server.url + "/classic", "#board[data-ready]")
    firefox.click_on(f"#modes [value={mode}]")
    (game,) = wait_until(
        lambda: set(query(server.data_dir, "SELECT id, seed FROM games WHERE mode = ?", mode)) - earlier
    )
    firefox.wait_for("#board[data-ready]")
    return game


def wait_for_count(firefox, name, count):
    """One of the menu's, which stay current while it is closed."""
    wait_until(lambda: firefox.read("document.getElementById(arguments[0]).textContent", name) == f"{count:,}")


def test_an_error_in_a_page_would_be_noticed(firefox, server):
    firefox.open(server.url + "/page/fonts/OFL.txt", "body")
    script = "Object.assign(document.createElement('script'), { type: 'module', src: '/page/classic/main.js' })"
    firefox.read(f"document.head.append({script})")  # It finds none of its elements here.
    assert "/page/" in wait_until(firefox.take_errors)[0]


def test_a_private_planet_is_dug_flagged_chorded_dragged_and_zoomed(firefox, server, twin):
    planet = open_planet(firefox, server, AT_SAHARA)
    firefox.click(*on_map(firefox, *SAHARA))
    wait_for_count(firefox, "revealed", twin.revealed)
    number, mines = chordable(twin)
    for mine in mines:
        firefox.click(*on_map(firefox, *mine), RIGHT)
        twin.flag(*mine)
    wait_for_count(firefox, "flags", len(mines))
    firefox.click(*on_map(firefox, *number))
    twin.chord(*number)
    twin.step(10**6)
    wait_for_count(firefox, "revealed", twin.revealed)

    x, y = on_map(firefox, *SAHARA)
    firefox.mouse_at(x, y).pointer_down().pointer_move(round(x) - 100, round(y), duration=100).pointer_up().perform()
    wait_until(lambda: camera(firefox)[1] > SAHARA[0] + 4)
    firefox.turn_wheel(x, y, 1000)
    wait_until(lambda: camera(firefox)[0] < 15)
    np.testing.assert_array_equal(planet.cells(*WINDOW), twin.view(*WINDOW))


def test_the_shared_earth_is_dug_and_flagged_for_a_place_among_the_leaders(firefox, tmp_path):
    ground, width, (left, top) = Ground(), WHOLE[2], (120, 250)
    with homeland_server(tmp_path) as server:
        earth = open_planet(firefox, server, "/?world=earth" + fragment(24, left + 7, top + 5, width))
        near = np.s_[top : top + 11, left : left + 15]
        x, y = cells_where(ground.kinds["zero"][near])[0]
        firefox.click(*on_map(firefox, left + x, top + y, width))
        wait_until(lambda: earth.cells(left + x, top + y, 1, 1).item() == 0)
        wait_for_count(firefox, "revealed", wait_until(lambda: earth.summary()["revealed"]))
        firefox.wait_for("#hint", "A wrong flag costs a hit point")  # Until it says so, a first flag is held back.
        x, y = cells_where(ground.mines[near])[0]
        firefox.mouse_at(*on_map(firefox, left + x, top + y, width)).perform()
        firefox.press("f")
        wait_until(lambda: earth.cells(left + x, top + y, 1, 1).item() == FLAGGED)
        firefox.press("l")
        firefox.wait_for("#leader-list [aria-current]", "XP")
        firefox.marionette.navigate("about:blank")


def test_an_instant_classic_game_is_won_and_the_server_agrees(firefox, server):
    game_id, seed = open_classic(firefox, server, "instant")
    twin, mines = Board(BEGINNER), lay_mines(BEGINNER, seed, Cell(*MIDDLE))
    twin.lay(mines)
    for x, y in [MIDDLE, *cells_where(~mines)]:
        if twin.codes[y, x] == HIDDEN:
            twin.play("reveal", Cell(x, y))
            firefox.click(*on_board(firefox, x, y))
    firefox.wait_for("#board[data-status=won]")
    client = server.client()
    wait_until(lambda: client.get(f"/api/games/{game_id}").json()["status"] == "won")


def test_a_ranked_classic_game_is_flagged_by_key_and_lost(firefox, server):
    game_id, _ = open_classic(firefox, server, "ranked")
    query(server.data_dir, "UPDATE games SET seed = ? WHERE id = ?", SEED, game_id)
    (x, y), other = cells_where(lay_mines(BEGINNER, SEED, Cell(*MIDDLE)))[:2]
    firefox.click(*on_board(firefox, *MIDDLE))
    firefox.wait_for("#board[data-status=playing]")
    firefox.mouse_at(*on_board(firefox, x, y)).perform()
    firefox.press("f")
    firefox.click(*on_board(firefox, *other))
    firefox.wait_for("#board[data-status=lost]")
    game = server.client().get(f"/api/games/{game_id}").json()
    assert (game["status"], game["cells"][y][x]) == ("lost", FLAGGED)
