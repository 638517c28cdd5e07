import pytest
from playwright.sync_api import sync_playwright

from terrasweep import World
from tests.support import programs
from tests.support.browser import EARTH_WIDTH, QUIET, Game
from tests.support.server import SAHARA


# Playwright runs an event loop in this thread, which must be gone before other tests start their own.
@pytest.fixture(scope="module")
def browser():
    path = programs.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def twin(earth):
    """The engine after the classic planet's first dig, to say what the page's moves should do."""
    world = World(earth, 7, 0.16)
    world.reveal(*SAHARA)
    world.step(10**6)
    return world


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor. No page may throw, or ask another host for anything."""
    games = []

    def visit(address, server=server, width=EARTH_WIDTH, **options):
        context = browser.new_context(**{"viewport": {"width": 1000, "height": 640}} | options)
        games.append(Game(context.new_page(), server, width))
        return games[-1] if address is None else games[-1].open(address)

    yield visit
    for game in games:
        game.page.context.close()
        assert game.problems == []
        assert all(url.startswith(game.server.url) for url in game.requests)
