import subprocess
import sys
from pathlib import Path

import numpy as np

from harness.atlases import land_with_atlas, patchwork, write_land

# In a process of its own, as other tests have already called the kernels in this one.
STORY = """
import asyncio, gc, pathlib, sys
from numba.core.dispatcher import Dispatcher
from terrasweep.runtime.checkpoints import checkpoint
from terrasweep.classic.field import bbbv
from terrasweep.classic.layout import lay_mines
from terrasweep.protocol.classic import Setup
from terrasweep.game.leftovers import leftovers_in
from terrasweep.protocol.play import Move
from terrasweep.grid import Cell, ChunkKey
from terrasweep.runtime.viewer import Viewer
from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.warm_up import warm_up
from terrasweep.storage.masks import Masks
from terrasweep.storage.sqlite import SqliteDatabase
from terrasweep.tiles.xyz import XyzTile, xyz_png
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.maskfile import MaskFile
from harness.saves import Saves, likeness, scattered_moves

def signatures():
    return {(repr(k), str(s)) for k in gc.get_objects() if isinstance(k, Dispatcher) for s in k.signatures}

async def play(saves, world_id, seed):
    rooms, viewer = Rooms(saves.store), Viewer()
    async with rooms.visit(world_id) as room:
        room.join(viewer)
        room.audience.nearby.watch(viewer, frozenset(ChunkKey(x, 0) for x in range(4)))
        has_flooded = False
        for move in scattered_moves(100, seed):
            await room.play(saves.player, move)
            has_flooded |= room.ledger.summary.flooding
            await room.play(saves.player, Move("chord", move.x, move.y))
        assert room.ledger.summary.exploded and (has_flooded or seed)  # The first sitting may leave little to flood.
        for op in ("defuse", "insight", "sweep", "shield") if seed else ("drop", "pulse"):
            await room.play(saves.player, Move(op, move.x, move.y))
        await checkpoint(room.ledger)
        await room.play(saves.player, Move("flag", 1, 1))
        await room.ledger.read(lambda game: (likeness(game, room.ledger.tile_versions), game.board.view(1020, 3, 9, 1)))
        unopened = lambda game, chunk: game.areas.unopened(1, chunk)
        await room.ledger.read(lambda game: leftovers_in(game, unopened, ChunkKey(0, 0), Cell(0, 0), 9))
        await room.ledger.read(lambda game: xyz_png(game.board, game.areas.cleared, XyzTile(7, 3, 3)))
    await rooms.close()

async def play_together(saves):
    rooms = Rooms(saves.store)
    async with rooms.visit("earth") as room:
        for op, x in (("reveal", 0), ("drop", 300), ("flag", 600), ("reveal", 900)):
            await room.play(saves.player, Move(op, x, 100))
        await room.ledger.read(lambda game: likeness(game, room.ledger.tile_versions))
    await rooms.close()

warm_up()
warm = signatures()
folder = pathlib.Path(sys.argv[1])
saves = Saves(SqliteDatabase(folder), Masks(MaskFile.read(folder), AtlasFile.read(folder)))
saves.store.load(saves.planet(density=None))
world_id = saves.veterans_planet(density=0.06)
for seed in range(2):
    asyncio.run(play(saves, world_id, seed))
asyncio.run(play_together(saves))
bbbv(lay_mines(Setup(9, 9, 22, no_guess=True), bytes(32), Cell(4, 4)))
assert warm and signatures() == warm, signatures() - warm
"""


def test_after_warming_up_no_request_waits_for_a_kernel(tmp_path):
    countries = patchwork(np.random.default_rng(1), (512, 1024), 5, [200])
    write_land(tmp_path, land_with_atlas(np.ones((512, 1024), bool), countries, countries))
    done = subprocess.run(
        [sys.executable, "-c", STORY, tmp_path], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
