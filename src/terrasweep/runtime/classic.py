"""Plays classic games, with the slow steps in a lane of their own."""

import time
from collections.abc import Coroutine, Iterator
from typing import Final, TypeVar

from terrasweep import clock
from terrasweep.classic import layout, logs
from terrasweep.classic.field import Mines
from terrasweep.classic.game import Game
from terrasweep.errors import RefusedError
from terrasweep.grid import Cell
from terrasweep.protocol.classic import ClassicGame, GameMove, Log, Mode, Replay, Setup
from terrasweep.runtime import budget
from terrasweep.runtime.metering import metered
from terrasweep.runtime.order import MoveOrder, NotPlayedError
from terrasweep.runtime.rates import Allowance
from terrasweep.runtime.threads import CLASSIC, SOLVING
from terrasweep.storage.games import GameStore

T = TypeVar("T")

_TURN_SECONDS: Final = 0.01
_STORED_BYTES_A_GAME, _STORED_BYTES_A_MOVE, _STORED_BYTES_A_LOGGED_MOVE = 1024, 128, 8


class ClassicGames:
    def __init__(self, store: GameStore) -> None:
        self._store = store
        self._order: MoveOrder[ClassicGame] = MoveOrder()

    async def create(self, player_id: str, mode: Mode, setup: Setup) -> Game:
        game = Game.new(player_id, mode, setup)
        spend_on_a_game(setup.width * setup.height)
        await CLASSIC.run(self._store.add, game)
        return game

    async def load(self, game_id: str) -> Game:
        """Loads a game whoever asks. To show it, use `shown`, which keeps a day's board secret."""
        return await CLASSIC.run(self._store.load, game_id)

    async def shown(self, game_id: str, viewer_id: str | None = None) -> ClassicGame:
        return await CLASSIC.run(self._store.shown, game_id, viewer_id)

    async def replay(self, game_id: str, viewer_id: str | None = None) -> Replay:
        return await CLASSIC.run(self._store.replay, game_id, viewer_id)

    def play(
        self, game_id: str, player_id: str, move: GameMove, allowance: Allowance, refusal: Exception | None = None
    ) -> Coroutine[None, None, ClassicGame]:
        """Queues a move at once, and returns its answer to await. With a `refusal`, only a repeat is answered."""
        payer = budget.CURRENT.get()

        async def play(is_only_repeat: bool) -> ClassicGame:
            if is_only_repeat and not await CLASSIC.run(self._store.has_played, game_id, player_id, move.id or ""):
                raise NotPlayedError
            payer.charge_stored(_STORED_BYTES_A_MOVE)
            mines = None
            # A first reveal goes round twice, and is timed anew, as the search for its mines is not the player's time.
            while not (game := await CLASSIC.run(self._store.play, game_id, player_id, move, clock.moment(), mines)):
                mines = await _lay(await self.load(game_id), Cell(move.x, move.y), allowance)
            return game.shown()

        sender, refusal = (game_id, player_id), refusal or payer.refusal_to_store()
        return self._order.run(sender, lambda repeat: metered(play(repeat), payer.charge), bool(move.id), refusal)

    async def start(self, game_id: str, player_id: str, first: Cell) -> None:
        await CLASSIC.run(self._store.start, game_id, player_id, first, clock.moment())

    async def take_log(self, game_id: str, player_id: str, log: Log, allowance: Allowance) -> ClassicGame:
        """Checks an instant game's log, and ends the game by it. The same log again gets the same answer."""
        now, game = clock.moment(), await self.load(game_id)
        game.check_player(player_id, "instant")
        if not game.result:
            first = game.reported_cell()
            game.time_log(log, now)  # Refuses a wrong time before the slow steps.
            mines = await _lay(game, first, allowance)
            board = await in_turns(logs.replay(log, game.board.setup, first, mines), allowance)
            await CLASSIC.run(self._store.end_as_logged, game_id, player_id, board, log, now)
            budget.CURRENT.get().charge_stored(_STORED_BYTES_A_LOGGED_MOVE * len(log.actions))
        if not logs.is_log_of(log, saved := await self.replay(game_id)):
            raise RefusedError("This game already has its log, and a seed is used once.")
        return saved.game


def spend_on_a_game(cells: int) -> None:
    budget.CURRENT.get().spend_stored(_STORED_BYTES_A_GAME + cells // 2)


async def _lay(game: Game, first: Cell, allowance: Allowance) -> Mines:
    """Lays a game's mines. A plain ranked board is one draw, so it neither waits for searches nor counts as one."""
    setup = game.board.setup
    if game.mode == "ranked" and not setup.no_guess:
        return await CLASSIC.run(layout.lay_mines, setup, game.seed, first)
    return await in_turns(layout.search(setup, game.seed, first), allowance)


async def in_turns(steps: Iterator[T | None], allowance: Allowance) -> T:
    """Runs `steps` to their first result in short turns, so that a hopeless search holds up nobody's first click."""

    def take_turn() -> T | None:
        allowance.check()
        start, deadline = time.thread_time(), time.perf_counter() + _TURN_SECONDS
        try:
            while (found := next(steps)) is None and time.perf_counter() < deadline:
                pass
            return found
        finally:
            allowance.use(1000 * (time.thread_time() - start))

    while True:
        async with budget.CURRENT.get().turn(_TURN_SECONDS):
            if (result := await SOLVING.run(take_turn)) is not None:
                return result
