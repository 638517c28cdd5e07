from collections import Counter

import numpy as np
import pytest

from harness.positions import codes_of, random_position
from harness.reference.solver import free_guesses
from harness.tables import Table, letters_of
from terrasweep import codes

PLACES = {"inland": (100, 100), "date line": (510, 100), "north pole": (254, 0), "south pole": (509, None)}
# In each, the dig is on the `!`, which is a hidden mine.
FREE = {
    "a lone cell": "!",
    "an island": "..* .!. ...",
    "a last 50/50": "!. oo oo",
    "a 50/50 with a flag on the other cell": "!f oo oo",
    "64 cells": "!....... " + "........ " * 7,
    "64 cells in a row": "!" + "." * 63,
    "64 cells in a row, from the other end": "." * 63 + "!",
    "64 cells and a proven mine as their wall": "!" + "." * 63 + "*o",
    "walled off from more by a proven mine": f"!.~{'.' * 70} ~~*{'~' * 70} ~~o{'~' * 70}",
    "walled off from more by a crater": "!.X" + "." * 70,
    "walled off from more by a defused mine": "!.D" + "." * 70,
    "a safe cell in another pocket": "!.~.o oo~~~",
}
COSTLY = {
    "65 cells": "!........ " + "........~ " * 7,
    "65 cells in a row": "!" + "." * 64,
    "65 cells in a row, from the other end": "." * 64 + "!",
    "65 cells that touch at a corner": f"!{'.' * 31}{'~' * 33} {'~' * 32}{'.' * 33}",
    "a proven mine": "o!.",
    "a proven mine that takes three numbers": "o*o.o!.",
    "a safe cell at the pocket's far end": "!" + "." * 62 + "o",
    "a safe cell under a flag": "!.fo",
    "walled off from more only by a flag": "!.F" + "." * 70,
}


def dig(drawing, place):
    letters = letters_of(drawing)
    ((row, column),) = np.argwhere(letters == "!").tolist()
    left, top = PLACES[place]
    top = 256 - len(letters) if top is None else top
    table = Table.drawn(np.where(letters == "!", "*", letters), at=(left, top))
    before = table.state
    return table, before, table.play("reveal", left + column, top + row), table.code(left + column, top + row)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", FREE)
def test_a_forced_guess_defuses_the_mine_at_no_cost_and_for_no_xp(name, place):
    table, before, answer, code = dig(FREE[name], place)
    assert (answer.result, answer.forced, code) == ("defused", True, codes.DEFUSED)
    assert table.state == before
    assert table.board.tally.defused == FREE[name].count("D") + 1


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("name", COSTLY)
def test_any_other_mine_explodes(name, place):
    _, _, answer, code = dig(COSTLY[name], place)
    assert (answer.result, answer.forced, answer.player.hp, code) == ("exploded", False, 2, codes.EXPLODED)


def test_a_forced_guess_leaves_the_shield_up():
    answer = Table.drawn("*. oo", shielded=True).play("reveal", 0, 0)
    assert (answer.result, answer.player.shielded) == ("defused", True)


def test_a_chord_on_a_wrong_flag_is_no_forced_guess():
    assert Table.drawn("*f oo").play("chord", 0, 1).result == "exploded"


def test_a_forced_guess_that_is_safe_opens_as_any_dig_does():
    answer = Table.drawn("*. oo").play("reveal", 1, 0)
    assert (answer.result, answer.forced) == ("revealed", False)
    assert answer.player.xp > 0


def test_digging_every_mine_of_random_islands_costs_what_brute_force_says():
    met = Counter()
    for seed in range(150):
        letters = random_position(seed)
        table = Table.drawn(letters, at=(508, 0), hp=100)
        for row, column in np.random.default_rng(seed).permutation(np.argwhere(letters == "*")).tolist():
            expected = "defused" if (row, column) in free_guesses(codes_of(letters), 64) else "exploded"
            assert table.play("reveal", 508 + column, row).result == expected, (seed, row, column)
            letters[row, column] = {"defused": "D", "exploded": "X"}[expected]
            met[expected] += 1
        np.testing.assert_array_equal(table.board.view(508, 0, 9, 8), codes_of(letters))
    assert min(met["defused"], met["exploded"]) > 80, met
