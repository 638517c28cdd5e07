"""A real `terrasweep serve` in a process of its own, on loopback."""

import asyncio
import inspect
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np

from harness.forks import Fork

SAHARA = (13240, 4669)
COMMAND = (sys.executable, "-m", "terrasweep")


def still_waiting(condition, seconds):
    """Says what a wait gave up on, with the condition's source if it has any."""
    try:
        what = inspect.getsource(condition).strip()
    except (OSError, TypeError):
        what = repr(condition)
    return f"still waiting after {seconds} s for: {what}"


def wait_until(condition, seconds=60):
    """Returns the first truthy result of `condition`, and fails if none comes within `seconds`."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, still_waiting(condition, seconds)
        time.sleep(0.02)
    return result


async def until(condition, seconds=30):
    """Like `wait_until`, but lets the event loop run meanwhile."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, still_waiting(condition, seconds)
        await asyncio.sleep(0.01)
    return result


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


class Server:
    """Keeps its port when it is started again, so that clients can come back."""

    may_fork = False
    """Whether one with no `command` or options of its own starts as a `Fork`. Benchmarks need whole processes."""

    def __init__(self, data_dir, *arguments, command=None, limited=False, awaits_health=True, **process_options):
        self._awaits_health = awaits_health
        self.data_dir = data_dir
        self.arguments = arguments
        self._rate_flags = [] if limited else ["--no-rate-limits"]
        self.port = 0
        self._command = command
        self._process_options = process_options
        self._clients = []

    def __enter__(self):
        self._errors = tempfile.TemporaryFile("a+")
        try:
            self.start()
        except BaseException:
            self._errors.close()
            raise
        return self

    def __exit__(self, *_):
        for client in self._clients:
            client.close()
        self.stop()
        errors = self.errors()
        self._errors.close()
        assert "Traceback" not in errors, errors

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        arguments = ["serve", "--port", self.port, "--data-dir", self.data_dir, *self._rate_flags, *self.arguments]
        self.process = self._launch(list(map(str, arguments)))
        self.greeting = ""
        for line in self.process.stdout:
            self.greeting += line
            if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                self.port = int(address[1])
                if self._awaits_health:
                    httpx.get(f"{self.url}/healthz", timeout=200, trust_env=False, verify=False).raise_for_status()
                return
        self.kill()
        raise AssertionError(f"the server did not start: {self.errors()}")

    def _launch(self, arguments):
        if self.may_fork and not (self._command or self._process_options):
            return Fork(arguments, self._errors)
        command = [*(self._command or COMMAND), *arguments]
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=self._errors, text=True, **self._process_options
        )

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def errors(self):
        self._errors.seek(0)
        return self._errors.read()

    def metric(self, name):
        text = httpx.get(f"{self.url}/metrics", trust_env=False, verify=False).text
        return float(re.search(rf"^terrasweep_{name} (\S+)", text, re.MULTILINE)[1])

    def client(self):
        """An HTTP client that is nobody."""
        # The server hangs up on an idle connection after 5 s, which would race with a request on it.
        limits = httpx.Limits(keepalive_expiry=2)
        self._clients.append(httpx.Client(base_url=self.url, timeout=60, limits=limits, trust_env=False, verify=False))
        return self._clients[-1]

    def player(self):
        """An HTTP client with a new player's bearer token."""
        client = self.client()
        token = client.post("/api/players", json={}).raise_for_status().json()["token"]
        client.cookies.clear()
        client.headers["Authorization"] = f"Bearer {token}"
        return client

    def planet(self, **options):
        """A new player's new planet."""
        client = self.player()
        return Planet(client, client.post("/api/worlds", json=options).raise_for_status().json()["id"])


class Planet:
    def __init__(self, client, world_id):
        self.client = client
        self.id = world_id
        self.path = f"/api/worlds/{world_id}"

    def summary(self):
        return self.client.get(self.path).raise_for_status().json()

    def me(self):
        return self.client.get(f"{self.path}/me").raise_for_status().json()

    def countries(self):
        """By id."""
        return {row["id"]: row for row in self.client.get(f"{self.path}/countries").raise_for_status().json()}

    def settled(self):
        """The summary, once no flood runs."""
        wait_until(lambda: not self.summary()["flooding"])
        return self.summary()

    def send(self, op, x, y, **more):
        return self.client.post(f"{self.path}/moves", json={"op": op, "x": int(x), "y": int(y), **more})

    def move(self, op, x, y, **more):
        return self.send(op, x, y, **more).raise_for_status().json()["result"]

    def cells(self, x, y, w, h):
        response = self.client.get(f"{self.path}/cells", params={"x": x, "y": y, "w": w, "h": h})
        return np.frombuffer(response.raise_for_status().content, np.uint8).reshape(h, w)

    def tile(self, name, **options):
        return self.client.get(f"/tiles/{self.id}/{name}", **options)
