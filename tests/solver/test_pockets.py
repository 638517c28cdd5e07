from collections import Counter

import pytest

from harness.positions import codes_of, random_position
from harness.reference.rules import HIDDEN
from harness.reference.solver import free_guesses, pockets, proven, spots_with
from terrasweep.solver.deductions import Spot
from terrasweep.solver.pockets import is_forced_guess


@pytest.mark.slow
def test_the_forced_guesses_are_those_of_brute_force():
    met = Counter()
    for seed in range(700):
        codes = codes_of(random_position(seed))
        # A limit that a pocket just meets or just misses.
        most_cells = max((len(pocket) - seed % 2 for pocket, has_safe in pockets(codes) if not has_safe), default=64)
        hidden = spots_with(codes, HIDDEN)
        forced = {spot for spot in hidden if is_forced_guess(codes, Spot(*spot), most_cells)}
        assert forced == free_guesses(codes, most_cells) & hidden, seed
        met["proven mine"] += len(proven(codes)[1] & hidden)
        for pocket, has_safe in pockets(codes):
            if has_safe:
                met["spoilt by a safe cell"] += bool(pocket - proven(codes)[0]) and len(pocket) <= most_cells
            else:
                met[{0: "full", 1: "one too many"}.get(len(pocket) - most_cells, "other")] += 1
    assert len(met) == 5
    assert min(met.values()) >= 20, met
