import asyncio
from itertools import count

import pytest

from harness.saves import likeness, scattered_moves
from terrasweep.errors import StorageError
from terrasweep.protocol.play import Move
from terrasweep.runtime import checkpoints
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.checkpoints import checkpoint
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.viewer import Viewer

CLOCK = count(step=60)  # A minute a move, so that a player who went down is up for the next.


@pytest.fixture
def audience():
    return Audience()


@pytest.fixture
def ledger(saves, audience, monkeypatch):
    monkeypatch.setattr(checkpoints, "_CHUNKS_A_TRANSACTION", 2)
    return Ledger(saves.store, saves.store.load(saves.planet()), audience)


async def play(ledger, moves):
    for move in moves:
        async with ledger.tick([ledger.planet.owner_id]) as (game, _):
            game.play(ledger.planet.owner_id, move, next(CLOCK))


async def assert_saved_as_shown(saves, ledger):
    saved = saves.store.load(ledger.planet.id)
    shown = await ledger.read(lambda game: likeness(game, ledger.tile_versions))
    assert likeness(saved.game, saved.tile_versions) == shown
    reopened = Ledger(saves.store, saved, Audience())
    assert reopened.summary == ledger.summary
    assert await reopened.standing(saves.owner) == await ledger.standing(saves.owner)


def test_a_planet_reopens_the_same_before_and_after_checkpoints(saves, ledger):
    async def story():
        for seed in (0, 0, 1):  # The same moves again take flags back out of saved chunks.
            await play(ledger, scattered_moves(60, seed))
            await assert_saved_as_shown(saves, ledger)
            await checkpoint(ledger)
            assert (saves.rows("journal"), saves.rows("chunks")) == (0, 8)
            await assert_saved_as_shown(saves, ledger)

    asyncio.run(story())
    assert min(ledger.summary.exploded, ledger.summary.flagged, ledger.summary.revealed) > 0


def test_moves_made_during_a_checkpoint_are_kept(saves, ledger):
    async def story():
        await play(ledger, scattered_moves(60))
        await asyncio.gather(checkpoint(ledger), play(ledger, scattered_moves(60)))
        await assert_saved_as_shown(saves, ledger)

    asyncio.run(story())


@pytest.mark.parametrize(
    ("cut", "chunks_saved"),
    [(("INSERT", "chunks", "(SELECT count(*) FROM chunks) >= 4"), 4), (("DELETE", "journal"), 8)],
)
def test_a_checkpoint_cut_short_loses_nothing(saves, ledger, cut, chunks_saved):
    async def story():
        await play(ledger, scattered_moves(60))
        with saves.failing(*cut), pytest.raises(StorageError):
            await checkpoint(ledger)
        assert saves.rows("chunks") == chunks_saved
        await assert_saved_as_shown(saves, ledger)
        await checkpoint(ledger)
        assert saves.rows("journal") == 0
        await assert_saved_as_shown(saves, ledger)

    asyncio.run(story())


def test_a_tick_that_fails_half_way_is_undone(saves, ledger):
    async def dig_and_fail():
        async with ledger.tick([ledger.planet.owner_id]) as (game, _):
            game.play(saves.owner, Move("defuse", 5, 5), 0)
            raise MemoryError

    async def story():
        with pytest.raises(MemoryError):
            await dig_and_fail()
        assert await ledger.read(lambda game: (game.board.tally.revealed, game.board.mines.first_dig)) == (0, None)
        async with ledger.tick([ledger.planet.owner_id]) as (game, _):
            assert game.play(saves.owner, Move("flag", 5, 5), 0).player.kits == 3

    asyncio.run(story())


def test_viewers_are_dropped_when_a_failed_commit_reached_the_disk(saves, ledger, audience, monkeypatch):
    commit, viewer = saves.store.commit, Viewer()
    audience.join(viewer)

    def commit_and_fail(*arguments):
        commit(*arguments)
        raise StorageError("The disk did not answer.")

    async def story():
        monkeypatch.setattr(saves.store, "commit", commit_and_fail)
        with pytest.raises(StorageError):
            await play(ledger, [Move("flag", 5, 5)])
        await assert_saved_as_shown(saves, ledger)

    asyncio.run(story())
    assert ledger.summary.flagged == 1
    assert viewer.dropped.is_set()
