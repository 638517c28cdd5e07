import asyncio
import gc
import weakref
from contextlib import asynccontextmanager

import pytest

from harness.rooms import room_of, run
from harness.saves import scattered_moves
from harness.server import until
from terrasweep.errors import NotFoundError, RefusedError, StorageError
from terrasweep.grid import ChunkKey
from terrasweep.protocol.play import Move
from terrasweep.protocol.players import Player
from terrasweep.runtime import budget, checkpoints
from terrasweep.runtime import rooms as rooms_module
from terrasweep.runtime.rooms import MOST_IDLE_ROOMS
from terrasweep.runtime.viewer import Viewer
from terrasweep.server.limits import Limiter
from terrasweep.settings import Limits


@asynccontextmanager
async def busy_rooms(saves, rooms):
    """A visited, a watched and a flooding room, which must all be open at the end."""
    watched, flooding = [await room_of(rooms, saves.planet(density=0)) for _ in range(2)]
    watched.join(Viewer())
    await flooding.play(saves.player, Move("reveal", 0, 0))
    async with rooms.visit(saves.planet()) as visited:
        yield
        assert flooding.ledger.summary.flooding
        for room in (visited, watched, flooding):
            assert await room_of(rooms, room.ledger.planet.id) is room


def test_visitors_who_come_together_share_one_room(saves):
    async def story(rooms):
        world_id = saves.planet()
        assert len(set(await asyncio.gather(*(room_of(rooms, world_id) for _ in range(8))))) == 1

    run(saves, story)


def test_a_friend_who_closes_the_planet_stops_paying_for_its_crews(saves):
    async def story(rooms):
        room, limiter = await room_of(rooms, saves.planet()), Limiter(Limits())
        for address, viewer in (("owner", Viewer(saves.player)), ("guest", guest := Viewer(Player("bob", "Bob")))):
            budget.CURRENT.set(limiter.budget(address))
            room.join(viewer)
            assert room.shift.payer.address == address
        room.leave(guest)
        assert room.shift.payer.address == "owner"

    run(saves, story)


def test_unknown_worlds_take_no_memory(saves):
    async def story(rooms):
        with pytest.raises(NotFoundError):
            await room_of(rooms, "unknown")
        assert not rooms._entries

    run(saves, story)


def test_only_the_latest_idle_rooms_and_the_busy_ones_stay_open(saves):
    ids = [saves.planet() for _ in range(MOST_IDLE_ROOMS + 2)]

    async def story(rooms):
        async with busy_rooms(saves, rooms):
            opened = [await room_of(rooms, world_id) for world_id in ids]
            assert [await room_of(rooms, world_id) for world_id in ids[2:]] == opened[2:]
            assert await room_of(rooms, ids[0]) is not opened[0]

    run(saves, story)


def test_an_idle_room_is_dropped_in_time_and_reopens_as_it_was(saves, monkeypatch):
    monkeypatch.setattr(rooms_module, "IDLE_SECONDS", 0.3)

    async def story(rooms):
        async with busy_rooms(saves, rooms):
            world_id = saves.planet()
            async with rooms.visit(world_id) as room:
                await room.play(saves.player, Move("flag", 0, 0))
            await until(lambda: world_id not in rooms._entries)
        assert (await room_of(rooms, world_id)).ledger.summary == room.ledger.summary

    run(saves, story)


def test_copies_of_a_move_in_one_tick_are_played_once(saves):
    async def story(rooms):
        async with rooms.visit(saves.planet()) as room:
            answers = await asyncio.gather(*(room.play(saves.player, Move("flag", 0, 0, "a")) for _ in range(100)))
            assert {answer.result for answer in answers} == {"flagged"}
            assert room.ledger.summary.version == 1

    run(saves, story)


def test_a_move_is_played_though_its_sender_leaves(saves):
    async def story(rooms):
        async with rooms.visit(saves.planet()) as room:
            leaver, stayer = (asyncio.create_task(room.play(saves.player, Move("flag", x, 0))) for x in range(2))
            await asyncio.sleep(0)
            leaver.cancel()
            await stayer
            assert room.ledger.summary.flagged == 2

    run(saves, story)


