"""Rebuilds Earth in `data` from Natural Earth. Further arguments, such as `--width`, go to `build-land`."""

import sys
from pathlib import Path

from terrasweep.cli import main

DATA = Path(__file__).resolve().parents[1] / "data"
DEFAULTS = {
    "--land": DATA / "natural-earth" / "ne_10m_land.zip",
    "--lakes": DATA / "natural-earth" / "ne_10m_lakes.zip",
    "--geography": DATA / "natural-earth",
    "--towns": DATA / "geonames" / "towns.tsv.gz",
    "--out": DATA,
}

if __name__ == "__main__":
    given = {argument.partition("=")[0] for argument in sys.argv[1:]}
    if "--land" in given:
        given |= {"--lakes", "--geography", "--towns"}  # Earth's lakes and countries do not belong on other land.
    if given & {"--width", "--target-cells"}:
        given.add("--towns")  # Districts and scenery are cut to the size of Earth's own cells.
    defaults = [f"{flag}={path}" for flag, path in DEFAULTS.items() if flag not in given]
    main(["build-land", *defaults, *sys.argv[1:]])
