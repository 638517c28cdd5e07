"""`make screenshots`: plays seeded scenes on a server of its own, and saves the page's pictures for the docs."""

import io
import json
import math
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from harness import programs
from harness.atlases import cells_of_country
from harness.browser import PHONE, QUIET, Game, fragment
from harness.homeland import KEY, Digger, start_season
from harness.live import live
from harness.recording import record, save_animation
from harness.saves import query
from harness.server import SAHARA, Server
from harness.veterans import VETERAN, start_at_level
from terrasweep import LandMask
from terrasweep.balance import BALANCE
from terrasweep.classic.board import Board
from terrasweep.classic.layout import lay_mines
from terrasweep.codes import HIDDEN
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from terrasweep.solver.deductions import MINE, SAFE, Deductions
from terrasweep.solver.odds import mine_odds
from terrasweep.storage.masks import Masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.keyed import KeyedGenerator
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.mines import Minefield

IMAGES = Path(__file__).parents[1] / "docs" / "images"
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
EARTH = LandMask.earth()
FILES = MaskFile.read(earth_folder()), AtlasFile.read(earth_folder()), DistrictFile.read(earth_folder())
DISTRICTS = FILES[2].decode(FILES[0].info, EARTH)
RIVIERA, ALPS = Cell(13066, 3216), Cell(13250, 3020)
"""The first is where France meets Italy, beside Monaco."""
MILAN, ROME, OXFORD = Cell(13184, 3103), Cell(13408, 3355), Cell(12456, 2665)
LESSONS = [
    "reveal",
    "flag",
    "more-flags",
    "judged-flags",
    "chord",
    "chest",
    "defuse",
    "district",
    "leftovers",
    "find-knot",
    *BALANCE.skills,
]


def proven_near(planet, centre, radius):
    """The hidden cells that the numbers prove safe, and those that they prove to be mines, nearest first."""
    reach = radius + 8
    left, top = centre[0] - reach, centre[1] - reach
    codes = planet.cells(left, top, 2 * reach, 2 * reach)
    verdicts = Deductions(codes).verdicts(codes == HIDDEN)

    def cells(verdict):
        found = [Cell(left + x, top + y) for y, x in np.argwhere(verdicts == verdict).tolist()]
        return sorted((c for c in found if math.dist(c, centre) <= radius), key=lambda c: math.dist(c, centre))

    return cells(SAFE), cells(MINE)


def dig_by_logic(planet, centre, radius):
    """Opens all that can be proved safe around a cell. Returns the mines that are proved, for flagging."""
    while True:
        planet.settled()
        safe, mines = proven_near(planet, centre, radius)
        if not safe:
            return mines
        for cell in safe:
            planet.move("reveal", *cell)


def flag(planet, cells):
    for cell in cells:
        planet.move("flag", *cell)


def safe_cells_of(country_id, mines):
    return [cell for cell in cells_of_country(EARTH, country_id) if not mines.has(cell)]


def mines_of_seed_7(first_dig):
    return Minefield(EARTH, SeededGenerator(EARTH, 7, densities_for(EARTH, None)), first_dig)


def cells_of_district(cell):
    """All the cells of a cell's district, the nearest first."""
    number, cells = DISTRICTS.number_at(cell), []
    for chunk in DISTRICTS.chunks_of(number):
        places = np.argwhere(DISTRICTS.numbers_in(chunk) == number)[:, ::-1] + chunk.first_cell
        cells += map(Cell._make, places.tolist())
    return sorted(cells, key=lambda each: math.dist(each, cell))


