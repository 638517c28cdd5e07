"""Rivers, borders and names on the real Earth, in Chromium."""

import numpy as np
import pytest

from harness.browser import fragment, share_of

CAIRO, MINYA = (14721, 4177), (14686, 4313)
RIVER = (0x1D, 0x6A, 0xBB)

_RECORD_NAMES = """
    window.names = new Map();
    const canvas = CanvasRenderingContext2D.prototype, { fillText, drawImage } = canvas;
    canvas.fillText = function (text, ...place) {
        if (/Arial|Georgia/.test(this.font)) this.canvas.text = (this.canvas.text ?? "") + text;
        fillText.call(this, text, ...place);
    };
    canvas.drawImage = function (picture, ...place) {
        if (picture.text && this.canvas.id === "map") names.set(picture.text, [picture.height, ...place]);
        drawImage.call(this, picture, ...place);
    };
"""


def names_at(game, zoom, x, y):
    """Each name that the map shows at rest, with its picture's height and the arguments that placed it."""
    game.look_at(zoom, x, y)
    game.camera()
    game.page.evaluate("names.clear()")
    game.look_at(zoom, x + 1, y)
    game.camera()
    return game.page.evaluate("Object.fromEntries(names)")


@pytest.mark.parametrize("ratio", [1, 2.5])
def test_egypt_has_its_nile_and_sharp_names_which_leave_the_close_view_to_the_cells(visit, ratio):
    game = visit(None, device_scale_factor=ratio, viewport={"width": 640, "height": 480})
    game.page.add_init_script(_RECORD_NAMES)
    game.open("/" + fragment(0.6, *MINYA))
    names = names_at(game, 0.6, *MINYA)
    assert {"EGYPT", "Cairo", "Alexandria", "Nile"} <= names.keys()
    assert all(len(place) == 2 and all(at == int(at) for at in place) for _, *place in names.values())
    assert abs(names["Cairo"][0] - 20 * ratio) < 2 * ratio

    picture = game.picture()
    middle, centre = np.array(picture.shape[:2]) // 2
    for row in range(middle - int(50 * ratio), middle + int(30 * ratio), 4):
        assert share_of(picture[row : row + 4, centre - int(40 * ratio) : centre + int(40 * ratio)], RIVER) > 0

    assert names_at(game, 8, *CAIRO) == {}
    assert game.page.get_attribute("#map", "data-lod") == "close"


def test_lines_and_names_that_failed_to_load_come_by_themselves(visit):
    game = visit(None, viewport={"width": 640, "height": 480})
    game.page.add_init_script(_RECORD_NAMES)
    refused = set()

    def refuse_once(route):
        route.continue_() if route.request.url in refused else route.abort()
        refused.add(route.request.url)

    game.page.context.route("**/*.json.gz", refuse_once)
    game.open("/" + fragment(0.6, *MINYA))
    game.until(lambda: game.page.evaluate("names.has('Nile') && names.has('EGYPT')"))
    game.until(lambda: share_of(game.picture()[200:280, 280:360], RIVER) > 0.005)
    assert {url.split("/")[-4] for url in refused} == {"lines", "names"}
