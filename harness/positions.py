"""Positions as drawings (see `harness.tables`), and what a player sees of them."""

import numpy as np

from harness.reference.rules import CHEST, DEFUSED, EXPLODED, FLAGGED, HIDDEN, WATER
from harness.tables import letters_of

_CODES = {"~": WATER, ".": HIDDEN, "*": HIDDEN, "f": FLAGGED, "F": FLAGGED, "D": DEFUSED, "X": EXPLODED, "C": CHEST}


def mines_in(letters):
    return np.isin(letters, list("*FDX"))


def numbers_of(letters):
    return np.lib.stride_tricks.sliding_window_view(np.pad(mines_in(letters), 1), (3, 3)).sum(axis=(2, 3))


def codes_of(drawing):
    letters = letters_of(drawing)
    codes = numbers_of(letters).astype(np.uint8)
    for letter, code in _CODES.items():
        codes[letters == letter] = code
    return codes


def random_position(seed, shape=(6, 7)):
    """An island with a rim of water. A fifth of its hidden cells are flagged, rightly or not."""
    rng = np.random.default_rng(seed)
    density, open_share, land_share = rng.uniform((0.12, 0.3, 0.75), (0.4, 0.95, 1.2))
    mines = rng.choice(list("*FDX"), shape, p=[0.72, 0.18, 0.05, 0.05])
    safe = np.where(rng.random(shape) < open_share, "o", rng.choice(list(".f"), shape, p=[0.8, 0.2]))
    letters = np.where(rng.random(shape) < land_share, np.where(rng.random(shape) < density, mines, safe), "~")
    for row, column in np.argwhere((letters == "o") & (numbers_of(letters) == 0))[:1]:
        letters[row, column] = "C"
    return np.pad(letters, 1, constant_values="~")
