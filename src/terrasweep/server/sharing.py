"""Charges each request to its address, and holds it back while that address has used up its share of the processor."""

import asyncio
from contextlib import suppress
from typing import Final

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from terrasweep.errors import TerrasweepError, TooManyError, UnavailableError
from terrasweep.runtime import budget
from terrasweep.runtime.metering import metered
from terrasweep.runtime.rates import Rate
from terrasweep.server.failures import refusal
from terrasweep.server.limits import address_of
from terrasweep.server.services import services_of
from terrasweep.server.socket_protocol import protocol_of

_DEPOSIT_SECONDS: Final = 0.002
_PARSING_SECONDS: Final = 0.00015
"""What a request costs before it gets here."""
_MOST_WAITING: Final = 2000
_BUSY: Final = "This address has too many requests waiting: try again in 2 s."


class ShareTheProcessor:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._health_checks = Rate("", a_second=50, burst=100)
        """The health checks that are never held back, as a load balancer may share its address with players."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        payer = services_of(scope).limiter.budget(address_of(scope))
        budget.CURRENT.set(payer)
        is_health_check = scope["path"] == "/healthz" and not self._health_checks.try_to_spend(payer.address)
        if is_health_check or not payer.is_metered:
            return await self._app(scope, receive, send)
        if payer.waiting >= _MOST_WAITING:
            # A move may be the repeat of one that was answered, and that never gets a 429.
            error = UnavailableError(_BUSY) if scope["path"].endswith("/moves") else TooManyError(_BUSY, 2)
            return await _refuse(scope, receive, send, error)
        if scope["type"] == "websocket":
            protocol_of(scope).payer = payer
        try:
            async with payer.turn(_DEPOSIT_SECONDS):
                payer.charge(_PARSING_SECONDS)
                return await metered(self._app(scope, receive, send), payer.charge)
        except asyncio.CancelledError:  # uvicorn has waited long enough to stop, and would log each as a fault.
            with suppress(RuntimeError):  # The answer may have begun.
                await _refuse(scope, receive, send, UnavailableError("This server is stopping."))


async def _refuse(scope: Scope, receive: Receive, send: Send, error: TerrasweepError) -> None:
    response = await refusal(HTTPConnection(scope), error)
    await response(scope, receive, send)
