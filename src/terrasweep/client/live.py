"""The live socket, which connects again by itself and plays each move once."""

import asyncio
import itertools
import random
import secrets
import time
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import Final, NamedTuple, Self

import msgspec
import numpy as np
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from terrasweep.client.chunks import WatchedChunks
from terrasweep.client.failures import ApiError, refusal
from terrasweep.grid import CHUNK, PLANET, ChunkKey, Grid
from terrasweep.protocol import live as messages
from terrasweep.protocol.codec import Codes
from terrasweep.protocol.crews import Extent
from terrasweep.protocol.play import Answer, Op, Standing
from terrasweep.protocol.worlds import Summary

_FIRST_RETRY_SECONDS: Final = 0.25
_LONGEST_RETRY_SECONDS: Final = 4.0
_GIVE_UP_SECONDS: Final = 300.0
"""How long to keep trying: well within the ten minutes for which the server remembers a move's id."""
_MOST_WATCHED_CHUNKS: Final = 256
"""The most chunks in one `watch`. More would pass the server's limit on a message, which closes the socket."""
_MOST_MESSAGE_BYTES: Final = 8 << 20
_CANNOT_SAVE: Final = 503
_WORTH_RETRYING: Final = frozenset({None, 429, 502, _CANNOT_SAVE, 504})
_SEASON_ENDED: Final = "The season ended before the move was answered."


class _Tick(msgspec.Struct, tag="tick"):
    world: Summary


_Received = messages.Hello | messages.Watching | messages.PlayerChanged | messages.Answered | messages.Refused | _Tick
_DECODER: Final[msgspec.json.Decoder[_Received]] = msgspec.json.Decoder(_Received)


class _OpenMove(NamedTuple):
    message: messages.MoveMessage
    answer: asyncio.Future[Answer]
    give_up_at: float


