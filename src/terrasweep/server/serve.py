"""Starts the server. The quick ways to fail come before the slow steps."""

import errno
import gc
import logging
import signal
import socket
import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Final

import uvicorn

from terrasweep.errors import TerrasweepError
from terrasweep.kernels.jit import announcing_compiles
from terrasweep.runtime.warm_up import warm_up
from terrasweep.server.app import create_app
from terrasweep.server.bodies import MOST_BODY_BYTES
from terrasweep.storage.database import Database
from terrasweep.storage.masks import Masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.maskfile import MaskFile, earth_folder

_SHUTDOWN_SECONDS: Final = 3


def run_server(host: str, port: int, data_folder: Path, land_folder: Path | None) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    # uvicorn stops cleanly on SIGTERM and then raises it again. As an exit, that still closes the database.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    land_folder = land_folder or earth_folder()
    mask_file, atlas_file = MaskFile.read(land_folder), AtlasFile.read(land_folder)
    with (
        suppress(KeyboardInterrupt),
        _listen(host, port) as listener,
        closing(Database(data_folder)) as database,
    ):
        with announcing_compiles(lambda: print("Compiling the engine for this machine, once...", flush=True)):
            masks = Masks(mask_file, atlas_file)
            warm_up()
        config = uvicorn.Config(
            create_app(database, masks),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            ws_max_size=MOST_BODY_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        config.load()
        gc.freeze()  # Or each full collection stalls the loop to walk all that numba has loaded.
        shown_host = f"[{host}]" if ":" in host else host
        print(f"Terrasweep is at http://{shown_host}:{listener.getsockname()[1]}/", flush=True)
        print(f"Games are saved in {data_folder}. Ctrl-C stops.", flush=True)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        _, kind, protocol, _, address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0]
        # asyncio turns Nagle's delay off only on sockets that name their protocol, as create_server's do not.
        return socket.socket(family, kind, protocol, socket.create_server(address, family=family).detach())
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise TerrasweepError(f"Port {port} is already in use on {host}: choose another with --port.") from error
        raise TerrasweepError(f"Cannot listen on {host} port {port}: {getattr(error, 'strerror', error)}.") from error
