"""One player at a game that needs no server, on seeded mines or on drawn ones.

A drawing has a letter a cell:

    ~  water            .  hidden and safe     *  hidden mine
    o  open             f  flagged and safe    F  flagged mine
    C  unopened chest   D  defused mine        X  exploded mine
    c  hidden chest
"""

import numpy as np

from harness.masks import mask_of, words_of
from terrasweep.game.areas import Areas
from terrasweep.game.districts import Districts
from terrasweep.game.game import Game
from terrasweep.game.player import PlayerState
from terrasweep.game.rules import PRIVATE, SHARED
from terrasweep.grid import Cell, ChunkKey
from terrasweep.protocol.play import Move
from terrasweep.world.board import Board
from terrasweep.world.districts import DistrictMap
from terrasweep.world.generators import Generator, SeededGenerator, densities_for
from terrasweep.world.mines import Minefield
from terrasweep.world.state import ChunkState, Progress, Tally

PLAYER = "ada"
START = 1_000_000.0
FAR_AWAY = Cell(400, 200)


def seeded_mines(land, seed, density, first_dig=None):
    return Minefield(land, SeededGenerator(land, seed, densities_for(land, density)), first_dig)


def letters_of(drawing):
    return np.array([list(row) for row in drawing.split()]) if isinstance(drawing, str) else drawing


def _is(letters, some):
    return np.isin(letters, list(some))


def _in_chunk(cells, chunk):
    return cells[chunk.y * 256 :, chunk.x * 256 :][:256, :256]


class _DrawnGenerator:
    LEAST_CACHED_CHUNKS = 0
    densities = (0.13,) * 5
    count_by_region = Generator.count_by_region

    def __init__(self, land, mines, chests, is_secret):
        self._land = land
        self._mines, self._chests, self.IS_SECRET = mines, chests, is_secret

    def lay_mines(self, chunk, mines):
        mines[:] = words_of(_in_chunk(self._mines, chunk))

    def lay_chests(self, chunk, chests):
        chests[:] = 0
        for y, x in np.argwhere(_in_chunk(self._chests, chunk)).tolist():
            chests[y // 8 * 32 + x // 8] = y % 8 * 8 + x % 8 + 1


class Table:
    def __init__(self, game):
        self.game, self.board, self.now = game, game.board, START

    @classmethod
    def of_board(cls, board, areas, rules=PRIVATE, district_map=None, **player):
        districts = Districts(board, district_map or DistrictMap.none(board.land.grid), {})
        return cls(Game(rules, board, areas, districts, {PLAYER: PlayerState(**player)}))

    @classmethod
    def seeded(cls, land, seed=7, density=None, first_dig=None, **player):
        board = Board.restore(land, seeded_mines(land, seed, density, first_dig), Progress(Tally()), [], [])
        return cls.of_board(board, Areas.recount(board), **player)

    @classmethod
    def drawn(cls, drawing, at=(0, 0), first_dig=FAR_AWAY, make_land=mask_of, shared=False, rules=None, **player):
        """On a planet 512 wide. `at` is the cell of the drawing's first letter."""
        letters = letters_of(drawing)

        def cells(some):
            planet = np.zeros((256, 512), bool)
            planet[at[1] : at[1] + len(letters), (at[0] + np.arange(letters.shape[1])) % 512] = _is(letters, some)
            return planet

        land, opened, marked = make_land(cells(".*ofFCDXc")), cells("oCDX"), cells("fFD")
        mines = Minefield(
            land, _DrawnGenerator(land, cells("*FDX"), cells("cC"), shared), None if shared else first_dig
        )
        tally = Tally(*(int(_is(letters, some).sum()) for some in ("oC", "fF", "D", "X")))
        states = [
            (chunk, ChunkState(words_of(_in_chunk(opened, chunk)), words_of(_in_chunk(marked, chunk))))
            for chunk in (ChunkKey(0, 0), ChunkKey(1, 0))
        ]
        board = Board.restore(land, mines, Progress(tally), states, [])
        return cls.of_board(board, Areas.recount(board), rules or (SHARED if shared else PRIVATE), **player)

    @property
    def state(self):
        return self.game.roster[PLAYER].copy()

    @property
    def me(self):
        return self.state.standing(self.now)

    def play(self, op, x=0, y=0, player=PLAYER):
        """Any other `player` starts as a newcomer."""
        return self.game.play(player, Move(op, int(x) % self.board.land.width, int(y)), self.now)

    def settle(self, budget=10**6):
        while self.board.floods:
            self.game.advance(self.board.floods[0], budget)

    def code(self, x, y):
        return self.board.view(x, y, 1, 1).item()

    def everything(self):
        """To compare before and after, on a small planet."""
        cells = self.board.view(0, 0, self.board.land.width, self.board.land.height)
        return self.state, vars(self.board.tally).copy(), self.board.mines.first_dig, hash(cells.tobytes())
