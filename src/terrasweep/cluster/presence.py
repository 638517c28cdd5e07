"""Who is on a world through other nodes, and where they point."""

import asyncio
import time
from collections.abc import Callable
from typing import Final

from terrasweep.cluster.messages import Cursors
from terrasweep.protocol.live import Mark
from terrasweep.runtime.room import Room

_FORGET_A_NODE_SECONDS: Final = 3.5
_CURSORS_EVERY_SECONDS: Final = 0.1


class Presence:
    def __init__(self, room: Room, publish: Callable[[Cursors], None]) -> None:
        self._room = room
        self._publish = publish
        self._by_node: dict[str, tuple[list[str], float]] = {}
        self._cursors: dict[str, Mark] = {}
        self._has_changed = False

    def hear(self, node: str, players: list[str]) -> None:
        earlier = self._by_node.get(node)
        self._by_node[node] = players, time.monotonic()
        self._has_changed |= earlier is None or earlier[0] != players
        if earlier is None:
            self.recount()

    def recount(self) -> None:
        oldest, audience = time.monotonic() - _FORGET_A_NODE_SECONDS, self._room.audience
        heard = {node: entry for node, entry in self._by_node.items() if entry[1] > oldest}
        if self._has_changed or len(heard) < len(self._by_node):
            self._by_node, self._has_changed, before = heard, False, audience.online
            audience.count_in({player for players, _ in heard.values() for player in players})
            if audience.online != before and self._room.has_company:
                audience.ticker.announce_soon(self._room.summary)

    def share_cursor(self, mark: Mark) -> None:
        if not self._cursors:
            asyncio.get_running_loop().call_later(_CURSORS_EVERY_SECONDS, self._send_cursors)
        self._cursors[mark.player_id] = mark

    def _send_cursors(self) -> None:
        marks, self._cursors = self._cursors, {}
        self._publish(Cursors(list(marks.values())))
