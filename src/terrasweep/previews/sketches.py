"""Made-up boards, for the links that have no board to show."""

from typing import Final

import numpy as np

from terrasweep.codes import FLAGGED, HIDDEN, WATER
from terrasweep.kernels.bits import Bytes

_CODES: Final = {"#": HIDDEN, "F": FLAGGED, "~": WATER, ".": 0}


def _codes_of(sketch: str) -> Bytes:
    rows = [[_CODES[cell] if cell in _CODES else int(cell) for cell in row] for row in sketch.split()]
    return np.array(rows, np.uint8)


CLASSIC: Final = _codes_of("""
    #1..1F1....1F1.2######
    #1..11211..111.2######
    #21...1F1.....12######
    ##21..111111..1#######
    ###21....1F1.12#######
    ####1111.1#1.1########
    #######111#113########
    ######################
""")
PLAY: Final = _codes_of("""
    ###############
    ####..#########
    ####....#######
    ####......#####
    ####........###
    ####......#####
    ####....#######
    ####..#########
    ###############
""")
"""For a replay that the server does not have."""
RIDDLE: Final = _codes_of("""
    ~~~~#######~~~~
    ~~###########~~
    ~####F111#####~
    ~####~~~~1F###~
    ~~##~~~~~#####~
    ~~~~~~~~#####~~
    ~~~~~~#####~~~~
    ~~~~~####~~~~~~
    ~~~~~####~~~~~~
    ~~~~~~~~~~~~~~~
    ~~~~~~##~~~~~~~
    ~~~~~####~~~~~~
    ~~~~~~##~~~~~~~
""")
"""For the daily place, whose shape and cells are its secret."""
