"""The classic page, driven as a player would."""

import base64
import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from harness.saves import query
from terrasweep.classic.board import Board
from terrasweep.classic.layout import lay_mines
from terrasweep.codes import HIDDEN
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from terrasweep.solver.odds import mine_odds

BEGINNER = Setup(9, 9, 10)
MIDDLE = (4, 4)
SEED = bytes([63]) * 32
"""From the middle, its Beginner board has safe cells, uncertain mines and four chords to play."""

_FIX_THE_SEED = """
    const draw = crypto.getRandomValues.bind(crypto);
    crypto.getRandomValues = (array) => (array instanceof Uint8Array ? array.fill(BYTE) : draw(array));
    const ask = fetch;
    window.fetch = async (path, options) => {
        const response = await ask(path, options);
        if (path !== "/page/instant-games" || !response.ok) return response;
        return Response.json({ ...(await response.json()), seed: "HEX" });
    };
""".replace("BYTE", str(SEED[0])).replace("HEX", SEED.hex())


def cells_where(is_wanted):
    return [(int(x), int(y)) for y, x in np.argwhere(is_wanted)]


class Classic:
    def __init__(self, game):
        self.game = game
        self.page = game.page
        self.setup = BEGINNER
        self._seed = None
        self._ticket = None
        self._client = game.server.client()
        self.ranked_ids = []
        self.page.on("response", self._note)

    def _note(self, response):
        if response.status == 201 and response.url.endswith("/page/instant-games"):
            self._ticket = response
        if response.status == 201 and response.url.endswith("/api/games"):
            self.ranked_ids.append(response.json()["id"])

    def open(self, address="/classic"):
        self.page.goto(self.game.server.url + address)
        return self.ready()

    def open_ranked(self, setup=BEGINNER):
        self.setup = setup
        self.page.goto(self.game.server.url + "/page/icon.svg")
        choice = {"width": setup.width, "height": setup.height, "mines": setup.mines, "mode": "ranked"}
        self.page.evaluate(
            "choice => localStorage.setItem('terrasweep/1/classic/choice', JSON.stringify(choice))", choice
        )
        return self.open()

    def ready(self):
        self.page.wait_for_selector("#board[data-ready]")
        return self

    def fix_the_seed(self):
        """Gives every instant game a known board, which is not the server's."""
        self.page.add_init_script(_FIX_THE_SEED)
        self._seed = SEED
        return self

    def choose_custom(self, width, height, mines):
        self.page.click("#sizes [value=Custom]")
        for name, value in [("width", width), ("height", height), ("mines", mines)]:
            self.page.fill(f"#custom-{name}", str(value))
        self.page.click("#custom-form [type=submit]")

    def side(self):
        """A cell's, in pixels."""
        return self.page.evaluate("document.getElementById('extent').getBoundingClientRect().width") / self.setup.width

    def point_of(self, x, y):
        box = self.page.evaluate("document.getElementById('extent').getBoundingClientRect().toJSON()")
        side = box["width"] / self.setup.width
        return box["x"] + (x + 0.5) * side, box["y"] + (y + 0.5) * side

    def click(self, x, y, **options):
        self.page.mouse.click(*self.point_of(x, y), **options)

    def tap(self, x, y):
        self.page.touchscreen.tap(*self.point_of(x, y))

    def expect_status(self, status):
        expect(self.page.locator("#board")).to_have_attribute("data-status", status)

    def begin(self, click=None):
        """Opens an instant game's middle. Returns the server's rules in the same position, and the mines."""
        seed = self._seed or bytes.fromhex(self._ticket.json()["seed"])
        (click or self.click)(*MIDDLE)
        self.expect_status("playing")
        twin, mines = Board(self.setup), lay_mines(self.setup, seed, Cell(*MIDDLE))
        twin.lay(mines)
        twin.play("reveal", Cell(*MIDDLE))
        return twin, mines

    def finish(self, twin, mines, click=None):
        for cell in cells_where(~mines):
            if twin.codes[cell[::-1]] == HIDDEN:
                twin.play("reveal", Cell(*cell))
                (click or self.click)(*cell)
        self.expect_status("won")

    def begin_ranked(self):
        """Opens the middle of a known board, which one click cannot win and whose 3BV can hold a record."""
        self.ready()
        query(self.game.server.data_dir, "UPDATE games SET seed = ? WHERE id = ?", SEED, self.ranked_ids[-1])
        self.click_ranked(*MIDDLE)

    def ranked_game(self):
        return self._client.get(f"/api/games/{self.ranked_ids[-1]}").raise_for_status().json()

    def ranked_odds(self):
        return mine_odds(np.array(self.ranked_game()["cells"], np.uint8), self.setup.mines)

    def click_ranked(self, x, y):
        self.click(x, y)
        self.game.until(lambda: self.ranked_game()["cells"][y][x] != HIDDEN)

    def replay_link(self):
        expect(self.page.locator("#watch")).to_be_visible()
        return self.page.get_attribute("#watch", "href")

    def number(self, selector):
        return float(re.search(r"-?[\d.]+", self.page.inner_text(selector).replace(",", ""))[0])

    def lit_segments(self, counter):
        """How many, in each of its digits."""
        lit = self.page.locator(f"{counter} polygon").evaluate_all("all => all.map((one) => one.matches('.lit'))")
        return np.reshape(lit, (-1, 7)).sum(axis=1).tolist()

    def picture_of(self, x, y):
        """A cell's pixels after the next frame, on a board that shows whole."""
        address = self.page.evaluate("""async () => {
            await new Promise(requestAnimationFrame);
            return document.getElementById("board").toDataURL();
        }""")
        pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"))
        side = pixels.shape[1] // self.setup.width
        return pixels[y * side : (y + 1) * side, x * side : (x + 1) * side]
