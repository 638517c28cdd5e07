"""The naive twins of `terrasweep.kernels.plots`: touching cells, and shortest paths by trying every edge."""

import math

import numpy as np


def touching(numbers):
    """The pairs of different numbers, both ways round and without 0, that share an edge. Columns wrap."""
    pairs = set()
    for one, other in ((numbers, np.roll(numbers, 1, axis=1)), (numbers[1:], numbers[:-1])):
        differ = (one != other) & (one > 0) & (other > 0)
        pairs |= set(zip(one[differ].tolist(), other[differ].tolist(), strict=True))
    return pairs | {(other, one) for one, other in pairs}


def count_pieces(numbers):
    """How many pieces each number has, where cells join by their edges. Columns wrap."""
    roots, before = np.arange(numbers.size).reshape(numbers.shape), None
    while not np.array_equal(roots, before):
        before = roots
        for axis in (0, 1):
            for step in (-1, 1):
                is_joined = (np.roll(numbers, step, axis) == numbers) & (numbers > 0)
                if axis == 0:
                    is_joined[0 if step == 1 else -1] = False
                roots = np.where(is_joined, np.minimum(roots, np.roll(roots, step, axis)), roots)
        roots = roots.ravel()[roots]
    return np.bincount(numbers.ravel()[np.unique(roots[numbers > 0])])


def sow(neighbours, places, zones, around, seeds, reach):
    """Each claimed plot's seed and distance."""
    claims = {}
    for seed, spacing, head_start in seeds:
        if seed in claims and (claims[seed][1] < spacing or claims[seed][1] <= -head_start):
            continue
        distances, before = {seed: -head_start}, None
        while distances != before:
            before = dict(distances)
            for plot, distance in before.items():
                for other in neighbours[plot]:
                    dx, dy = (abs(a - b) for a, b in zip(places[plot], places[other], strict=True))
                    further = distance + 1 + math.isqrt(min(dx, around - dx) ** 2 + dy**2)
                    if other and zones[other] == zones[seed] and further < distances.get(other, reach + 1):
                        distances[other] = further
        claims |= {plot: (seed, far) for plot, far in distances.items() if plot not in claims or far < claims[plot][1]}
    return claims
