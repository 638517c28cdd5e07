"""The lint holds the page to the oldest browsers, and all that names them agrees."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.programs import need, node

ROOT = Path(__file__).parents[2]
OLDEST = json.loads((ROOT / "package.json").read_text())["oldestBrowsers"]

REFUSED = [
    ("css", "a { color: light-dark(red, blue) }", "light-dark() is missing from Chrome 112, Safari 16.5"),
    ("css", ":root { --ink: light-dark(red, blue) }", "light-dark()"),
    ("css", "a { color: rgb(from red r g b) }", "rgb(from"),
    ("css", "a { text-wrap: balance }", "text-wrap"),
    ("css", "a { width: 2rcap }", "rcap"),
    ("css", "a { white-space-collapse: preserve }", "white-space-collapse"),
    ("css", "a { user-select: none }", "user-select is missing from Safari"),
    ("css", 'a::after { content: "*" / "best" }', "after / in content"),
    ("css", "a:popover-open { top: 0 }", ":popover-open"),
    ("css", "@starting-style { a { top: 0 } }", "@starting-style"),
    ("css", "@media (scripting: none) { a { top: 0 } }", "(scripting)"),
    ("css", "a { @media (width < 9px) { & i, b { top: 0 } } }", "cannot start with an element's name"),
    ("css", "a { & b { top: 0 } top: 1px }", "after a nested rule"),
    ("css", "a { @supports (top: 0) { top: 0 } }", "nested @supports"),
    ("css", "a::after { @media (width < 9px) { top: 0 } }", "pseudo-element"),
    ("js", "/[a--b]/v.test('');", "syntax is too new"),
    ("js", "{ using held = null; }", "syntax is too new"),
    ("js", "export const one = await 1;", "await outside a function"),
    ("js", "Promise.withResolvers();", "'withResolvers' does not exist"),
    ("js", "new Intl.Segmenter();", "Segmenter is missing from Firefox 121"),
    ("js", "Object.groupBy([], String);", "groupBy"),
    ("js", "new Set().union(new Set());", "union"),
    ("js", "new Map().keys().toArray();", "toArray"),
    ("js", "AbortSignal.any([]);", "any is missing"),
    ("js", "const { canParse } = URL;", "canParse"),
    ("js", "document.createElement('p').showPopover();", "showPopover"),
    ("js", "new Response().bytes();", "bytes"),
    ("js", "requestIdleCallback(() => {});", "requestIdleCallback"),
    ("js", "window.requestIdleCallback(() => {});", "requestIdleCallback"),
    ("js", "new Highlight();", "Highlight"),
    ("js", "addEventListener('scrollend', () => {});", "The event scrollend"),
    ("js", "document.body.focus({ focusVisible: true });", "The option focusVisible"),
    ("too-old.js", "const isOld = true;", "syntax is too new"),
]
ALLOWED = [
    (
        "css",
        'a:has(b) { content: "light-dark(/)"; cursor: pointer; .c & { inset: 0 } @media (width < 9px) { top: 0 } }',
    ),
    ("css", "a { -webkit-user-select: none; user-select: none }"),
    ("css", "@supports (text-wrap: balance) { a { text-wrap: balance } }"),
    ("css", "a {\n/* Optional: it only evens the lines. */\ntext-wrap: balance }"),
    ("js", "[1].findLast(Boolean); structuredClone(new OffscreenCanvas(1, 1).width);"),
    ("js", "const own = { showPopover() {}, union: 1 }; own.showPopover(); own.union++;"),
    ("js", "/** @type {(event: TouchEvent) => number} */ const count = (event) => event.touches.length;"),
    ("js", "navigator.vibrate?.(1);"),
]


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    """What the lint says of each sample. TypeScript refuses the built-ins that are newer than its `lib`."""
    need("Acorn", "install Node with npm, and run make lint", ROOT / "node_modules/.bin/acorn")
    top = tmp_path_factory.mktemp("page")
    shutil.copy(ROOT / "tsconfig.json", top)
    web = top / "src/terrasweep/web"
    web.mkdir(parents=True)
    names = {text: f"{number}.{ending}" for number, (ending, text, *_) in enumerate(REFUSED + ALLOWED)}
    for text, name in names.items():
        (web / name).write_text(text)
    said = ""
    for command in (ROOT / "node_modules/.bin/tsc",), (node(), ROOT / "scripts/browsers/check.js", web):
        result = subprocess.run(command, cwd=top, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert result.returncode != 0, result.stdout
        said += result.stdout
    return {text: "\n".join(re.findall(rf"/{name}\S+: (.*)", said)) for text, name in names.items()}


@pytest.mark.parametrize(("text", "fault"), [sample[1:] for sample in REFUSED])
def test_what_an_oldest_browser_lacks_is_refused(faults, text, fault):
    assert fault in faults[text]


@pytest.mark.parametrize("text", [text for _, text in ALLOWED])
def test_what_they_all_have_or_can_do_without_passes(faults, text):
    assert faults[text] == ""


@pytest.mark.parametrize("path", ["README.md", "src/terrasweep/web/kit/too-old.js"])
def test_players_are_told_the_versions_that_the_lint_holds(path):
    named = set(re.findall(r"(Chrome|Firefox|Safari) (\d+(?:\.\d+)?)", (ROOT / path).read_text()))
    assert named == {(browser.removesuffix("_ios").title(), version) for browser, version in OLDEST.items()}
