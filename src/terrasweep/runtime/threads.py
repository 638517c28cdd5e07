"""Threads for slow work, apart from those that commits and reads use, so that no move queues behind it."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Final, ParamSpec, TypeVar

from terrasweep.runtime.metering import MeteredPool

P = ParamSpec("P")
T = TypeVar("T")


class Lane:
    """A thread that runs one job at a time."""

    def __init__(self, name: str) -> None:
        self._thread = MeteredPool(1, name)

    def run(self, work: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, partial(work, *arguments, **options))


DRAWING: Final = Lane("drawing")
MAKING: Final = Lane("making")
FLOODING: Final = Lane("flooding")
LOADING: Final = Lane("loading")
RANKING: Final = Lane("ranking")
CLASSIC: Final = Lane("classic")
SOLVING: Final = Lane("solving")
