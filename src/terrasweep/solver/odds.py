"""Each hidden cell's exact chance of a mine, on a board whose number of mines is known.

The hidden cells beside numbers fall into components that share no number. Each one's layouts are counted a cell at
a time, and those that leave the numbers owing the same are counted together, so a long frontier costs little.
"""

import math
from collections import defaultdict
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from terrasweep.codes import DEFUSED, EXPLODED, FLAGGED, HIDDEN, MAX_NUMBER, WATER
from terrasweep.kernels.bits import Bytes
from terrasweep.solver.deductions import MINE, SAFE, Deductions, steps_around

_MOST_STATES: Final = 200_000
_OWED_BITS: Final = 4
_OWED_MASK: Final = (1 << _OWED_BITS) - 1

_ByMines: TypeAlias = dict[int, int]
_State: TypeAlias = tuple[int, int]
"""What each number still owes, packed into one integer, and the mines laid so far."""


class _Clue(NamedTuple):
    owed: int
    cells: tuple[int, ...]


class _TooTangledError(Exception):
    """Counting a position's layouts would take too long."""


class _Component:
    def __init__(self, cells: list[int], clues_of: dict[int, list[_Clue]], most_states: int) -> None:
        self.cells, self.states = cells, 0
        clues = dict.fromkeys(clue for cell in cells for clue in clues_of[cell])
        shifts = {clue: _OWED_BITS * number for number, clue in enumerate(clues)}
        unvisited = {clue: len(clue.cells) for clue in clues}
        ways: dict[_State, int] = {(sum(clue.owed << shift for clue, shift in shifts.items()), 0): 1}
        self._layers: list[tuple[dict[_State, int], int]] = []
        for cell in cells:
            for clue in clues_of[cell]:
                unvisited[clue] -= 1
            room = [(shifts[clue], unvisited[clue]) for clue in clues_of[cell]]
            payment = sum(1 << shift for shift, _ in room)
            self._layers.append((ways, payment))
            before, ways = ways, defaultdict(int)
            for (owed, mines), count in before.items():
                if all(owed >> shift & _OWED_MASK <= left for shift, left in room):
                    ways[owed, mines] += count
                if all(0 < owed >> shift & _OWED_MASK <= left + 1 for shift, left in room):
                    ways[owed - payment, mines + 1] += count
            self.states += len(ways)
            if self.states > most_states:
                raise _TooTangledError
        self.layouts: _ByMines = {mines: count for (_, mines), count in ways.items()}

    def mined_weights(self, weights: _ByMines) -> list[int]:
        """For each cell, the weight of the layouts that have a mine on it. A layout weighs by its number of mines."""
        onward, mined = {(0, mines): weight for mines, weight in weights.items()}, []
        for ways, payment in reversed(self._layers):
            if_mined = {(owed, mines): onward.get((owed - payment, mines + 1), 0) for owed, mines in ways}
            mined.append(sum(count * if_mined[state] for state, count in ways.items()))
            onward = {state: onward.get(state, 0) + if_mined[state] for state in ways}
        return mined[::-1]


def mine_odds(codes: Bytes, mines: int) -> NDArray[np.float64] | None:
    """Returns each cell's chance of a mine, with NaN for open cells. None if the position is too tangled.

    A flag is only a hidden cell here, and a defused or exploded cell is a known mine. Only certainty gives 0 or 1.
    """
    padded = np.full(np.add(codes.shape, 2), WATER, np.uint8)
    padded[1:-1, 1:-1] = codes
    is_hidden = (padded == HIDDEN) | (padded == FLAGGED)
    verdicts = Deductions(padded).verdicts(is_hidden)
    is_mine = (verdicts == MINE) | (padded == DEFUSED) | (padded == EXPLODED)
    is_undecided = is_hidden & ~is_mine & (verdicts != SAFE)
    clues_of = _read_clues(padded, is_mine, is_undecided)
    try:
        components = _components(clues_of)
    except _TooTangledError:
        return None
    far_cells = int(is_undecided.sum()) - len(clues_of)
    far_chance, chances = _combine(components, far_cells, mines - int(is_mine.sum()))
    odds = np.full(padded.shape, np.nan)
    odds[is_hidden], odds[is_mine], odds[is_undecided] = 0, 1, far_chance
    odds.flat[list(chances)] = list(chances.values())
    return odds[1:-1, 1:-1]


def _read_clues(padded: Bytes, is_mine: NDArray[np.bool_], is_undecided: NDArray[np.bool_]) -> dict[int, list[_Clue]]:
    """Returns the numbers beside each undecided cell that has any."""
    numbers = np.flatnonzero(padded <= MAX_NUMBER)
    around = numbers[:, None] + steps_around(padded.shape[1])
    owed, is_free = padded.flat[numbers] - is_mine.flat[around].sum(axis=1), is_undecided.flat[around]
    telling = np.flatnonzero(is_free.any(axis=1))
    clues_of = defaultdict(list)
    for clue in dict.fromkeys(_Clue(int(owed[i]), tuple(around[i, is_free[i]].tolist())) for i in telling):
        for cell in clue.cells:
            clues_of[cell].append(clue)
    return clues_of


def _components(clues_of: dict[int, list[_Clue]]) -> list[_Component]:
    def spread_from(first: int) -> list[int]:
        found, seen = [first], {first}
        for cell in found:
            near = sorted({other for clue in clues_of[cell] for other in clue.cells} - seen)
            found += near
            seen.update(near)
        return found

    components, waiting, states = [], set(clues_of), _MOST_STATES
    while waiting:
        # Starting from a far end keeps few numbers half paid at a time.
        cells = spread_from(spread_from(min(waiting))[-1])
        waiting.difference_update(cells)
        components.append(_Component(cells, clues_of, states))
        states -= components[-1].states
    return components


def _combine(components: list[_Component], far_cells: int, mines: int) -> tuple[float, dict[int, float]]:
    """Returns the chance of a mine for a cell that touches no number, and those for the components' cells."""
    earlier: list[_ByMines] = [{0: 1}]
    for component in components:
        together: _ByMines = defaultdict(int)
        for laid, count in earlier[-1].items():
            for own, own_count in component.layouts.items():
                together[laid + own] += count * own_count
        earlier.append(together)
    near = earlier.pop()
    onward = {laid: math.comb(far_cells, mines - laid) if laid <= mines else 0 for laid in near}
    total = sum(count * onward[laid] for laid, count in near.items())
    far_mines = sum(count * onward[laid] * (mines - laid) for laid, count in near.items())
    chances = {}
    for component, before in zip(reversed(components), reversed(earlier), strict=True):
        layouts = component.layouts
        weights = {own: sum(count * onward[laid + own] for laid, count in before.items()) for own in layouts}
        mined = component.mined_weights(weights)
        chances.update({cell: _share(weight, total) for cell, weight in zip(component.cells, mined, strict=True)})
        onward = {laid: sum(count * onward[laid + own] for own, count in layouts.items()) for laid in before}
    return _share(far_mines, total * max(far_cells, 1)), chances


def _share(part: int, whole: int) -> float:
    """Divides, and never lets rounding turn a mere chance into 0 or 1."""
    return min(max(part / whole, math.ulp(0)), math.nextafter(1, 0)) if 0 < part < whole else part / whole
