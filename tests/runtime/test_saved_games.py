"""Players and countries, through a room and its save."""

import asyncio
import time

import numpy as np
import pytest

from harness.countries import Archipelago
from harness.saves import Saves, likeness, masks_with_districts
from harness.server import until
from terrasweep.errors import RefusedError, StorageError
from terrasweep.protocol.play import Move
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.checkpoints import checkpoint
from terrasweep.runtime.floods import FloodTurns
from terrasweep.runtime.ledger import Ledger
from terrasweep.runtime.room import Room
from terrasweep.runtime.writer import Submission, Writer


def open_room(saves, world_id):
    audience = Audience()
    return Room(Ledger(saves.store, saves.store.load(world_id), audience), audience, FloodTurns())


@pytest.mark.parametrize("density", [None, 0.04, 0.4])
def test_countries_and_players_reopen_as_they_were_and_go_on_counting(database, density):
    islands, rng = Archipelago(1), np.random.default_rng(1)

    async def story(saves):
        world_id = saves.veterans_planet(density)
        saved = saves.store.load(world_id)
        for sitting in range(8):
            ledger, was_cleared = Ledger(saves.store, saved, Audience()), saved.game.areas.cleared.copy()
            for turn, move in enumerate(islands.random_moves(rng, 20)):
                async with ledger.tick([saves.owner]) as (game, _):
                    game.play(saves.owner, move, (sitting * 20 + turn) * 1000)
                    for flood in list(game.board.floods):
                        game.advance(flood, 10)
                islands.assert_counted(game, was_cleared)
                was_cleared = game.areas.cleared.copy()
            if sitting % 2:
                await checkpoint(ledger)
            saved = saves.store.load(world_id)
            assert likeness(saved.game, saved.tile_versions) == likeness(game, ledger.tile_versions)
            assert saves.state(world_id) == game.roster.saved(saves.owner)
            assert Ledger(saves.store, saved, Audience()).countries() == ledger.countries()
        assert was_cleared.any()

    asyncio.run(story(Saves(database, masks_with_districts(islands.land))))


def test_a_refused_move_leaves_the_others_of_its_tick_played_and_keeps_no_receipt(saves):
    world_id = saves.planet(density=0.9)
    moves = [Move("defuse", 10 * n, 0, f"kit {n}") for n in range(4)] + [Move("flag", 99, 99), Move("flag", 98, 99)]
    moves.insert(2, Move("shield", 0, 0, "locked"))

    async def story():
        ledger, answers = Ledger(saves.store, saves.store.load(world_id), Audience()), []
        writer = Writer(ledger, Audience(), FloodTurns())
        for move in moves:
            writer.submit(Submission(saves.player, move, answers.append))
        await until(lambda: answers)
        assert [n for n, answer in enumerate(answers) if isinstance(answer, RefusedError)] == [2, 4]
        assert (ledger.summary.version, ledger.summary.flagged) == (1, 2)
        await writer.close()

    asyncio.run(story())
    assert saves.state(world_id).kits == 0
    assert saves.receipted(world_id, [move.id for move in moves if move.id]) == ["kit 0", "kit 1", "kit 2"]


@pytest.mark.parametrize("failing_table", ["journal", "player_states", "receipts"])
@pytest.mark.parametrize("op", ["defuse", "drop"])
def test_a_failed_commit_changes_neither_the_board_nor_the_player(saves, op, failing_table):
    world_id, move = saves.planet(density=0.3), Move(op, 5, 5, "again")

    async def story():
        room = open_room(saves, world_id)

        async def shown():
            board = await room.ledger.read(lambda game: likeness(game, room.ledger.tile_versions))
            return board, room.ledger.summary, await room.ledger.standing(saves.owner)

        before = await shown()
        with saves.failing("INSERT", failing_table), pytest.raises(StorageError):
            await room.play(saves.player, move)
        assert await room.ledger.standing(saves.owner) == before[2]
        assert await shown() == before
        answer = await room.play(saves.player, move)
        assert (answer.result, answer.player.kits) == ("revealed", 2 if op == "defuse" else 3)
        assert answer.player == await room.ledger.standing(saves.owner) != before[2]
        await room.close()

    asyncio.run(story())


@pytest.mark.parametrize("op", ["shield", "pulse"])
def test_a_move_that_opens_no_cell_is_saved_too(saves, op):
    world_id = saves.veterans_planet()

    async def story():
        room = open_room(saves, world_id)
        answer = await room.play(saves.player, Move(op, 5, 5))
        await room.close()
        return answer

    answer, saved = asyncio.run(story()), saves.store.load(world_id)
    assert op in answer.player.ready_at
    assert saves.state(world_id).standing(time.time()) == answer.player
    assert saved.game.board.mines.first_dig == ((5, 5) if op == "pulse" else None)


def test_a_blind_flood_pays_the_same_across_a_reopening(saves):
    async def xp_after(reopenings):
        world_id = saves.planet(density=0)
        ledger = Ledger(saves.store, saves.store.load(world_id), Audience())
        async with ledger.tick([saves.owner]) as (game, _):
            game.board.fix_mines(game.board.land.grid.cell(0, 0))
            game.play(saves.owner, Move("reveal", 500, 200), 0)
        for budget in [1000] * reopenings + [10**6]:
            if reopenings:
                ledger = Ledger(saves.store, saves.store.load(world_id), Audience())
            async with ledger.tick([saves.owner]) as (game, _):
                assert game.board.floods[0].is_blind
                game.advance(game.board.floods[0], budget)
        return saves.state(world_id).xp

    assert asyncio.run(xp_after(3)) == pytest.approx(asyncio.run(xp_after(0)))
