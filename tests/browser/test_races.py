"""The daily place and a district's race, played on the page."""

import re
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import expect

from harness.browser import PHONE, fragment, share_of
from harness.races import Racer, district_of
from terrasweep.codes import MAX_NUMBER
from terrasweep.protocol.classic import Setup
from tests.browser.classic import Classic
from tests.browser.layout import assert_labels_are_whole
from tests.browser.scenes import NOTE_CANVAS_TEXT

CLIPBOARD = ["clipboard-read", "clipboard-write"]
CHAMPIONS_COLOUR = (0xFF, 0xE9, 0xA0)
COME_BACK_TOMORROW = """() => {
    const tomorrow = Date.now() + 24 * 3600 * 1000;
    Date.now = () => tomorrow;
    document.dispatchEvent(new Event("visibilitychange"));
}"""
_CELLS_OFF_CENTRE = """([x, y, side]) => {
    const box = document.getElementById("scroller"), { scrollLeft, scrollTop } = box;
    box.scrollTo(x * side - box.clientWidth / 2, y * side - box.clientHeight / 2);
    return Math.hypot(box.scrollLeft - scrollLeft, box.scrollTop - scrollTop) / side;
}"""


class Race(Classic):
    def start(self, button="#start"):
        """Presses the button, and finds the game that it begins, with the mines that only the server's file has."""
        with self.page.expect_response(lambda response: response.request.method == "POST") as begun:
            self.page.click(button)
        (cookie,) = self.page.context.cookies()
        self._client.headers["Authorization"] = f"Bearer {cookie['value']}"
        game = begun.value.json()
        self.racer = Racer(self.game.server, client=self._client, game=game)
        self.setup = Setup(game["width"], game["height"], game["mines"])
        return self.ready()

    def dig(self, cell):
        self.page.evaluate(
            """([x, y, side]) => { const box = document.getElementById("scroller");
                box.scrollTo(x * side - box.clientWidth / 2, y * side - box.clientHeight / 2) }""",
            [*cell, self.side()],
        )
        self.game.pause()
        self.click(*cell)
        self.game.until(lambda: self.racer.look()["cells"][cell[1]][cell[0]] != 9)

    def finish_with_a_click(self):
        """A bot plays all but one number, as hundreds of clicks would take long."""
        last = next(cell for cell in self.racer.hidden(mined=False) if self.racer.needs_own_click(*cell))
        while others := [cell for cell in self.racer.hidden(mined=False) if cell != last]:
            self.racer.move("reveal", *others[0])
        self.dig(last)
        self.expect_status("won")

    def pasted(self):
        self.page.click("#copy-result")
        expect(self.page.locator("#toast")).to_contain_text("Copied")
        return self.page.evaluate("navigator.clipboard.readText()").split("\n")


def test_the_daily_is_played_pasted_and_kept_secret_from_the_friend(visit, server):
    race = Race(visit(None, permissions=CLIPBOARD)).open()
    page = race.page
    page.click("#go-daily")
    race.start()
    race.dig(race.racer.hidden(mined=True)[0])
    expect(page.locator("#game-title")).to_have_text("1 blast · +20 s")
    page.reload()
    race.ready().expect_status("playing")
    assert race.number("#timer") >= 20
    assert race.number("#mines-left") == race.setup.mines - 1
    race.finish_with_a_click()

    result = race.racer.result()
    expect(page.locator("#place-name")).to_have_text(result["place"]["name"])
    expect(page.locator("#finish-streak")).to_have_text("1 day")
    expect(page.locator("#leader-list li")).to_have_count(len(result["leaders"]))
    race.game.until(lambda: page.evaluate("document.querySelector('#locator img')?.naturalWidth"))
    title, facts, pace, link = race.pasted()
    assert re.fullmatch(rf"Terrasweep daily · \w+ {int(result['day'][8:])} \w+ {result['day'][:4]}", title)
    minutes, seconds = divmod(round(1000 * result["seconds"]) // 100, 600)
    time = f"{minutes}:{seconds / 10:04.1f}"
    assert re.fullmatch(rf"{time} · 1 blast · {result['rank']}\w\w of {result['players']}", facts)
    assert re.fullmatch("💥[🟩🟨]{9}", pace)

    expect(page.locator("#result-note")).to_contain_text("The next place comes in")
    page.evaluate(COME_BACK_TOMORROW)
    expect(page.locator("#go-onward")).to_have_attribute("href", "/daily")
    expect(page.locator("#result-note")).to_be_empty()

    page.click("#watch")
    expect(page.locator("#replay-board")).to_contain_text(result["place"]["name"])
    page.keyboard.press("End")
    race.expect_status("won")
    assert race.number("#timer") == int(result["seconds"])
    assert race.number("#result-bbbv") == race.racer.look()["bbbv"]

    on_phone = Race(visit(None, **PHONE))
    friend = on_phone.page
    friend.goto(page.url)
    expect(friend.locator("#challenge")).to_contain_text(f"cleared it in {time}")
    assert (friend.url, result["place"]["name"] in friend.content()) == (link, False)
    assert_labels_are_whole(friend)
    with friend.expect_request("**/api/daily"):
        friend.evaluate(COME_BACK_TOMORROW)
    on_phone.start()
    middle = np.argwhere(np.array(on_phone.racer.game["cells"]) <= MAX_NUMBER).mean(axis=0)[::-1] + 0.5
    assert friend.evaluate(_CELLS_OFF_CENTRE, [*middle, on_phone.side()]) < 0.1


def test_a_challenge_is_beaten_and_the_winner_is_on_the_map(visit, server):
    district, x, y = district_of(server, "Nauru")
    rival = Racer(server, district).finish(blasts=30)
    race = Race(visit(None, permissions=CLIPBOARD, reduced_motion="reduce"))
    page = race.page
    page.goto(f"{server.url}/race?challenge={rival.game['id']}")
    expect(page.locator("#challenge")).to_contain_text("cleared it in 10:")
    race.start().finish_with_a_click()
    expect(page.locator("#result-note")).to_contain_text(re.compile("You beat .* You are the fastest"))
    assert urlsplit(race.pasted()[-1])[2:4] == ("/race", f"challenge={race.racer.game['id']}")
    first = race.racer.mines
    assert race.start("#race-again").racer.mines.tolist() != first.tolist()
    race.expect_status("playing")

    page.add_init_script(NOTE_CANVAS_TEXT)
    page.clock.install()
    game = race.game.open("/" + fragment(4, x, y))
    game.until(lambda: share_of(game.picture()[330:355, 450:550], CHAMPIONS_COLOUR) > 0.3)
    race.racer.client.patch("/api/players/me", json={"name": "Renamed"}).raise_for_status()
    game.until(lambda: page.clock.fast_forward("01:00") or "♛ Renamed" in str(page.evaluate("painted")), seconds=5)
    game.look_at(24, x, y)
    game.wait_for_cells().click(x, y)
    expect(page.locator("#goal-name")).to_have_text(race.racer.game["race"]["place"]["name"])
    page.keyboard.press("g")
    expect(page.locator("#race-district")).to_have_attribute("href", f"/race?district={district}")
