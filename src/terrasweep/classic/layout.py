"""Lays a board's mines from a seed. `docs/classic.md` gives the generator exactly."""

import struct
from collections.abc import Iterator
from typing import Final

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from terrasweep.classic.field import Field, Mines, needs_no_guess
from terrasweep.classic.shapes import Shape
from terrasweep.codes import HIDDEN, MAX_NUMBER
from terrasweep.errors import RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import Setup
from terrasweep.solver.deductions import touches

SEED_BYTES: Final = 32

_WORDS: Final = 1 << 32
_WORDS_AT_ONCE: Final = struct.Struct("<128I")
MOST_DRAWS: Final = 1000
_MOST_CELLS_DRAWN: Final = 1_000_000
_MOST_MENDS: Final = 5000


def random_words(seed: bytes, draw: int) -> Iterator[int]:
    counter_and_nonce = bytes(4) + draw.to_bytes(12, "little")
    stream = Cipher(algorithms.ChaCha20(seed, counter_and_nonce), None).encryptor()
    while True:
        yield from _WORDS_AT_ONCE.unpack(stream.update(bytes(_WORDS_AT_ONCE.size)))


def rand_below(words: Iterator[int], bound: int) -> int:
    """Returns a fair number below `bound`. It skips the last, partial run of words, which favours small ones."""
    while (word := next(words)) >= _WORDS - _WORDS % bound:
        pass
    return word % bound


def draw_mines(setup: Setup, seed: bytes, first: Cell, draw: int = 0) -> Mines:
    everywhere = np.ones((setup.height, setup.width), bool)
    return _scatter(setup.mines, _away_from(first, everywhere), random_words(seed, draw))


def _away_from(first: Cell, shape: Shape) -> Shape:
    is_candidate = shape.copy()
    is_candidate[max(first.y - 1, 0) : first.y + 2, max(first.x - 1, 0) : first.x + 2] = False
    return is_candidate


def _scatter(count: int, is_candidate: Shape, words: Iterator[int]) -> Mines:
    cells = np.flatnonzero(is_candidate).tolist()
    for i in range(count):
        other = i + rand_below(words, len(cells) - i)
        cells[i], cells[other] = cells[other], cells[i]
    mines = np.zeros_like(is_candidate)
    mines.flat[cells[:count]] = True
    return mines


def search(setup: Setup, seed: bytes, first: Cell) -> Iterator[Mines | None]:
    """Draws boards until one suits the setup, and yields it. Each miss yields None, so a search can take turns."""
    most_draws = min(MOST_DRAWS, _MOST_CELLS_DRAWN // (setup.width * setup.height))
    for draw in range(most_draws):
        mines = draw_mines(setup, seed, first, draw)
        if not setup.no_guess or needs_no_guess(mines, first):
            yield mines
            return
        yield None
    raise RefusedError(f"None of {most_draws} boards with so many mines could be finished without a guess: use fewer.")


def mend(shape: Shape, count: int, seed: bytes, first: Cell) -> Iterator[Mines | None]:
    """Lays mines on a shape so that the numbers alone clear it, and yields them. Each step before that yields None.

    A ragged coast has so many corners for a guess that `search` would seldom find a board. So this draws once, and
    then moves one mine at a time away from where logic gets stuck.
    """
    is_candidate, words = _away_from(first, shape), random_words(seed, 0)
    mines = _scatter(count, is_candidate, words)
    for _ in range(_MOST_MENDS):
        field = Field(mines, ~shape)
        field.open(*first)
        field.follow_numbers()
        if field.is_cleared:
            yield mines
            return
        in_the_way = mines & touches(field.codes == HIDDEN) & touches(field.codes <= MAX_NUMBER)
        if not in_the_way.any():  # A wall of mines is more than one deep.
            in_the_way = mines & touches(field.codes == HIDDEN)
        mines = mines ^ _scatter(1, in_the_way, words) ^ _scatter(1, is_candidate & ~mines, words)
        yield None
    raise RefusedError("No board in this shape could be found that needs no guess. Try again.")


def lay_mines(setup: Setup, seed: bytes, first: Cell) -> Mines:
    return next(mines for mines in search(setup, seed, first) if mines is not None)
