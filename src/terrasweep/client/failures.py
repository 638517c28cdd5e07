"""How a client learns that the server said no."""

from collections.abc import Mapping

import msgspec

from terrasweep.errors import TerrasweepError
from terrasweep.protocol.players import Failure


class ApiError(TerrasweepError):
    """A refusal, with the server's sentence. `status` is None if the server could not be reached."""

    def __init__(self, sentence: str, status: int | None = None, retry_after: int | None = None) -> None:
        super().__init__(sentence)
        self.status = status
        self.retry_after = retry_after


def refusal(status: int, headers: Mapping[str, str], body: bytes | bytearray) -> ApiError:
    try:
        sentence = msgspec.json.decode(body, type=Failure).error
    except (msgspec.DecodeError, UnicodeError):
        sentence = f"The server answered with status {status}."
    seconds = headers.get("Retry-After", "")
    return ApiError(sentence, status, int(seconds) if seconds.isdecimal() else None)
