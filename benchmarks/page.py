"""The page in Chromium: the cost of a frame, idleness, transfer and memory."""

import bisect
import json
import math
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Request, sync_playwright

from benchmarks.rows import MIB, Row, agree, percentile
from harness.browser import PHONE, QUIET, Game, camera_of, fragment
from harness.live import live
from harness.programs import CHROMIUM_NAMES
from harness.server import SAHARA, Planet, Server

CHROMIUM = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
ZOOMS = {"overview": 0.3, "mid": 3, "close": 8}
"""For mid and close, the zoom at which they have the most cells to show."""
_SCRIPT_EVENTS = {"FunctionCall", "RunMicrotasks", "EvaluateScript", "FireAnimationFrame", "TimerFire"}
_TASK_EVENTS = {"ThreadControllerImpl::RunTask"}
"""Besides script, these hold the layout and, with no GPU, the drawing of the canvas's pixels."""
_DESKTOP = {"viewport": {"width": 1920, "height": 1080}}
_PAN_PIXELS_A_SECOND = 900
_DOUBLINGS_A_SECOND = 2
_ZOOM_A_WHEEL_PIXEL = 0.0016
_ZOOMED = {"overview": (0.1, 2.9, 3), "mid": (2.6, 7.9, 1), "close": (7, 43, 2)}
"""From which zoom to which, and in how many strokes. Mid and close begin in the painter before."""
_CROWDED_WITH_NAMES = (13_100, 2_860)
"""On the Rhine."""
_THRONG = 60

Point = tuple[float, float]

_COUNT_ORDERS = """
    window.orders = new Map();
    const { postMessage } = Worker.prototype, heard = new WeakSet();
    Worker.prototype.postMessage = function (order) {
        if (!heard.has(this)) this.addEventListener("message", ({ data }) => orders.delete(data.id));
        heard.add(this);
        if ("id" in order) orders.set(order.id, order.kind);
        postMessage.call(this, order);
    };
"""
"""Keeps the kinds of the orders that the workers have yet to fill."""
_COUNT_PICTURES = """
    window.pictureBytes = 0;
    const bytesOf = (picture) => (picture instanceof ImageBitmap ? 4 * picture.width * picture.height : 0);
    const held = new WeakSet();
    window.Worker = class extends Worker {
        constructor(...options) {
            super(...options);
            this.addEventListener("message", ({ data: { result } }) => {
                for (const picture of [result, result?.whole, result?.lines, result?.lettering].filter(bytesOf)) {
                    held.add(picture);
                    pictureBytes += bytesOf(picture);
                }
            });
        }
    };
    const close = ImageBitmap.prototype.close;
    ImageBitmap.prototype.close = function () {
        if (held.delete(this)) pictureBytes -= bytesOf(this);
        close.call(this);
    };
"""


@contextmanager
def _visit(browser: Browser, server: Server, options: dict[str, Any] = _DESKTOP) -> Iterator[Game]:
    with browser.new_context(**options) as context:
        game = Game(context.new_page(), server, has_probe=False)
        yield game
        agree("errors in the page", [], game.problems)


def _until_quiet(game: Game) -> None:
    """Waits for half a second with no new request."""
    before = None
    while before != (before := len(game.requests)):
        game.page.wait_for_timeout(500)


def _trace(browser: Browser, game: Game, action: Callable[[], None], *more_categories: str) -> list[dict[str, Any]]:
    browser.start_tracing(page=game.page, categories=["devtools.timeline", "v8.execute", *more_categories])
    action()
    return [event for event in json.loads(browser.stop_tracing())["traceEvents"] if "dur" in event]


def _ms_a_frame(events: list[dict[str, Any]], names: set[str]) -> list[list[float]]:
    """The time in some kinds of event on the page's thread, between one frame and the next.

    Gives the thread's own time, and the time on the clock, which counts its waits for a core too.
    """
    paints = sorted((event for event in events if event["name"] == "FireAnimationFrame"), key=lambda event: event["ts"])
    ends = [paint["ts"] + paint["dur"] for paint in paints]
    counted = [event for event in events if event["name"] in names and event["tid"] == paints[0]["tid"]]
    frames, counted_until = np.zeros((len(ends) + 1, 2)), 0
    for event in sorted(counted, key=lambda event: (event["ts"], -event["dur"])):
        if event["ts"] >= counted_until:
            counted_until = event["ts"] + event["dur"]
            frames[bisect.bisect_right(ends, event["ts"])] += event.get("tdur", event["dur"]), event["dur"]
    return (frames[:-1] / 1000).tolist()


def _script_ms_a_frame(browser: Browser, game: Game, action: Callable[[], None]) -> list[list[float]]:
    """From Chromium's trace: all script, handlers included."""
    return _ms_a_frame(_trace(browser, game, action), _SCRIPT_EVENTS)


def _circle(middle: Point, radius: float, steps: int) -> list[Point]:
    """Where a pan's hand is at each frame."""
    angles = (step * _PAN_PIXELS_A_SECOND / 60 / radius for step in range(steps))
    return [(middle[0] + radius * math.cos(angle), middle[1] + radius * math.sin(angle)) for angle in angles]


