"""On the shared Earth, an answer that costs nothing depends only on what anyone can see."""

from collections import Counter
from typing import get_args

import numpy as np
import pytest

from harness.tables import START, Table
from terrasweep.errors import RefusedError
from terrasweep.protocol.play import Op
from terrasweep.solver.deductions import touches

PLAYERS = {
    "a newcomer": {"landed": False, "kits": 0},
    "a veteran": {"xp": 1e6},
    "a shielded veteran who must wait": {"xp": 1e6, "shielded": True, "ready_at": {"drop": START + 9}},
}


def look_alikes(seed):
    """Two drawings of a few islets that differ only in hidden mines, and at times a far one with room to land."""
    chance = np.random.default_rng(seed)
    letters = np.full((3, 200), "~")
    letters[:, :3] = chance.choice(list("~oFX.*"), (3, 3), p=[0.4, 0.3, 0.05, 0.05, 0.05, 0.15])
    letters[1, 5], letters[1, 199] = "*", chance.choice(list("~."))
    other, is_unseen = letters.copy(), np.isin(letters, list(".*")) & ~touches(letters == "o")
    other[is_unseen] = chance.choice(list(".*"), is_unseen.sum())
    other[1, 5] = "."
    return letters, other


def outcome(drawing, player, op, cell):
    """The answer, whether the move left the map and its player as they were, and how the map looked before."""
    table = Table.drawn(drawing, shared=True, **player)
    before = table.everything()
    try:
        answer = table.play(op, *cell)
    except RefusedError as refusal:
        answer = str(refusal)
    return answer, table.everything() == before, before


@pytest.mark.slow
@pytest.mark.parametrize("op", [op for each in get_args(Op) for op in get_args(each) or [each]])
def test_worlds_that_look_alike_give_the_same_free_answers(op):
    free = Counter()
    for seed in range(12):
        # From the last two aims, a drop's disc holds the lone islet, and then no land at all.
        for cell in ((seed % 3, seed // 3 % 3), (5, 1), (69, 1), (70, 1)):
            for who, player in PLAYERS.items():
                first, second = (outcome(drawing, player, op, cell) for drawing in look_alikes(seed))
                assert first[2] == second[2]
                if first[1] or second[1]:
                    assert first == second, (seed, cell, who)
                    free[who] += 1
    assert free


@pytest.mark.parametrize("is_shared", [True, False])
def test_a_drop_among_mines_starts_its_cooldown_only_where_they_are_secret(is_shared):
    answer = Table.drawn("*", shared=is_shared).play("drop")
    assert (answer.result, "drop" in answer.player.ready_at) == ("nothing", is_shared)
