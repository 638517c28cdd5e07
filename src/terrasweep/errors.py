"""Failures that are not bugs. Each message is a sentence that names the cause, fit to show to a user."""

from collections.abc import Iterator
from contextlib import contextmanager


class TerrasweepError(Exception):
    """The base of every error that Terrasweep raises on purpose."""


class BadInputError(TerrasweepError, ValueError):
    """A value of the wrong type, or out of range."""


class MaskError(TerrasweepError, ValueError):
    """A built mask that is missing, cut short or at odds with its description."""


class SourceError(TerrasweepError):
    """A map file that cannot be read as land."""


class StorageError(TerrasweepError):
    """The database cannot be opened, read or written."""


class NotSavedError(StorageError):
    """A write failed, and it is certain that none of it was saved."""


class DamagedError(StorageError):
    """Something that was saved cannot be read back."""


class NotWriterError(StorageError):
    """Another node has taken the world, so nothing was written."""

    def __init__(self) -> None:
        super().__init__("This world is changing hands between servers.")


class UnavailableError(TerrasweepError):
    """This node cannot reach what it needs to play."""


class UnknownPlayerError(TerrasweepError):
    """The request names no player."""


class NotYoursError(TerrasweepError):
    """The player may not do that here."""


class NotNowError(TerrasweepError):
    """A request is refused for now. `seconds` is how long until it can succeed, where waiting is enough."""

    def __init__(self, sentence: str, seconds: int | None = None) -> None:
        super().__init__(sentence)
        self.seconds = seconds


class RefusedError(NotNowError):
    """The rules do not allow the move."""


class TooManyError(NotNowError):
    """A rate or a quota is used up."""


class NotFoundError(TerrasweepError):
    """No such world, tile or game."""


class TooLargeError(TerrasweepError):
    """A request past the size limit."""


@contextmanager
def needing_extra(what: str, extra: str) -> Iterator[None]:
    """Turns a failed import in its block into a sentence that says which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise TerrasweepError(
            f"{what} needs {error.name}: install Terrasweep with its {extra} extra, pip install '.[{extra}]'."
        ) from error
