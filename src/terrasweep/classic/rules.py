"""The classic game's sizes, bounds and scoring, which the page fetches."""

from typing import Final

import msgspec

from terrasweep.errors import BadInputError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import LEAST_SIDE, MOST_SIDE, Setup

_FIRST_OPENING: Final = 9


class Preset(msgspec.Struct, frozen=True):
    name: str
    width: int
    height: int
    mines: int
    least_bbbv: int


class Rules(msgspec.Struct, frozen=True):
    presets: tuple[Preset, ...] = (
        Preset("8×8", 8, 8, 10, 4),
        Preset("Beginner", 9, 9, 10, 4),
        Preset("10×10", 10, 10, 10, 4),
        Preset("Intermediate", 16, 16, 40, 30),
        Preset("Expert", 30, 16, 99, 100),
        Preset("40×40", 40, 40, 100, 30),
    )
    least_bbbv: int = 4
    """The least 3BV with which a board that is no preset can set a record."""
    least_side: int = LEAST_SIDE
    most_side: int = MOST_SIDE
    most_actions: int = 20_000
    score_start: int = 1000
    score_a_mine: int = 10
    score_a_second: int = 5
    blast_seconds: int = 20
    """What a blast adds to the time of a race."""


RULES: Final = Rules()


def check_setup(setup: Setup) -> None:
    width, height = setup.width, setup.height
    if not LEAST_SIDE <= min(width, height) <= max(width, height) <= MOST_SIDE:
        raise BadInputError(
            f"A board's sides run from {LEAST_SIDE} to {MOST_SIDE} cells, and this is {width}×{height}."
        )
    most = width * height - _FIRST_OPENING
    if not 1 <= setup.mines <= most:
        raise BadInputError(f"A {width}×{height} board takes from 1 to {most} mines, not {setup.mines}.")


def cell_on(setup: Setup, x: int, y: int) -> Cell:
    if not (0 <= x < setup.width and 0 <= y < setup.height):
        raise BadInputError(f"The cell ({x}, {y}) is off this {setup.width}×{setup.height} board.")
    return Cell(x, y)


def counts_as_record(setup: Setup, bbbv: int) -> bool:
    """Whether a win may enter the records. Not by flags, as toggling one would settle a last 50/50."""
    size = setup.width, setup.height, setup.mines
    own = (preset.least_bbbv for preset in RULES.presets if (preset.width, preset.height, preset.mines) == size)
    return not setup.win_by_flags and bbbv >= next(own, RULES.least_bbbv)
