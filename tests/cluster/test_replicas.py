"""A follower against its owner, with news that is lost, late or repeated."""

import asyncio

import msgspec
import numpy as np
import pytest

from harness.countries import Archipelago
from harness.live import apply_patch, decode_message
from harness.saves import Saves, likeness, masks_with_districts
from terrasweep.cluster.messages import News, encode
from terrasweep.cluster.replica import Replica
from terrasweep.errors import NotWriterError
from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.protocol.play import Move
from terrasweep.runtime.checkpoints import checkpoint
from terrasweep.runtime.viewer import Viewer

CHUNKS = [ChunkKey(x, y) for x in range(4) for y in range(2)]


def replica_of(saves, world_id, outbox):
    return Replica(saves.store, saves.store.load(world_id), lambda news: outbox.append(encode(news)))


async def shown_by(ledger, player_id):
    board = await ledger.read(lambda game: likeness(game, ledger.tile_versions))
    standing = await ledger.standing(player_id)
    return board, ledger.summary, ledger.countries(), standing.xp, standing.kits


async def cells_of(ledger, chunk):
    return await ledger.read(lambda game: game.board.view(*chunk.first_cell, CHUNK, CHUNK))


@pytest.mark.parametrize(("density", "loss"), [(None, 0), (0.04, 0.3), (0.4, 0.8)])
def test_a_follower_and_its_viewers_end_up_as_the_owner_is_and_can_take_its_place(database, density, loss):
    islands, chance, outbox = Archipelago(1), np.random.default_rng(1), []
    saves = Saves(database, masks_with_districts(islands.land))
    world_id = saves.veterans_planet(density)

    async def story():
        pair = [replica_of(saves, world_id, outbox) for _ in range(2)]
        viewer = Viewer(saves.player)
        pair[1].audience.join(viewer)
        pair[1].audience.nearby.watch(viewer, frozenset(CHUNKS))
        pictures = {chunk: await cells_of(pair[1].ledger, chunk) for chunk in CHUNKS}
        versions = dict.fromkeys(CHUNKS, 0)
        for fence in range(1, 7):
            leading, following = pair[::-1] if fence % 3 == 0 else pair
            owner, follower = leading.ledger, following.ledger
            saves.change("UPDATE worlds SET fence = :fence", fence=fence)
            await follower.resign()
            await leading.lead(fence)
            for turn, move in enumerate(islands.random_moves(chance, 20)):
                async with owner.tick([saves.owner]) as (game, _):
                    game.play(saves.owner, move, (fence * 20 + turn) * 1000)
                    for flood in list(game.board.floods):
                        game.advance(flood, 10)
                if chance.random() < 0.2:
                    await checkpoint(owner)
                if outbox and chance.random() >= loss:
                    for news in (outbox[-1], outbox[chance.integers(len(outbox))]):
                        await following.follow(msgspec.msgpack.decode(news, type=News))
            await following.mend(owner.serial)
            assert await shown_by(follower, saves.owner) == await shown_by(owner, saves.owner)
        for message in (message for mail in viewer.take_mail(0) for message in decode_message(mail)):
            if message["type"] == "patch":
                assert message["previous"] == versions[message["chunk"]]
                versions[message["chunk"]] = message["version"]
                apply_patch(pictures[message["chunk"]], message)
            elif message["type"] == "player":
                told = message["player"]
        for chunk in CHUNKS:
            assert np.array_equal(pictures[chunk], await cells_of(owner, chunk))
        assert told["xp"] == (await owner.standing(saves.owner)).xp
        assert not viewer.dropped.is_set()
        assert owner.cleared_count

    asyncio.run(story())


def test_an_owner_that_was_overtaken_writes_nothing_and_shows_nothing_of_its_move(saves):
    world_id = saves.planet()

    async def flag(ledger, x):
        async with ledger.tick([saves.owner]) as (game, _):
            game.play(saves.owner, Move("flag", x, 0), 0)

    async def story():
        first, second = (replica_of(saves, world_id, []) for _ in range(2))
        sleeper, heir = first.ledger, second.ledger
        await first.lead(0)
        saves.change("UPDATE worlds SET fence = 1")
        await second.lead(1)
        with pytest.raises(NotWriterError):
            await flag(sleeper, 0)
        await flag(heir, 1)
        assert sleeper.fence is None
        assert await shown_by(sleeper, saves.owner) == await shown_by(heir, saves.owner)
        assert (await cells_of(sleeper, CHUNKS[0]))[0, :2].tolist() == [9, 10]

    asyncio.run(story())
