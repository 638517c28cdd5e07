"""The `terrasweep` command. Each command imports what it needs, so that `--help` is instant."""

import sys
from pathlib import Path
from typing import Annotated, Final

import platformdirs
import typer

from terrasweep.errors import BadInputError, TerrasweepError
from terrasweep.grid import Grid

DEFAULT_TARGET_CELLS: Final = 100_000_000

app = typer.Typer(
    help="Minesweeper on the whole Earth.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on; 0 picks a free one.")] = 8000,
    data_dir: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where games are saved.  [default: your data folder]")
    ] = None,
    land: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A built mask for new planets.  [default: Earth]")
    ] = None,
    no_rate_limits: Annotated[
        bool,
        typer.Option("--no-rate-limits", help="Accepted for benchmarks. No rates are limited at present."),
    ] = False,
) -> None:
    """Serve the game."""
    from terrasweep.server.serve import run_server

    run_server(host, port, data_dir or platformdirs.user_data_path("terrasweep"), land)


@app.command("build-land")
def build_land(
    land: Annotated[list[Path], typer.Option(metavar="FILE", help="A shapefile of land, zipped or not. Repeatable.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the mask.")],
    lakes: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A shapefile of water to cut out. Repeatable.")
    ] = None,
    width: Annotated[int | None, typer.Option(metavar="N", help="Cells around the equator: a multiple of 512.")] = None,
    target_cells: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Land cells to aim for.  [default: {DEFAULT_TARGET_CELLS}]"),
    ] = None,
    # Private to `make land`: a folder with Natural Earth's countries, regions and ice.
    geography: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Build a land mask from shapefiles."""
    if width is not None and target_cells is not None:
        raise BadInputError("Give --width or --target-cells, not both.")
    grid = None if width is None else Grid(width)
    try:
        from terrasweep.landbuild import build
    except ModuleNotFoundError as error:
        raise TerrasweepError(
            f"Building a mask needs {error.name}: install Terrasweep with its land extra, pip install '.[land]'."
        ) from error
    target = DEFAULT_TARGET_CELLS if target_cells is None else target_cells
    mask = build.build_land(land, lakes or [], out, grid=grid, target_cells=target, geography_folder=geography)
    print(f"Wrote a {mask.width:,}×{mask.height:,} grid with {mask.land_cells:,} land cells to {out}.")


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="terrasweep")
    except TerrasweepError as error:
        print(error, file=sys.stderr)
        sys.exit(1)
