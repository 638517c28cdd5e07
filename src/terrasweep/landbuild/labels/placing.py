"""Decides where each name stands and at which zoom it comes in, so that no two ever overlap.

A name keeps its size on the screen, and its box holds the point that it is pinned to. So two names that are apart at
one zoom are apart at every closer one, and the page has nothing to decide.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple

import numpy as np

from terrasweep.grid import Grid
from terrasweep.kernels.placing import COLUMNS, SQUARE, START, delay_until_clear
from terrasweep.world.label_zooms import LAST_STEP, STEPS_TO_DOUBLE

_LINE_HEIGHT: Final = 1.2
_HALO: Final = 2
_DOT: Final = 5
_LONGEST: Final = 160
_LARGEST_BOX: Final = 170
"""No box reaches further from its point than this many pixels."""
_WIDEST_GAP: Final = 60


class Label(NamedTuple):
    """A name as the pack holds it. Its point is in cells, and its other measures in CSS pixels."""

    text: str
    kind: str
    size: int
    x: int
    y: int
    start: int
    end: int
    """The step at which it has gone again."""
    length: int
    """The room for its longest line. The page's font may need less, and is squeezed if it needs more."""
    dx: int = 0
    dy: int = 0
    """From its point to the middle of its text."""
    angle: int = 0
    """Degrees clockwise."""

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, from its point. `labelOf` in `features/labels/names.js` is its twin."""
        return _box(self.length, (self.text.count("\n") + 1) * self.size, self.dx, self.dy, self.angle)


@cache
def _box(length: int, height: int, dx: int, dy: int, angle: int) -> tuple[float, float, float, float]:
    along, across = length / 2, height * _LINE_HEIGHT / 2
    cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
    wide, high = along * cos + across * sin + _HALO, along * sin + across * cos + _HALO
    return min(dx - wide, -_DOT), min(dy - high, -_DOT), max(dx + wide, _DOT), max(dy + high, _DOT)


class Wish(NamedTuple):
    """A name that would like a place. Those of a lower `turn` choose first."""

    turn: float
    options: list[tuple[Label, int]]
    """Each way to show it, with the pixels that it would keep clear. The earliest wins, and then the first.

    Two names keep the smaller of their gaps apart, and a placed name's gap is its options' widest.
    """
    larger: Sequence[Label] = ()
    """What it grows into as the map does, where there is room. Only their sizes, lengths and starts count."""


def place(wishes: Sequence[Wish], grid: Grid) -> Iterator[list[Label]]:
    """Yields each name that finds room, as the labels that follow one another."""
    page = _Page(grid, sum(1 + len(wish.larger) for wish in wishes))
    for wish in sorted(wishes, key=lambda wish: wish.turn):
        # A name too long for a box is left out.
        label = page.earliest(wish.options) if wish.options[0][0].length <= _LONGEST else None
        if label is None:
            continue
        labels = [label]
        for larger in wish.larger:
            grown = labels[-1]._replace(size=larger.size, length=larger.length, start=max(larger.start, label.start))
            if grown.length <= _LONGEST and (found := page.earliest([(grown, wish.options[0][1])])):
                labels[-1:] = [labels[-1]._replace(end=found.start), found]
        labels = [label for label in labels if label.start < label.end]
        for label in labels:
            page.add(label, max(gap for _, gap in wish.options))
        yield labels


class _Page:
    """The labels that are placed so far."""

    def __init__(self, grid: Grid, most: int) -> None:
        self._labels = np.empty((most, COLUMNS))
        self._latest = np.full((grid.height // SQUARE, grid.width // SQUARE), -1, np.int64)
        self._count = 0

    def add(self, label: Label, gap: int) -> None:
        square = label.y // SQUARE, label.x // SQUARE
        self._labels[self._count] = label.x, label.y, *label.box, label.start, label.end, gap, self._latest[square]
        self._latest[square] = self._count
        self._count += 1

    def earliest(self, options: Sequence[tuple[Label, int]]) -> Label | None:
        """Returns the option that can come in first, with the step from which it is clear of all others."""
        rows = np.array([(label.x, label.y, *label.box, label.start, label.end, gap) for label, gap in options], float)
        delay_until_clear(rows, self._labels, self._latest, 2 * _LARGEST_BOX + _WIDEST_GAP, STEPS_TO_DOUBLE)
        found = [
            (int(start), at)
            for at, start in enumerate(rows[:, START].tolist())
            if start <= LAST_STEP and start + 2 < options[at][0].end
        ]
        if not found:
            return None
        start, best = min(found)
        return options[best][0]._replace(start=start)
