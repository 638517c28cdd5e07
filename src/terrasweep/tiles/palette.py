"""The colours of PNG tiles. The page's `render/palette.js` has the same ones, and a test holds them together."""

from collections.abc import Callable
from typing import Final, TypeAlias

from terrasweep.kernels import paint

Colour: TypeAlias = bytes

SEA: Final = bytes.fromhex("17486e")
GRASS: Final = bytes.fromhex("6fb453")
ROUGH: Final = bytes.fromhex("a2a651")
DESERT: Final = bytes.fromhex("dfa24e")
MOUNTAINS: Final = bytes.fromhex("8f8b94")
ICE: Final = bytes.fromhex("c4e1ee")
CLEARED: Final = bytes.fromhex("b57bee")
SAND: Final = bytes.fromhex("ecdcb0")
TRODDEN: Final = bytes.fromhex("c9a46a")
FLAG: Final = bytes.fromhex("f0402f")
DEFUSED: Final = bytes.fromhex("4fd6e8")
CRATER: Final = bytes.fromhex("2a1c18")
_CHEST: Final = bytes.fromhex("ffc21a")

TERRAINS: Final = (GRASS, ROUGH, DESERT, MOUNTAINS, ICE)


def _blend(start: Colour, end: Colour, share: float) -> Colour:
    return bytes(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def _ramp(start: Colour, end: Colour, first_share: float, steps: int) -> list[Colour]:
    return [_blend(start, end, first_share + (1 - first_share) * step / (steps - 1)) for step in range(steps)]


def _overview_shades(turf: Colour) -> list[Colour]:
    if turf == CLEARED:
        return [SEA, *[CLEARED] * paint.CRATER]
    # Land is opaque even where a pixel has a speck of it, so a shade of the sea stands in for smoothing.
    dug = _ramp(turf, _blend(_blend(SAND, turf, 0.12), TRODDEN, 0.1), 0.6, paint.DUG_SHADES)
    return [SEA, *_ramp(SEA, turf, 0.3, paint.LAND_SHADES), *dug, FLAG, CRATER]


def _mid_shades(turf: Colour) -> list[Colour]:
    """Sea, and then by cell code."""
    bare = _blend(SAND, turf, 0.8 if turf == CLEARED else 0.12)
    trodden = _blend(CLEARED, CRATER, 0.1) if turf == CLEARED else TRODDEN
    return [SEA, bare, *_ramp(bare, trodden, 0.4, 4), *[trodden] * 4, turf, FLAG, DEFUSED, CRATER, SEA, _CHEST]


def _palette(shades_of: Callable[[Colour], list[Colour]]) -> bytes:
    rows = []
    for turf in (*TERRAINS, CLEARED):
        shades = shades_of(turf)
        on_border = [shade if shade in (FLAG, CRATER) else _blend(shade, CRATER, 0.5) for shade in shades]
        rows += [b"".join(row).ljust(3 * paint.SHADES, b"\0") for row in (shades, on_border)]
    return b"".join(rows)


OVERVIEW: Final = _palette(_overview_shades)
MID: Final = _palette(_mid_shades)
