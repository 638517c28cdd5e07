"""Rivers, borders and names on the real Earth, in Chromium."""

import numpy as np

from harness.browser import fragment, share_of

CAIRO, MINYA = (14721, 4177), (14686, 4313)
RIVER, INK = (0x1D, 0x6A, 0xBB), (0x1B, 0x1D, 0x20)
SMALL = {"width": 640, "height": 480}

_RECORD_SHEETS = """
    window.names = new Set();
    window.sheetsShown = 0;
    const sheets = new WeakSet(), { drawImage } = CanvasRenderingContext2D.prototype;
    window.Worker = class extends Worker {
        constructor(...options) {
            super(...options);
            this.addEventListener("message", ({ data }) => {
                const { names: own = [], whole, lines, lettering } = data.result ?? {};
                for (const { label } of own) names.add(label.text);
                for (const picture of [whole, lines, lettering]) if (picture) sheets.add(picture);
            });
        }
    };
    CanvasRenderingContext2D.prototype.drawImage = function (picture, ...place) {
        sheetsShown += sheets.has(picture);
        drawImage.call(this, picture, ...place);
    };
"""


def egypt(visit, **options):
    game = visit(None, viewport=SMALL, **options)
    game.page.add_init_script(_RECORD_SHEETS)
    return game


def test_egypt_has_its_nile_and_sharp_names_which_leave_the_close_view_to_the_cells(visit):
    ratio = 2.5
    game = egypt(visit, device_scale_factor=ratio).open("/" + fragment(0.6, *MINYA))
    picture = game.picture()
    assert {"EGYPT", "Cairo", "Alexandria", "Nile"} <= set(game.page.evaluate("[...names]"))
    middle, centre = np.array(picture.shape[:2]) // 2
    for row in range(middle - 125, middle + 75, 4):
        assert share_of(picture[row : row + 4, centre - 100 : centre + 100], RIVER) > 0
    # Text that is drawn at the screen's own resolution has pixels of pure ink, and stretched text hardly any.
    x, y = (int(at * ratio) for at in game.point_of(*CAIRO))
    assert (picture[y - 20 : y + 20, x + 15 : x + 110] == INK).all(axis=2).sum() > 350

    game.look_at(8, *CAIRO)
    game.camera()
    game.page.evaluate("sheetsShown = 0")
    game.look_at(8, CAIRO[0] + 1, CAIRO[1])
    game.camera()
    assert (game.page.get_attribute("#map", "data-lod"), game.page.evaluate("sheetsShown")) == ("close", 0)


def test_lines_and_names_that_failed_to_load_come_by_themselves(visit):
    game, refused = egypt(visit), set()

    def refuse_once(route):
        route.continue_() if route.request.url in refused else route.abort()
        refused.add(route.request.url)

    game.page.context.route("**/*.json.gz", refuse_once)
    game.open("/" + fragment(0.6, *MINYA))
    game.until(lambda: game.page.evaluate("names.has('Nile') && names.has('EGYPT')"))
    game.until(lambda: share_of(game.picture()[200:280, 280:360], RIVER) > 0.005)
    assert {url.split("/")[-4] for url in refused} == {"lines", "names"}
