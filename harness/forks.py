"""Runs the `terrasweep` command as a fork of a process that has done its imports, which take most of a server's start.

Only on Linux, as macOS's libraries do not survive a fork.
"""

import multiprocessing
import os
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection, wait

_REAPING = threading.Lock()
"""An exit status can be read only once, and starting a fork reads those of all the others."""


def _run(arguments, environment, output, errors):
    from terrasweep.cli import main

    os.dup2(output.fileno(), 1)
    os.dup2(errors.fileno(), 2)
    sys.stdout = os.fdopen(1, "w")  # The old one takes itself for the file that it was opened on.
    os.environ.clear()
    os.environ.update(environment)
    main(arguments)


class Fork:
    """Acts as a `subprocess.Popen` whose output is a pipe of text, and whose errors go to a file."""

    def __init__(self, arguments, errors):
        self.args, context = arguments, multiprocessing.get_context("forkserver")
        reading, writing = os.pipe()
        self.stdout = os.fdopen(reading)
        # A connection is how multiprocessing hands a file to a child.
        with Connection(writing) as output, Connection(os.dup(errors.fileno())) as log, _REAPING:
            context.set_forkserver_preload([__name__, "harness.preloaded"])
            self._process = context.Process(target=_run, args=(arguments, dict(os.environ), output, log), daemon=True)
            self._process.start()
        self.pid = self._process.pid

    def poll(self):
        with _REAPING:
            return self._process.exitcode

    returncode = property(poll)

    def wait(self, timeout=None):
        if not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self._process.terminate()

    def kill(self):
        self._process.kill()
