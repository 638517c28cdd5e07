"""Seeded runs of gestures, after each of which the page may have sent only what the rule of presses allows.

What a press may play is worked out here, from where the panels are painted and where the cells lie, before it begins.
"""

import math
import random
from collections import Counter

import pytest

from harness.browser import PHONE
from harness.server import SAHARA
from terrasweep.protocol.classic import Setup
from tests.browser.classic import Classic
from tests.browser.hands import Fingers, Mouse, middle_of, watch_moves
from tests.browser.scenes import AT_SAHARA

ROUNDS = 4
"""Each has every gesture. All are then shuffled together."""

# By what is painted, and not by what takes the pointer, which is under test.
_PANELS = """(canvas) => [...document.body.querySelectorAll("*")]
    .filter((one) => !one.contains(canvas) && one.checkVisibility({ visibilityProperty: true }))
    .filter((one) => {
        const { backgroundColor, backgroundImage } = getComputedStyle(one);
        return backgroundColor !== "rgba(0, 0, 0, 0)" || backgroundImage !== "none" || one.id === "minimap";
    })
    .map((one) => one.getBoundingClientRect().toJSON())"""


class OnPlanet:
    canvas, opener, panels = (
        "#map",
        "#open-help",
        ("#hint", "#toast", "#tool-flag", "#tool-drop", "#minimap", "#region"),
    )

    def __init__(self, game, is_touch):
        self.game = game.open(AT_SAHARA).wait_for_cells()
        self.least_zoom = 12 if is_touch else 8

    def cell_at(self, point):
        zoom, *centre = self.game.camera()
        has_drop = self.game.page.get_attribute("#tool-drop", "aria-pressed") == "true"
        size = self.game.page.viewport_size.values()
        cell = [middle + (at - side / 2) / zoom for middle, at, side in zip(centre, point, size, strict=True)]
        return cell if zoom >= self.least_zoom or has_drop else None

    def move_the_view(self, dice):
        self.game.page.keyboard.press(dice.choice(["ArrowLeft", "ArrowUp", "Home"]))

    def shuffle(self, dice):
        self.game.look_at(dice.choice([4, 7, 11, 20, 20, 30]), SAHARA[0] + dice.randrange(200), SAHARA[1])
        self.game.page.keyboard.press(dice.choice("t5x"))  # Flag mode, a locked skill's toast, or nothing.


class InClassic:
    canvas, opener, panels = "#board", "#open-options", ("#flag-mode", "#zoom-in", "#zoom-out", "#timer")

    def __init__(self, game, _is_touch):
        self.game = game
        self.classic = Classic(game).open_ranked(Setup(60, 60, 400))

    def cell_at(self, point):
        corner, side = self.classic.point_of(-0.5, -0.5), self.classic.side()
        return [(at - edge) / side for at, edge in zip(point, corner, strict=True)]

    def move_the_view(self, _dice):
        self.game.page.keyboard.press("+" if self.classic.side() < 30 else "-")

    def shuffle(self, dice):
        self.game.page.keyboard.press(dice.choice("0tx"))
        if self.game.page.get_attribute("#board", "data-status") == "lost":
            self.game.page.keyboard.press("n")
            self.classic.ready()


