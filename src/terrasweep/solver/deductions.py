"""Decides which hidden cells of a window are proven safe or mined, and finds the numbers that prove one."""

from bisect import bisect_left
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import CHEST, FLAGGED, HIDDEN, MAX_NUMBER, WATER
from terrasweep.kernels.bits import Bytes
from terrasweep.kernels.deduce import MINE, ROWS, SAFE, UNASKED, VERDICT, Cells, Table, decide, read_clues

__all__ = ["MINE", "SAFE", "Deductions", "Spot", "explain", "steps_around", "touches"]

_MOST_NUMBERS_TRIED: Final = 256
_LONGEST_PROOF_TRIMMED: Final = 40


class Spot(NamedTuple):
    """A place in a window."""

    row: int
    column: int


def _is_number(codes: Bytes) -> NDArray[np.bool_]:
    return (codes <= MAX_NUMBER) | np.equal(codes, CHEST)


def steps_around(stride: int) -> Cells:
    """Returns the steps from a cell to its eight neighbours, in a flat array with rows of `stride` cells."""
    return np.array([-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1], np.int64)


def touches(chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Returns the cells of a window that are chosen, or beside one that is."""
    padded = np.pad(chosen, 1)
    tall = padded[:-2] | padded[1:-1] | padded[2:]
    return np.logical_or(tall[:, :-2] | tall[:, 1:-1], tall[:, 2:])


class Deductions:
    """What a window's numbers prove. A flag is just a hidden cell, and numbers on the window's edge are ignored."""

    def __init__(self, codes: Bytes) -> None:
        height, width = codes.shape
        padded = np.full((height + 2, width + 2), WATER, np.uint8)
        inner = padded[1:-1, 1:-1]
        inner[:] = codes
        for edge in (inner[0], inner[-1], inner[:, 0], inner[:, -1]):
            edge[_is_number(edge)] = WATER  # They count cells outside the window.
        stride = self._stride = width + 2
        self._table: Table = np.zeros((ROWS, padded.size), np.int8)
        self._steps = steps_around(stride)
        self._trail = np.zeros(padded.size, np.int64)
        read_clues(padded.reshape(-1), self._table, self._steps, self._trail)

    def verdict(self, spot: Spot) -> int:
        cell = (spot.row + 1) * self._stride + spot.column + 1
        if self._table.item(VERDICT, cell) == UNASKED:
            decide(np.array([cell], np.int64), self._table, self._steps, self._trail)
        return int(self._table.item(VERDICT, cell))

    def verdicts(self, wanted: NDArray[np.bool_]) -> Table:
        """Returns the verdict on each `wanted` cell, in the window's shape, with `UNASKED` for the others."""
        rows, columns = np.nonzero(wanted)
        decide((rows + 1) * self._stride + columns + 1, self._table, self._steps, self._trail)
        return np.where(wanted, self._table[VERDICT].reshape(-1, self._stride)[1:-1, 1:-1], UNASKED)


def explain(codes: Bytes, proven: Spot) -> list[Spot] | None:
    """Returns numbers that prove a cell, as near as can be and with none to spare. None if the near ones do not."""
    is_number = _is_number(codes)
    without_numbers = np.where(is_number, WATER, codes)

    def is_proven_by(numbers: NDArray[np.intp]) -> bool:
        shown = without_numbers.copy()
        shown.flat[numbers] = codes.flat[numbers]
        return Deductions(shown).verdict(proven) in (SAFE, MINE)

    is_telling = is_number & touches(np.isin(codes, (HIDDEN, FLAGGED)))
    rows, columns = np.nonzero(is_telling)
    nearest_first = np.argsort((rows - proven.row) ** 2 + (columns - proven.column) ** 2, kind="stable")
    others = np.flatnonzero(is_telling)[nearest_first[:_MOST_NUMBERS_TRIED]]
    if not is_proven_by(others):
        return None
    needed = others[:0]
    while len(others) and not is_proven_by(needed):
        if len(needed) == _LONGEST_PROOF_TRIMMED:
            needed = np.append(needed, others)
            break
        # The shortest run of the others that completes the proof cannot do without its last.
        last = bisect_left(range(1, len(others)), True, key=lambda n: is_proven_by(np.append(needed, others[:n])))
        needed, others = np.append(needed, others[last]), others[:last]
    return [Spot(*divmod(index, codes.shape[1])) for index in needed.tolist()]