def test_a_move_that_waits_past_the_end_of_its_season_is_refused(saves):
    async def story(rooms):
        async with rooms.visit("earth") as room:
            moves = [room.play(saves.player, Move("reveal", x, 0)) for x in (0, 500)]
            rooms.end_season()
            first, second = await asyncio.gather(*moves, return_exceptions=True)
            assert (first.result, type(second)) == ("revealed", RefusedError)

    run(saves, story)


def test_a_room_keeps_its_journal_short(saves, monkeypatch):
    monkeypatch.setattr(checkpoints, "_DUE_AFTER_COMMITS", 10)

    async def story(rooms):
        async with rooms.visit(saves.veterans_planet()) as room:
            for move in scattered_moves(50):
                await room.play(saves.player, move)
            await until(lambda: not room.is_busy)
            assert saves.rows("journal") < 10 < room.ledger.summary.version

    run(saves, story)


def test_a_damaged_planet_says_so_and_holds_up_no_other_flood(saves):
    damaged, healthy = sorted(saves.planet(density=0) for _ in range(2))

    async def begin_floods(rooms):
        for world_id in (damaged, healthy):
            await (await room_of(rooms, world_id)).play(saves.player, Move("reveal", 0, 0))

    async def come_back(rooms):
        await until(lambda: saves.store.unfinished() == [damaged])
        with pytest.raises(StorageError, match="damaged"):
            await room_of(rooms, damaged)

    run(saves, begin_floods)
    assert saves.rows("floods") == 2
    saves.change("INSERT INTO chunks VALUES (:world, 0, 0, 1, :state)", world=damaged, state=b"\0")
    run(saves, come_back)


@pytest.mark.parametrize(("room_for", "kept"), [(0, 1), (2.5, 2)])
def test_idle_rooms_are_bounded_in_bytes_and_the_latest_always_stays(saves, monkeypatch, room_for, kept):
    async def story(rooms):
        opened = [await room_of(rooms, saves.planet()) for _ in range(4)]
        monkeypatch.setattr(rooms_module, "MOST_IDLE_BYTES", room_for * opened[0].ledger.nbytes)
        await room_of(rooms, saves.planet())
        monkeypatch.undo()
        still_open = [await room_of(rooms, room.ledger.planet.id) is room for room in opened]
        assert still_open == [False] * (4 - kept) + [True] * kept

    run(saves, story)


def test_a_dropped_room_frees_its_board_with_no_garbage_collection(saves, monkeypatch):
    monkeypatch.setattr(rooms_module, "MOST_IDLE_ROOMS", 0)

    async def story(rooms):
        async with rooms.visit(saves.planet()) as room:
            await room.play(saves.player, Move("flag", 0, 0))
            board = await room.ledger.read(lambda game: weakref.ref(game.board))
            ledger = weakref.ref(room.ledger)
        del room
        await room_of(rooms, saves.planet())
        assert (board(), ledger()) == (None, None)

    gc.disable()
    try:
        run(saves, story)
    finally:
        gc.enable()


def test_an_owners_cells_come_before_their_answer_however_many_watch_and_no_watcher_sees_their_name(saves):
    async def story(rooms):
        room = await room_of(rooms, saves.planet())
        owner, watchers = Viewer(saves.player), [Viewer() for _ in range(20)]
        for viewer in (owner, *watchers):
            room.join(viewer)
            room.watch(viewer, [ChunkKey(0, 0)])
        for x in range(12):
            owner.take_mail(0)
            await room.play(saves.player, Move("flag", x, 10))
            assert bytes in map(type, owner.take_mail(0))
        await until(lambda: not room.audience.nearby.rounds.is_running)
        assert saves.player.name not in "".join(mail for mail in watchers[0].take_mail(0) if isinstance(mail, str))

    run(saves, story)
