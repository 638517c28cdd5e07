"""A map of one's own, from a file of states to a cleared one."""

import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect
from shapely import box

from harness.atlases import cells_of_country
from harness.browser import PHONE
from harness.maps import feature, saved
from harness.server import Server
from terrasweep import LandMask, cli
from tests.browser.layout import assert_hud_fits
from tests.browser.test_districts import SEEDED, dig_all_but_one

MAPS = Path(__file__).parents[2] / "docs" / "maps.md"
STATES = {
    "Kansas": box(-96, 38, -94.61, 40),
    "Missouri": box(-94.61, 38, -93, 40),
    "Iowa <i>": box(-96, 40, -95.6, 40.3),
}
CREDIT = "© <b>Us</b> & them"


def test_the_three_commands_of_the_docs_make_states_the_goals_and_a_player_clears_one(visit, tmp_path, monkeypatch):
    install, build, serve = map(shlex.split, re.search(r"```sh\n(.*?)\n```", MAPS.read_text(), re.S)[1].splitlines())
    assert (install[:2], build[:2], serve[:2]) == (
        ["pip", "install"],
        ["terrasweep", "build-land"],
        ["terrasweep", "serve"],
    )
    # The real states take a quarter of a minute, so three small ones stand in.
    features = [feature(shape, name=name, adm0_a3="USA") for name, shape in STATES.items()]
    file = saved(tmp_path / "states.json", {"type": "FeatureCollection", "features": features})
    build[build.index("--regions") + 1], build[build.index("--target-cells") + 1] = str(file), "6000"
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="0"):
        cli.main([*build[1:], "--credit", CREDIT])
    land = LandMask.load(serve[-1])

    with Server(tmp_path / "data", *serve[2:]) as server:
        game = visit(SEEDED, server, land.width, reduced_motion="reduce", **PHONE)
        page, planet = game.page, game.own_planet
        assert list(planet.countries()) == ["iowa-i", "kansas", "missouri"]
        expect(page).to_have_title("United States · Terrasweep")
        expect(page.locator("#credit")).to_have_text(f"United States · {CREDIT}")
        homes = planet.client.get(f"/page/worlds/{planet.id}/homes?zone=Asia/Tokyo").json()
        assert (homes[0]["name"], homes[0]["country"]) == ("Kansas City", "missouri")
        expect(page.locator("#goal-detail")).to_have_text("0 of 3 regions cleared")
        assert_hud_fits(page)

        page.tap("#open-countries")
        page.fill("#place-search", "topeka kansas")
        expect(page.locator("#place-results li")).to_have_text(re.compile(r"Topeka\s*Kansas"))
        page.fill("#place-search", "iowa")
        page.tap("#place-results li:has-text('Region')")
        expect(page.locator("#goal-name")).to_have_text("Iowa <i>")
        cells = cells_of_country(land, "iowa-i")
        assert planet.move("land", *cells[len(cells) // 2]) == "revealed"
        last = dig_all_but_one(planet, cells)
        game.look_at(24, *last)
        page.touchscreen.tap(*game.point_of(*last))
        expect(page.locator("#celebration[data-size=country]")).to_contain_text(
            re.compile("Iowa <i>.*1 of 3 regions", re.S)
        )
        assert [row["cleared"] for row in planet.countries().values()] == [True, False, False]

        page.tap("#open-goal")
        expect(page.locator("#steps li strong").last).to_have_text("United States")
        page.goto(f"{server.url}/?world={planet.id}&timelapse")
        expect(page.locator("#ending-credit")).to_have_text(f"United States · {CREDIT}")
        expect(page.locator("#ending-card")).to_be_in_viewport(ratio=1)
        for address in ("", "/?world=earth", "/classic"):
            if address:
                page.goto(server.url + address)
                page.wait_for_selector("#go-shared", state="attached")
            words = page.evaluate("""[document.body.textContent, ...[...document.querySelectorAll("*")]
                .flatMap((each) => [each.title, each.ariaLabel, each.placeholder, each.content])].join(" ")""")
            assert re.findall(r".{,20}(?:(?<!Natural )Earth|(?<!Rough )[Cc]ountr).{,20}", words) == []

        tilejson = planet.client.get(f"/xyz/{planet.id}/tilejson.json").json()
        assert tilejson["name"] == "United States"
        assert tilejson["attribution"] == "Terrasweep | © &lt;b&gt;Us&lt;/b&gt; &amp; them"
        page.goto("about:blank")
