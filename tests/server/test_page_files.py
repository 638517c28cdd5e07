import gzip
import mimetypes
import os
import zlib
from unittest import mock

import httpx
import pytest
from starlette.applications import Starlette

from terrasweep.server import page

TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


def browser_of(routes):
    return httpx.AsyncClient(transport=httpx.ASGITransport(Starlette(routes=routes)), base_url="http://page")


async def test_every_file_has_its_type_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "application/x-wrong")
    files = {f"/page/{file.relative_to(page._WEB).as_posix()}": file for file in page._WEB.rglob("*.*")}
    async with browser_of(page.ROUTES) as browser:
        for path, file in (files | {"/": page._WEB / "index.html", "/classic": page._WEB / "classic.html"}).items():
            response = await browser.get(path)
            assert (response.headers["content-type"], response.content) == (TYPES[file.suffix], file.read_bytes())


async def test_a_file_is_gzipped_once_and_only_for_those_who_take_gzip():
    async with browser_of(page.ROUTES) as browser:
        first = await browser.get("/page/planet/main.js")
        with mock.patch.object(gzip, "compress") as at_once, mock.patch.object(zlib, "compressobj") as in_pieces:
            at_once.side_effect = in_pieces.side_effect = AssertionError("gzipped again")
            for accepted, encoding in {
                "br, gzip": "gzip",
                "gzip;q=0.5": "gzip",
                "gzip;q=0, br": None,
                "": None,
            }.items():
                again = await browser.get("/page/planet/main.js", headers={"Accept-Encoding": accepted})
                assert (again.headers.get("content-encoding"), again.content) == (encoding, first.content)
                assert again.headers["vary"] == "Accept-Encoding"


async def test_a_file_is_sent_again_only_once_it_is_edited_even_if_its_size_and_time_stay(tmp_path, monkeypatch):
    def save(text):
        (tmp_path / "planet/main.js").write_text(text * 100)
        os.utime(tmp_path / "planet/main.js", (0, 0))

    monkeypatch.setitem(page._FILES, "planet/main.js", tmp_path / "main.js")
    async with browser_of(page.ROUTES) as browser:
        save("before")
        tag = (await browser.get("/page/planet/main.js")).headers["etag"]
        for held in (tag, f'"other", {tag}', "*"):
            kept = await browser.get("/page/planet/main.js", headers={"If-None-Match": held})
            assert (kept.status_code, kept.content, kept.headers["etag"]) == (304, b"", tag)
        save("edited")
        assert (await browser.get("/page/planet/main.js", headers={"If-None-Match": tag})).text == "edited" * 100
