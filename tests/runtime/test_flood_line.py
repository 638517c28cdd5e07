"""However many planets flood, only a few are in memory for it, and all of them end."""

import asyncio

import pytest

from harness.rooms import room_of, run
from harness.server import until
from terrasweep.protocol.play import Move
from terrasweep.runtime import floods, rooms
from terrasweep.runtime.flood_line import FloodLine
from terrasweep.runtime.viewer import Viewer
from terrasweep.server.limits import Limiter
from terrasweep.settings import Limits

WHOLE = 1024 * 512


@pytest.fixture(autouse=True)
def _large_floods_come_soon(monkeypatch):
    monkeypatch.setattr(floods, "LARGE_FLOOD_CELLS", 1000)


def placed(line, world_ids):
    return [world_id for world_id in world_ids if line.has_place(world_id)]


def test_an_address_holds_two_places_and_a_newcomer_goes_before_those_who_hold_one():
    line, limiter = FloodLine(), Limiter(Limits())
    worlds = [f"{address}{number}" for address in "abcd" for number in range(3)]
    for world_id in worlds:
        line.join(world_id, limiter.budget(world_id[0]))
    assert placed(line, worlds) == ["a0", "a1", "b0", "b1", "c0", "c1"]
    line.leave("a0")
    assert placed(line, worlds) == ["a1", "b0", "b1", "c0", "c1", "d0"]
    line.leave("a1")
    assert placed(line, worlds) == ["a2", "b0", "b1", "c0", "c1", "d0"]


def test_an_address_that_has_stored_too_much_gets_no_place_until_that_is_paid_off():
    line, payer = FloodLine(), Limiter(Limits(stored_mib_burst=1)).budget("a")
    payer.charge_stored(2 << 20)
    line.join("world", payer)
    assert not line.has_place("world")
    payer.charge_stored(-2 << 20)
    line.fill_places()
    assert line.has_place("world")


def test_strays_share_one_budget_until_their_owner_moves():
    limiter = Limiter(Limits(stored_mib_burst=1))
    line = FloodLine(strays := limiter.budget("strays"))
    strays.charge_stored(2 << 20)
    for world_id in "ab":
        line.join(world_id)
    assert (placed(line, "ab"), line.payer_of("a")) == ([], strays)
    line.join("b", limiter.budget("owner"))
    assert placed(line, "ab") == ["b"]


def test_floods_wait_out_of_memory_through_a_restart_and_all_end(saves, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_IDLE_ROOMS", 0)
    ids, most_open = [saves.planet(density=0) for _ in range(6)], [0]

    async def begin(rooms):
        for world_id in ids:
            async with rooms.visit(world_id) as room:
                await room.play(saves.player, Move("reveal", 0, 0))

    async def come_back(rooms):
        while saves.store.unfinished():
            most_open[0] = max(most_open[0], len(rooms.open()))
            await asyncio.sleep(0.01)

    run(saves, begin)
    assert len(saves.store.unfinished()) > 3
    run(saves, come_back)
    assert most_open[0] <= 3
    assert {saves.store.load(world_id).game.board.tally.revealed for world_id in ids} == {WHOLE}


def test_a_small_flood_needs_no_place(saves):
    async def story(rooms):
        rooms._flood_turns.line._placed.update(dict.fromkeys("abcdef", Limiter(Limits()).budget("others")))
        room = await room_of(rooms, saves.planet(density=0))
        await room.play(saves.player, Move("reveal", 0, 0))
        await until(lambda: not room.is_busy)
        assert 1000 <= room.ledger.summary.revealed < WHOLE
        rooms._flood_turns.line.leave("a")
        await until(lambda: room.ledger.summary.revealed == WHOLE)

    run(saves, story)


def test_watched_planets_leave_memory_past_the_limit_and_play_on_with_their_viewers(saves):
    async def story(rooms):
        opened, viewer = [await room_of(rooms, saves.planet()) for _ in range(4)], Viewer()
        for room in opened:
            room.join(viewer)
            await room.play(saves.player, Move("flag", 0, 0))
        rooms._most_bytes = 2.5 * opened[0].ledger.nbytes
        await until(lambda: not opened[0].ledger.nbytes)
        assert [bool(room.ledger.nbytes) for room in opened] == [False, False, True, True]
        assert (await opened[0].play(saves.player, Move("flag", 0, 0))).result == "unflagged"
        assert not viewer.dropped.is_set()

    run(saves, story)
