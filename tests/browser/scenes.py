"""Places on known planets, and where their mines are."""

import math

import numpy as np
from playwright.sync_api import expect

from harness.browser import fragment
from harness.reference.rules import mine_roll
from harness.server import SAHARA
from terrasweep.codes import HIDDEN

CLASSIC = "/?seed=7&density=0.16"
AT_SAHARA = CLASSIC + fragment(20, *SAHARA)
WINDOW = (SAHARA[0] - 20, SAHARA[1] - 14, 40, 28)
MALTA = (13550, 3770)
ALPS = (13250, 3020)
NOTE_CANVAS_TEXT = """
    window.painted = [];
    const fillText = CanvasRenderingContext2D.prototype.fillText;
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
        painted.push(text.replace(/[\\u2068\\u2069]/g, ''));
        fillText.call(this, text, ...place);
    };
"""


def is_mine(x, y, density=0.16):
    """With seed 7, outside the safe zone."""
    return mine_roll(7, x, y) < math.floor(density * 2**32)


def cells_showing(code, read, x, y, w, h):
    return [(x + column, y + row) for row, column in np.argwhere(read(x, y, w, h) == code).tolist()]


def chordable(world):
    """A number near the first dig with both a mine and a safe cell hidden around it, and those mines."""
    for y in range(SAHARA[1] - 8, SAHARA[1] + 8):
        for x in range(SAHARA[0] - 8, SAHARA[0] + 8):
            hidden = cells_showing(HIDDEN, world.view, x - 1, y - 1, 3, 3)
            mines = [cell for cell in hidden if is_mine(*cell)]
            if world.view(x, y, 1, 1) == len(mines) and 0 < len(mines) < len(hidden):
                return (x, y), mines
    raise AssertionError("nothing to chord")


def hidden_near_the_dig(world):
    """The mines and the safe cells that are still hidden, nearest the first dig first."""
    hidden = sorted(cells_showing(HIDDEN, world.view, *WINDOW), key=lambda cell: math.dist(cell, SAHARA))
    return [cell for cell in hidden if is_mine(*cell)], [cell for cell in hidden if not is_mine(*cell)]


def dig(game):
    game.click(*SAHARA)
    expect(game.page.locator("#revealed")).to_have_text("109")
    game.steady(lambda: None)  # Until the page has the cells and their districts, it sends any dig as a landing.


def get(planet, route):
    return planet.client.get(f"{planet.path}/{route}").raise_for_status().json()


def reach_level(planet, level):
    """Opens safe cells in the Alps, which pay best. The planet must be the classic one, with its first dig made."""
    for y in range(ALPS[1], ALPS[1] + 200):
        for x in range(ALPS[0], ALPS[0] + 60):
            if not is_mine(x, y) and planet.send("reveal", x, y).json()["player"]["level"] >= level:
                return
    raise AssertionError(f"the Alps did not bring level {level}")


def in_menu(page, selector):
    """Opens the menu, and returns that part of it."""
    page.press("#open-menu", "Enter")
    return page.locator(selector)
