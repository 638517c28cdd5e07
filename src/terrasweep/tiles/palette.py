"""The colours of PNG tiles. The page's `kit/paint/palette.js` has the same ones, and a test holds them together."""

from collections.abc import Callable
from typing import Final, TypeAlias

from terrasweep import codes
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
_WHITE: Final = bytes.fromhex("ffffff")
NUMBERS: Final = bytes.fromhex("1d4ed8 1a7030 c4231c 4c1d95 7f1d1d 0b6b73 1c1917 57534e")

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
    """Returns the colours of a mid tile on one terrain: the sea's, and then one for each cell code."""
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
BY_CODE: Final = _mid_shades(GRASS)[1:]


def _xyz_palette() -> tuple[bytes, bytes, bytes]:
    colours = [MID[at : at + 3] for at in range(0, len(MID), 3)]

    def index_of(colour: Colour) -> int:
        if colour not in colours:
            colours.append(colour)
        return colours.index(colour)

    edges = bytearray(range(256))
    for terrain, turf in enumerate((*TERRAINS, CLEARED)):
        on_turf, on_open = _blend(turf, CRATER, 0.16), _blend(_mid_shades(turf)[1 + codes.MAX_NUMBER], SAND, 0.15)
        for code in range(codes.CHEST + 1):
            edge = on_turf if code in (codes.HIDDEN, codes.FLAGGED) else on_open
            edges[terrain * 2 * paint.SHADES + 1 + code] = index_of(edge)
    inks = {number + 1: NUMBERS[3 * number : 3 * number + 3] for number in range(codes.MAX_NUMBER)}
    inks |= {codes.FLAGGED: _WHITE, codes.EXPLODED: FLAG}
    ink_indexes = bytes(index_of(inks.get(code, CRATER)) for code in range(codes.CHEST + 1))
    return b"".join(colours), bytes(edges), ink_indexes


XYZ, XYZ_EDGES, XYZ_INKS = _xyz_palette()
"""The mid palette with more colours; what each index becomes on a cell's edge; and the index of each code's glyph."""
