import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import terrasweep
from harness.programs import node
from terrasweep import codes
from terrasweep.kernels import progress
from terrasweep.previews.ground import TEAM_COLOURS
from terrasweep.protocol.territory import COLOURS
from terrasweep.tiles import palette

HERE = Path(__file__).parent
WEB = Path(terrasweep.__file__).parent / "web"


def constants(module, pattern):
    return dict(re.findall(rf"export const (\w+) = {pattern};", (WEB / module).read_text()))


def is_colour(name, value):
    return isinstance(value, bytes) and len(value) == 3 and not name.startswith("_")


def node_outcomes():
    """Runs all the Node tests, once, as pytest collects. Each becomes a parameter: its failure, or None."""
    if not shutil.which("node"):
        return [pytest.param(None, id="all")]
    command = ["node", "--test", f"--test-reporter={HERE / 'reporter.js'}", *sorted(HERE.glob("*.test.js"))]
    result = subprocess.run(command, capture_output=True, text=True, timeout=240)
    outcomes = [json.loads(line) for line in result.stdout.splitlines()]
    assert outcomes, result.stderr
    assert result.returncode == 0 or any(each["failure"] for each in outcomes), result.stderr
    return [
        pytest.param(
            each["failure"],
            id=f"{Path(each['file']).name}: {each['name']}",
            marks=[pytest.mark.skip("Node skipped it.")] if each["isSkipped"] else [],
        )
        for each in outcomes
    ]


@pytest.mark.parametrize("failure", node_outcomes())
def test_in_node(failure):
    node()  # Without it, this says how to install it.
    if failure:
        pytest.fail(failure, pytrace=False)


def test_the_page_has_the_colours_of_the_tiles():
    ours = {name: colour.hex() for name, colour in vars(palette).items() if is_colour(name, colour)}
    assert len(ours) == 12
    assert ours.items() <= constants("kit/paint/palette.js", '"#(.*)"').items()


def test_the_page_has_the_marks_of_progress_tiles():
    names = ("PARTLY_DUG", "PARTS", "GILDED", "TONES")
    assert constants("planet/state/inks.js", r"(\d+)") == {name: str(getattr(progress, name)) for name in names}


def test_the_page_and_the_previews_have_the_same_colour_for_each_team():
    listed = re.search(r"TEAM_COLOURS =([^;]*)", (WEB / "planet/state/inks.js").read_text())[1]
    colours = re.findall(r"#(\w{6})", listed)
    assert (len(set(colours)), "".join(colours)) == (COLOURS, TEAM_COLOURS.hex())


def test_the_page_has_the_codes_of_the_server():
    ours = {name: str(code) for name, code in vars(codes).items() if isinstance(code, int)}
    assert constants("kit/codes.js", r"(\d+)") == ours | {"UNKNOWN": "15"}
