"""The rules of a planet, one cell at a time. Shares no code with the engine, and its floods end at once."""

import math

import numpy as np

from harness.reference.chests import is_chest_spot

HIDDEN, FLAGGED, DEFUSED, EXPLODED, WATER, CHEST = range(9, 15)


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
        self.chest_spots = {cell for cell in self.land if is_chest_spot(seed, *cell, density)}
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
        if self.code(x, y) == CHEST:
            self.chest_spots.remove((x, y))
            return "chest"
        return self.dig(x, y)

    def dig(self, x, y):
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
        marks = sum(self.code(*near) in (FLAGGED, EXPLODED) for near in around)
        if (x, y) not in self.opened or (x, y) in self.mines or self.number(x, y) != marks:
            return "nothing"
        results = {self.dig(*near) for near in around}
        return next(result for result in ("exploded", "revealed", "nothing") if result in results)

    def code(self, x, y):
        if (x, y) not in self.land:
            return WATER
        if (x, y) not in self.opened:
            return FLAGGED if (x, y) in self.flags else HIDDEN
        if (x, y) in self.mines:
            return EXPLODED
        return self.number(x, y) or (CHEST if (x, y) in self.chest_spots else 0)

    def view(self, x, y, w, h):
        codes = np.full((self.height, self.width), WATER, np.uint8)
        for column, row in self.land:
            codes[row, column] = self.code(column, row)
        return codes[y : y + h, np.arange(x, x + w) % self.width]
