"""Compiles kernels, and keeps their machine code on disk where that is possible."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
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
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("terrasweep"))
    folder = root / f"kernels-{digest[:16]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: object, context: object) -> object:
        """numba's own first loads its allocator and all that it can compile, scipy too. Kernels need none of it."""
        try:
            return self._load_overload(signature, context)
        except Exception:  # A damaged pickle can raise anything, and costs only a compile.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        """A full disk costs a compile at the next start, and nothing else."""
        with suppress(OSError):
            super().save_overload(signature, compiled)


_CACHE_FOLDER = _find_cache_folder()

# Kernels never allocate, so they go without reference counts, which would cost an atomic step per array and call.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    """A function that Python calls. It runs without the GIL."""
    compiled = numba.njit(**_OPTIONS)(function)
    if _CACHE_FOLDER is not None:
        # The setting is global, so other users of numba in this process get theirs back.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_CACHE_FOLDER)
        try:
            compiled._cache = _KernelCache(function)
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """A function that kernels call."""
    return cast(Function, numba.njit(forceinline=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


@contextmanager
def announcing_compiles(announce: Callable[[], None]) -> Iterator[None]:
    """Calls `announce` once, just before the first kernel that is not in the cache compiles."""

    class Listener(event.Listener):  # type: ignore[misc]
        has_announced = False

        def on_start(self, _event: object) -> None:
            if not self.has_announced:
                self.has_announced = True
                announce()

        def on_end(self, _event: object) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield
