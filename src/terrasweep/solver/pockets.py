"""Recognises a forced guess, which the game makes free."""

from collections.abc import Iterable

from terrasweep.codes import FLAGGED, HIDDEN
from terrasweep.kernels.bits import Bytes
from terrasweep.solver.deductions import MINE, SAFE, Deductions, Spot

_AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def is_forced_guess(codes: Bytes, spot: Spot, most_cells: int) -> bool:
    """Whether a hidden cell lies in a closed pocket of which the numbers prove no cell safe.

    Its pocket is all the hidden and flagged cells that it touches, and that those touch, except proven mines.
    The window must reach `most_cells` from the spot, or have a rim of water.
    """
    return first_forced_guess(codes, [spot], most_cells) is not None


def first_forced_guess(codes: Bytes, spots: Iterable[Spot], most_cells: int) -> Spot | None:
    deductions = Deductions(codes)
    return next((spot for spot in spots if _is_forced(codes, deductions, spot, most_cells)), None)


def _is_forced(codes: Bytes, deductions: Deductions, spot: Spot, most_cells: int) -> bool:
    seen, waiting, size = {spot}, [spot], 0
    for here in waiting:
        verdict = deductions.verdict(here)
        if verdict == MINE:
            continue
        size += 1
        if verdict == SAFE or size > most_cells:
            return False
        for down, across in _AROUND:
            near = Spot(here.row + down, here.column + across)
            if near not in seen and codes.item(near) in (HIDDEN, FLAGGED):
                seen.add(near)
                waiting.append(near)
    return size > 0
