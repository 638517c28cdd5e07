"""Keeps each player's moves in order, whichever of their sockets and requests they come by."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from functools import partial
from typing import Generic, TypeAlias, TypeVar

import msgspec

from terrasweep.errors import RefusedError, StorageError, TerrasweepError, TooManyError, UnavailableError

T = TypeVar("T")

Reply: TypeAlias = Callable[[T | Exception], None]
"""Takes a move's outcome, after the commit. A future and a task for each would cost a crowd a tenth of its time."""
Start: TypeAlias = Callable[[bool, Reply[T]], None]
"""Sends a move on its way. Given True, it may only repeat an earlier answer, and else replies `NotPlayedError`."""


class NotPlayedError(RefusedError):
    def __init__(self) -> None:
        super().__init__("That move has not been played.")


def is_to_be_resent(outcome: object) -> bool:
    """Whether a move failed for a reason that passes. No later move may then be played before it."""
    is_fault = isinstance(outcome, Exception) and not isinstance(outcome, TerrasweepError)
    return is_fault or isinstance(outcome, TooManyError | StorageError | UnavailableError)


class WaitingMove(msgspec.Struct, Generic[T]):
    start: Start[T]
    reply: Reply[T]
    has_id: bool
    refusal: Exception | None
    """What the move gets, unless it is a repeat of one that was answered."""
    is_held: bool = False
    """Whether the refusal is only for an earlier move's sake. Such a move holds back no others, or none would pass."""


class MoveOrder(Generic[T]):
    """Lets each sender have one move under way. If that is to be sent again, so are all that wait behind it."""

    def __init__(self) -> None:
        self._lines: dict[Hashable, list[WaitingMove[T]]] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    def __bool__(self) -> bool:
        return bool(self._lines)

    def submit(self, sender: Hashable, move: WaitingMove[T]) -> None:
        if sender in self._lines:
            self._lines[sender].append(move)
        else:
            self._lines[sender] = [move]
            self._start(sender)

    def run(
        self,
        sender: Hashable,
        play: Callable[[bool], Coroutine[None, None, T]],
        has_id: bool,
        refusal: Exception | None,
    ) -> Coroutine[None, None, T]:
        """Submits a move that a coroutine plays, and returns its outcome to await."""

        def start(is_only_repeat: bool, done: Reply[T]) -> None:
            async def play_and_reply() -> None:
                outcome: T | Exception
                try:
                    outcome = await play(is_only_repeat)
                except Exception as error:
                    outcome = error
                done(outcome)

            self._tasks.add(task := asyncio.create_task(play_and_reply()))
            task.add_done_callback(self._tasks.discard)

        return outcome_of(lambda reply: self.submit(sender, WaitingMove(start, reply, has_id, refusal)))

    def _start(self, sender: Hashable) -> None:
        move = self._lines[sender][0]
        if move.refusal and not move.has_id:
            asyncio.get_running_loop().call_soon(self._finish, sender, move.refusal)
        else:
            move.start(move.refusal is not None, partial(self._finish, sender))

    def _finish(self, sender: Hashable, outcome: T | Exception) -> None:
        line = self._lines[sender]
        move = line.pop(0)
        if move.refusal and isinstance(outcome, NotPlayedError):
            outcome = move.refusal
        if not line:
            del self._lines[sender]
        else:
            if isinstance(outcome, Exception) and is_to_be_resent(outcome) and not move.is_held:
                for later in line:
                    later.refusal, later.is_held = outcome, True
            self._start(sender)
        move.reply(outcome)


def outcome_of(submit: Callable[[Reply[T]], None]) -> Coroutine[None, None, T]:
    """Submits a move at once. It goes on whether or not its sender stays to hear the reply."""
    replied: asyncio.Future[T | Exception] = asyncio.get_running_loop().create_future()
    submit(replied.set_result)

    async def wait() -> T:
        if isinstance(outcome := await asyncio.shield(replied), Exception):
            raise outcome
        return outcome

    return wait()
