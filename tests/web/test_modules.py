import re
import subprocess
from pathlib import Path

import terrasweep
from harness.programs import node
from terrasweep import codes
from terrasweep.tiles import palette

WEB = Path(terrasweep.__file__).parent / "web"


def constants(module, pattern):
    return dict(re.findall(rf"export const (\w+) = {pattern};", (WEB / module).read_text()))


def is_colour(name, value):
    return isinstance(value, bytes) and len(value) == 3 and not name.startswith("_")


def test_the_modules_that_touch_no_dom_pass_their_own_tests():
    result = subprocess.run(
        [node(), "--test", *Path(__file__).parent.glob("*.test.js")], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout


def test_the_page_has_the_colours_of_the_tiles():
    ours = {name: colour.hex() for name, colour in vars(palette).items() if is_colour(name, colour)}
    assert len(ours) == 12
    assert ours.items() <= constants("kit/paint/palette.js", '"#(.*)"').items()


def test_the_page_has_the_codes_of_the_server():
    ours = {name: str(code) for name, code in vars(codes).items() if isinstance(code, int)}
    assert constants("kit/codes.js", r"(\d+)") == ours | {"UNKNOWN": "15"}
