import pytest
from playwright.sync_api import expect, sync_playwright

from harness import programs
from harness.browser import EARTH_WIDTH, QUIET, Game
from harness.homeland import Ground, homeland_server
from harness.server import SAHARA
from terrasweep import World

_UNUSED_FEATURES = [
    # Each window would draw its address bar in a renderer of its own, for a quarter of a short test's CPU time.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI",
    "SpareRendererForSitePerProcess",
    # This list replaces Playwright's, of which these keep the browser predictable and off the network.
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,PaintHolding,LensOverlay",
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch",
]
_RARE_AUDIO = "--audio-buffer-size=8192"
"""Once a page has made a sound, two threads wake for each buffer, even of silence."""
_VIEWPORT = {"width": 1000, "height": 640}

expect.set_options(timeout=20_000)


def _leave(game):
    """No page may throw, or ask another host for anything."""
    game.page.context.close()
    assert game.problems == []
    assert all(url.startswith(game.server.url) for url in game.requests)


# Playwright runs an event loop in this thread, which must be gone before other tests start their own.
@pytest.fixture(scope="module")
def browser():
    path = programs.cheapest_chromium()
    with sync_playwright() as playwright:
        flags = [*QUIET, _RARE_AUDIO, f"--disable-features={','.join(_UNUSED_FEATURES)}"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="module")
def homeland(tmp_path_factory):
    """One for each file, as pages show all that others have done there."""
    with homeland_server(tmp_path_factory.mktemp("homeland")) as running:
        yield running


@pytest.fixture(scope="module")
def ground():
    return Ground()


@pytest.fixture
def twin(earth):
    """The engine after the classic planet's first dig, to say what the page's moves should do."""
    world = World(earth, 7, 0.16)
    world.reveal(*SAHARA)
    world.step(10**6)
    return world


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor."""
    games = []

    def visit(address, server=server, width=EARTH_WIDTH, **options):
        context = browser.new_context(**{"viewport": _VIEWPORT} | options)
        games.append(Game(context.new_page(), server, width))
        return games[-1] if address is None else games[-1].open(address)

    yield visit
    for game in games:
        _leave(game)


@pytest.fixture(scope="module")
def _sightseer(browser, server):
    game = Game(browser.new_context(viewport=_VIEWPORT).new_page(), server)
    yield game.open("/#1/0/0").wait_for_cells()
    _leave(game)


@pytest.fixture
def look(_sightseer):
    """Turns to a cell on an untouched planet. Tests that only look share the page, as opening one costs the most."""

    def look(zoom, x, y, motion="no-preference"):
        _sightseer.page.emulate_media(reduced_motion=motion)
        _sightseer.page.keyboard.press("Escape")  # An earlier test may have left the cell cursor out.
        _sightseer.look_at(zoom, x, y)
        _sightseer.camera()
        return _sightseer

    return look
