"""Load for servers on this machine, and peers to serve it. Every loop is bounded in count or time."""

import asyncio
import os
import re
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchmarks.rows import ROOT, agree

_CONNECTIONS = 8
_LONGEST_SECONDS = 120


@contextmanager
def peer_server(app: str, **environment: str) -> Iterator[int]:
    """Serves `benchmarks.peers.APP` in one uvicorn process, set up like ours, and yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "uvicorn", f"benchmarks.peers.{app}:app", f"--port={port}", "--log-level=error"]
    options = ["--no-access-log", "--no-proxy-headers", "--no-server-header"]
    with subprocess.Popen([*command, *options], cwd=ROOT, env=os.environ | environment) as process:
        try:
            deadline = time.monotonic() + _LONGEST_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"The peer {app} did not start.")
                time.sleep(0.05)
            yield port
        finally:
            process.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wrk(port: int, path: str, seconds: int) -> float:
    """Answers a second."""
    output = subprocess.check_output(
        ["wrk", "-t1", "-c32", f"-d{seconds}s", f"http://127.0.0.1:{port}{path}"], text=True
    )
    agree("failed requests", [], re.findall(r"Non-2xx.*|Socket errors.*", output))
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", output)[0])


def fetch_each(port: int, paths: Sequence[str]) -> list[bytes]:
    """Gets each path once. An HTTP library would take more of the two cores than the server does."""
    bodies = [b""] * len(paths)
    waiting = enumerate(paths)

    async def connection() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for index, path in waiting:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            agree(f"the status of {path}", b"200", head.split(maxsplit=2)[1])
            bodies[index] = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
        writer.close()

    async def connections() -> None:
        async with asyncio.timeout(_LONGEST_SECONDS):
            await asyncio.gather(*(connection() for _ in range(_CONNECTIONS)))

    asyncio.run(connections())
    return bodies