def _drag_in_circles(game: Game, steps: int = 240) -> None:
    mouse, points = game.page.mouse, _circle((960, 540), 400, steps)
    mouse.move(*points[0])
    mouse.down()
    for point in points:
        mouse.move(*point)
    mouse.up()


def _turn_the_wheel(game: Game, factor: float) -> None:
    steps = _steps_of(factor)
    game.page.mouse.move(1160, 440)
    for _ in range(steps):
        game.page.mouse.wheel(0, -math.log(factor) / steps / _ZOOM_A_WHEEL_PIXEL)


def _steps_of(factor: float) -> int:
    return round(abs(math.log2(factor)) * 60 / _DOUBLINGS_A_SECOND)


def _touch(game: Game, path: list[list[Point]]) -> None:
    """Fingers come down, move through the points of each frame, and lift."""
    tools = game.page.context.new_cdp_session(game.page)
    kinds = ["touchStart", *["touchMove"] * (len(path) - 1), "touchEnd"]
    for kind, points in zip(kinds, [*path, []], strict=True):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def _swipe_in_circles(game: Game, steps: int) -> None:
    _touch(game, [[point] for point in _circle((180, 370), 120, steps)])


def _pinch(game: Game, factor: float) -> None:
    gaps = np.geomspace(1, factor, _steps_of(factor) + 1) * 240 / max(factor, 1)
    _touch(game, [[(180 - gap / 2, 340), (180 + gap / 2, 340)] for gap in gaps])


@dataclass(frozen=True)
class _Screen:
    name: str
    options: dict[str, Any]
    slowdown: int
    pan: Callable[[Game, int], None]
    zoom: Callable[[Game, float], None]


_SCREENS = (
    _Screen("1920×1080", _DESKTOP, 1, _drag_in_circles, _turn_the_wheel),
    _Screen("a slow phone", PHONE | {"device_scale_factor": 3}, 4, _swipe_in_circles, _pinch),
)


def frames_of(browser: Browser, server: Server, flooded: Planet, lod: str) -> Iterator[tuple[str, list[list[float]]]]:
    """The script's time in each frame, while panning and in a flood. The page is idle between two short samples."""

    def look_at(game: Game, planet: Planet) -> None:
        game.open(f"/?world={planet.id}{fragment(ZOOMS[lod], *SAHARA)}")
        _until_quiet(game)
        agree("the painter", lod, game.page.get_attribute("#map", "data-lod"))

    def flood(planet: Planet) -> None:
        planet.move("reveal", *SAHARA)
        planet.settled()

    with _visit(browser, server) as game:
        look_at(game, flooded)
        yield "panning", _script_ms_a_frame(browser, game, lambda: _drag_in_circles(game))
        # A flood is soon past a close view, which then paints nothing, so it takes several to fill a sample.
        for _ in range(2 if lod == "overview" else 3):
            planet = server.planet(seed=7, density=0.05 if lod == "overview" else 0.09)
            look_at(game, planet)
            yield "in a flood", _script_ms_a_frame(browser, game, lambda planet=planet: flood(planet))


def _frames(browser: Browser, server: Server, flooded: Planet, lod: str) -> Iterator[Row]:
    samples: dict[str, list[list[float]]] = defaultdict(list)
    for activity, frames in frames_of(browser, server, flooded, lod):
        samples[activity] += frames
    for activity, frames in samples.items():
        own, on_the_clock = (percentile(each, 95) for each in zip(*frames, strict=True))
        yield Row(f"Script a frame, p95: {lod}, {activity}", "ms", own, most=4)
        yield Row("  the same with waits for a core", "ms", on_the_clock)


def _zooming(browser: Browser, server: Server, flooded: Planet, screen: _Screen, lod: str) -> Iterator[Row]:
    """A pan, and then a zoom in and out. It rests after each stroke, so the frames that sharpen it count too."""
    least, most, strokes = _ZOOMED[lod]
    factor = (most / least) ** (1 / strokes)

    def zoom_in_and_out() -> None:
        for stroke, end in ((factor, most), (1 / factor, least)):
            for _ in range(strokes):
                screen.zoom(game, stroke)
                game.page.wait_for_timeout(300 * screen.slowdown)
            game.until(lambda end=end: 0.8 < camera_of(game.page.evaluate("location.hash"))[0] / end < 1.2)

    turns = {"pan": (ZOOMS[lod], lambda: screen.pan(game, 180)), "zoom": (least, zoom_in_and_out)}
    cost: dict[tuple[str, str], float] = {}
    with _visit(browser, server, screen.options) as game:
        game.open(f"/?world={flooded.id}{fragment(ZOOMS[lod], *_CROWDED_WITH_NAMES)}")
        tools = game.page.context.new_cdp_session(game.page)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": screen.slowdown})
        for activity, (zoom, action) in turns.items():
            game.look_at(zoom, *_CROWDED_WITH_NAMES)
            _until_quiet(game)
            events = _trace(browser, game, action, "toplevel")
            for kind, names in (("script", _SCRIPT_EVENTS), ("all", _TASK_EVENTS)):
                cost[activity, kind] = percentile([own for own, _ in _ms_a_frame(events, names)], 95)
    ratios = {kind: cost["zoom", kind] / cost["pan", kind] for kind in ("script", "all")}
    yield Row(f"A zoom's script a frame, times a pan's: {lod}, {screen.name}", "×", ratios["script"], most=2)
    yield Row("  the zoom's p95", "ms", cost["zoom", "script"])
    yield Row("  the ratio with all the thread's work", "×", ratios["all"], most=2)


