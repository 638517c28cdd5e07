"""Reading and refusing what comes up a socket."""

from contextlib import suppress
from typing import Final, TypeVar

import msgspec
from starlette.websockets import WebSocket

from terrasweep.errors import BadInputError, TerrasweepError, TooManyError
from terrasweep.protocol.live import Refused
from terrasweep.protocol.play import MoveId
from terrasweep.server.bodies import decode
from terrasweep.server.failures import note_refusal, seconds_to_wait, sentence_of

T = TypeVar("T")

_PAUSE_WHEN_TOO_FAST_SECONDS: Final = 0.02


class _AnyMessage(msgspec.Struct):
    id: MoveId | None = None


_ANY_MESSAGE: Final = msgspec.json.Decoder(_AnyMessage)


def read_message(text: str | None, decoder: msgspec.json.Decoder[T]) -> T:
    if text is None:
        raise BadInputError("Messages must be JSON text, not binary.")
    return decode(text, decoder)


def id_in(text: str | None) -> str | None:
    """Finds a message's id, so that a client can tell which move was refused, even one that did not parse."""
    with suppress(BadInputError):
        return decode(text or "", _ANY_MESSAGE).id
    return None


def refusal_of(socket: WebSocket, move_id: str | None, error: TerrasweepError) -> Refused:
    return Refused(move_id, note_refusal(socket, error), sentence_of(error), seconds_to_wait(error))


def pause_after(error: TerrasweepError) -> float:
    """How many seconds a socket rests after a refusal. Even a rest of 0 lets other tasks run, so await it."""
    return _PAUSE_WHEN_TOO_FAST_SECONDS if isinstance(error, TooManyError) else 0.0
