"""Compiles kernels, and keeps their machine code on disk where that is possible."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


def _find_cache_folder() -> Path | None:
    # numba checks only a kernel's own file for edits, but callees and constants are compiled into it.
    here = Path(__file__).parent
    sources = [*sorted(here.glob("*.py")), *(here.parent / f"{name}.py" for name in ("grid", "codes", "regions"))]
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    try:
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("terrasweep")).expanduser()
        folder = root / f"kernels-{digest[:16]}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # The last is for a user with no home folder.
        return None
    return folder


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        """Loads a kernel's machine code. numba's own method first loads all that it can compile, scipy too."""
        load = self._load_overload  # Outside the `try`, so that a rename in numba is not taken for damage.
        try:
            return load(signature, context)
        except Exception:  # A damaged pickle can raise anything, and costs only a compile.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        """Saves a kernel's machine code. A full disk costs a compile at the next start, and nothing else."""
        with suppress(OSError):
            super().save_overload(signature, compiled)


CACHE_FOLDER = _find_cache_folder()

# Kernels never allocate, so they go without reference counts, which would cost an atomic step per array and call.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls. It runs without the GIL."""
    compiled = numba.njit(**_OPTIONS)(function)
    if CACHE_FOLDER is not None:
        # The setting is global, so other users of numba in this process get theirs back.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
        try:
            compiled._cache = _KernelCache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Compiles a function that only kernels call. It gets no way in from Python, which saves a fifth of a compile."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


class _NotCachedError(Exception):
    pass


def _refuse() -> None:
    raise _NotCachedError


@dataclass
class _Before(event.Listener):  # type: ignore[misc]
    call: Callable[[], None]

    def on_start(self, _event: object) -> None:
        self.call()

    def on_end(self, _event: object) -> None:
        pass


def waiting_before_loads(wait: Callable[[], None]) -> AbstractContextManager[object]:
    """Within the block, any thread calls `wait` before it loads or compiles a kernel."""
    return cast(AbstractContextManager[object], event.install_listener("numba:compiler_lock", _Before(wait)))


def runs_from_cache(work: Callable[[], None]) -> bool:
    """Runs `work`, but gives up at the first kernel that would have to be compiled."""
    with suppress(_NotCachedError), event.install_listener("numba:compile", _Before(_refuse)):
        work()
        return True
    return False
