"""What playing has changed on a planet, in the shapes that are saved."""

from dataclasses import dataclass
from typing import NamedTuple

from terrasweep.grid import Cell
from terrasweep.kernels.bits import Keys, Words
from terrasweep.world.flood import SavedFlood


class Blocks(NamedTuple):
    """Both state bits of some blocks. Hidden is neither, flagged is marked, revealed is opened, defused is both."""

    keys: Keys
    opened: Words
    marked: Words


class ChunkState(NamedTuple):
    opened: Words
    marked: Words


@dataclass
class Tally:
    revealed: int = 0
    flagged: int = 0
    defused: int = 0
    exploded: int = 0


@dataclass(frozen=True)
class Progress:
    """All that a planet must remember beside its state bits."""

    tally: Tally
    first_dig: Cell | None = None
    floods: tuple[SavedFlood, ...] = ()
