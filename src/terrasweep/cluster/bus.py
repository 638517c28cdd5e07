"""Connects this node to the others through NATS. What is sent while it is down is lost, and never sent late."""

import asyncio
import itertools
import logging
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, Final, TypeAlias
from urllib.parse import unquote, urlsplit

import nats.errors
from nats.aio.client import Client
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from terrasweep.cluster.messages import FORMAT
from terrasweep.cluster.pieces import Joiner, cut
from terrasweep.errors import BadInputError, UnavailableError

_log = logging.getLogger("terrasweep")

_RETRY_SECONDS: Final = 0.25
_PATIENCE_SECONDS: Final = 2
_NETWORK_ERRORS: Final = (OSError, nats.errors.Error)
_TROUBLE: Final = (*_NETWORK_ERRORS, RuntimeError)  # The last is uvloop's, for a write to a socket that has just died.

Listener: TypeAlias = Callable[[str, bytes], Awaitable[None]]
"""Takes the sender and the message. The topic's next message waits for it."""
Responder: TypeAlias = Callable[[bytes, Callable[[bytes], None]], None]


class _Client(Client):
    async def _close(self, status: int, do_cbs: bool = True) -> None:
        """Drops what is unsent, and closes. Writing that to a dead socket would fail, and leave tasks running."""
        self._pending, self._pending_data_size = [], 0
        await super()._close(status, do_cbs)


async def connect(urls: str) -> Client:
    """Connects to one of the servers in `urls`, which has commas between them. All use the first one's password."""
    servers, login = _read_urls(urls)
    causes = set()
    # Given them all, the client would stop at the first that accepts a connection and then says nothing.
    for server in random.sample(servers, len(servers)):
        try:
            return await _connect_to(server, login)
        except UnavailableError as error:
            causes.add(str(error))
    raise UnavailableError(f"Cannot reach NATS: {'; '.join(sorted(causes))}.")


async def _connect_to(server: str, login: dict[str, Any]) -> Client:
    client, causes = _Client(), []

    async def note(error: Exception) -> None:
        causes.append(error)
        if client.is_connected:
            _log.warning("NATS reported: %s", error, exc_info=None if isinstance(error, _NETWORK_ERRORS) else error)

    try:
        # The client's own reconnecting stops for good at some of the server's errors, so `Bus` makes a new one instead.
        await client.connect(
            [server],
            **login,
            error_cb=note,
            allow_reconnect=False,
            max_reconnect_attempts=1,
            reconnect_time_wait=0,
            connect_timeout=_PATIENCE_SECONDS,
            ping_interval=1,
            max_outstanding_pings=3,
            no_echo=True,
        )
    except _TROUBLE as error:
        await _hang_up(client)
        cause = causes[-1] if causes else error
        # A refusal's own words can be lost as NATS hangs up.
        said = "it hung up, as it does when Authorization fails" if isinstance(cause, ConnectionResetError) else cause
        raise UnavailableError(str(said) or "it did not answer") from None
    return client


def _read_urls(urls: str) -> tuple[list[str], dict[str, Any]]:
    """Returns the servers and the login. The client would not decode a password, and misreads one with a bare /."""
    with suppress(ValueError):  # Its message would quote the password.
        first, *_ = parsed = [urlsplit(url) for url in urls.split(",")]
        if all(url.scheme in ("nats", "tls") and "@" not in url.path + url.query + url.fragment for url in parsed):
            login = {"user": unquote(first.username or ""), "password": unquote(first.password or "")}
            return urls.split(","), login if first.password else {}
    form = "nats://USER:PASSWORD@HOST:PORT, with the password percent-encoded"
    raise BadInputError(f"--nats-url must be of the form {form}, and commas between several.")


async def check_reachable(urls: str) -> None:
    await _hang_up(await connect(urls))


async def _hang_up(client: Client) -> None:
    with suppress(*_TROUBLE, AssertionError):
        await asyncio.wait_for(client.close(), _PATIENCE_SECONDS)


class Bus:
    """Publishes and listens by topic. Its calls do not wait: they are queued, and `run` carries them out in order."""

    def __init__(self, urls: str, installation_id: str, node: str, responder: Responder) -> None:
        self._urls = urls
        self._prefix = f"terrasweep.{FORMAT}.{installation_id}"
        self._node = node
        self._responder = responder
        self._client: Client | None = None
        self._listeners: dict[str, Listener] = {}
        self._subscriptions: dict[str, Subscription] = {}
        self._steps: asyncio.Queue[Callable[[Client], Awaitable[None]]] = asyncio.Queue()
        self._numbers = itertools.count()

    @property
    def is_connected(self) -> bool:
        return self._client is not None and self._client.is_connected

    def publish(self, topic: str, message: bytes) -> None:
        self._enqueue(partial(self._publish, topic, message))

    def listen(self, topic: str, listener: Listener) -> None:
        self._listeners[topic] = listener
        self._enqueue(partial(self._subscribe, topic))

    def ignore(self, topic: str) -> None:
        self._listeners.pop(topic, None)
        self._enqueue(partial(self._subscribe, topic))

    async def ask(self, node: str, request: bytes) -> bytes | None:
        """Returns a node's answer to a request, or None if none came. It may have acted on it all the same."""
        if self._client:
            with suppress(*_TROUBLE):
                return (await self._client.request(f"{self._prefix}.node.{node}", request, _PATIENCE_SECONDS)).data
        return None

    async def flush(self) -> None:
        with suppress(*_TROUBLE):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await self._steps.join()
                if self._client:
                    await self._client.flush()

    async def run(self) -> None:
        while True:
            with suppress(UnavailableError):
                client = await connect(self._urls)
                sending = asyncio.create_task(self._send(client))
                try:
                    while client.is_connected and not sending.done():
                        await asyncio.wait([sending], timeout=_RETRY_SECONDS)
                    _log.warning("The connection to NATS was lost.")
                finally:
                    self._client = None
                    sending.cancel()
                    await _hang_up(client)
            await asyncio.sleep(_RETRY_SECONDS)

    def _enqueue(self, step: Callable[[Client], Awaitable[None]]) -> None:
        if self._client:
            self._steps.put_nowait(step)

    async def _send(self, client: Client) -> None:
        with suppress(*_TROUBLE):
            await client.subscribe(f"{self._prefix}.node.{self._node}", cb=self._respond)
            self._client, self._subscriptions, self._steps = client, {}, asyncio.Queue()
            for topic in self._listeners:
                self._enqueue(partial(self._subscribe, topic))
            while client.is_connected:
                await (await self._steps.get())(client)
                self._steps.task_done()

    async def _publish(self, topic: str, message: bytes, client: Client) -> None:
        for piece in cut(next(self._numbers), message, client.max_payload):
            await client.publish(f"{self._prefix}.{topic}.{self._node}", piece)

    async def _subscribe(self, topic: str, client: Client) -> None:
        """Subscribes to a topic, or unsubscribes if it has no listener by now."""
        if earlier := self._subscriptions.pop(topic, None):
            await earlier.unsubscribe()
        if listener := self._listeners.get(topic):
            joiner = Joiner()

            async def receive(piece: Msg) -> None:
                sender = piece.subject.rpartition(".")[2]
                if (message := joiner.add(sender, piece.data)) is not None:
                    await listener(sender, message)

            self._subscriptions[topic] = await client.subscribe(f"{self._prefix}.{topic}.*", cb=receive)

    async def _respond(self, request: Msg) -> None:
        self._responder(
            request.data, lambda answer: self._enqueue(lambda client: client.publish(request.reply, answer))
        )
