"""When a planet's crews work, and who pays for it. At all other times they cost nothing, and bank the time."""

import time
from typing import Final

from terrasweep.runtime.audience import Audience
from terrasweep.runtime.budget import FREE, Budget

SECONDS_AFTER_A_REQUEST: Final = 10.0


class Shift:
    """It lasts while a player has the planet open: by a socket, or with a request just now."""

    def __init__(self, audience: Audience) -> None:
        self.payer = FREE
        self._audience = audience
        self._until = 0.0

    @property
    def is_on(self) -> bool:
        return bool(self._audience.player_ids) or time.monotonic() < self._until

    @property
    def ends_soon(self) -> bool:
        return not self._audience.player_ids and time.monotonic() > self._until - SECONDS_AFTER_A_REQUEST / 2

    def extend(self, payer: Budget, seconds: float = SECONDS_AFTER_A_REQUEST) -> None:
        self.payer, self._until = payer, max(self._until, time.monotonic() + seconds)
