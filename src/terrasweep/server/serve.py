"""Starts the server. The quick ways to fail come before the slow steps."""

import errno
import logging
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Final

import uvicorn

from terrasweep.errors import TerrasweepError
from terrasweep.kernels.jit import CACHE_FOLDER
from terrasweep.runtime.compiling import loading_kernels
from terrasweep.server import garbage
from terrasweep.server.app import create_app
from terrasweep.server.backends import open_backend
from terrasweep.server.logs import start_logging
from terrasweep.server.socket_protocol import SocketProtocol
from terrasweep.settings import Settings
from terrasweep.storage.masks import Masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.geography import Geography
from terrasweep.world.maskfile import MaskFile, earth_folder

_SHUTDOWN_SECONDS: Final = 3
_NODE_SHUTDOWN_SECONDS: Final = 12
"""A node's moves may be waiting for another node's lease to lapse."""
_UNREAD_SECONDS: Final = 60
_MOST_OPEN_FILES: Final = 1 << 20
_SWITCH_SECONDS: Final = 0.0005
"""How long a commit's thread waits for a busy event loop, at each of its steps."""

_log = logging.getLogger("terrasweep")


class _Server(uvicorn.Server):
    """Ends a first start's compile as soon as it is told to stop, or the requests that wait for it would hold it up."""

    def __init__(self, config: uvicorn.Config, stop_compiling: Callable[[], None]) -> None:
        super().__init__(config)
        self._stop_compiling = stop_compiling

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._stop_compiling()
        super().handle_exit(sig, frame)


def run_server(settings: Settings) -> None:
    host = settings.host
    start_logging(settings.log_level)
    signal.signal(signal.SIGTERM, _exit_once)
    land_folder = settings.land_folder or earth_folder()
    mask_file, atlas_file = MaskFile.read(land_folder), AtlasFile.read(land_folder)
    district_file = DistrictFile.read(land_folder)
    geography = Geography(land_folder, mask_file.info.sha256)
    with (
        suppress(KeyboardInterrupt),
        _bind(host, settings.port) as listener,
        open_backend(settings) as backend,
        # A node that waited for a kernel could lose its leases.
        loading_kernels(
            lambda: _before_compiling(mask_file, atlas_file), in_background=not settings.cluster
        ) as stop_compiling,
    ):
        app = create_app(backend, Masks(mask_file, atlas_file, district_file), geography, settings.limits)
        app.state.public_url = settings.public_url
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            proxy_headers=bool(settings.trusted_proxies),
            forwarded_allow_ips=settings.trusted_proxies,
            server_header=False,
            ws=SocketProtocol,
            ws_max_size=settings.limits.message_bytes,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_NODE_SHUTDOWN_SECONDS if settings.cluster else _SHUTDOWN_SECONDS,
        )
        config.load()
        _prepare_for_a_crowd(listener)
        # Only now, so that a load balancer sends nobody to wait on a node that is still starting.
        with _naming_the_cause(host, settings.port):
            listener.listen()
        shown_host = f"[{host}]" if ":" in host else host
        print(f"Terrasweep is at http://{shown_host}:{listener.getsockname()[1]}/", flush=True)
        print(f"Games are saved in {backend.whereabouts}. Ctrl-C stops.", flush=True)
        _log.info("The server has started.", extra={"fields": {"port": listener.getsockname()[1]}})
        _Server(config, stop_compiling).run([listener])


def _exit_once(*_: object) -> None:
    """Turns SIGTERM into an exit, which closes the database. uvicorn stops cleanly on it, and then raises it again."""
    signal.signal(signal.SIGTERM, lambda *_: None)  # A second would break into that.
    sys.exit(0)


def _before_compiling(mask_file: MaskFile, atlas_file: AtlasFile | None) -> None:
    mask_file.check()
    if atlas_file:
        atlas_file.decode(mask_file.info)
    how_often = "once" if CACHE_FOLDER else "at every start until NUMBA_CACHE_DIR names a folder to keep it in"
    print(f"Compiling the engine for this machine, {how_often}...", flush=True)


def _prepare_for_a_crowd(listener: socket.socket) -> None:
    garbage.take_over()
    sys.setswitchinterval(_SWITCH_SECONDS)
    _allow_more_open_files()
    if sys.platform == "linux":
        # A peer that reads nothing would otherwise keep a closed connection's last bytes waiting for good.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_SECONDS * 1000)


def _allow_more_open_files() -> None:
    """Raises the limit on files, which sockets count as. macOS calls its ceiling unlimited, and refuses past it."""
    if sys.platform != "win32":
        import resource

        allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _MOST_OPEN_FILES if ceiling == resource.RLIM_INFINITY else ceiling
        while wanted > allowed:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
                return
            wanted //= 2


@contextmanager
def _bind(host: str, port: int) -> Iterator[socket.socket]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    with _naming_the_cause(host, port):
        # asyncio turns Nagle's delay off only on sockets that name their protocol.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    with listener:
        with _naming_the_cause(host, port):
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, sys.platform != "win32")
            if family == socket.AF_INET6:
                listener.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, True)
            listener.bind(socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][-1])
        yield listener


@contextmanager
def _naming_the_cause(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise TerrasweepError(f"Port {port} is already in use on {host}: choose another with --port.") from error
        raise TerrasweepError(f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}.") from error
