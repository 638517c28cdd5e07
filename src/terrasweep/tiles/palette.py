"""The colours of PNG tiles. The page's `render/palette.js` has the same ones, and a test holds them together."""

from typing import Final, NamedTuple, TypeAlias

from terrasweep import codes
from terrasweep.kernels import paint

Colour: TypeAlias = bytes

SEA: Final = bytes.fromhex("17486e")
GRASS: Final = bytes.fromhex("6fb453")
SAND: Final = bytes.fromhex("ecdcb0")
TRODDEN: Final = bytes.fromhex("c9a46a")
FLAG: Final = bytes.fromhex("f0402f")
DEFUSED: Final = bytes.fromhex("4fd6e8")
CRATER: Final = bytes.fromhex("2a1c18")


class Palette(NamedTuple):
    colours: list[Colour]
    transparent: int


def _blend(start: Colour, end: Colour, share: float) -> Colour:
    return bytes(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def _ramp(start: Colour, end: Colour, first_share: float, steps: int) -> list[Colour]:
    return [_blend(start, end, first_share + (1 - first_share) * step / (steps - 1)) for step in range(steps)]


OVERVIEW: Final = Palette(
    # Land is opaque even where a pixel has a speck of it, so a shade of the sea stands in for smoothing.
    [
        SEA,
        *_ramp(SEA, GRASS, 0.3, paint.LAND_SHADES),
        *_ramp(GRASS, _blend(SAND, TRODDEN, 0.15), 0.6, paint.DUG_SHADES),
        FLAG,
        CRATER,
    ],
    transparent=paint.SEA,
)

MID: Final = Palette(
    [SAND, *_ramp(SAND, TRODDEN, 0.4, 4), *[TRODDEN] * 4, GRASS, FLAG, DEFUSED, CRATER, SEA],
    transparent=codes.WATER,
)
"""By cell code."""
