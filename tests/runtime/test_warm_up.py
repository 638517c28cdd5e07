import subprocess
import sys
from pathlib import Path

# In a process of its own, as other tests have already called the kernels in this one.
STORY = """
import asyncio, gc, pathlib, sys
from numba.core.dispatcher import Dispatcher
from terrasweep.game.moves import Move
from terrasweep.grid import ChunkKey
from terrasweep.runtime.audience import Viewer
from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.warm_up import warm_up
from tests.storage.saves import Saves, likeness, scattered_moves

def signatures():
    return {(repr(k), str(s)) for k in gc.get_objects() if isinstance(k, Dispatcher) for s in k.signatures}

async def play(saves, world_id, seed):
    rooms, viewer = Rooms(saves.store), Viewer()
    viewer.chunks = frozenset(ChunkKey(x, 0) for x in range(4))
    async with rooms.visit(world_id) as room:
        room.audience.viewers.add(viewer)
        for move in scattered_moves(100, seed):
            await room.play(saves.owner, move)
            await room.play(saves.owner, Move("chord", move.x, move.y))
        assert room.ledger.summary.exploded and room.ledger.summary.flooding
        await room.ledger.checkpoint()
        await room.play(saves.owner, Move("flag", 1, 1))
        await room.ledger.read(lambda board: (likeness(board, room.ledger.tile_versions), board.view(1020, 3, 9, 1)))
    await rooms.close()

warm_up()
warm = signatures()
saves = Saves(pathlib.Path(sys.argv[1]))
world_id = saves.planet(density=0.06)
for seed in range(2):
    asyncio.run(play(saves, world_id, seed))
assert warm and signatures() == warm, signatures() - warm
"""


def test_after_warming_up_no_request_waits_for_a_kernel(tmp_path):
    done = subprocess.run(
        [sys.executable, "-c", STORY, tmp_path], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
