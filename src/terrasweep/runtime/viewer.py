"""One socket's place in a world."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import Final

import msgspec

from terrasweep.grid import ChunkKey
from terrasweep.protocol.live import Answered, Hello, PlayerChanged, Renamed, as_text
from terrasweep.protocol.play import Standing
from terrasweep.protocol.players import Player
from terrasweep.runtime import metrics

OUTBOX_BYTES: Final = 4 << 20


class Viewer:
    """A bounded outbox. A reader that falls too far behind is dropped, and so slows nobody."""

    def __init__(self, player: Player | None = None) -> None:
        self.player = player
        """Who plays through this socket, or None for one who can only watch."""
        self.player_id = player.id if player else None
        self.chunks: frozenset[ChunkKey] = frozenset()
        self.dropped = asyncio.Event()
        self.on_mail: Callable[[], object] | None = None
        """Called once when there is mail to take, and not again until it is taken."""
        self.is_moving = self._is_sending = False
        self.moved_at = -math.inf
        self._standing: Standing | None = None
        self._told: Standing | None = None
        self._outbox: list[str | bytes] = []
        self._size = 0

    def post(self, message: str | bytes) -> None:
        self.hold(message)
        self.send()

    def hold(self, message: str | bytes) -> bool:
        """Adds a message that goes with the next `send`. Returns whether it is the first."""
        self._size += len(message)
        if self._size <= OUTBOX_BYTES or self._is_keeping_up(self._size):
            self._outbox.append(message)
        return len(self._outbox) == 1

    def send(self) -> bool:
        """Has the outbox taken. Returns whether that was needed."""
        if self._is_sending or not self._outbox or not self.on_mail:
            return False
        self._is_sending = True
        self.on_mail()
        return True

    def tell(self, standing: Standing) -> None:
        """Tells the player their standing. While a move is out this waits, as its answer mostly says the same."""
        self._standing = standing
        if not self.is_moving and standing != self._told:
            self._told = standing
            self.post(as_text(PlayerChanged(standing)))

    def tell_of_crews(self, count: int) -> None:
        """Crews are the planet's, so their number can change with no move of this player's."""
        if self._standing and self._standing.crews != count:
            self.tell(msgspec.structs.replace(self._standing, crews=count))

    def greet(self, hello: Hello) -> None:
        self._standing = self._told = hello.player
        self.post(as_text(hello))

    def rename(self, name: str) -> None:
        if self.player and self.player.name != name:
            self.player = Player(self.player.id, name)
            self.post(as_text(Renamed(name)))

    def begin_move(self) -> None:
        self.is_moving, self.moved_at = True, time.monotonic()

    def expect_no_move(self) -> None:
        """Has their mail go in its turn, as that of a viewer who only looks."""
        self.moved_at = -math.inf

    def end_move(self, answer: Answered | None) -> None:
        """Adds a move's answer, and any later standing, as a repeat shows the player as they were. Take mail next."""
        self.is_moving = False
        if answer:
            self._told = answer.player
            self.hold(as_text(answer))
        if self._standing:
            self.tell(self._standing)

    def take_mail(self, unsent_bytes: int) -> list[str | bytes]:
        """Empties the outbox. `unsent_bytes` are those of earlier mail that the reader has not taken yet."""
        mail, size, self._outbox, self._size = self._outbox, self._size, [], 0
        self._is_sending = False
        return mail if self._is_keeping_up(unsent_bytes + size) else []

    def _is_keeping_up(self, bytes_behind: int) -> bool:
        if bytes_behind > OUTBOX_BYTES and not self.dropped.is_set():
            metrics.STALLED_SOCKETS.inc()
            self.dropped.set()
        return not self.dropped.is_set()