def _among_a_throng(browser: Browser, server: Server) -> Iterator[Row]:
    """On the shared Earth, others in view point five times a second, and a fifth of the time they dig."""
    chance = np.random.default_rng(7)
    with _visit(browser, server) as game, ExitStack() as stack:
        _until_quiet(game.open(f"/?world=earth{fragment(20, *SAHARA)}"))
        others = [stack.enter_context(live(server.player(), "earth")) for _ in range(_THRONG)]

        def mill_about() -> None:
            for _ in range(25):
                for other in others:
                    x, y = (SAHARA + chance.integers((-45, -25), (45, 25))).tolist()
                    if chance.random() < 0.2:
                        other.send("move", op="reveal", x=x, y=y)
                    else:
                        other.send("cursor", x=x, y=y)
                game.page.wait_for_timeout(200)

        frames = _script_ms_a_frame(browser, game, mill_about)
        agree("the number online", str(_THRONG + 1), game.page.inner_text("#online-count"))
    yield Row(f"Script a frame, p95: among {_THRONG} players", "ms", percentile([own for own, _ in frames], 95), most=4)


def _first_picture_and_idling(browser: Browser, server: Server) -> Iterator[Row]:
    with _visit(browser, server) as game:
        finished: list[Request] = []
        game.page.on("requestfinished", lambda request: finished.append(request))
        game.page.add_init_script(_COUNT_ORDERS)
        _until_quiet(game.open("/"))
        # On a busy machine the names are still being drawn after the last request, and then they fade in.
        game.until(lambda: game.page.evaluate("orders.size === 0"))
        _until_quiet(game)
        agree("requests left unmeasured", set(), set(game.requests) - {request.url for request in finished})
        sizes = [request.sizes() for request in finished]
        transferred = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
        yield Row("Transfer for the first picture of Earth", "KB", transferred / 1000, most=450)
        game.count_frames()
        requests = len(game.requests)
        game.page.wait_for_timeout(3000)
        yield Row(
            "Frames and requests of an idle page",
            "",
            game.page.evaluate("framesAsked") + len(game.requests) - requests,
            most=0,
        )


def _long_pan(browser: Browser, server: Server, flooded: Planet) -> Iterator[Row]:
    """Covers the ground of ten minutes' panning in strides of most of a screen, through all three painters."""
    stride, zooms = 1500, [0.8, 3, 1.5, 8]
    strides = 600 * _PAN_PIXELS_A_SECOND // stride
    with _visit(browser, server) as game:
        game.page.add_init_script(_COUNT_ORDERS + _COUNT_PICTURES)
        game.open(f"/?world={flooded.id}")
        tools = game.page.context.new_cdp_session(game.page)
        x, held = 0.0, []
        for step in range(1, strides + 1):
            zoom = zooms[step // 15 % len(zooms)]
            x += stride / zoom
            game.look_at(zoom, x, 2000 + 10 * step)
            game.page.wait_for_timeout(70)
            if step <= strides // 3:
                # A real pan fills the pictures' cache early. Strides that outran them would fill it late, like a leak.
                game.until(lambda: game.page.evaluate("![...orders.values()].includes('picture')"))
            if step % 15 == 14:
                _until_quiet(game)
                tools.send("HeapProfiler.collectGarbage")
                heap = tools.send("Runtime.getHeapUsage")
                held.append(heap["usedSize"] + heap["backingStorageSize"] + game.page.evaluate("pictureBytes"))
    # Both are in the close view, so that the number of tiles on the screen makes no difference.
    first, last = held[len(held) // 3 - 1], held[-1]
    yield Row("Heap and tiles, most in ten minutes' panning", "MiB", max(held) / MIB)
    yield Row("Their growth after the first third", "MiB", (last - first) / MIB, most=2)


def flooded_planet(server: Server) -> Planet:
    planet = server.planet(seed=7, density=0.05)
    planet.move("reveal", *SAHARA)
    planet.settled()
    return planet


def measure() -> Iterator[Row]:
    if CHROMIUM is None:
        yield Row("The page in Chromium", "", None)
        return
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        flooded = flooded_planet(server)
        for lod in ZOOMS:
            yield from _frames(browser, server, flooded, lod)
        for screen in _SCREENS:
            for lod in ZOOMS:
                yield from _zooming(browser, server, flooded, screen, lod)
        yield from _among_a_throng(browser, server)
        yield from _first_picture_and_idling(browser, server)
        yield from _long_pan(browser, server, flooded)
