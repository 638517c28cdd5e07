"""A first start, with no kernel compiled, beside the last release's."""

import os
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from benchmarks.last_release import RELEASE, release_environment
from benchmarks.page import CHROMIUM
from benchmarks.rows import Row, agree
from harness.browser import QUIET
from harness.server import SAHARA, Server, children_of
from harness.usage import shared_out_bytes

_HAS_A_PICTURE = """() => {
    const map = document.querySelector("#map");
    const copy = new OffscreenCanvas(64, 64).getContext("2d");
    if (map?.width) copy.drawImage(map, 0, 0, 64, 64);
    return new Set(new Uint32Array(copy.getImageData(0, 0, 64, 64).data.buffer)).size > 50;
}"""


class _Start(NamedTuple):
    until_shown: float
    until_dug: float
    peak_mb: float


def _watch_memory(pid: int, peaks: list[int], is_over: threading.Event) -> None:
    while not is_over.wait(0.25):
        with suppress(OSError):  # A compiler has just ended.
            peaks.append(sum(map(shared_out_bytes, [pid, *children_of(pid)])))


def _start(browser: Browser, environment: Mapping[str, str]) -> _Start:
    peaks, is_over = [0], threading.Event()
    with tempfile.TemporaryDirectory() as folder, browser.new_page() as page:
        start, cache = time.monotonic(), {"NUMBA_CACHE_DIR": f"{folder}/cache"}
        with Server(Path(folder, "data"), awaits_health=False, env={**environment, **cache}) as server:
            threading.Thread(target=_watch_memory, args=(server.process.pid, peaks, is_over), daemon=True).start()
            page.goto(server.url)
            page.wait_for_function(_HAS_A_PICTURE, polling=100)
            until_shown = time.monotonic() - start
            agree("the first dig", "revealed", server.planet(seed=7).move("reveal", *SAHARA))
            is_over.set()
            return _Start(until_shown, time.monotonic() - start, max(peaks) / 1e6)


def measure() -> Iterator[Row]:
    if CHROMIUM is None or (release := release_environment()) is None:
        yield Row("A first start", "s", None, RELEASE)
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        turns = [(_start(browser, os.environ), _start(browser, release)) for _ in range(3)]
    ours, theirs = (_Start(*(sorted(each)[1] for each in zip(*side, strict=True))) for side in zip(*turns, strict=True))
    yield Row("A first start, until the page shows", "s", ours.until_shown, RELEASE, theirs.until_shown, least_ratio=2)
    yield Row("A first start, until a dig is answered", "s", ours.until_dug, RELEASE, theirs.until_dug)
    yield Row("A first start, peak memory with its compilers", "MB", ours.peak_mb, most=600)
