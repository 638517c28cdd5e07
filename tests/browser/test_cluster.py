"""Two pages on different nodes."""

from playwright.sync_api import expect

from harness.browser import fragment
from harness.cluster import homeland_cluster
from harness.homeland import WHOLE, Ground
from terrasweep.codes import FLAGGED

WIDTH = WHOLE[2]
PAST_A_RECOVERY_MS = 30_000


def east_of_the_cursor(game):
    """What the page holds there, as it tells a screen reader."""
    game.page.focus("#map")
    game.page.keyboard.press("r")
    return game.page.locator("#speech p").last.text_content().lower().partition(". east ")[2].partition(".")[0]


def stand_west_of_hidden(game, x, y):
    game.look_at(24, x - 1, y)
    game.camera()
    game.page.focus("#map")
    game.page.keyboard.press("Escape")
    game.until(lambda: east_of_the_cursor(game) == "hidden")


def test_pages_on_different_nodes_see_each_others_digs_and_play_through_an_outage(visit, postgres, nats, tmp_path):
    ground = Ground()
    with homeland_cluster(postgres, nats, tmp_path) as cluster:
        ada, bob = (visit("/?world=earth" + fragment(24, 60, 60, WIDTH), node, WIDTH) for node in cluster.nodes)
        for game in (ada, bob):
            game.wait_for_cells().own_planet.move("reveal", *ground.take("zero", 2))  # Ends their free drops.
            expect(game.page.locator("#online-count")).to_have_text("2")
        for digger, watcher in ((ada, bob), (bob, ada)):
            x, y = ground.take("number")
            for game in (digger, watcher):
                stand_west_of_hidden(game, x, y)
            digger.click(x, y)
            watcher.until(lambda watcher=watcher, cell=(y, x): east_of_the_cursor(watcher) == str(ground.numbers[cell]))

        expect(bob.page.locator("#hint")).to_contain_text("A wrong flag costs")  # Or his first one is held back.
        mine = ground.take("mine")
        stand_west_of_hidden(bob, *mine)
        postgres.stop()
        try:
            bob.click(*mine, button="right")
            expect(bob.page.locator("#connection")).to_contain_text("cannot save just now")
        finally:
            postgres.start()
        expect(bob.page.locator("#connection")).to_be_hidden(timeout=PAST_A_RECOVERY_MS)
        assert ada.planet.cells(*mine, 1, 1) == FLAGGED
