"""Rebuilds Earth in `data` from Natural Earth. Further arguments, such as `--width`, go to `build-land`."""

import sys
from pathlib import Path

from terrasweep.cli import main

DATA = Path(__file__).resolve().parents[1] / "data"
DEFAULTS = {
    "--land": DATA / "natural-earth" / "ne_10m_land.zip",
    # With its own layer and CRS, so that those given for another coastline leave it alone.
    "--lakes": f"{DATA / 'natural-earth' / 'ne_10m_lakes.zip'},layer=ne_10m_lakes,crs=EPSG:4326",
    "--geography": DATA / "natural-earth",
    "--towns": DATA / "geonames" / "towns.tsv.gz",
    "--width": 25_088,
    "--out": DATA,
}


def with_defaults(arguments: list[str]) -> list[str]:
    given = {argument.partition("=")[0] for argument in arguments}
    if given and not given & {"--out", "--help"}:
        sys.exit(
            "Give --out DIR too, as this builds another world than Earth. To replace Earth with it, give --out data."
        )
    if given & {"--width", "--target-cells"}:
        given |= {"--width", "--towns"}  # Districts and scenery are cut to the size of Earth's own cells.
    if given & {"--regions", "--no-earth"}:
        given |= {"--geography", "--towns"}
    return [*(f"{flag}={value}" for flag, value in DEFAULTS.items() if flag not in given), *arguments]


if __name__ == "__main__":
    main(["build-land", *with_defaults(sys.argv[1:])])