def open_all(planet, cells, mines):
    """Opens those of some cells that are safe. It looks again now and then, as floods open most."""
    left, top = np.min(cells, axis=0)
    width, height = np.ptp(cells, axis=0) + 1
    while cells:
        planet.settled()
        codes = planet.cells(left, top, width, height)
        cells = [cell for cell in cells if codes[cell.y - top, cell.x - left] == HIDDEN and not mines.has(cell)]
        for cell in cells[:: len(cells) // 40 + 1]:
            planet.move("reveal", *cell)


def cell_of(planet, town):
    return Cell(*planet.client.get(f"{planet.path}/places", params={"q": town}).raise_for_status().json()[0]["cell"])


def veteran(visit, towns, centre, radius):
    """A game in which the districts of some towns are cleared, and all that can be proved is dug around a cell.

    Returns it with the mines that are proved there.
    """
    game = visit("/?seed=7" + fragment(24, *centre), **DESKTOP)
    planet, mines = game.own_planet, mines_of_seed_7(centre)
    planet.move("reveal", *centre)
    for town in towns:
        open_all(planet, cells_of_district(cell_of(planet, town)), mines)
    return game, dig_by_logic(planet, centre, radius)


def dig_once(game, centre, radius):
    """Loads the page again, to clear away the news of the moves made for it, and makes one so that it has a goal."""
    game.page.reload()
    game.wait_for_cells().click(*proven_near(game.planet, centre, radius)[0][0])
    expect(game.page.locator("#goal-percent")).to_contain_text("%")


def close(visit):
    """A district half dug, with flags, a crater and a defused mine."""
    game, proven = veteran(visit, ["Innsbruck", "Aosta"], ROME, 10)
    planet = game.own_planet
    planet.move("defuse", *proven.pop(6))
    planet.move("reveal", *proven.pop(len(proven) // 2))
    flag(planet, proven)
    dig_once(game, ROME, 13)
    game.look_at(24, ROME.x + 1, ROME.y)
    return game


def atlas(visit):
    """The Alps, after an evening's play."""
    towns = ["Nice", "Cannes", "Sanremo", "Cuneo", "Turin", "Savona", "Genoa", "Asti", "Bra", "Annecy", "Innsbruck"]
    game, proven = veteran(visit, towns, MILAN, 12)
    flag(game.own_planet, proven)
    dig_once(game, MILAN, 15)
    game.look_at(1.5, 13175, 3095)
    return game


def earth(visit):
    """The whole planet, with a star for each place that is cleared."""
    towns = ["Lisbon", "Bridgetown", "Nairobi", "Kyoto", "Vancouver", "Buenos Aires", "Perth", "Mumbai", "Oslo"]
    game, _ = veteran(visit, towns, ROME, 10)
    dig_once(game, ROME, 13)
    game.look_at(0.05, 12544, 6272)
    return game


def flood(visit):
    game = visit("/?seed=7&density=0.09" + fragment(24, *SAHARA), **DESKTOP)
    game.wait_for_cells().click(*SAHARA)
    game.until(lambda: game.planet.summary()["revealed"])
    game.planet.settled()
    game.look_at(0.12, 13900, 6250)
    expect(game.page.locator("#toast")).to_be_hidden(timeout=30_000)
    return game


def phone(visit):
    """A district on the Thames, at the moment that it is cleared."""
    game = visit("/?seed=7" + fragment(15, OXFORD.x, OXFORD.y - 4), **PHONE, device_scale_factor=2)
    planet, mines, cells = game.wait_for_cells().own_planet, mines_of_seed_7(OXFORD), cells_of_district(OXFORD)
    game.page.touchscreen.tap(*game.point_of(*OXFORD))
    game.until(lambda: planet.summary()["revealed"])
    flag(planet, filter(mines.has, cells))
    open_all(planet, cells, mines)
    expect(game.page.locator("#celebration-name")).to_have_text("Oxford")
    return game


def shared(visit):
    """Bots with made-up names, of which five dig in view."""
    game = visit("/?world=earth" + fragment(26, RIVIERA.x, RIVIERA.y - 1), **DESKTOP)
    mines = Minefield(EARTH, KeyedGenerator(EARTH, KEY, densities_for(EARTH, None)))
    places = {"Mara": (-14, -3), "Olu": (-10, 5), "Sofía": (9, -5), "ليلى": (-3, -6), "Kenji": (13, 0)}
    elsewhere = {"Noor": "NRU", "Tomás": "BMU", "Inès": "MCO"}
    bots = {name: Digger(game.server, name) for name in (*places, *elsewhere)}
    for name, country_id in elsewhere.items():
        for cell in 2 * safe_cells_of(country_id, mines):  # A first reveal is a landing, and may open another cell.
            bots[name].move("reveal", *cell)
    cursors = {}
    for name, (x, y) in places.items():
        centre = RIVIERA.x + x, RIVIERA.y + y
        bots[name].move("reveal", *centre)
        proven = dig_by_logic(bots[name], centre, 6)
        flag(bots[name], proven)
        cursors[name] = proven[0]
    game.own_planet.move("reveal", *ALPS)  # Ada's landing, out of view.
    game.page.reload()
    game.wait_for_cells().click(*proven_near(game.planet, RIVIERA, 12)[0][0])
    sockets = {name: visit.keep(live(bot.client, "earth")) for name, bot in bots.items()}
    expect(game.page.locator("#online-count")).to_have_text(str(len(bots) + 1))
    game.picture()
    for name, (x, y) in cursors.items():
        sockets[name].send("cursor", x=x, y=y)
    game.page.wait_for_timeout(500)
    return game


def classic(visit):
    """An Expert game that is lost half way, with the odds that the player had."""
    game = visit(None, viewport={"width": 1360, "height": 770})
    page, setup, seed, first = game.page, Setup(30, 16, 99), bytes([7]) * 32, Cell(5, 7)

    def with_our_seed(route):
        ticket = (response := route.fetch()).json()
        query(game.server.data_dir, "UPDATE games SET seed = ? WHERE id = ?", seed, ticket["id"])
        route.fulfill(response=response, json=ticket | {"seed": seed.hex()})

    page.route("**/page/instant-games", with_our_seed)
    page.goto(f"{game.server.url}/classic")
    page.click("#sizes [value=Expert]")
    box = game.steady(page.locator("#extent").bounding_box)
    twin, mines, side = Board(setup), lay_mines(setup, seed, first), box["width"] / setup.width
    twin.lay(mines)

    def play(op, x, y):
        twin.play(op, Cell(x, y))
        point = box["x"] + (x + 0.5) * side, box["y"] + (y + 0.5) * side
        page.mouse.click(*point, button="right" if op == "flag" else "left", delay=250)

    play("reveal", *first)
    while True:
        odds = mine_odds(twin.codes, setup.mines)
        certain = np.argwhere(((odds == 0) | (odds == 1)).T & (twin.codes == HIDDEN).T).tolist()
        if not certain or certain[0][0] >= 18:
            break
        x, y = certain[0]
        play("flag" if mines[y, x] else "reveal", x, y)
    y, x = np.unravel_index(np.nanargmax(np.where(mines & (odds < 1), odds, np.nan)), odds.shape)
    play("reveal", int(x), int(y))
    expect(page.locator("#verdict")).to_contain_text("likely to be a mine")
    page.get_by_role("button", name="Odds").click()
    return game


def crews(visit):
    """Crews sweep Italy from Rome, until only knots are left. It takes some minutes, and is played in seconds."""
    game = visit(None, viewport={"width": 1100, "height": 720})
    world_id = game.page.request.post(f"{game.server.url}/api/worlds", data={"seed": 7}).json()["id"]
    start_at_level(game.server, world_id, VETERAN.level)
    planet, mines = game.open(f"/?world={world_id}").own_planet, mines_of_seed_7(ROME)
    planet.move("reveal", *ROME)
    for islet in np.argsort(DISTRICTS.land_cells)[1:]:  # Each earns a crew, far out of view.
        if planet.me()["crews"] == VETERAN.crews:
            break
        open_all(planet, cells_of_district(Cell(*DISTRICTS.hearts[islet].tolist())), mines)
    dig_by_logic(planet, ROME, 4)
    game.look_at(24, *ROME)
    game.camera()
    dig_once(game, ROME, 13)
    game.look_at(0.72, ROME.x - 130, ROME.y + 6)
    game.picture()
    game.page.mouse.move(*game.point_of(*ROME))
    game.page.locator("#notices").evaluate("notices => notices.hidden = true")  # At this speed they would only flash.

    def are_done():
        return not planet.client.get(f"/page/worlds/{world_id}/crews").json()["crews"]["working"]

    before = game.page.screenshot()
    planet.move("dispatch", *ROME, goal="country")
    seconds = planet.countries()["ITA"]["land_cells"] / (VETERAN.crews * VETERAN.cells_a_second)
    pictures = [before, *record(game.page, are_done, every_seconds=seconds / 64)]
    assert game.problems == []
    return pictures


ANIMATIONS = {"crews": crews}
SCENES = {scene.__name__: scene for scene in (close, atlas, earth, flood, phone, shared, classic)}


class Visits(ExitStack):
    """Opens addresses as a new player called Ada, who needs no hints. What it keeps is closed with it."""

    def __init__(self, browser, server):
        super().__init__()
        self._browser, self._server, self.keep = browser, server, self.enter_context

    def __call__(self, address, **options):
        context = self.keep(self._browser.new_context(color_scheme="dark", **options))
        context.request.post(f"{self._server.url}/api/players", data={"name": "Ada"})
        context.add_init_script(f"localStorage.setItem('terrasweep/1/lessons', '{json.dumps(LESSONS)}')")
        game = Game(context.new_page(), self._server)
        return game.open(address) if address else game


def save(game, path):
    game.steady(lambda: None)
    Image.open(io.BytesIO(game.page.screenshot())).convert("RGB").save(path, optimize=True)
    assert game.problems == []


def main(names):
    known = [*SCENES, *ANIMATIONS]
    if unknown := set(names) - set(known):
        sys.exit(f"There is no scene called {min(unknown)}: choose from {', '.join(known)}.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start_season(Path(folder), Masks(*FILES))
        browser = playwright.chromium.launch(executable_path=programs.chromium(), args=QUIET)
        with Server(Path(folder)) as server:
            for name in names or known:
                with Visits(browser, server) as visit:
                    if name in ANIMATIONS:
                        save_animation(ANIMATIONS[name](visit), path := IMAGES / f"{name}.webp")
                    else:
                        save(SCENES[name](visit), path := IMAGES / f"{name}.png")
                print(f"Saved {path.relative_to(IMAGES.parents[1])}.")


if __name__ == "__main__":
    main(sys.argv[1:])
