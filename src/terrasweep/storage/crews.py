"""Saves and loads a planet's crews: their state, which is in the world's row, and their knots."""

import zlib
from typing import Any, Final

import msgspec
from sqlalchemy import Connection, Row

from terrasweep.game.crews.state import CrewChanges, CrewState
from terrasweep.grid import Grid
from terrasweep.storage.district_pages import KNOTS

_STATE: Final = msgspec.msgpack.Decoder(CrewState)


def crew_columns(changes: CrewChanges) -> dict[str, bytes]:
    """Returns what the changes set in the world's row."""
    return {"crews": zlib.compress(msgspec.msgpack.encode(changes.state), 1)} if changes.state else {}


def crews_after(connection: Connection, row: Row[Any], serial: int) -> CrewChanges:
    """Returns the state, whether it changed after that commit or not, and the knots that did."""
    state = None if row.crews is None else _STATE.decode(zlib.decompress(row.crews))
    return CrewChanges(state, KNOTS.load(connection, row.id, serial))


def load_crews(connection: Connection, row: Row[Any], grid: Grid, last_district: int) -> CrewChanges:
    """Returns all that is saved of a world's crews. It refuses places that its map lacks, as kernels would not."""
    saved = crews_after(connection, row, -1)
    knots, state = {number: cells for number, cells in saved.knots.items() if cells}, saved.state or CrewState()
    numbers = [*knots, *(post.district for post in state.posts)]
    cells = [state.aim, *(post.cell for post in state.posts), *(cell for cells in knots.values() for cell in cells)]
    if not all(0 < number <= last_district for number in numbers):
        raise ValueError("a crew or a knot is in an unknown district")
    if not all(0 <= cell.x < grid.width and 0 <= cell.y < grid.height for cell in cells if cell):
        raise ValueError("a crew or a knot is off the map")
    return CrewChanges(saved.state, knots)
