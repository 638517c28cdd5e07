"""The room that a finished Earth takes in the save. Crews of the last rank play it through a real ledger on SQLite."""

import asyncio
import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.rows import Row, agree
from harness.saves import Saves
from harness.server import SAHARA
from terrasweep import clock
from terrasweep.game.game import Game
from terrasweep.grid import Cell
from terrasweep.protocol.play import Move
from terrasweep.runtime.checkpoints import checkpoint, is_checkpoint_due
from terrasweep.runtime.ledger import Ledger, Update
from terrasweep.storage.masks import Masks
from terrasweep.storage.sqlite import FILE_NAME, SqliteDatabase
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.maskfile import MaskFile, earth_folder

_MB = 10**6
_TICK_SECONDS = 1


class _Nobody:
    def announce(self, update: Update) -> None: ...

    def drop_all(self) -> None: ...


def measure() -> Iterator[Row]:
    masks = Masks(*(kind.read(earth_folder()) for kind in (MaskFile, AtlasFile, DistrictFile)))
    with TemporaryDirectory() as name:
        folder = Path(name)
        with closing(Saves(SqliteDatabase(folder), masks)) as saves:
            saves.planet()
        empty = (folder / FILE_NAME).stat().st_size
        with closing(Saves(SqliteDatabase(folder), masks)) as saves:
            world_id = saves.veterans_planet(density=None)
            asyncio.run(_finish(Ledger(saves.store, saves.store.load(world_id), _Nobody()), saves.owner))
            board = saves.store.load(world_id).game.board
            agree("the safe cells", board.land.land_cells - board.mines.count(), board.tally.revealed)
        yield Row("A save with Earth's maps and an untouched planet", "MB", empty / _MB)
        yield Row("What a finished Earth adds to it", "MB", ((folder / FILE_NAME).stat().st_size - empty) / _MB, most=5)


async def _finish(ledger: Ledger, player: str) -> None:
    now, is_won = clock.now(), False
    while not is_won:
        async with ledger.tick([player]) as (game, _):
            if move := _next_move(game):
                game.roster[player].kits = 1
                game.play(player, move, now)
            while game.board.floods:
                game.advance(game.board.floods[0], 1_000_000)
            game.crews.work(now := now + _TICK_SECONDS, math.inf)
        is_won = game.districts.cleared_count == len(game.districts.map)
        if is_checkpoint_due(ledger):
            await checkpoint(ledger)


def _next_move(game: Game) -> Move | None:
    """Clears a district of one cell to earn a crew, sends it everywhere, and spends a kit on each knot."""
    districts = game.districts.map
    if not game.crews.count:
        return Move("defuse", *districts.hearts[districts.land_cells.tolist().index(1)].tolist())
    if not game.crews.state.aim:
        return Move("dispatch", *SAHARA, goal="everything")
    return next((Move("defuse", *cell) for cell in game.crews.knots.nearest(Cell(*SAHARA), 1)), None)
