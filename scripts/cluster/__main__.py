"""`make cluster`: PostgreSQL, NATS, two nodes and nginx, until Ctrl-C."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from scripts.cluster.programs import Balancer, Nats, Postgres, Program
from terrasweep.errors import TerrasweepError


class Node(Program):
    def __init__(self, database_url: str, nats_url: str, options: Sequence[str]) -> None:
        super().__init__()
        self._options = options
        # Any user can read a command line, and these hold passwords.
        urls = {"TERRASWEEP_DATABASE_URL": database_url, "TERRASWEEP_NATS_URL": nats_url}
        self._process_options = {"env": os.environ | urls}

    def _prepare(self) -> Sequence[str]:
        serve = [sys.executable, "-m", "terrasweep", "serve", "--trusted-proxy", "127.0.0.1"]
        return [*serve, *self._options, "--port", str(self.port)]

    def _is_ready(self) -> bool:
        return "Terrasweep is at" in (self.folder / "log").read_text()


def main() -> None:
    parser = argparse.ArgumentParser(prog="make cluster ARGS=", epilog="Other options go to terrasweep serve.")
    parser.add_argument("--port", type=int, default=8000, help="nginx's port; 0 picks a free one")
    arguments, serve_options = parser.parse_known_args()
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, _stop)
    with ExitStack() as running:
        print("Starting PostgreSQL, NATS and two nodes...", flush=True)
        postgres, nats = running.enter_context(Postgres()), running.enter_context(Nats())
        database_url = postgres.new_database()
        nodes = [running.enter_context(Node(database_url, nats.url, serve_options)) for _ in range(2)]
        nginx = running.enter_context(Balancer([node.port for node in nodes], arguments.port))
        print(f"Terrasweep is at {nginx.url}/")
        for node in nodes:
            assert node.process
            print(
                f"  A node is at http://127.0.0.1:{node.port}/, as process {node.process.pid}. Log: {node.folder}/log"
            )
        print(f"  --database-url {database_url}\n  --nats-url {nats.url}")
        print("Ctrl-C stops them all, and deletes what was played.", flush=True)
        signal.pause()


def _stop(*_: object) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.SIG_IGN)  # A second one would leave programs running.
    raise KeyboardInterrupt


if __name__ == "__main__":
    try:
        with suppress(KeyboardInterrupt):
            main()
    except TerrasweepError as error:
        sys.exit(str(error))
