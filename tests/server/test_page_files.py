import gzip
import json
import mimetypes
import os
import re
import zlib
from pathlib import Path
from unittest import mock

import anyio
import httpx
import pytest
from starlette.applications import Starlette

from harness.programs import need, node
from terrasweep.server import page

ROOT = Path(__file__).parents[2]
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
PRELOAD = re.compile(r'<link rel="modulepreload" href="([^"]+)">')
ADDED = re.compile(r'<meta property="og:.*(?=</head>)')
CHANGED_SCRIPTS = """
    const options = { ecmaVersion: "latest", sourceType: "module", locations: true };
    const codeOf = (text) =>
        [...require("acorn").tokenizer(text, options)]
            .map(({ loc, start, end }) => [loc.start.line, text.slice(start, end)]);
    for (const [name, [written, sent]] of Object.entries(JSON.parse(fs.readFileSync(0, "utf8")))) {
        if (!util.isDeepStrictEqual(codeOf(written), codeOf(sent))) console.log(name);
    }
"""

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _no_previews(monkeypatch):
    """They need a whole server, as the mark of a map that is not Earth does."""
    monkeypatch.setattr(page, "_marked", lambda _request, content: content)
    monkeypatch.setattr(page, "tags_for", mock.AsyncMock(return_value='<meta property="og:type">'))


def browser_of(routes):
    return httpx.AsyncClient(transport=httpx.ASGITransport(Starlette(routes=routes)), base_url="http://page")


async def test_every_file_has_its_type_whatever_the_system_says(monkeypatch):
    mimetypes.init()
    for suffix in TYPES:
        monkeypatch.setitem(mimetypes.types_map, suffix, "application/x-wrong")
    served = [file for file in page._WEB.rglob("*.*") if not file.name.endswith(".d.ts")]
    files = {f"/page/{file.relative_to(page._WEB).as_posix()}": file for file in served}
    async with browser_of(page.ROUTES) as browser:
        for path, file in (files | {"/": page._WEB / "index.html", "/classic": page._WEB / "classic.html"}).items():
            response = await browser.get(path)
            content = ADDED.sub("", response.text).encode() if path not in files else response.content
            assert response.headers["content-type"] == TYPES[file.suffix]
            assert file.suffix == ".js" or content == file.read_bytes()


async def test_a_script_travels_without_its_comments_and_with_the_same_code_on_each_line():
    need("Acorn", "install Node with npm, and run make lint", ROOT / "node_modules/.bin/acorn")
    async with browser_of(page.ROUTES) as browser:
        scripts = {
            name: (file.read_text("utf-8"), (await browser.get(f"/page/{name}")).text)
            for name, file in page._FILES.items()
            if file.suffix == ".js"
        }
    changed = await anyio.run_process([node(), "-e", CHANGED_SCRIPTS], input=json.dumps(scripts).encode(), cwd=ROOT)
    assert changed.stdout == b""
    written, sent = (sum(map(len, texts)) for texts in zip(*scripts.values(), strict=True))
    assert sent < 0.8 * written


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
        (tmp_path / "main.js").write_text(text * 100)
        os.utime(tmp_path / "main.js", (0, 0))

    monkeypatch.setitem(page._FILES, "planet/main.js", tmp_path / "main.js")
    async with browser_of(page.ROUTES) as browser:
        save("before")
        tag = (await browser.get("/page/planet/main.js")).headers["etag"]
        for held in (tag, f'"other", {tag}', "*"):
            kept = await browser.get("/page/planet/main.js", headers={"If-None-Match": held})
            assert (kept.status_code, kept.content, kept.headers["etag"]) == (304, b"", tag)
        save("edited")
        assert (await browser.get("/page/planet/main.js", headers={"If-None-Match": tag})).text == "edited" * 100


async def test_a_folder_s_sheet_is_all_its_css_with_the_base_first():
    async with browser_of(page.ROUTES) as browser:
        for folder, first in {"kit": "base.css", "planet": "shell.css", "classic": "page.css"}.items():
            sheet = await browser.get(f"/page/{folder}.css")
            parts = [file.read_bytes() for file in (page._WEB / folder).rglob("*.css")]
            assert (sheet.headers["content-type"], len(sheet.content)) == (TYPES[".css"], sum(map(len, parts)))
            assert all(part in sheet.content for part in parts)
            assert sheet.content.startswith((page._WEB / folder / first).read_bytes())
            # Joining moves a file to another address, from which a relative one would lead elsewhere.
            for address in re.findall(r"""url\(["']?([^"')]+)""", sheet.text):
                assert address.startswith("/page/")
                assert (await browser.get(address)).status_code == 200
        for name in ("fonts.css", "index.html.css", "missing.css", "kit/ui.css"):
            assert (await browser.get(f"/page/{name}")).status_code == 404


async def test_an_edit_to_any_part_of_a_sheet_shows_at_once(tmp_path, monkeypatch):
    parts = [tmp_path / "first.css", tmp_path / "second.css"]
    for part in parts:
        part.write_text("a {}")
    monkeypatch.setitem(page._SHEETS, "kit.css", parts)
    async with browser_of(page.ROUTES) as browser:
        held = {"If-None-Match": (await browser.get("/page/kit.css")).headers["etag"]}
        assert (await browser.get("/page/kit.css", headers=held)).status_code == 304
        parts[1].write_text("b {}")
        assert (await browser.get("/page/kit.css", headers=held)).text == "a {}b {}"


async def test_a_page_preloads_its_static_imports_once_each_and_nothing_else(tmp_path, monkeypatch):
    files = {
        "game.html": "<head></head>",
        "game/main.js": """
/** @import { Type } from "./types.js" */
import {
  a,
  b as c,
} from "./near.js";
import * as all from "../lib/all.js";
import "./deleted.js";
const later = () => import("./lazy.js");
""",
        "game/near.js": 'import "./main.js";\nexport { far } from "../lib/far.js";',
        "lib/all.js": 'import { far } from "./far.js";',
    } | dict.fromkeys(["game/types.js", "game/lazy.js", "lib/far.js"], "")
    for number, (name, text) in enumerate(files.items()):
        monkeypatch.setitem(page._FILES, name, tmp_path / str(number))
        page._FILES[name].write_text(text)
    async with browser_of([page._page("/", "game.html", "game/main.js")]) as browser:
        preloads = PRELOAD.findall((await browser.get("/")).text)
    assert preloads == ["/page/game/near.js", "/page/lib/all.js", "/page/lib/far.js"]
