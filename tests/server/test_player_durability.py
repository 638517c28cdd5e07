"""A player and their board are saved together, so a kill leaves them in step."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pytest

from harness.answers import assert_refused
from harness.masks import mask_of
from harness.reference.chests import is_chest_spot
from harness.saves import query, write_mask
from harness.server import Server, wait_until
from harness.tables import Table
from terrasweep import codes
from terrasweep.grid import Rect
from tests.server.players import planet_of

WIDTH, DENSITY, FIRST_DIG = 1024, 0.16, (0, 0)
WHOLE = (0, 0, WIDTH, WIDTH // 2)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its planets are all land."""
    folder = tmp_path_factory.mktemp("killed")
    with Server(folder / "data", "--land", write_mask(folder / "land", WIDTH)) as running:
        yield running


def twin_table(density=DENSITY, **player):
    return Table.seeded(mask_of(np.ones((WIDTH // 2, WIDTH), bool)), 7, density, **player)


@pytest.fixture(scope="module")
def chests_and_mines():
    table = twin_table()
    table.play("reveal", *FIRST_DIG)
    mines = np.block([[table.board.mines.window(Rect(x, y, 256, 256)) for x in range(0, WIDTH, 256)] for y in (0, 256)])
    ys, xs = np.indices(mines.shape, np.uint64)
    spots = np.argwhere(is_chest_spot(7, xs, ys, DENSITY)).tolist()
    chests = [(x, y) for y, x in spots if min(x, y) > 20 and not mines[y - 1 : y + 2, x - 1 : x + 2].any()]
    return chests, [(x, y + 100) for y, x in np.argwhere(mines[100:]).tolist()]


def restart(server):
    server.kill()
    server.start()


def test_kits_chests_xp_the_shield_cooldowns_and_being_down_survive_a_kill(server, chests_and_mines):
    chests, mines = chests_and_mines
    planet, fallen = (
        planet_of(server, {"xp": 1e6, "hp": 2}, seed=7, density=DENSITY),
        planet_of(server, {"hp": 1}, seed=7, density=DENSITY),
    )
    script = [("reveal", FIRST_DIG), ("defuse", mines[0]), *[("reveal", chests[0])] * 2, ("reveal", chests[1])]
    script += [("reveal", mines[9]), ("shield", FIRST_DIG), ("pulse", FIRST_DIG), ("drop", (500, 400))]
    answers = [planet.send(op, *cell, id=str(n)).raise_for_status().json() for n, (op, cell) in enumerate(script)]
    assert [answer["result"] for answer in answers[1:7]] == [
        "defused",
        "revealed",
        "chest",
        "revealed",
        "exploded",
        "shielded",
    ]
    assert [fallen.move("reveal", *cell) for cell in (FIRST_DIG, mines[0])] == ["revealed", "exploded"]
    before = planet.settled(), planet.me(), planet.cells(*WHOLE).tobytes(), fallen.me()
    restart(server)
    assert_refused(fallen.send("flag", 5, 400), 409)
    for skill in ("shield", "pulse", "drop"):
        assert_refused(planet.send(skill, 500, 400), 409)
    assert [planet.send(op, *cell, id=str(n)).json() for n, (op, cell) in enumerate(script)] == answers
    assert [planet.move("reveal", *chests[0]), planet.move("defuse", *mines[0])] == ["nothing"] * 2
    assert (planet.summary(), planet.me(), planet.cells(*WHOLE).tobytes(), fallen.me()) == before
    assert planet.move("reveal", *chests[1]) == "chest"


def test_kills_in_mid_traffic_lose_and_double_nothing_when_moves_are_sent_again(server, chests_and_mines):
    chests, mines = chests_and_mines[0][:48], chests_and_mines[1][:96]
    planet, table = planet_of(server, {"kits": 500}, seed=7, density=DENSITY), twin_table(kits=500)
    for cell in [FIRST_DIG, *chests]:
        if table.code(*cell) == codes.HIDDEN:
            assert planet.move("reveal", *cell) == table.play("reveal", *cell).result
    planet.settled()
    table.settle()
    mines = [mine for mine in mines if table.code(*mine) == codes.HIDDEN]
    moves = [("reveal", chest) for chest in chests] + [("defuse", mine) for mine in mines]
    expected = {n: table.play(op, *cell) for n, (op, cell) in enumerate(moves)}
    answered, kills = {}, 0

    def send(n):
        try:
            answered[n] = planet.send(moves[n][0], *moves[n][1], id=str(n)).raise_for_status().json()["result"]
        except httpx.TransportError:
            return
        if len(answered) >= kill_at:
            server.process.kill()

    order = np.random.default_rng(1).permutation(len(moves)).tolist()
    for kill_at in (20, 60, 100, len(moves) + 1):
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(send, [n for n in order if n not in answered]))
        if kill_at <= len(moves):
            restart(server)
            kills += len(answered) < len(moves)
            # Whichever of the unanswered moves were saved, the kits are those that the board accounts for.
            cells = planet.cells(*WHOLE)
            found = sum(expected[n].prize == "kit" and cells[y, x] == 0 for n, (x, y) in enumerate(chests))
            assert planet.me()["kits"] == 500 + found - (cells == codes.DEFUSED).sum()
    assert kills == 3
    assert answered == {n: answer.result for n, answer in expected.items()}
    assert set(answered.values()) == {"chest", "defused"}
    assert (planet.me()["kits"], planet.me()["xp"]) == (table.me.kits, pytest.approx(table.me.xp, abs=1))
    assert np.array_equal(planet.cells(*WHOLE), table.board.view(*WHOLE))


def test_a_flood_cut_by_a_kill_still_pays_its_player(server):
    planet, table = server.planet(seed=7, density=0), twin_table(0)
    paid_at_once = planet.send("reveal", *FIRST_DIG).json()["player"]["xp"]
    wait_until(lambda: planet.summary()["revealed"] > 1000)
    server.kill()
    assert query(server.data_dir, "SELECT 1 FROM floods WHERE world_id = ?", planet.id)
    server.start()
    table.play("reveal", *FIRST_DIG)
    table.settle()
    assert planet.settled()["revealed"] == WIDTH * WIDTH // 2
    (xp,) = query(server.data_dir, "SELECT xp FROM player_states WHERE world_id = ?", planet.id)[0]
    assert paid_at_once < planet.me()["xp"] <= xp == pytest.approx(table.state.xp)
