"""Crews work only while their player has the planet open, and within that player's limits."""

import asyncio
import json

import pytest

from harness.crews import ISLETS, SIDE, WEST, crew_land
from harness.rooms import room_of, run
from harness.saves import Saves, masks_with_districts
from harness.server import until
from terrasweep import clock
from terrasweep.protocol.play import Move
from terrasweep.runtime.budget import Budget, Shares
from terrasweep.runtime.floods import CREW_TICK_SECONDS
from terrasweep.runtime.rates import Rate
from terrasweep.runtime.viewer import Viewer
from terrasweep.storage.sqlite import SqliteDatabase


@pytest.fixture
def saves(tmp_path):
    opened = Saves(SqliteDatabase(tmp_path), masks_with_districts(crew_land(), SIDE))
    yield opened
    opened.close()


async def send_crews(rooms, saves, world_id):
    room = await room_of(rooms, world_id)
    for islet in ISLETS[:3]:
        await room.play(saves.player, Move("reveal", *islet))
    assert (await room.play(saves.player, Move("dispatch", *WEST, goal="everything"))).result == "dispatched"
    return room


def planet_left_at_work(saves):
    world_id = saves.planet()
    run(saves, lambda rooms: send_crews(rooms, saves, world_id))
    return world_id


async def assert_rests(room):
    """That nothing happens has no condition to wait for."""
    await asyncio.sleep(CREW_TICK_SECONDS)
    async with room.ledger.borrow():
        serial = room.ledger.serial
    await asyncio.sleep(4 * CREW_TICK_SECONDS)
    assert room.ledger.has_busy_crews
    assert room.ledger.serial == serial


def test_crews_work_while_their_player_has_a_socket_and_not_for_a_watcher(saves):
    world_id = planet_left_at_work(saves)

    async def story(rooms):
        room = await room_of(rooms, world_id)
        room.join(watcher := Viewer())
        await assert_rests(room)
        before = room.summary.revealed
        room.join(player := Viewer(saves.player))
        await until(lambda: room.summary.revealed > before)
        room.leave(player)
        room.leave(watcher)
        await until(lambda: not room.is_busy)
        await assert_rests(room)

    run(saves, story)


def test_ticks_bring_a_viewer_to_the_same_crews_and_knots_as_the_save(saves, monkeypatch):
    real_now, began = clock.now, clock.now()
    monkeypatch.setattr(clock, "now", lambda: began + (real_now() - began) * 2000)
    world_id, viewer = saves.planet(0.2), Viewer(saves.player)

    async def story(rooms):
        (await room_of(rooms, world_id)).join(viewer)
        room = await send_crews(rooms, saves, world_id)
        await until(lambda: not room.ledger.has_busy_crews)

    run(saves, story)
    ticks = [message for message in map(json.loads, viewer.take_mail(0)) if message["type"] == "tick"]
    knots = {district: cells for tick in ticks for district, cells in tick.get("knots", ())}
    report = [tick["crews"] for tick in ticks if "crews" in tick][-1]
    saved = saves.store.load(world_id).game.crews
    assert {number: cells for number, cells in knots.items() if cells} == {
        number: list(map(list, cells)) for number, cells in saved.knots.items()
    }
    assert (report["working"], report["knots"], report["waits_for"]) == ([], saved.knots.total, "knots")
    assert report["knots"] > 0


@pytest.mark.parametrize("used_up", ["time", "storage"])
def test_an_address_pays_for_its_crews_which_rest_when_it_has_nothing_left(saves, used_up):
    world_id = planet_left_at_work(saves)
    shares = Shares(*(Rate("", 1e-9, 10_000) for _ in range(3)))
    payer = Budget(shares, "ada")

    async def story(rooms):
        room = await room_of(rooms, world_id)
        room.attend(payer, 60)
        await until(lambda: max(shares.flooding.share_left("ada"), shares.storing.share_left("ada")) < 1)
        for rate in (shares.work, shares.flooding) if used_up == "time" else (shares.storing,):
            rate.charge("ada", 20_000)
        await assert_rests(room)

    run(saves, story)


def test_crews_do_not_bring_back_a_board_that_was_given_up_for_lack_of_memory(saves):
    world_id = planet_left_at_work(saves)

    async def story(rooms):
        room = await room_of(rooms, world_id)
        room.join(Viewer(saves.player))
        await until(lambda: room.ledger.unload() or room.ledger.is_unloaded)
        await asyncio.sleep(4 * CREW_TICK_SECONDS)
        assert room.ledger.is_unloaded
        before = room.summary.revealed
        await room.play(saves.player, Move("flag", 0, 0))
        await until(lambda: room.summary.revealed > before)

    run(saves, story)


def test_work_that_the_database_refuses_is_never_shown_and_is_done_later(saves):
    world_id = planet_left_at_work(saves)

    async def story(rooms):
        room = await room_of(rooms, world_id)
        before = room.summary.revealed
        with saves.failing("UPDATE", "worlds"):
            room.join(Viewer(saves.player))
            await assert_rests(room)
            assert await room.read(lambda game: game.board.tally.revealed) == room.summary.revealed == before
        await until(lambda: room.summary.revealed > before)

    run(saves, story)
