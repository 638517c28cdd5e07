"""The command that serves the game."""

import gc
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import typer

from terrasweep.cli.options import DatabaseUrl, DataDir, Land, data_folder, setting
from terrasweep.settings import Limits, Settings, read_cluster, read_networks, read_public_url

_OBJECTS_A_COLLECTION_WHILE_STARTING: Final = 100_000
"""How rarely to collect garbage at first. Imports leave little, and the usual rate takes a tenth of a start."""

commands = typer.Typer()


class LogLevel(StrEnum):
    WARNING = "warning"
    INFO = "info"


@commands.command()
def serve(
    host: Annotated[str, setting("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, setting("port", "The port to listen on; 0 picks a free one.", min=0, max=65535)] = 8000,
    data_dir: DataDir = None,
    land: Land = None,
    trusted_proxy: Annotated[
        list[str] | None,
        setting("trusted-proxy", "A proxy whose X-Forwarded-For and -Proto count. Repeatable.", metavar="IP[/BITS]"),
    ] = None,
    public_url: Annotated[
        str | None, setting("public-url", "The address that players use, for link previews.", metavar="URL")
    ] = None,
    limit: Annotated[list[str] | None, setting("limit", "Changes a limit. Repeatable.", metavar="NAME=N")] = None,
    no_rate_limits: Annotated[bool, setting("no-rate-limits", "Lifts the rates and quotas, for benchmarks.")] = False,
    log_level: Annotated[LogLevel, setting("log-level", "With info, refusals are logged too.")] = LogLevel.WARNING,
    database_url: DatabaseUrl = None,
    nats_url: Annotated[str | None, setting("nats-url", "A cluster's NATS.", metavar="URL")] = None,
) -> None:
    """Serve the game."""
    limits = (Limits().lifted() if no_rate_limits else Limits()).changed(limit or [])
    proxies, cluster = read_networks(trusted_proxy or []), read_cluster(database_url, nats_url)
    folder = Path() if cluster else data_folder(data_dir)  # A node keeps no files, so it needs no home.
    settings = Settings(host, port, folder, land, limits, proxies, log_level, cluster, read_public_url(public_url))
    gc.set_threshold(_OBJECTS_A_COLLECTION_WHILE_STARTING)
    from terrasweep.server.serve import run_server

    _warn_of_leftovers(land)
    run_server(settings)


def _warn_of_leftovers(land: Path | None) -> None:
    """Says why a mask will have no countries, districts or scenery although its folder has their files."""
    from terrasweep.world.leftovers import leftovers
    from terrasweep.world.maskfile import MaskFile, earth_folder

    folder = land or earth_folder()
    if names := leftovers(folder, MaskFile.read(folder).info.sha256):
        print(f"In {folder}, what was built for other land is not used: {', '.join(names)}.", file=sys.stderr)
