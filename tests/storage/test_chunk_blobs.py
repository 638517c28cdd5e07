"""A chunk is saved as its difference from what land and mines give, and must come back as it was or not at all."""

import asyncio
import zlib

import numpy as np
import pytest

from harness.atlases import files_of
from harness.countries import WINDOW, Archipelago
from harness.saves import Saves, all_land
from harness.server import SAHARA
from terrasweep.errors import DamagedError
from terrasweep.grid import BLOCKS_IN_CHUNK, Cell, ChunkKey
from terrasweep.protocol.play import Move
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.checkpoints import checkpoint
from terrasweep.runtime.ledger import Ledger
from terrasweep.storage.changes import change_after
from terrasweep.storage.chunk_blobs import ChunkPacker
from terrasweep.storage.damage import find_damage
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.world.board import Board
from terrasweep.world.generators import SeededGenerator, densities_for
from terrasweep.world.keyed import KEY_BYTES, KeyedGenerator
from terrasweep.world.mines import Minefield
from terrasweep.world.solve import Solve
from terrasweep.world.state import ChunkState

DESERT = Cell(*SAHARA).chunk
ISLES = Archipelago(1).land
SOLVED_BUT_ONE = "0178010bf9f431eaff08070a0c231b30324000006eb201c2"
FLOODED = (
    "027801e5c1a111c330100030f9cfc0f061a147f1681d34201b0417b5b19bbb8e1050693f5edbfb66"
    "7e9a822a484bcb522c2111a6e1348a94aa25e9be9acb334cc3e9912e55453785eedf7d0098a58583"
)


def seeded(land, density):
    return SeededGenerator(land, 7, densities_for(land, density))


def plain(state):
    """The layout of schema 6."""
    return zlib.compress(np.array(state, "<u8").tobytes())


def pack_and_check(packer, states):
    blobs = packer.pack(list(states), list(states.values()))
    for (key, state), blob in zip(states.items(), blobs, strict=True):
        np.testing.assert_array_equal(packer.unpack(key, blob), state)
    return blobs


@pytest.mark.parametrize(
    ("density", "solved", "most"),
    [(None, 1_000_000, 0.1), (0.16, 20_000, 0.3), (0.05, 0, 0.2)],
    ids=["solved", "half solved", "flooded"],
)
def test_played_ground_takes_a_fraction_of_its_planes(earth, density, solved, most):
    generator = seeded(earth, density)
    board = Board(earth, Minefield(earth, generator))
    board.reveal(Cell(*SAHARA))
    board.advance(board.floods[0], 2_000_000)
    board.solve(Solve(earth.grid, pairs=True), solved)
    assert board.tally.revealed > 10_000
    states = {key: board.chunk_state(key) for key in board.opened.chunks()}
    blobs = pack_and_check(ChunkPacker(earth, generator), states)
    assert sum(map(len, blobs)) < most * sum(len(plain(state)) for state in states.values())


@pytest.mark.parametrize("density", [None, 0, 0.05, 1])
def test_any_cells_come_back_on_any_land(earth, density):
    rng, states = np.random.default_rng(1), {}
    for key in earth.plane.chunks()[::60]:
        noise = rng.integers(2**64, size=(2, BLOCKS_IN_CHUNK), dtype=np.uint64)
        states[key] = ChunkState(*noise * (rng.random(noise.shape) < rng.choice([0, 0.01, 1])) & earth.plane.chunk(key))
    pack_and_check(ChunkPacker(earth, seeded(earth, density)), states)


def test_the_guesses_of_saved_layouts_never_change():
    """Unpacking compares a checksum, so it fails if a guess has moved by one cell."""
    land, key = Masks(all_land(1024), None).current, ChunkKey(1, 1)
    packer, mines = ChunkPacker(land, seeded(land, 0.05)), Minefield(land, seeded(land, 0.05)).chunk(key)
    solved, flooded = (packer.unpack(key, bytes.fromhex(blob)) for blob in (SOLVED_BUT_ONE, FLOODED))
    assert (np.bitwise_count(~solved.opened ^ mines).sum(), (solved.marked == mines).all()) == (1, True)
    assert flooded.opened.any()
    assert not (flooded.opened & mines | flooded.marked).any()


