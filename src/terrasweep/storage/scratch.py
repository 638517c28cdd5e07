"""Makes private folders for copies of a save. Each is locked while in use, which tells it from an abandoned one."""

import os
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final

from filelock import FileLock, Timeout

_PREFIX: Final = ".terrasweep-copy-"
_LOCK_NAME: Final = "copy.lock"


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Makes a folder in `parent` or the temporary folder, and removes it. After a kill, the next call does."""
    clear_abandoned(parent)
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # Unwinds, as Ctrl-C does.
            stack.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
        while True:  # Until it is locked, another process can take a new folder for abandoned.
            folder = Path(tempfile.mkdtemp(dir=parent, prefix=_PREFIX))
            with suppress(Timeout, FileNotFoundError):
                stack.enter_context(_locked_and_then_removed(folder))
                folder.chmod(0o700)
                break
        yield folder


def clear_abandoned(parent: Path | None = None) -> None:
    with suppress(OSError):
        for folder in list(Path(parent or tempfile.gettempdir()).glob(f"{_PREFIX}*")):
            with suppress(OSError):  # A lock that is held raises one too.
                if sys.platform == "win32" or folder.lstat().st_uid == os.getuid():
                    with _locked_and_then_removed(folder):
                        pass


@contextmanager
def _locked_and_then_removed(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / _LOCK_NAME, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except BaseException:
        with suppress(OSError):
            folder.rmdir()  # Only if it is empty, as when the disk has no room for a lock.
        raise
    try:
        yield
    finally:
        if sys.platform == "win32":
            lock.release()  # There an open file cannot be removed.
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
