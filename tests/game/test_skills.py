from collections import Counter
from itertools import count

import numpy as np
import pytest

from harness.islands import island
from harness.masks import mask_of
from harness.positions import codes_of, numbers_of, random_position
from harness.reference.rules import NaiveWorld
from harness.reference.solver import proven, spots_with
from harness.tables import START, Table
from terrasweep import codes
from terrasweep.balance import BALANCE
from terrasweep.errors import RefusedError
from terrasweep.game.player import xp_for_level
from terrasweep.grid import Cell
from terrasweep.solver import deductions

SKILLS = BALANCE.skills
VETERAN = 1e9
WORK_FOR_EVERY_SKILL = "*o~.o ~~~~~ ....."
OVER_THE_DATE_LINE = 508
"""Where random positions begin. Their middle is then at `MIDDLE`."""
MIDDLE = (0, 4)


def veteran(drawing, **options):
    return Table.drawn(drawing, xp=VETERAN, **options)


def spot_of(cell):
    return cell.y, (cell.x - OVER_THE_DATE_LINE) % 512


def distance_squared(spot):
    return (spot[0] - 4) ** 2 + (spot[1] - 4) ** 2


def within(spots, skill):
    return {spot for spot in spots if distance_squared(spot) <= SKILLS[skill].radius ** 2}


def seen(table):
    return table.board.view(OVER_THE_DATE_LINE, 0, 9, 8)


@pytest.mark.parametrize("skill", [skill for skill in SKILLS if skill != "drop"])
def test_a_skill_is_locked_until_its_level(skill):
    level = SKILLS[skill].level
    table = Table.drawn(WORK_FOR_EVERY_SKILL, first_dig=None, xp=xp_for_level(level) - 0.5)
    before = table.everything()
    with pytest.raises(RefusedError, match=f"{skill} is locked until level {level}"):
        table.play(skill)
    assert table.everything() == before
    assert Table.drawn(WORK_FOR_EVERY_SKILL, xp=xp_for_level(level)).play(skill).result != "nothing"


@pytest.mark.parametrize("skill", SKILLS)
def test_a_skill_cools_down_alone_and_on_the_servers_clock(skill):
    table, seconds = veteran(WORK_FOR_EVERY_SKILL), SKILLS[skill].cooldown_seconds
    assert table.play(skill).player.ready_at == {skill: START + seconds}
    before = table.everything()
    for waited, left in [(0, seconds), (seconds - 0.001, 1)]:
        table.now = START + waited
        with pytest.raises(RefusedError, match=f"{skill} is cooling down for {left} s") as refusal:
            table.play(skill)
        assert refusal.value.seconds == left
    assert table.everything() == before
    assert table.play("pulse" if skill == "shield" else "shield").result != "nothing"
    table.now = START + seconds
    assert skill not in table.me.ready_at
    assert table.play(skill).result


@pytest.mark.parametrize(
    ("skill", "drawing"),
    [
        ("drop", "oo"),
        ("drop", "**"),
        ("drop", "ff"),
        ("insight", "*. oo"),
        ("insight", "Fo"),
        ("sweep", "*. oo"),
        ("sweep", "Fo"),
        ("shield", "."),
    ],
)
def test_a_skill_that_finds_nothing_to_do_costs_no_cooldown(skill, drawing):
    table = veteran(drawing, shielded=True)
    before = table.everything()
    assert table.play(skill).result == "nothing"
    assert table.everything() == before


@pytest.mark.parametrize(
    ("skill", "is_first_dig"),
    [("drop", True), ("pulse", True), ("insight", False), ("sweep", False), ("shield", False)],
)
def test_a_skill_that_looks_at_the_mines_can_be_the_first_dig(skill, is_first_dig):
    table = Table.seeded(mask_of(island(100, 100, width=512)), density=1, xp=VETERAN)
    answer = table.play(skill, 100, 100)
    assert table.board.mines.first_dig == ((100, 100) if is_first_dig else None)
    assert (table.board.tally.revealed, answer.player.hp) == (25 if skill == "drop" else 0, 3)
    assert all(max(abs(x - 100), abs(y - 100)) > 2 for x, y in answer.mines or ())
    assert (len(table.board.take_changes().keys) > 0) == is_first_dig


@pytest.mark.parametrize("centre", [(100, 100), (0, 0), (511, 255)])
def test_a_pulse_pings_the_hidden_and_flagged_mines_within_its_radius(centre):
    radius = SKILLS["pulse"].radius
    cells = island(*centre, radius + 3, width=512)
    table, twin = Table.seeded(mask_of(cells), density=0.5, xp=VETERAN), NaiveWorld(cells, 7, 0.5)
    table.play("reveal", *centre)
    twin.reveal(*centre)
    near = [
        (x, y) for x, y in twin.mines if ((x - centre[0] + 256) % 512 - 256) ** 2 + (y - centre[1]) ** 2 <= radius**2
    ]
    for op, mine in zip(("flag", "defuse", "reveal"), near, strict=False):
        table.play(op, *mine)
    before = table.everything()[1:]
    answer = table.play("pulse", *centre)
    assert (answer.result, sorted(answer.mines)) == ("pulsed", sorted(near[:1] + near[3:]))
    assert table.everything()[1:] == before


def test_a_silent_pulse_costs_its_cooldown():
    answer = veteran("...").play("pulse")
    assert (answer.result, answer.mines, list(answer.player.ready_at)) == ("pulsed", [], ["pulse"])


