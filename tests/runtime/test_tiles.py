import asyncio

import pytest

from harness.rooms import room_of, run
from terrasweep.grid import TileKey
from terrasweep.protocol.play import Move
from terrasweep.protocol.players import Player
from terrasweep.runtime import tiles
from terrasweep.runtime.tiles import TileService
from terrasweep.tiles.pictures import encode_png, paint


@pytest.mark.parametrize("first_far_level", [1, 4])
@pytest.mark.parametrize("level", [0, 1])
def test_only_a_touched_tile_waits_for_the_worlds_lock(saves, monkeypatch, level, first_far_level):
    monkeypatch.setattr(tiles, "_FIRST_FAR_LEVEL", first_far_level)
    touched, untouched = TileKey(level, 0, 0), TileKey(level, 1, 0)

    async def story(rooms):
        room, service = await room_of(rooms, saves.planet()), TileService()
        await room.play(Player(saves.owner, "Ann"), Move("flag", 100, 100))
        async with room.ledger.borrow() as game:
            waiting = asyncio.create_task(service.get(room, touched, "png", lambda: None))
            await asyncio.sleep(0)
            served = await asyncio.wait_for(service.get(room, untouched, "png", lambda: None), 30)
            assert not waiting.done()
            painted = [encode_png(paint(game.board, game.areas.cleared, tile), level) for tile in (untouched, touched)]
        assert [served.body, (await waiting).body] == painted
        assert painted[0] != painted[1]

    run(saves, story)
