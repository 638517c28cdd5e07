"""The classic game as docs/classic.md words it, with sets of cells and no thought for speed."""

import struct
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, count

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms


def cells_of(setup):
    return [(x, y) for y in range(setup.height) for x in range(setup.width)]


@cache
def around(setup, cell):
    near = ((cell[0] + across, cell[1] + down) for across in (-1, 0, 1) for down in (-1, 0, 1) if across or down)
    return frozenset((x, y) for x, y in near if 0 <= x < setup.width and 0 <= y < setup.height)


def keystream(seed, draw):
    for block in count():
        cipher = algorithms.ChaCha20(seed, block.to_bytes(4, "little") + draw.to_bytes(12, "little"))
        yield from struct.unpack("<16I", Cipher(cipher, None).encryptor().update(bytes(64)))


def drawn(setup, seed, first, draw=0):
    spared, words = around(setup, first) | {first}, keystream(seed, draw)
    cells = [cell for cell in cells_of(setup) if cell not in spared]
    for i in range(setup.mines):
        bound = len(cells) - i
        other = i + next(word for word in words if word < 2**32 - 2**32 % bound) % bound
        cells[i], cells[other] = cells[other], cells[i]
    return set(cells[: setup.mines])


class Twin:
    def __init__(self, setup, mines):
        self.setup, self.mines = setup, mines
        self.opened, self.flags = set(), set()

    def number(self, cell):
        return len(around(self.setup, cell) & self.mines)

    def code(self, cell):
        if cell in self.opened:
            return 12 if cell in self.mines else self.number(cell)
        return 10 if cell in self.flags else 9

    def codes(self):
        return [[self.code((x, y)) for x in range(self.setup.width)] for y in range(self.setup.height)]

    def status(self):
        if not self.opened:
            return "ready"
        if self.opened & self.mines:
            return "lost"
        is_cleared = len(self.opened | self.mines) == self.setup.width * self.setup.height
        return "won" if is_cleared or (self.setup.win_by_flags and self.flags == self.mines) else "playing"

    def play(self, op, cell):
        near = around(self.setup, cell)
        if op == "flag" and cell not in self.opened:
            self.flags ^= {cell}
        elif op == "reveal":
            self.open({cell})
        elif op == "chord" and cell in self.opened and len(near & self.flags) == self.number(cell):
            self.open(near)

    def open(self, cells):
        while cells := cells - self.opened - self.flags:
            self.opened |= cells
            cells = {other for cell in cells if self.code(cell) == 0 for other in around(self.setup, cell)}

    def odds(self):
        """By trying every layout of the mines over the cells that are not open."""
        covered = [cell for cell in cells_of(self.setup) if cell not in self.opened]
        clues = [(around(self.setup, cell), self.number(cell)) for cell in self.opened]
        layouts = combinations(covered, len(self.mines))
        fitting = [mines for mines in layouts if all(len(near.intersection(mines)) == owed for near, owed in clues)]
        mined = Counter(cell for mines in fitting for cell in mines)
        return {cell: Fraction(mined[cell], len(fitting)) for cell in covered}


def needs_no_guess(setup, mines, first):
    twin, safe = Twin(setup, mines), {first}
    while safe:
        twin.open(safe)
        safe = {cell for cell, chance in twin.odds().items() if chance == 0}
    return twin.status() == "won"


def fewest_reveals(setup, mines):
    """Each is a cell that was still hidden, with the zeros first."""
    twin = Twin(setup, mines)
    for cell in sorted((cell for cell in cells_of(setup) if cell not in mines), key=twin.number):
        if cell not in twin.opened:
            twin.open({cell})
            yield cell
