"""The rules of a planet, one cell at a time. Shares no code with the engine, and its floods end at once."""

import math

import numpy as np

HIDDEN, FLAGGED, DEFUSED, EXPLODED, WATER = range(9, 14)


def hash32(v):
    v %= 2**32
    v = (v ^ (v >> 16)) * 0x7FEB352D % 2**32
    v = (v ^ (v >> 15)) * 0x846CA68B % 2**32
    return v ^ (v >> 16)


def mine_roll(seed, x, y):
    return hash32(hash32(x + 1) ^ hash32((y + 1) * 374761393) ^ seed)


class NaiveWorld:
    def __init__(self, cells, seed, density):
        self.height, self.width = cells.shape
        self.land = {(x, y) for y, x in np.argwhere(cells).tolist()}
        self.mines = {cell for cell in self.land if mine_roll(seed, *cell) < math.floor(density * 2**32)}
        self.opened = set()
        self.flags = set()

    @property
    def revealed(self):
        return len(self.opened - self.mines)

    def around(self, x, y, radius=1):
        steps = range(-radius, radius + 1)
        return [((x + dx) % self.width, y + dy) for dy in steps for dx in steps if dx or dy]

    def number(self, x, y):
        return sum(near in self.mines for near in self.around(x, y))

    def is_hidden(self, cell):
        return cell in self.land and cell not in self.opened and cell not in self.flags

    def reveal(self, x, y):
        if not self.is_hidden((x, y)):
            return "nothing"
        if not self.opened:
            self.mines -= {(x, y), *self.around(x, y, radius=2)}
        self.opened.add((x, y))
        if (x, y) in self.mines:
            return "exploded"
        waiting = [(x, y)]
        while waiting:
            cell = waiting.pop()
            if self.number(*cell) == 0:
                fresh = list(filter(self.is_hidden, self.around(*cell)))
                self.opened.update(fresh)
                waiting += fresh
        return "revealed"

    def flag(self, x, y):
        if (x, y) not in self.land or (x, y) in self.opened:
            return "nothing"
        self.flags ^= {(x, y)}
        return "flagged" if (x, y) in self.flags else "unflagged"

    def chord(self, x, y):
        around = self.around(x, y)
        if self.code(x, y) > 8 or self.code(x, y) != sum(self.code(*near) in (FLAGGED, EXPLODED) for near in around):
            return "nothing"
        results = {self.reveal(*near) for near in around}
        return next(result for result in ("exploded", "revealed", "nothing") if result in results)

    def code(self, x, y):
        if (x, y) not in self.land:
            return WATER
        if (x, y) in self.opened:
            return EXPLODED if (x, y) in self.mines else self.number(x, y)
        return FLAGGED if (x, y) in self.flags else HIDDEN

    def view(self, x, y, w, h):
        codes = np.full((self.height, self.width), WATER, np.uint8)
        for column, row in self.land:
            codes[row, column] = self.code(column, row)
        return codes[y : y + h, np.arange(x, x + w) % self.width]
