from collections import Counter

import numpy as np
import pytest

from harness.positions import codes_of, mines_in, random_position
from harness.reference.rules import FLAGGED, HIDDEN
from harness.reference.solver import numbers_in, proven, spots_with
from terrasweep.kernels.deduce import EITHER, MINE, NOT_HIDDEN, SAFE, TOO_HARD, UNASKED
from terrasweep.solver.deductions import Deductions, Spot, explain


def all_verdicts(codes):
    return Deductions(codes).verdicts(np.ones(codes.shape, bool))


def true_verdicts(codes):
    verdicts = np.where(np.isin(codes, (HIDDEN, FLAGGED)), EITHER, NOT_HIDDEN)
    for spots, verdict in zip(proven(codes), (SAFE, MINE), strict=True):
        for spot in spots:
            verdicts[spot] = verdict
    return verdicts


def test_the_verdicts_are_those_of_brute_force():
    met = Counter()
    for seed in range(1500):
        codes = codes_of(random_position(seed))
        expected = true_verdicts(codes)
        np.testing.assert_array_equal(all_verdicts(codes), expected, f"seed {seed}")
        met.update(expected.ravel().tolist())
    assert min(met[SAFE], met[MINE], met[EITHER]) > 3000


def test_the_verdicts_do_not_depend_on_the_order_of_asking():
    for seed in range(200):
        codes = codes_of(random_position(seed))
        deductions, expected = Deductions(codes), true_verdicts(codes)
        for spot in np.random.default_rng(seed).permutation(list(np.ndindex(codes.shape))).tolist():
            assert deductions.verdict(Spot(*spot)) == expected[tuple(spot)], (seed, spot)


def test_flags_right_or_wrong_change_no_verdict():
    for seed in range(200):
        codes = codes_of(random_position(seed))
        is_unknown = np.isin(codes, (HIDDEN, FLAGGED))
        for code in (HIDDEN, FLAGGED):
            np.testing.assert_array_equal(all_verdicts(np.where(is_unknown, code, codes)), all_verdicts(codes))


def test_a_proof_proves_its_cell_and_has_no_number_to_spare():
    lengths = Counter()
    for seed in range(120):
        codes = codes_of(random_position(seed))
        for side, spots in enumerate(proven(codes)):
            for spot in sorted(spots):
                proof = explain(codes, Spot(*spot))
                assert len(set(proof) & numbers_in(codes)) == len(proof), (seed, spot)
                assert spot in proven(codes, proof)[side], (seed, spot)
                for number in proof:
                    assert spot not in proven(codes, set(proof) - {number})[side], (seed, spot)
                lengths[min(len(proof), 4)] += 1
    assert min(lengths[length] for length in (1, 2, 3, 4)) > 40, lengths


def test_a_proof_may_run_the_length_of_a_coast():
    codes = codes_of(f"{'~' * 62} ~{'o*o.' * 15}~ {'~' * 62}")
    assert all_verdicts(codes)[1, 2:-1:2].tolist() == [MINE, SAFE] * 15
    assert sorted(explain(codes, Spot(1, 60))) == [(1, column) for column in range(1, 60, 2)]


def test_numbers_on_the_edge_of_a_window_prove_nothing_wrong():
    """They count mines that the window does not show."""
    proofs = 0
    for seed in range(300):
        letters = random_position(seed)
        verdicts, mines = all_verdicts(codes_of(letters)[2:-2, 2:-2]), mines_in(letters)[2:-2, 2:-2]
        assert mines[verdicts == MINE].all(), seed
        assert not mines[verdicts == SAFE].any(), seed
        proofs += np.isin(verdicts, (SAFE, MINE)).sum()
    assert proofs > 200


def test_only_the_wanted_cells_get_a_verdict():
    codes = codes_of("~~~~~~ ~.oo*~ ~~~~~~")
    wanted = np.zeros(codes.shape, bool)
    wanted[1, 4] = True
    assert Deductions(codes).verdicts(wanted)[1].tolist() == [UNASKED] * 4 + [MINE, UNASKED]


@pytest.mark.parametrize("seed", [1, 2])
def test_a_very_hard_position_is_given_up_without_a_wrong_verdict(seed):
    rng = np.random.default_rng(seed)
    letters = rng.choice(list("*.o"), (40, 40), p=[0.4, 0.25, 0.35])
    verdicts, mines = all_verdicts(codes_of(letters)), mines_in(letters)
    assert spots_with(verdicts, TOO_HARD)
    assert mines[verdicts == MINE].all()
    assert not mines[verdicts == SAFE].any()
    assert np.isin(verdicts, (SAFE, MINE)).sum() > 20
