"""A commit that is refused is undone in memory, and must leave what reading the save again would."""

import asyncio
from unittest import mock

import numpy as np
import pytest

from harness.countries import Archipelago
from harness.saves import Saves, likeness, masks_with_districts
from terrasweep.errors import StorageError
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Ledger


def floods_of(game):
    return [(flood.player_id, flood.opened, flood.waiting.tolist()) for flood in game.board.progress().floods]


@pytest.mark.parametrize("density", [None, 0.04, 0.4])
def test_refused_ticks_leave_the_game_as_it_is_saved_and_never_load_it_again(database, density):
    islands, rng = Archipelago(2), np.random.default_rng(2)
    saves = Saves(database, masks_with_districts(islands.land))
    world_id, load = saves.veterans_planet(density), saves.store.load
    ledger = Ledger(saves.store, load(world_id), Audience())

    async def play(moves, now):
        async with ledger.tick([saves.owner]) as (game, _):
            for number, move in enumerate(moves):
                game.play(saves.owner, move, now + number * 1000)
            for flood in list(game.board.floods):
                game.advance(flood, 30)

    async def story():
        await play(islands.random_moves(rng, 12), 0)
        refused = 0
        for turn in range(1, 16):
            moves = list(islands.random_moves(rng, 8))
            with saves.failing("UPDATE", "worlds"):
                try:
                    await play(moves, turn * 10**5)
                except StorageError:
                    refused += 1
            saved, game = load(world_id), await ledger.read(lambda game: game)
            assert likeness(game, ledger.tile_versions) == likeness(saved.game, saved.tile_versions)
            assert floods_of(game) == floods_of(saved.game)
            assert game.roster.saved(saves.owner) == saves.state(world_id)
            await play(moves, turn * 10**5)
        assert refused >= 10

    with mock.patch.object(saves.store, "load", side_effect=AssertionError("It was loaded again.")):
        asyncio.run(story())
    assert ledger.cleared_count > 0
