"""The rule of `make test-fast`: a test is skipped at the moment it would start a program of its own.

That leaves out browsers, PostgreSQL, NATS, and servers that one test or file has to itself. The few tests that start
nothing and compute for ten seconds or more say so with `pytest.mark.slow`.
"""

import sys
import threading

import pytest

SHARED_SERVERS = ("server", "homeland")
"""The fixtures that start once for a whole run, and so are fast for each test."""
_REASON = "It is slow, so only make test runs it."


class OnlyFastTests:
    """A plugin for pytest."""

    def __init__(self):
        self._is_watching = False
        sys.addaudithook(self._skip_at_a_start)

    def _skip_at_a_start(self, event, _arguments):
        if event == "subprocess.Popen" and self._is_watching and threading.current_thread() is threading.main_thread():
            pytest.skip(_REASON)

    def _watching(self, is_watching):
        was_watching, self._is_watching = self._is_watching, is_watching
        try:
            return (yield)
        finally:
            self._is_watching = was_watching

    def pytest_collection_modifyitems(self, items):
        """Skips the slow, and the users of the fixtures that cannot be stopped half way through their start."""
        for item in items:
            if item.get_closest_marker("slow") or not {"browser", "firefox", "postgres"}.isdisjoint(item.fixturenames):
                item.add_marker(pytest.mark.skip(_REASON))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self):
        return (yield from self._watching(True))

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef):
        return (yield from self._watching(not (fixturedef.scope == "session" and fixturedef.argname in SHARED_SERVERS)))
