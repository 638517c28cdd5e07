import pytest
from playwright.sync_api import sync_playwright

from tests.support import programs
from tests.support.browser import QUIET, Game


# Playwright runs an event loop in this thread, which must be gone before other tests start their own.
@pytest.fixture(scope="module")
def browser():
    path = programs.chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor. No page may throw, or ask another host for anything."""
    games = []

    def visit(address, server=server, **options):
        context = browser.new_context(**{"viewport": {"width": 1000, "height": 640}} | options)
        games.append(Game(context.new_page(), server))
        return games[-1] if address is None else games[-1].open(address)

    yield visit
    for game in games:
        game.page.context.close()
        assert game.problems == []
        assert all(url.startswith(game.server.url) for url in game.requests)
