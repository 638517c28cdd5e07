"""Shows how far a long build has got: a bar on a terminal, and an occasional line anywhere else."""

import sys
from collections.abc import Iterable, Iterator
from time import monotonic
from typing import Final, TypeVar

from rich import progress as bars
from rich.console import Console
from rich.markup import escape

from terrasweep.landbuild.wording import printable

Item = TypeVar("Item")
_SECONDS_BETWEEN_LINES: Final = 3


class Progress:
    """Shows nothing."""

    def track(self, items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
        return items


SILENT: Final = Progress()


class _Bars(Progress):
    def track(self, items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
        # The bar wipes itself, so a build ends on its summary or its one sentence.
        return bars.track(items, escape(printable(task)), total or None, console=Console(), transient=True)


class _Lines(Progress):
    def __init__(self) -> None:
        self._shown_at = monotonic()

    def track(self, items: Iterable[Item], task: str, total: int) -> Iterator[Item]:
        for done, item in enumerate(items):
            if monotonic() - self._shown_at >= _SECONDS_BETWEEN_LINES:
                self._shown_at = monotonic()
                print(f"{printable(task)}: {done / max(total, done, 1):.0%}", flush=True)
            yield item


def shown_progress() -> Progress:
    return _Bars() if sys.stdout.isatty() else _Lines()
