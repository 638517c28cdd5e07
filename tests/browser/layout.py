"""Whether the page fits a small screen."""

import itertools
from pathlib import Path

_CUT_LABELS = Path(__file__).with_name("cut-labels.js").read_text()
_RECTS = """() => [...document.querySelectorAll(".hud :is(.panel, .button, canvas)")]
    .filter((part) => part.checkVisibility({ visibilityProperty: true }) && !part.parentElement.closest(".panel"))
    .map((part) => part.getBoundingClientRect())
    .map(({ left, top, right, bottom }) => [left, top, right, bottom])
"""


def assert_panels_are_apart(page):
    """And on the screen. Returns their edges."""
    size, rects = page.viewport_size, page.evaluate(_RECTS)
    for left, top, right, bottom in rects:
        assert 0 <= left < right <= size["width"], size
        assert 0 <= top < bottom <= size["height"], size
    for a, b in itertools.combinations(rects, 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1]), (size, a, b)
    return rects


def assert_hud_fits(page):
    """Its parts leave the middle and most of the rest to the map."""
    area = sum((right - left) * (bottom - top) for left, top, right, bottom in assert_panels_are_apart(page))
    assert 0 < area < 0.4 * page.viewport_size["width"] * page.viewport_size["height"]
    assert page.evaluate("document.elementFromPoint(innerWidth / 2, innerHeight / 2).id") == "map"


def assert_dialog_fits(page):
    page.wait_for_selector("dialog[open]")
    assert page.evaluate("""() => [...document.querySelectorAll("dialog[open], dialog[open] > *, dialog[open] ol")]
        .every((part) => part.scrollWidth <= part.clientWidth && part.getBoundingClientRect().right <= innerWidth)
    """)


def assert_labels_are_whole(page):
    """No text but a player's name is clipped, cut short or off the screen: in the top dialog, if one is open."""
    faults = page.evaluate(_CUT_LABELS)
    assert not faults, (page.viewport_size, faults)
