"""Whether the page fits a small screen."""

import itertools


def assert_hud_fits(page):
    """Its parts are on the screen, apart, and leave the middle and most of the rest to the map."""
    width, height = page.viewport_size["width"], page.viewport_size["height"]
    boxes = [part.bounding_box() for part in page.locator(".hud :is(.panel, .button, canvas):visible").all()]
    rects = [(box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]) for box in boxes]
    assert all(0 <= left < right <= width and 0 <= top < bottom <= height for left, top, right, bottom in rects)
    for a, b in itertools.combinations(rects, 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1])
    assert sum(box["width"] * box["height"] for box in boxes) < 0.4 * width * height
    assert page.evaluate("document.elementFromPoint(innerWidth / 2, innerHeight / 2).id") == "map"


def assert_dialog_fits(page):
    page.wait_for_selector("dialog[open]")
    assert page.evaluate("""() => [...document.querySelectorAll("dialog[open], dialog[open] > *, dialog[open] ol")]
        .every((part) => part.scrollWidth <= part.clientWidth && part.getBoundingClientRect().right <= innerWidth)
    """)
