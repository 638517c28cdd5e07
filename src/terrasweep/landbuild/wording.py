"""Pieces of the sentences that a build prints."""

from collections.abc import Sequence
from pathlib import Path
from typing import Final

_MOST_LISTED: Final = 40


def listed(names: Sequence[str], most: int = _MOST_LISTED) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def notice_of(path: Path, clause: str) -> str:
    return printable(f"In {path}, {clause}.")


def printable(text: object) -> str:
    """Makes text safe to print on one line. What comes from a file may hold line breaks or escape codes."""
    return "".join(character if character.isprintable() else "?" for character in " ".join(str(text).splitlines()))