class Player:
    """Each gesture returns the cell position at which it may make one move, or None if it may make none."""

    def __init__(self, place, hand, dice):
        self.place, self.hand, self.dice = place, hand, dice
        self.game, self.page = place.game, place.game.page

    def _somewhere(self, margin=4):
        box = self.page.locator(self.place.canvas).bounding_box()
        sides = [(box["x"], box["width"]), (box["y"], box["height"])]
        return tuple(round(start + self.dice.uniform(margin, length - margin)) for start, length in sides)

    def _on_a_panel(self):
        """Its middle, read at one stroke, as a toast can go at any moment."""
        boxes = self.page.locator(", ".join(self.place.panels)).evaluate_all(
            "all => all.map((one) => one.getBoundingClientRect().toJSON()).filter(({ width }) => width > 2)"
        )
        box = self.dice.choice(boxes)
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def _in_the_clear(self):
        """A point that no panel is near, so that a press there cannot work a button."""
        while self._is_covered(point := self._somewhere(), reach=20):
            pass
        return point

    def _is_covered(self, point, reach):
        x, y = point
        boxes = self.page.locator(self.place.canvas).evaluate(_PANELS)
        return any(
            b["left"] - reach < x < b["right"] + reach and b["top"] - reach < y < b["bottom"] + reach for b in boxes
        )

    def _near(self, point, pixels):
        return tuple(at + self.dice.randint(-pixels, pixels) for at in point)

    def press(self):
        cell = self.place.cell_at(point := self._in_the_clear())
        self.hand.press(point, self.dice.uniform(20, 200))
        return cell

    def double_press(self):
        cell = self.place.cell_at(point := self._in_the_clear())
        self.hand.double(point, self.dice.uniform(40, 480), self._near(point, 1))
        return cell

    def press_on_a_panel(self):
        point = self._on_a_panel()
        self.hand.down(point)
        # A toast may have gone by itself just before the press.
        cell = None if self._is_covered(point, reach=0) else self.place.cell_at(point)
        self.hand.up()
        self.game.steady(lambda: None)
        self.hand.wait(self.dice.uniform(40, 480))
        self.hand.press(point)
        return cell

    def drag(self):
        x, y = start = self._in_the_clear()
        angle = self.dice.uniform(0, math.tau)
        self.hand.down(start)
        for reach in self.dice.choice([(30, 60), (40, 0)]):
            self.hand.move((x + reach * math.cos(angle), y + reach * math.sin(angle)))
        self.hand.wait(500)
        self.hand.up()

    def dialog(self):
        self.hand.double(middle_of(self.page, self.place.opener), self.dice.uniform(40, 480))
        self.hand.rest()
        self.hand.double(middle_of(self.page, "dialog[open] .close"), self.dice.uniform(40, 480))

    def press_while_the_view_moves(self):
        self.hand.down(self._in_the_clear())
        self.place.move_the_view(self.dice)
        self.hand.up()

    def late_hold(self):
        self.hand.press(self._in_the_clear(), self.dice.uniform(260, 490))

    def pinch(self):
        points = [self._in_the_clear(), self.dice.choice([self._in_the_clear, self._on_a_panel])()]
        self.dice.shuffle(points)
        self.hand.down(points[0])
        self.hand.down(*points)
        self.hand.move(*[self._near(point, self.dice.choice([1, 30])) for point in points])
        self.hand.stop_and_lift()

    def still_pinch(self):
        """The finger on the map neither moves nor stays long, as in a tap."""
        self.hand.down(point := self._in_the_clear())
        self.hand.down(point, self._on_a_panel())
        self.hand.up()

    def wheel(self):
        self.hand.move(self._somewhere())
        self.hand.wheel(self.dice.uniform(-60, 60), has_ctrl=True)


@pytest.mark.parametrize("kind", [Mouse, Fingers])
@pytest.mark.parametrize("where", [OnPlanet, InClassic])
def test_no_move_is_sent_but_those_that_the_rule_allows(visit, where, kind):
    is_touch, dice = kind is Fingers, random.Random(f"{where.__name__} {kind.__name__}")
    place = where(visit(None, **(PHONE if is_touch else {})), is_touch)
    player, new_moves = Player(place, kind(place.game), dice), watch_moves(place.game)
    gestures = [player.press, player.double_press, player.press_on_a_panel] * 2
    gestures += [player.drag, player.dialog, player.press_while_the_view_moves]
    gestures += [player.pinch, player.still_pinch, player.late_hold] if is_touch else [player.wheel]
    played = Counter()
    for turn, gesture in enumerate(dice.sample(gestures * ROUNDS, len(gestures) * ROUNDS)):
        if turn % 3 == 0:
            place.shuffle(dice)
            assert new_moves() == []
        allowed = gesture()
        moves = new_moves()
        assert len(moves) <= (allowed is not None), f"turn {turn}, {gesture.__name__}: {moves}"
        for _, *cell in moves:
            assert cell == pytest.approx([at - 0.5 for at in allowed], abs=0.55), f"turn {turn}, {gesture.__name__}"
            played[gesture.__name__] += 1
        player.hand.rest()
    assert min(played["press"], played["double_press"]) >= 2, "a page that ignored every press would pass"
