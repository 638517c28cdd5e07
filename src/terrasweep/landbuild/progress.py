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
    def __init__(self, *, is_shown: bool) -> None:
        self._is_shown = is_shown
        self._shown_at = monotonic()

    def track(self, items: Iterable[Item], task: str, total: int) -> Iterable[Item]:
        if not self._is_shown:
            return items
        if sys.stdout.isatty():  # The bar wipes itself, so a build ends on its summary or its one sentence.
            return bars.track(items, escape(printable(task)), total or None, console=Console(), transient=True)
        return self._track_in_lines(items, task, total)

    def _track_in_lines(self, items: Iterable[Item], task: str, total: int) -> Iterator[Item]:
        for done, item in enumerate(items):
            if monotonic() - self._shown_at >= _SECONDS_BETWEEN_LINES:
                self._shown_at = monotonic()
                print(f"{printable(task)}: {done / max(total, done, 1):.0%}", flush=True)
            yield item


SILENT: Final = Progress(is_shown=False)
