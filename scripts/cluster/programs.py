"""PostgreSQL, PgBouncer, NATS and nginx, each in a scratch folder of its own and on a free port."""

import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Final, Self
from urllib.parse import quote, urlsplit

import psycopg

from terrasweep.errors import TerrasweepError

_PATIENCE_SECONDS: Final = 60


class MissingProgramError(TerrasweepError):
    """A program that the cluster needs is not installed."""


def find(name: str, package: str, *folders: Path) -> str:
    for candidate in (name, *(str(folder / name) for folder in folders)):
        if path := shutil.which(candidate):
            return path
    raise MissingProgramError(f"{name} is missing: install it (Debian: apt install {package}).")


def find_nginx() -> str:
    return find("nginx", "nginx", Path("/usr/sbin"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port: int = listener.getsockname()[1]
        return port


class Program:
    """A program that runs during a `with` block. It keeps its port and its files when it is started again."""

    STOP_SIGNAL: ClassVar = signal.SIGTERM

    def __init__(self, port: int | None = None) -> None:
        self.port = port or free_port()
        self.process: subprocess.Popen[bytes] | None = None
        self._process_options: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix="terrasweep-cluster-"))
        try:
            self._command = self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("ab") as output:
            # In a group of its own, so that Ctrl-C reaches only whoever stops things in order.
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=output, process_group=0, **self._process_options
            )
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._is_ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise TerrasweepError(f"{type(self).__name__} did not start:\n{log.read_text()}")
            time.sleep(0.02)

    def stop(self, how: signal.Signals | None = None) -> None:
        if self.process:
            self.process.send_signal(how or self.STOP_SIGNAL)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_PATIENCE_SECONDS)
            self.process.kill()
            self.process.wait()

    def _prepare(self) -> Sequence[str]:
        """Writes what the program needs, and returns its command."""
        raise NotImplementedError

    def _give_up_root(self) -> None:
        """Has the program run as nobody if we are root, which some refuse. The files so far go to that user."""
        self._process_options = {"cwd": self.folder}
        if os.geteuid() == 0:
            user = pwd.getpwnam("nobody")
            self._process_options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
            for path in (self.folder, *self.folder.iterdir()):
                os.chown(path, user.pw_uid, user.pw_gid)

    def _is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Program):
    STOP_SIGNAL = signal.SIGINT  # SIGTERM would wait for its clients to leave.

    def url(self, database: str) -> str:
        return f"postgresql://terrasweep:{self._password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options: str = "") -> str:
        """Creates an empty database, and returns its URL."""
        name = f"terrasweep_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def _prepare(self) -> Sequence[str]:
        newest_first = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: -float(path.parent.name))
        initdb = Path(find("initdb", "postgresql", *newest_first)).resolve()
        self._password = secrets.token_hex(16)
        (self.folder / "password").write_text(self._password)
        self._give_up_root()
        options = [
            "-Ddata",
            "-Uterrasweep",
            "--pwfile=password",
            "-Ascram-sha-256",
            "-EUTF8",
            "--no-locale",
            "--no-sync",
        ]
        made = subprocess.run([initdb, *options], capture_output=True, **self._process_options)
        if made.returncode:
            raise TerrasweepError(f"initdb failed:\n{made.stderr.decode()}")
        return [str(initdb.with_name("postgres")), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def _is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True
        return False


class PgBouncer(Program):
    """A pooler that stands in for the `Postgres` behind it, with default settings but for the pool's mode."""

    STOP_SIGNAL = signal.SIGKILL  # It keeps nothing, and newer versions would wait for their clients at SIGTERM.

    def __init__(self, postgres: Postgres, pool_mode: str) -> None:
        super().__init__()
        self._postgres = postgres
        self._pool_mode = pool_mode

    def new_database(self) -> str:
        return self._postgres.new_database().replace(f":{self._postgres.port}/", f":{self.port}/")

    def _prepare(self) -> Sequence[str]:
        (self.folder / "users").write_text(f'"terrasweep" "{urlsplit(self._postgres.url("")).password}"\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            f"auth_file = users\npool_mode = {self._pool_mode}\n"
        )
        self._give_up_root()
        return [find("pgbouncer", "pgbouncer", Path("/usr/sbin")), "pgbouncer.ini"]


class Nats(Program):
    def __init__(self, most_message_bytes: int = 1 << 20, password: str | None = None) -> None:
        super().__init__()
        self._most_message_bytes = most_message_bytes
        self._password = password or secrets.token_hex(16)
        self.url = f"nats://terrasweep:{quote(self._password, safe='')}@127.0.0.1:{self.port}"

    def _prepare(self) -> Sequence[str]:
        (self.folder / "nats.conf").write_text(f"""
            listen: "127.0.0.1:{self.port}"
            max_payload: {self._most_message_bytes}
            authorization {{ user: terrasweep, password: "{self._password}" }}
        """)
        return [find("nats-server", "nats-server", Path("/usr/sbin")), "--config", str(self.folder / "nats.conf")]


class Nginx(Program):
    def _site(self) -> str:
        """Returns the configuration of the site that it serves."""
        raise NotImplementedError

    def _prepare(self) -> Sequence[str]:
        shutil.copy(Path(__file__).with_name("nginx.conf"), self.folder)
        (self.folder / "site.conf").write_text(self._site())
        return [find_nginx(), "-p", str(self.folder), "-c", "nginx.conf", "-e", "log"]

    def _is_ready(self) -> bool:
        # Whatever answers on a chosen port may be another program. nginx writes this once the port is its own.
        return (self.folder / "nginx.pid").exists()


class Balancer(Nginx):
    """An nginx that hands requests to the nodes in turn."""

    def __init__(self, node_ports: Sequence[int], port: int | None = None) -> None:
        super().__init__(port)
        self._node_ports = node_ports
        self.url = f"http://127.0.0.1:{self.port}"

    def _site(self) -> str:
        # Or nginx shuns a node that is back already, and answers 502 when the next one stops.
        servers = " ".join(f"server 127.0.0.1:{port} max_fails=0;" for port in self._node_ports)
        template = Path(__file__).with_name("balancer.conf").read_text()
        return template.replace("PORT", str(self.port)).replace("SERVERS", servers)
