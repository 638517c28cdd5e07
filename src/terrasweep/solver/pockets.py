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
    """The first of some hidden cells that is a forced guess, if any is."""
    deductions, judged = Deductions(codes), set[Spot]()
    for spot in spots:
        if spot not in judged:
            seen = {spot}
            if _is_forced(codes, deductions, seen, most_cells):
                return spot
            judged |= seen
    return None


def _is_forced(codes: Bytes, deductions: Deductions, seen: set[Spot], most_cells: int) -> bool:
    """Walks a pocket from the one cell in `seen`, and adds those that it meets."""
    waiting, size = list(seen), 0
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
