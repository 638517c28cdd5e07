"""The `terrasweep` command. Each command imports what it needs, so that `--help` is instant."""

import gc
import io
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Final, TypeAlias

import platformdirs
import typer

from terrasweep.errors import BadInputError, TerrasweepError, needing_extra
from terrasweep.grid import Grid
from terrasweep.settings import Limits, Settings, read_cluster, read_networks

if TYPE_CHECKING:
    from terrasweep.storage.database import Database

DEFAULT_TARGET_CELLS: Final = 100_000_000
_OBJECTS_A_COLLECTION_WHILE_STARTING: Final = 100_000
"""Imports leave little garbage, and looking for it as often as usual takes a tenth of a start."""

app = typer.Typer(
    help="Minesweeper on the whole Earth.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _setting(name: str, help_text: str, **options: Any) -> object:
    """An option that the environment can give too."""
    return typer.Option(f"--{name}", envvar=f"TERRASWEEP_{name.upper().replace('-', '_')}", help=help_text, **options)


DataDir: TypeAlias = Annotated[
    Path | None, _setting("data-dir", "Where games are saved.  [default: your data folder]", metavar="DIR")
]
DatabaseUrl: TypeAlias = Annotated[
    str | None, _setting("database-url", "A cluster's PostgreSQL, in place of the data folder.", metavar="URL")
]
Land: TypeAlias = Annotated[
    Path | None, _setting("land", "The built mask to play on.  [default: Earth]", metavar="DIR")
]
UnwantedUrl: TypeAlias = Annotated[str | None, _setting("database-url", "", hidden=True)]
PlayerId: TypeAlias = Annotated[str, typer.Argument(metavar="ID", help="As `terrasweep players` shows it.")]


class LogLevel(StrEnum):
    WARNING = "warning"
    INFO = "info"


class LongEdges(StrEnum):
    SHORT = "short"
    FLAT = "flat"


def _folder(data_dir: Path | None) -> Path:
    return data_dir or platformdirs.user_data_path("terrasweep")


@contextmanager
def _beside_server(data_dir: Path | None, database_url: str | None) -> Iterator["Database"]:
    database: Database
    if database_url:
        with needing_extra("PostgreSQL", "cluster"):
            from terrasweep.storage.postgres import PostgresDatabase
        database = PostgresDatabase(database_url, may_migrate=False)
    else:
        from terrasweep.storage.sqlite import SqliteDatabase

        database = SqliteDatabase(_folder(data_dir), is_owner=False)
    with closing(database):
        yield database


def _only_for_a_folder(database_url: str | None, instead: str) -> None:
    """The URL can come from the environment, and the data folder would then be the wrong thing to work on."""
    if database_url:
        raise BadInputError(f"This command is for a data folder. With a database URL, use PostgreSQL's {instead}.")


@app.command()
def serve(
    host: Annotated[str, _setting("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _setting("port", "The port to listen on; 0 picks a free one.", min=0, max=65535)] = 8000,
    data_dir: DataDir = None,
    land: Land = None,
    trusted_proxy: Annotated[
        list[str] | None,
        _setting("trusted-proxy", "A proxy whose X-Forwarded-For and -Proto count. Repeatable.", metavar="IP[/BITS]"),
    ] = None,
    limit: Annotated[list[str] | None, _setting("limit", "Changes a limit. Repeatable.", metavar="NAME=N")] = None,
    no_rate_limits: Annotated[bool, _setting("no-rate-limits", "Lifts the rates and quotas, for benchmarks.")] = False,
    log_level: Annotated[LogLevel, _setting("log-level", "With info, refusals are logged too.")] = LogLevel.WARNING,
    database_url: DatabaseUrl = None,
    nats_url: Annotated[str | None, _setting("nats-url", "A cluster's NATS.", metavar="URL")] = None,
) -> None:
    """Serve the game."""
    limits = (Limits().lifted() if no_rate_limits else Limits()).changed(limit or [])
    proxies, cluster = read_networks(trusted_proxy or []), read_cluster(database_url, nats_url)
    settings = Settings(host, port, _folder(data_dir), land, limits, proxies, log_level, cluster)
    gc.set_threshold(_OBJECTS_A_COLLECTION_WHILE_STARTING)
    from terrasweep.server.serve import run_server

    run_server(settings)


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    data_dir: DataDir = None,
    database_url: UnwantedUrl = None,
) -> None:
    """Copy all that is saved to one file, even while the server runs."""
    _only_for_a_folder(database_url, "pg_dump")
    from terrasweep.storage.backups import back_up

    back_up(_folder(data_dir), file)
    print(f"Backed up to {file}. It holds the shared world's key, so keep it private.")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A backup.")], data_dir: DataDir = None, database_url: UnwantedUrl = None
) -> None:
    """Put a backup in the data folder, while the server is stopped."""
    _only_for_a_folder(database_url, "pg_restore")
    from terrasweep.storage import backups

    aside = backups.restore(file, _folder(data_dir))
    print(f"Restored {file}." + (f" The save that it replaced is in {aside}." if aside else ""))


@app.command()
def migrate(
    database_url: Annotated[str, _setting("database-url", "An empty PostgreSQL database.", metavar="URL")],
    data_dir: DataDir = None,
) -> None:
    """Copy a data folder into PostgreSQL and verify it, while the server is stopped."""
    with needing_extra("PostgreSQL", "cluster"):
        from terrasweep.storage.moving import move_to_postgres

    rows = move_to_postgres(_folder(data_dir), database_url)
    print(f"Copied players: {rows['players']:,}, worlds: {rows['worlds']:,}, classic games: {rows['games']:,}.")
    print(f"All {sum(rows.values()):,} rows read back the same. {_folder(data_dir)} is as it was.")


@app.command("new-season")
def new_season(data_dir: DataDir = None, land: Land = None, database_url: DatabaseUrl = None) -> None:
    """End the shared world's season. The server starts the next, with a new key."""
    from terrasweep.storage.seasons import end_season, open_season
    from terrasweep.world.maskfile import MaskFile, earth_folder

    mask_sha256 = MaskFile.read(land or earth_folder()).info.sha256
    with _beside_server(data_dir, database_url) as database, database.writing() as connection:
        if (world_id := open_season(connection, mask_sha256)) is None:
            raise TerrasweepError("No season is under way on this mask. If the server has --land, give the same here.")
        end_season(connection, world_id)
    print(
        f"The season has ended, and stays on view as {world_id}. The next begins when someone opens the shared Earth."
    )


@app.command()
def players(
    name: Annotated[str, typer.Argument(help="A part of the name.")] = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """List the newest 50 players, or those with a name."""
    from terrasweep.storage.players import search_accounts

    with _beside_server(data_dir, database_url) as database:
        for account in search_accounts(database, name):
            print(account.id, "banned" if account.is_banned else "active", account.name, sep="  ")


@app.command()
def ban(
    player: PlayerId,
    undo: Annotated[bool, typer.Option("--undo", help="Lift the ban.")] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Shut a player out, and hide them from the leaderboards."""
    from terrasweep.storage.players import change_account

    with _beside_server(data_dir, database_url) as database:
        account = change_account(database, player, is_banned=not undo)
    print(f"{account.name} is {'no longer banned' if undo else 'banned'}.")


@app.command()
def rename(player: PlayerId, name: str, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Change a player's name."""
    from terrasweep.game.names import choose_name
    from terrasweep.storage.players import change_account

    with _beside_server(data_dir, database_url) as database:
        account = change_account(database, player, name=choose_name(name))
    print(f"Player {account.id} is now called {account.name}.")


@app.command("build-land")
def build_land(
    land: Annotated[list[Path], typer.Option(metavar="FILE", help="A map of land. Repeatable.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the mask.")],
    lakes: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A map of water to cut out. Repeatable.")
    ] = None,
    width: Annotated[int | None, typer.Option(metavar="N", help="Cells around the equator: a multiple of 512.")] = None,
    target_cells: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Land cells to aim for.  [default: {DEFAULT_TARGET_CELLS}]"),
    ] = None,
    crs: Annotated[
        str | None,
        typer.Option(
            "--crs", metavar="CRS", help="Overrules every file's CRS: EPSG:3857, say, or latlon for swapped axes."
        ),
    ] = None,
    layer: Annotated[
        str | None, typer.Option(metavar="NAME", help="The layer to read from each GeoPackage or zip.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Keeps only such land features. Repeatable.")
    ] = None,
    bounds: Annotated[
        str | None, typer.Option(metavar="W,S,E,N", help="Keeps only the land inside. It may cross the date line.")
    ] = None,
    long_edges: Annotated[
        LongEdges | None,
        typer.Option(help="Whether edges of over 180° go the short way round, or flat across the map."),
    ] = None,
    # Private to `make land`: a folder with Natural Earth's countries, regions and ice.
    geography: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Build a land mask from shapefiles, GeoJSON, GeoPackages or FlatGeobuf, zipped or not."""
    if width is not None and target_cells is not None:
        raise BadInputError("Give --width or --target-cells, not both.")
    grid = None if width is None else Grid(width)
    with needing_extra("Building a mask", "land"):
        from terrasweep.landbuild import build
        from terrasweep.landbuild.bounds import Bounds
        from terrasweep.landbuild.crs import parse_crs_option
        from terrasweep.landbuild.progress import shown_progress
        from terrasweep.landbuild.sources import Reading
        from terrasweep.landbuild.where import parse_where
    summary = build.build_land(
        land,
        lakes or [],
        out,
        size=grid or (DEFAULT_TARGET_CELLS if target_cells is None else target_cells),
        reading=Reading(None if crs is None else parse_crs_option(crs), layer, long_edges, parse_where(where or [])),
        bounds=None if bounds is None else Bounds.parse(bounds),
        progress=shown_progress(),
        geography_folder=geography,
    )
    for notice in summary.notices:
        print(notice, file=sys.stderr)
    print(*summary.lines(), sep="\n")


@app.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .tif file to write.")],
    world: Annotated[
        str | None, typer.Option(metavar="ID", help="A planet's id, or earth.  [default: only the mask]")
    ] = None,
    land: Annotated[Path | None, _setting("land", "A built mask.  [default: Earth]", metavar="DIR")] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Write a mask, or what players see of a planet, as a Cloud Optimized GeoTIFF."""
    if out.suffix.lower() not in (".tif", ".tiff"):
        raise BadInputError(f"--out must name a .tif or .tiff file, not {out}.")
    with needing_extra("Exporting", "land"):
        from terrasweep.landbuild import geotiff
    from terrasweep.storage.masks import Masks
    from terrasweep.storage.snapshot import board_in, read_board
    from terrasweep.world.atlasfile import AtlasFile
    from terrasweep.world.maskfile import MaskFile, earth_folder

    land = land or earth_folder()
    masks = Masks(MaskFile.read(land), AtlasFile.read(land))
    if world is None:
        raster = geotiff.raster_of_mask(masks.current)
    elif database_url:
        with _beside_server(data_dir, database_url) as database:
            raster = geotiff.raster_of_planet(board_in(database, world, masks))
    else:
        raster = geotiff.raster_of_planet(read_board(_folder(data_dir), world, masks))
    geotiff.write_geotiff(raster, out)
    print(f"Wrote {raster.grid.width:,}×{raster.grid.height:,} cells to {out}: {raster.legend}.")


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A terminal may have no code for × or for a player's name.
    try:
        app(arguments, prog_name="terrasweep")
    except TerrasweepError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