def test_the_shared_earth_keeps_the_plain_layout_which_a_planet_reads_too(earth):
    state = ChunkState(*np.arange(2 * BLOCKS_IN_CHUNK, dtype=np.uint64).reshape(2, -1))
    season = ChunkPacker(earth, KeyedGenerator(earth, bytes(KEY_BYTES), densities_for(earth, None)))
    (blob,) = pack_and_check(season, {DESERT: state})
    assert zlib.decompress(blob) == zlib.decompress(plain(state))
    np.testing.assert_array_equal(ChunkPacker(earth, seeded(earth, None)).unpack(DESERT, blob), state)


def play(store, world_id, player_id, moves, *, then_checkpoint=True):
    """Returns what the player sees afterwards."""

    async def story():
        ledger = Ledger(store, store.load(world_id), Audience())
        async with ledger.tick([player_id]) as (game, _):
            for move in moves:
                game.play(player_id, move, 0)
                while game.board.floods:
                    game.advance(game.board.floods[0], 10**6)
        if then_checkpoint:
            await checkpoint(ledger)
        return game.board.view(*WINDOW)

    return asyncio.run(story())


def test_flags_saved_before_the_first_dig_outlast_the_mines_that_it_clears(saves):
    world_id = saves.planet(0.5)
    mines = np.argwhere(saves.store.load(world_id).game.board.mines.window(WINDOW._replace(x=0, w=8)))
    play(saves.store, world_id, saves.owner, [Move("flag", x, WINDOW.y + y) for y, x in mines.tolist() if x != 3])
    seen = play(saves.store, world_id, saves.owner, [Move("reveal", 3, 250)], then_checkpoint=False)
    board = saves.store.load(world_id).game.board
    assert board.mines.first_dig == (3, 250)
    np.testing.assert_array_equal(board.view(*WINDOW), seen)


def test_chunks_read_the_same_as_a_planet_gains_an_atlas_and_as_its_map_is_no_longer_served(database):
    mask, atlas = files_of(ISLES)
    saves = Saves(database, Masks(mask, None))
    world_id, with_atlas = saves.planet(None), PlanetStore(database, Masks(mask, atlas))
    seen = play(saves.store, world_id, saves.owner, [Move("reveal", 0, 256), Move("drop", 9, 240)])
    np.testing.assert_array_equal(with_atlas.load(world_id).game.board.view(*WINDOW), seen)
    seen = play(with_atlas, world_id, saves.owner, [Move("flag", 20, 270), Move("flag", 1010, 240)])
    elsewhere = Saves(database).store
    np.testing.assert_array_equal(elsewhere.load(world_id).game.board.view(*WINDOW), seen)
    missed = change_after(elsewhere, world_id, 0, 0, [])
    copy = elsewhere.load(world_id).game.board
    copy.follow(missed.progress, [step.blocks for step in missed.steps])
    np.testing.assert_array_equal(copy.view(*WINDOW), seen)
    assert saves.rows("journal") == 0 < len(missed.steps)


@pytest.mark.parametrize("change", ["seed = 8", "densities = '[0.1, 0.1, 0.1, 0.1, 0.1]'"])
def test_other_mines_never_give_other_cells_and_a_check_says_so_once(database, change):
    saves = Saves(database, Masks(*files_of(ISLES)))
    world_id = saves.planet(0.04)
    play(saves.store, world_id, saves.owner, [Move("reveal", 0, 256)])
    saves.change(f"UPDATE worlds SET {change}")
    for read in (saves.store.load, lambda world_id: change_after(saves.store, world_id, 0, 0, [])):
        with pytest.raises(DamagedError, match=f"{world_id}.*other mines"):
            read(world_id)
    find_damage(database, (reports := []).append)
    assert ["other mines" in report for report in reports] == [True]
    assert saves.rows("chunks") == 4
