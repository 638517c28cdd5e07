"""Seeded boards and positions, and the step between arrays and sets of cells."""

import random

import numpy as np

from harness.reference.classic import Twin, drawn
from terrasweep.classic.board import Board
from terrasweep.classic.layout import lay_mines
from terrasweep.grid import Cell


def as_cells(chosen):
    return {(x, y) for y, x in np.argwhere(chosen).tolist()}


def as_array(setup, cells):
    return np.array([[(x, y) in cells for x in range(setup.width)] for y in range(setup.height)])


def starts(setup, count):
    """Pairs of a seed and a first cell."""
    chance = random.Random(f"{setup.width} {setup.height} {setup.mines}")
    for _ in range(count):
        yield chance.randbytes(32), Cell(chance.randrange(setup.width), chance.randrange(setup.height))


def opened(setup, seed, first):
    board = Board(setup, mines=lay_mines(setup, seed, first))
    board.play("reveal", first)
    return board


def reveal_all(board, chosen):
    for cell in as_cells(chosen):
        board.play("reveal", Cell(*cell))


def careless_game(board, seed):
    """Plays a new board to its end beside a twin, and yields each move with the twin after it."""
    chance, twin = random.Random(seed), Twin(board.setup, set())
    while not board.is_over:
        op, cell = _careless_move(chance, twin)
        if board.needs_mines(op, cell):
            twin.mines = drawn(board.setup, seed, cell)
            board.lay(as_array(board.setup, twin.mines))
        board.play(op, cell)
        twin.play(op, cell)
        yield op, cell, twin


def _careless_move(chance, twin):
    """Any move on any cell, but mostly a right one, so that games go on."""
    while True:
        op = chance.choice(("reveal", "flag", "chord"))
        cell = Cell(chance.randrange(twin.setup.width), chance.randrange(twin.setup.height))
        is_wrong = {"reveal": cell in twin.mines, "flag": (cell in twin.mines) == (cell in twin.flags), "chord": False}
        if not is_wrong[op] or chance.random() < (0.03 if op == "reveal" else 0.15):
            return op, cell
