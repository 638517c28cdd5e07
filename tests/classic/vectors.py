"""Makes the vectors that hold the Python and JavaScript rules together: `python -m tests.classic.vectors`.

Saved seeds and open pages depend on them, so only add to them.
"""

import hashlib
import json
from pathlib import Path

import msgspec
import numpy as np

from terrasweep.classic.board import Board
from terrasweep.classic.field import bbbv
from terrasweep.classic.layout import lay_mines
from terrasweep.codes import HIDDEN, WATER
from terrasweep.errors import RefusedError
from terrasweep.kernels.deduce import TOO_HARD
from terrasweep.protocol.classic import Setup
from terrasweep.solver.deductions import Deductions
from terrasweep.solver.odds import mine_odds
from tests.classic.boards import careless_game, opened, reveal_all, starts

FILE = Path(__file__).with_suffix(".json")

# RFC 8439, appendix A.1: the first words of test vectors 1 to 4, as seed, draw, words skipped and bytes.
KEYSTREAMS = [
    ["00" * 32, 0, 0, "76b8e0ada0f13d90405d6ae55386bd28"],
    ["00" * 32, 0, 16, "9f07e7be5551387a98ba977c732d080d"],
    ["00" * 31 + "01", 0, 16, "3aeb5224ecf849929b9d828db1ced4dd"],
    ["00ff" + "00" * 30, 0, 32, "72d54dfbf12ec44b362692df94137f32"],
]
LAYOUTS = {
    Setup(4, 4, 7): 10,
    Setup(30, 16, 99): 10,
    Setup(100, 100, 9991): 1,
    Setup(5, 5, 8, no_guess=True): 30,
    Setup(9, 9, 20, no_guess=True): 20,
    Setup(30, 16, 99, no_guess=True): 40,
    Setup(4, 40, 20, no_guess=True): 5,
    Setup(100, 100, 1300, no_guess=True): 1,
}


def as_text(codes):
    return "".join(f"{code:x}" for code in codes.flat)


def layouts(setup, count):
    """Each start's seed is the SHA-256 of its number, and the digest is of all the boards in turn."""
    digest, bbbvs, firsts = hashlib.sha256(), [], [first for _, first in starts(setup, count)]
    for number, first in enumerate(firsts):
        mines = lay_mines(setup, hashlib.sha256(str(number).encode()).digest(), first)
        digest.update(mines.tobytes())
        bbbvs.append(bbbv(mines))
    return {"settings": setup, "firsts": firsts, "bbbvs": bbbvs, "sha256": digest.hexdigest()}


def hopeless(setup):
    try:
        lay_mines(setup, bytes(32), next(starts(setup, 1))[1])
    except RefusedError as error:
        return {"settings": setup, "seed": "00" * 32, "first": next(starts(setup, 1))[1], "error": str(error)}
    raise AssertionError("a board was found")


def games(setup, count):
    """A move is the first letter of its op, and a digit each for x and y."""
    for seed, _ in starts(setup, count):
        board = Board(setup)
        moves = [f"{op[0]}{x}{y}" for op, (x, y), _ in careless_game(board, seed)]
        ending = {"status": board.status, "codes": as_text(board.codes)}
        yield {"settings": setup, "seed": seed.hex(), "moves": " ".join(moves), **ending}


def positions(setup, count):
    for seed, first in starts(setup, count):
        board = opened(setup, seed, first)
        reveal_all(board, ~board.mines & (np.arange(board.mines.size).reshape(board.mines.shape) % 4 == 0))
        odds = mine_odds(board.codes, setup.mines)
        yield {"settings": setup, "codes": as_text(board.codes), "odds": odds[~np.isnan(odds)].round(9).tolist()}


def hard_position(setup):
    """Only the safe cells of every other row are open, and the search for proofs gives up on many of the rest."""
    seed, first = next(starts(setup, 1))
    board = opened(setup, seed, first)
    reveal_all(board, ~board.mines & (np.arange(setup.height) % 2 == 0)[:, None])
    codes = np.pad(board.codes, 1, constant_values=WATER)
    verdicts = Deductions(codes).verdicts(codes == HIDDEN)[codes == HIDDEN]
    assert TOO_HARD in verdicts
    return {"settings": setup, "codes": as_text(board.codes), "verdicts": as_text(verdicts)}


def vectors():
    made = {
        "keystreams": KEYSTREAMS,
        "layouts": [layouts(*each) for each in LAYOUTS.items()],
        "hopeless": [hopeless(Setup(12, 12, 72, no_guess=True))],
        "games": [*games(Setup(5, 4, 3), 10), *games(Setup(5, 5, 4, win_by_flags=True), 10)],
        "hard": [hard_position(Setup(40, 30, 480))],
        "positions": [*positions(Setup(7, 5, 9), 4), *positions(Setup(12, 9, 24), 3)],
    }
    return json.loads(msgspec.json.encode(made))


if __name__ == "__main__":
    parts = (f'"{name}": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]" for name, cases in vectors().items())
    FILE.write_text("{\n" + ",\n".join(parts) + "\n}\n")
