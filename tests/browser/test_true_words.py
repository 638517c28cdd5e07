"""What the hint and the toasts say agrees with the board."""

from playwright.sync_api import expect

from harness.browser import fragment
from harness.homeland import ISLETS, ROCKS, WHOLE, Digger, Ground
from harness.saves import query
from harness.server import SAHARA, Planet
from terrasweep.codes import HIDDEN
from tests.browser.scenes import MALTA, WINDOW, cells_showing, get, is_mine

WIDTH = WHOLE[2]


def test_a_shielded_chord_on_two_mines_says_what_the_second_cost(visit, server, twin):
    def hidden_around(x, y):
        return sorted(cells_showing(HIDDEN, twin.view, x - 1, y - 1, 3, 3), key=lambda cell: is_mine(*cell))

    two = next(cell for cell in cells_showing(2, twin.view, *WINDOW) if len(hidden_around(*cell)) >= 4)
    game = visit(None, reduced_motion="reduce")
    post = game.page.context.request.post
    player = post(f"{server.url}/api/players", data={}).json()
    planet = Planet(server.client(), post(f"{server.url}/api/worlds", data={"seed": 7, "density": 0.16}).json()["id"])
    planet.client.headers["Authorization"] = f"Bearer {player['token']}"
    shielded = "INSERT INTO player_states (world_id, player_id, hp, xp, kits, shielded, down_until, ready_at)"
    query(server.data_dir, shielded + " VALUES (?, ?, 3, 0, 3, 1, 0, '{}')", planet.id, player["id"])
    planet.move("reveal", *SAHARA)
    for safe in hidden_around(*two)[:2]:
        planet.move("flag", *safe)
    game.open(f"/?world={planet.id}" + fragment(20, *SAHARA)).wait_for_cells().click(*two)
    expect(game.page.locator("#toast")).to_have_text(
        "2 flags were wrong, and 2 mines went off. Your shield took one, and the other cost a hit point."
    )
    assert get(planet, "me")["hp"] == 2


def test_what_is_left_has_one_count(visit):
    game = visit("/?seed=7" + fragment(20, *MALTA), reduced_motion="reduce").wait_for_cells()
    game.click(*MALTA)
    expect(game.page.locator("#revealed")).not_to_have_text("0")
    game.planet.settled()
    malta = get(game.planet, "districts/at?x={}&y={}".format(*MALTA))
    left = f"{malta['safe_cells'] - malta['revealed']} to go"
    expect(game.page.locator("#goal-name")).to_have_text(malta["name"])
    game.page.click("#open-goal")
    expect(game.page.locator("#steps li").first).to_contain_text(left)
    game.page.keyboard.press("Escape")
    game.page.click("#go-on")
    expect(game.page.locator("#toast")).to_have_text(f"{malta['name']}: {left}. Gold marks the cells that may be safe.")


def test_a_newcomer_on_a_cleared_island_is_shown_the_way_to_ground(visit, homeland):
    digger, rock = Digger(homeland), Ground().safe_rocks()[5]
    digger.move("reveal", *ROCKS[rock])
    game = visit("/?world=earth" + fragment(48, *ROCKS[rock], WIDTH), homeland, WIDTH, reduced_motion="reduce")
    hint = game.page.locator("#hint")
    expect(hint).to_have_text(
        f"Country {rock[1:]} is already cleared. The arrow button flies to a country with ground to dig."
    )
    game.page.click("#go-on.suggested")
    expect(hint).to_contain_text("any hidden cell")


def test_in_flag_mode_a_click_is_not_said_to_dig(visit, homeland):
    page = visit("/" + fragment(24, 100, 100, WIDTH), homeland, WIDTH).wait_for_cells().page
    page.click("#tool-flag")
    expect(page.locator("#hint")).to_have_text("Flag mode is on. Turn it off to make your first dig.")


def test_a_screen_reader_is_told_only_of_the_cells_that_its_own_dig_opened(visit, homeland):
    game = visit("/?seed=7&density=0.2" + fragment(24, *ISLETS[0], WIDTH), homeland, WIDTH).wait_for_cells()
    game.own_planet.move("reveal", 100, 100)
    before = game.planet.settled()["revealed"]
    expect(game.page.locator("#revealed")).to_have_text(f"{before:,}")
    game.page.keyboard.press("r")
    game.page.keyboard.press("1")
    game.page.keyboard.press("Enter")
    game.until(lambda: game.planet.summary()["revealed"] > before)
    opened = game.planet.summary()["revealed"] - before
    expect(game.page.locator("#speech")).to_contain_text(f"{opened} cells opened.")


def test_a_screen_reader_is_not_told_that_enter_only_flies_while_a_drop_is_armed(visit, homeland):
    page = visit("/" + fragment(2, 100, 100, WIDTH), homeland, WIDTH).page
    page.wait_for_selector("#tools")
    for key in ("1", "r", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#speech")).to_contain_text("Enter uses Drop.")
