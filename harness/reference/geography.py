"""Borders and pieces of countries, one cell at a time, from an array of country numbers with 0 on water."""

import numpy as np


def borders(countries):
    marks = np.zeros(countries.shape, bool)
    for y, x in np.argwhere(countries).tolist():
        west, north = countries[y, x - 1] if x else 0, countries[y - 1, x] if y else 0
        marks[y, x] = any(other not in (0, countries[y, x]) for other in (west, north))
    return marks


def pieces(countries, number):
    """Sets of (x, y)."""
    left = {(x, y) for y, x in np.argwhere(countries == number).tolist()}
    while left:
        piece = [left.pop()]
        for x, y in piece:
            touching = {((x + dx) % countries.shape[1], y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)} & left
            left -= touching
            piece += touching
        yield set(piece)


def box(piece, width):
    xs, ys = ({cell[axis] for cell in piece} for axis in (0, 1))
    west = next((x for x in xs if (x - 1) % width not in xs), 0)
    return west, min(ys), len(xs), len(ys)
