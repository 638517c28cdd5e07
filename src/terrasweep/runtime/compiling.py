"""Compiles the kernels at a first start. The page shows meanwhile, and moves wait.

Other processes do the work and fill the cache, as the compiler never gives its 150 MB back.
"""

import asyncio
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Final

from terrasweep.errors import UnavailableError
from terrasweep.kernels.jit import CACHE_FOLDER, runs_from_cache, waiting_before_loads
from terrasweep.runtime.warm_up import HALVES, warm_up

_IS_LOADING: Final = threading.Event()
_POLL_SECONDS: Final = 0.05


@contextmanager
def loading_kernels(before_compiling: Callable[[], None], *, in_background: bool) -> Iterator[Callable[[], None]]:
    """Loads the kernels. `in_background`, it enters the block as soon as it has those of the first picture.

    The block gets a function that gives up on the rest, and refuses whoever waits for one, so that a server can stop.
    """
    if runs_from_cache(warm_up):
        yield lambda: None
        return
    before_compiling()
    with ExitStack() as stack:
        compilers = [] if CACHE_FOLDER is None else _start_compilers(stack)
        if compilers and in_background:
            for compiler, steps in zip(compilers, HALVES, strict=False):
                assert compiler.stdout
                compiler.stdout.readline()
                steps[0]()
            yield stack.enter_context(_loading_in_a_thread(compilers))
        else:
            _wait_for(compilers)
            warm_up()
            yield lambda: None


def is_loading_kernels() -> bool:
    return _IS_LOADING.is_set()


async def kernels_loaded() -> None:
    while is_loading_kernels():  # noqa: ASYNC110
        await asyncio.sleep(_POLL_SECONDS)


def _start_compilers(stack: ExitStack) -> list[subprocess.Popen[bytes]]:
    compilers = []
    for half in range(len(HALVES)):
        with suppress(OSError):  # Then the server compiles that half itself.
            command = [sys.executable, "-P", "-m", __name__, str(half)]
            compilers.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
            stack.enter_context(compilers[-1])
            stack.callback(compilers[-1].kill)
    return compilers


def _wait_for(compilers: list[subprocess.Popen[bytes]]) -> None:
    for compiler in compilers:
        compiler.wait()


@contextmanager
def _loading_in_a_thread(compilers: list[subprocess.Popen[bytes]]) -> Iterator[Callable[[], None]]:
    """Whoever needs a kernel meanwhile waits for it, and does not compile it a second time."""
    has_given_up = False

    def wait() -> None:
        _wait_for(compilers)
        if has_given_up:
            raise UnavailableError("This server is stopping.")

    def load() -> None:
        try:
            wait()
            warm_up()
        except Exception:
            if not has_given_up:  # numba may have wrapped the refusal in an error of its own.
                raise
        finally:
            _IS_LOADING.clear()

    def give_up() -> None:
        nonlocal has_given_up
        if is_loading_kernels():
            has_given_up = True
            for compiler in compilers:
                compiler.kill()

    with waiting_before_loads(wait):
        _IS_LOADING.set()
        loader = threading.Thread(target=load, name="kernels", daemon=True)
        loader.start()
        try:
            yield give_up
        finally:
            give_up()
            loader.join()


def _compile_half(half: int) -> None:
    first, *others = HALVES[half]
    first()
    print(flush=True)
    if sys.platform != "win32":
        os.nice(3)  # The page goes first.
    for step in others:
        step()


if __name__ == "__main__":
    _compile_half(int(sys.argv[1]))
