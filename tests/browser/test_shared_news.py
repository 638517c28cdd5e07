"""What an open page of the shared Earth is told: cleared countries, leaders, names, bans and seasons."""

import pytest
from playwright.sync_api import expect

from harness.browser import PHONE, fragment
from harness.commands import output_of
from harness.homeland import FLAG_XP, ROCKS, SEA, WHOLE, Digger, Ground, homeland_server
from tests.browser.classic import Classic

WIDTH = WHOLE[2]
EARTH = "/?world=earth"
AT_SEA = EARTH + fragment(24, *SEA, WIDTH)


def landed(player, ground):
    player.move("reveal", *ground.take("number"))
    return player


def id_of(game):
    return game.own_planet.client.get("/api/players/me").json()["id"]


def operate(server, *command):
    output_of(*command, "--data-dir", server.data_dir)


def without_answers(game):
    """The page's moves go nowhere, and are listed."""
    moves = []

    def swallow(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda text: moves.append(text) if '"move"' in text else upstream.send(text))

    game.page.route_web_socket("**/live", swallow)
    return moves


def test_a_celebration_outlasts_a_reload_comes_once_and_names_the_leader_as_the_news_does(visit, homeland, ground):
    game = visit(None, homeland, WIDTH)
    page, moves = game.page, without_answers(game)
    me, ada = landed(game.open(AT_SEA).wait_for_cells().own_planet, ground), landed(Digger(homeland, "<i>Ada"), ground)
    rocks = ground.safe_rocks()

    def play_in(rock):
        moves.clear()
        game.look_at(24, *ROCKS[rock])
        page.mouse.move(*game.point_of(*ROCKS[rock]))
        expect(page.locator("#region")).to_contain_text(f"Country {rock[1:]} ")
        game.pause()
        game.click(*ROCKS[rock])
        game.until(lambda: any(f'"x":{ROCKS[rock][0]}' in move for move in moves))

    ada.move("reveal", *ROCKS[rocks[0]])
    expect(page.locator("#news")).to_have_text(f"Just cleared: Country {rocks[0][1:]}, led by \u2068<i>Ada\u2069.")

    play_in(rocks[1])
    play_in(rocks[2])
    page.reload()
    game.wait_for_cells()
    ada.move("reveal", *ROCKS[rocks[1]])
    expect(page.locator("#celebration-leader")).to_have_text("Led by \u2068<i>Ada\u2069")

    page.goto("about:blank")
    me.move("reveal", *ROCKS[rocks[2]])
    game.open(AT_SEA)
    expect(page.locator("#celebration")).to_contain_text(f"Country {rocks[2][1:]} Led by you")
    page.reload()
    assert not game.wait_for_cells().steady(lambda: page.is_visible("#celebration"))


def test_open_leaders_follow_the_digging_in_place_and_then_rest(visit, homeland, ground):
    rivals = [Digger(homeland, f"Rival {number}") for number in range(20)]
    for rival in rivals:
        rival.move("flag", *ground.take("mine", 2))
    game = visit(None, homeland, WIDTH)
    page, ranking = game.page, game.page.locator("#leader-list")
    page.clock.install()
    game.open(AT_SEA).wait_for_cells()
    page.click("#open-leaders")
    with page.expect_response("**/leaderboard*country=C2"):
        page.select_option("#leaders-country", label="Country 2")
    expect(ranking).to_have_attribute("aria-busy", "false")
    expect(ranking).to_contain_text("Rival 19")
    ranking.focus()
    ranking.evaluate("list => list.scrollTop = 150")

    rivals[-1].move("flag", *ground.take("mine", 2))
    expect(ranking).to_contain_text(f"Rival 19{2 * FLAG_XP} XP")
    expect(ranking).to_be_focused()
    assert ranking.evaluate("list => list.scrollTop") == 150

    def requests_later():
        page.clock.fast_forward(20_000)
        return game.steady(lambda: sum("/leaderboard" in url for url in game.requests))

    assert requests_later() == requests_later()


def test_a_rename_and_a_ban_reach_pages_on_a_world_where_nobody_digs(visit, homeland, ground):
    rude = landed(Digger(homeland, "Rude"), ground)
    rude.move("reveal", *ROCKS[ground.safe_rocks()[3]])
    ranks, lists = (visit(AT_SEA, homeland, WIDTH).wait_for_cells() for _ in range(2))
    ranks.page.click("#open-leaders")
    lists.page.click("#online")
    shown = [ranks.page.locator("#leader-list"), *map(lists.page.locator, ("#digger-list", "#clearing-list", "#feed"))]
    for names in shown:
        expect(names).to_contain_text("Rude")

    operate(homeland, "rename", rude.player_id, "Polite")
    operate(homeland, "rename", id_of(ranks), "Guest")
    expect(ranks.page.locator("#own-name")).to_have_text("Guest")
    for names in shown:
        expect(names).to_contain_text("Polite")
    operate(homeland, "ban", rude.player_id)
    for names in shown:
        expect(names).not_to_contain_text("Polite")


def test_a_banned_player_is_offered_only_what_works(visit, homeland):
    game = visit(None, homeland, WIDTH)
    page, classic = game.page, Classic(game).open()
    player_id = page.request.get(f"{homeland.url}/api/players/me").json()["id"]
    operate(homeland, "rename", player_id, "Guest")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("#own-name")).to_have_text("Guest")

    operate(homeland, "ban", player_id)
    for address in ("/", "/?seed=1", EARTH):
        page.goto(homeland.url + address)
        expect(page.locator("#failure")).to_contain_text("banned")
        expect(page.get_by_role("link")).to_have_text(["Classic"])
    classic.fix_the_seed()
    page.get_by_role("link").click()
    expect(page.locator("#warning")).to_contain_text("unscored")
    classic.begin()


def test_a_new_season_is_explained_until_the_player_goes_on_and_so_is_a_link_from_the_old(visit, tmp_path):
    mine = Ground().take("mine")
    with homeland_server(tmp_path) as server:
        game = visit(None, server, WIDTH)
        page, card = game.page, game.page.locator("#new-season")
        page.clock.install()
        game.open(EARTH + fragment(24, *mine, WIDTH)).wait_for_cells().own_planet.move("flag", *mine)
        link = game.steady(lambda: page.url)
        operate(server, "new-season", *server.arguments[:2])
        expect(card).to_contain_text(f"You were number 1 of 1, with {FLAG_XP} XP.")
        page.route("**/earth-1/rank", lambda route: route.fulfill(json={"rank": 2, "players": 9, "xp": 70}), times=1)
        page.clock.fast_forward(20_000)
        expect(card).to_contain_text("You were number 2 of 9, with 70 XP.")  # As a crowd's last XP comes late.
        expect(card).to_be_visible()
        game.open(EARTH).wait_for_cells()
        expect(card).to_contain_text("Season 2 has begun")
        page.get_by_role("button", name="Play season 2").click()
        expect(card).to_be_hidden()
        for address in (EARTH, f"{EARTH}&season=9", f"{EARTH}&season=<b>"):
            game.open(address)
            expect(card).to_have_count(0)

        friend = visit(link.removeprefix(server.url), server, WIDTH, **PHONE).wait_for_cells()
        expect(friend.page.locator("#new-season")).to_contain_text("Season 1 is over This link was made in it.")
        expect(friend.page.locator("#new-season")).to_be_in_viewport(ratio=1)
        friend.page.get_by_role("button", name="See season 1").tap()
        expect(friend.page.locator("#map")).to_have_attribute("data-world", "earth-1")
        assert friend.camera()[1:] == pytest.approx([half + 0.5 for half in mine], abs=0.01)