def test_a_drop_opens_the_nearest_hidden_zero_or_else_the_nearest_safe_cell():
    met = Counter()
    for seed in range(150):
        letters = random_position(seed)
        safe = spots_with(letters, ".")
        zeros = safe & spots_with(numbers_of(letters), 0)
        table = Table.drawn(letters, at=(OVER_THE_DATE_LINE, 0))
        answer = table.play("drop", *MIDDLE)
        if choice := zeros or safe:
            spot = spot_of(answer.cell)
            assert spot in choice, seed
            assert distance_squared(spot) == min(map(distance_squared, choice)), seed
            assert (answer.result, table.code(*answer.cell)) == ("revealed", numbers_of(letters)[spot])
        else:
            assert answer.result == "nothing"
        met["zero" if zeros else "safe" if safe else "none"] += 1
    assert min(met["zero"], met["safe"]) > 30, met


@pytest.mark.parametrize(
    ("drawing", "cell"),
    [
        (".*" + "~" * 62 + ".", (64, 0)),
        (".*" + "~" * 63 + ".", (0, 0)),
        (".*" + "~" * 62 + ".*", (0, 0)),
        ("~" * 65 + ".", None),
        (f"{'~' * 65} {'~' * 64}.", None),
    ],
    ids=["a zero at 64", "a zero at 65", "no zero, for a mine at 65", "only land at 65", "only land just past 64"],
)
def test_a_drop_reaches_64_cells_from_level_one(drawing, cell):
    assert Table.drawn(drawing).play("drop", 0, 0).cell == cell


def test_an_insight_marks_the_nearest_proven_cell_with_its_proof_and_opens_nothing():
    met = Counter()
    for seed in range(200):
        letters = random_position(seed)
        table, shown = veteran(letters, at=(OVER_THE_DATE_LINE, 0)), codes_of(letters)
        answer = table.play("insight", *MIDDLE)
        safe, mines = (within(spots, "insight") for spots in proven(shown))
        choice = safe or mines & spots_with(shown, codes.HIDDEN)
        assert answer.result == ("safe" if safe else "mined" if choice else "nothing"), seed
        if choice:
            assert distance_squared(spot_of(answer.cell)) == min(map(distance_squared, choice)), seed
            assert spot_of(answer.cell) in proven(shown, set(map(spot_of, answer.proof)))[0 if safe else 1], seed
        np.testing.assert_array_equal(seen(table), shown)
        met[answer.result] += 1
    assert min(met["safe"], met["mined"]) >= 5, met


def test_an_insight_on_a_very_hard_position_does_a_bounded_amount_of_work(monkeypatch):
    """Beside the cell lies one that the solver proves only with the help of what it proved before."""
    letters = np.random.default_rng(1).choice(list("*.o"), (200, 200), p=[0.4, 0.25, 0.35])
    letters[100, 100], runs, read_clues = "*", count(), deductions.read_clues

    def counted(*arguments):
        assert next(runs) < 500, "the solver was run 500 times for one move"
        read_clues(*arguments)

    monkeypatch.setattr(deductions, "read_clues", counted)
    answer = veteran(letters).play("insight", 100, 100)
    assert (answer.result, letters[answer.cell.y, answer.cell.x]) == ("safe", ".")
    assert 0 < len(answer.proof) < 100


def test_a_sweep_plays_until_brute_force_finds_nothing_more_and_makes_no_guess():
    opened = 0
    for seed in range(200):
        letters = random_position(seed)
        table = veteran(letters, at=(OVER_THE_DATE_LINE, 0))
        table.play("sweep", *MIDDLE)
        while safe := proven(codes_of(letters))[0]:
            letters[tuple(np.transpose(list(safe)))] = "o"
            opened += len(safe)
        for mine in proven(codes_of(letters))[1]:
            letters[mine] = "F"
        np.testing.assert_array_equal(seen(table), codes_of(letters), f"seed {seed}")
        assert (table.me.hp, table.board.tally.flagged) == (3, np.isin(letters, list("fF")).sum())
    assert opened > 1000


@pytest.mark.parametrize("skill", ["insight", "sweep"])
def test_the_solvers_skills_reach_their_radius_and_no_further(skill):
    radius = SKILLS[skill].radius
    inside, outside = (veteran("~" * gap + "*o").play(skill, 0, 0) for gap in (radius, radius + 1))
    assert (inside.cells or [inside.cell], outside.result) == ([Cell(radius, 0)], "nothing")


@pytest.mark.parametrize("skill", ["insight", "sweep"])
def test_the_solvers_skills_know_no_more_than_the_player(skill):
    one, other = (veteran(f"{pair}~*o~.o oo~~~~~~") for pair in ("*.", ".*"))
    assert one.everything() == other.everything()
    answer = one.play(skill)
    assert answer == other.play(skill)
    assert answer.result != "nothing"
    assert one.everything() == other.everything()


@pytest.mark.parametrize("skill", ["insight", "sweep"])
@pytest.mark.parametrize("pair", ["F.", "f*"])
def test_the_solvers_skills_trust_no_flag(skill, pair):
    assert veteran(f"{pair} oo").play(skill).result == "nothing"


def test_a_sweep_pays_for_what_it_opens_and_lists_what_it_played():
    answer = veteran("o*o.f").play("sweep")
    assert (answer.result, sorted(answer.cells)) == ("swept", [(1, 0), (3, 0), (4, 0)])
    assert answer.player.xp > VETERAN


def test_a_shield_takes_the_next_blast_and_no_other():
    table = veteran("** oo", hp=1)
    assert table.play("shield").result == "shielded"
    table.now += 10**6
    first, second = (table.play("reveal", x, 0) for x in range(2))
    assert (first.result, first.shielded, first.player.hp, first.player.shielded) == ("exploded", True, 1, False)
    assert (second.shielded, second.player.hp) == (False, 0)