class Live:
    """A world's socket, which keeps `world` and `player` current. Get one from `Client.live`."""

    world: Summary
    player: Standing | None

    def __init__(self, url: str, headers: Mapping[str, str], fetch: Callable[[ChunkKey], Awaitable[bytes]]) -> None:
        self._url = url
        self._headers = headers
        self._watched = WatchedChunks(fetch)
        self._move_ids = (f"{prefix}-{n}" for prefix in [secrets.token_urlsafe(6)] for n in itertools.count())
        self._unanswered: dict[str | None, _OpenMove] = {}
        self._unsent: set[str | None] = set()
        self._pause: asyncio.Task[None] | None = None
        self._watches: deque[asyncio.Future[ApiError | None]] = deque()
        self._failure: ApiError | None = None

    async def __aenter__(self) -> Self:
        await self._connect()
        self._listener = asyncio.create_task(self._listen())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._listener.cancel()
        await asyncio.wait([self._listener])
        await self._socket.close()

    async def move(self, op: Op, x: int, y: int, *, goal: Extent | None = None) -> Answer:
        """Plays a move, in order, and returns its answer. It waits out a reconnect, or a server that cannot save."""
        message = messages.MoveMessage(op, int(x), int(y), next(self._move_ids), goal=goal)
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._unanswered[message.id] = _OpenMove(message, answer, time.monotonic() + _GIVE_UP_SECONDS)
        self._unsent.add(message.id)
        try:
            await self._send_unsent()
            return await answer
        finally:
            del self._unanswered[message.id]
            self._unsent.discard(message.id)

    async def _send_unsent(self) -> None:
        while self._unsent and not self._pause:
            move_id = next(each for each in self._unanswered if each in self._unsent)
            self._unsent.remove(move_id)
            await self._send(self._unanswered[move_id].message)

    def _retry_later(self, move_id: str | None, refused: ApiError) -> None:
        if move_id not in self._unanswered:
            return
        if time.monotonic() > self._unanswered[move_id].give_up_at:
            for each in self._unanswered:  # Those behind it were meant to follow it.
                self._settle(each, refused)
            return
        self._unsent.add(move_id)
        self._pause = self._pause or asyncio.create_task(self._send_again(refused.retry_after or 1))

    async def _send_again(self, seconds: int) -> None:
        """Resends after a wait, once every move under way has been refused too: else a new one could pass them."""
        await asyncio.sleep(seconds * random.uniform(1, 1.25))
        while self._unanswered.keys() - self._unsent:  # noqa: ASYNC110
            await asyncio.sleep(_FIRST_RETRY_SECONDS)
        self._pause = None
        with suppress(ApiError):  # Every move has been told.
            await self._send_unsent()

    async def watch(self, x: int, y: int, w: int, h: int) -> None:
        """From now on, gets the changes of this window, and of no other. `x` wraps."""
        if self._failure:
            raise self._failure
        keys = {key for row in self._chunks_of(x, y, w, h) for key in row}
        if len(keys) > _MOST_WATCHED_CHUNKS:
            raise ApiError(
                f"A window may touch at most {_MOST_WATCHED_CHUNKS} chunks, and this one has {len(keys)}.", 400
            )
        if keys != self._watched.chunks.keys():
            self._watched.keep(keys)
            if refused := await (await self._send_watch()):
                raise refused

    async def view(self, x: int, y: int, w: int, h: int) -> Codes:
        """Watches a window, and returns its codes in shape (h, w). It fetches only chunks that it did not watch."""
        await self.watch(x, y, w, h)
        chunks = [[await self._watched.codes(key) for key in row] for row in self._chunks_of(x, y, w, h)]
        return np.block(chunks)[y % CHUNK :, x % CHUNK :][:h, :w].copy()

    def _chunks_of(self, x: int, y: int, w: int, h: int) -> list[list[ChunkKey]]:
        grid = Grid(self.world.width, self.world.height, self.world.placement or PLANET)
        grid.check_window(y, w, h)
        columns, rows = range(x // CHUNK, (x + w - 1) // CHUNK + 1), range(y // CHUNK, (y + h - 1) // CHUNK + 1)
        return [[ChunkKey(column % grid.chunks_across, row) for column in columns] for row in rows]

    async def _send_watch(self) -> asyncio.Future[ApiError | None]:
        """Tells the server which chunks to send, and returns the reply to come. Replies keep their messages' order."""
        reply: asyncio.Future[ApiError | None] = asyncio.get_running_loop().create_future()
        self._watches.append(reply)
        await self._send(messages.Watch(sorted(self._watched.chunks)))
        return reply

    def _settle_watch(self, refused: ApiError | None) -> None:
        if refused:
            self._watched.keep(())  # So that the next view asks again, and shows nothing stale.
        if self._watches and not (reply := self._watches.popleft()).done():
            reply.set_result(refused)

    async def _send(self, message: messages.Up) -> None:
        if self._failure:
            raise self._failure
        with suppress(ConnectionClosed):  # It is sent again after the reconnect.
            await self._socket.send(messages.as_text(message))

    async def _connect(self) -> None:
        try:
            socket = await connect(
                self._url, additional_headers=self._headers, compression=None, max_size=_MOST_MESSAGE_BYTES
            )
            self._receive(await socket.recv())
        except InvalidStatus as error:
            raise refusal(error.response.status_code, error.response.headers, error.response.body) from error
        except (OSError, WebSocketException) as error:
            raise ApiError(f"Cannot reach {self._url}: {str(error) or type(error).__name__}.") from error
        self._socket: ClientConnection = socket

    async def _listen(self) -> None:
        try:
            while True:
                with suppress(ConnectionClosed):
                    while True:
                        self._receive(await self._socket.recv())
                await self._reconnect()
        except Exception as error:
            self._fail(error if isinstance(error, ApiError) else ApiError(f"The socket has failed: {error}"))
        finally:
            self._fail(self._failure or ApiError("The socket is closed."))

    def _fail(self, failure: ApiError) -> None:
        self._failure = failure
        if self._pause:
            self._pause.cancel()
            self._pause = None
        while self._watches:
            self._settle_watch(failure)
        for move_id in self._unanswered:
            self._settle(move_id, failure)

    async def _reconnect(self) -> None:
        season, deadline, wait = self.world.season, time.monotonic() + _GIVE_UP_SECONDS, _FIRST_RETRY_SECONDS
        while True:
            # With jitter, so that a restarted server does not meet all its clients at once.
            await asyncio.sleep(wait * random.uniform(0.5, 1))
            try:
                await self._connect()
                break
            except ApiError as error:
                if error.status not in _WORTH_RETRYING or time.monotonic() > deadline:
                    raise
                wait = min(wait * 2, _LONGEST_RETRY_SECONDS)
        self._unsent = {move_id for move_id, move in self._unanswered.items() if not move.answer.done()}
        self._watched.forget_cells()  # After a restored backup, versions go back and then mean other cells.
        if self.world.season != season:
            for move_id in self._unanswered:
                self._settle(move_id, ApiError(_SEASON_ENDED, 409))
        while self._watches:
            self._settle_watch(None)
        await self._send_watch()
        await self._send_unsent()

    def _receive(self, data: str | bytes) -> None:
        if isinstance(data, bytes):
            self._watched.patch(data)
            return
        try:
            message = _DECODER.decode(data)
        except msgspec.ValidationError:
            return  # A heartbeat, other players' marks, or a type from a later server.
        match message:
            case messages.Answered():
                self.player = message.player
                self._settle(message.id, message)
            case messages.PlayerChanged():
                self.player = message.player
            case _Tick():
                self.world = message.world
            case messages.Hello():
                self.world, self.player = message.world, message.player
            case messages.Watching():
                for x, y, version in message.chunks:
                    self._watched.note_version(ChunkKey(x, y), version)
                self._settle_watch(None)
            case messages.Refused(id=None):
                self._settle_watch(ApiError(message.error, message.status, message.retry_after))
            case messages.Refused() if message.status == _CANNOT_SAVE:
                self._retry_later(message.id, ApiError(message.error, message.status, message.retry_after))
            case messages.Refused():
                self._settle(message.id, ApiError(message.error, message.status, message.retry_after))

    def _settle(self, move_id: str | None, outcome: Answer | ApiError) -> None:
        self._unsent.discard(move_id)
        if move_id not in self._unanswered or (answer := self._unanswered[move_id].answer).done():
            return
        if isinstance(outcome, ApiError):
            answer.set_exception(outcome)
        else:
            answer.set_result(outcome)
