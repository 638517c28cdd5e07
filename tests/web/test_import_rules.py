"""The lint holds the direction of the page's imports."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from harness.programs import need

ROOT = Path(__file__).parents[2]
IMPORT = 'import "{}";'


@pytest.fixture
def web(tmp_path):
    """An empty page under the project's rules."""
    shutil.copy(ROOT / "biome.json", tmp_path)
    for folder in ("kit", "classic"):
        (tmp_path / "src/terrasweep/web" / folder).mkdir(parents=True)
    return tmp_path / "src/terrasweep/web"


def write(web, name, text):
    (web / name).parent.mkdir(parents=True, exist_ok=True)
    (web / name).write_text(text)


def faults_in(web, rule):
    """The files in which Biome finds that rule broken."""
    biome = need("Biome", "install Node with npm, and run make lint", ROOT / "node_modules/.bin/biome")
    command = [biome, "lint", "--reporter=github", "--max-diagnostics=none"]
    result = subprocess.run(command, cwd=web.parents[2], capture_output=True, text=True)
    assert result.returncode == 1, result.stdout + result.stderr
    return set(re.findall(rf"::error title=lint/\w+/{rule},file=.*?src/terrasweep/web/([^,]+)", result.stdout))


def test_an_import_against_the_layers_fails_and_one_along_them_passes(web):
    wrong = [
        ("kit", "../planet/main.js"),
        ("kit/ui", "../../classic/game/match.js"),
        ("classic/game", "../../planet/state/api.js"),
        ("planet", "../classic/api.js"),
        ("planet/state", "../../classic/api.js"),
        ("planet/state", "../map/camera.js"),
        ("planet/state", "../shell.js"),
        ("planet/map", "../input/cursor.js"),
        ("planet/input", "../features/goal/goal.js"),
        ("planet/shared", "../features/goal/goal.js"),
        ("planet/features/goal", "../coach/lessons.js"),
        ("planet/features/goal", "../../features/coach/lessons.js"),
        ("planet/features/goal", "../list.js"),
        ("planet/features/goal", "../../main.js"),
    ]
    right = [
        ("kit/ui", "../input/keys.js"),
        ("classic/game", "../../kit/grid.js"),
        ("planet", "./features/list.js"),
        ("planet/state", "../../kit/input/keys.js"),
        ("planet/map", "../state/chunks.js"),
        ("planet/input", "../map/camera.js"),
        ("planet/features", "./goal/goal.js"),
        ("planet/features/goal", "./marks.js"),
        ("planet/features/goal", "../../input/toolbox.js"),
        ("planet/features/goal", "../../shell.js"),
    ]
    for number, (folder, target) in enumerate(wrong + right):
        write(web, f"{folder}/{number}.js", IMPORT.format(target))
    expected = {f"{folder}/{number}.js" for number, (folder, _) in enumerate(wrong)}
    assert faults_in(web, "noRestrictedImports") == expected


def test_a_cycle_of_imports_fails(web):
    for name, target in ("ab", "ba", "ca"):
        write(web, f"kit/{name}.js", IMPORT.format(f"./{target}.js"))
    assert faults_in(web, "noImportCycles") == {"kit/a.js", "kit/b.js"}


@pytest.mark.parametrize(
    ("name", "text", "passes"),
    [
        ("kit/ui/a.js", '/** @import { Camera } from "../../planet/map/camera.js" */', False),
        ("kit/a.js", '/** @type {import("../classic/game/match.js").Match} */', False),
        ("classic/a.js", '/** @import { Scene } from "../planet/scene.js" */', False),
        ("classic/a.js", '/** @import { Point } from "../kit/grid.js" */', True),
    ],
)
def test_kit_and_classic_take_no_type_from_above_either(web, name, text, passes):
    (check,) = re.findall(r"^\t(! grep .*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    write(web, name, text)
    assert (subprocess.run(check, shell=True, cwd=web.parents[2], capture_output=True).returncode == 0) == passes
