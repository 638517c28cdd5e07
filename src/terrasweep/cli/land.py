"""The commands that read and write map files."""

import sys
import unicodedata
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Final

import typer

from terrasweep.cli.options import DatabaseUrl, DataDir, beside_server, data_folder, setting, utf_8
from terrasweep.errors import BadInputError, needing_extra
from terrasweep.grid import Grid

DEFAULT_TARGET_CELLS: Final = 100_000_000
LONGEST_TITLE: Final = 40
LONGEST_CREDIT: Final = 200

commands = typer.Typer()


class LongEdges(StrEnum):
    SHORT = "short"
    FLAT = "flat"


class InnerRings(StrEnum):
    LAND = "land"
    HOLES = "holes"


@commands.command("build-land")
def build_land(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the mask.")],
    land: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="A map of land. Add ,layer= or ,crs= or ,where= for it alone. Repeatable."),
    ] = None,
    lakes: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="A map of water to cut out, given likewise. Repeatable.")
    ] = None,
    regions: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A map whose features are the goals, and with no --land the land too."),
    ] = None,
    name_field: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="The field with the regions' names. Several are joined.")
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The map's name, for the page and TileJSON.")] = "",
    credit: Annotated[str, typer.Option(metavar="TEXT", help="The credit that the map's source asks for.")] = "",
    no_earth: Annotated[
        bool, typer.Option("--no-earth", help="Takes no countries, terrain, towns or relief from Earth.")
    ] = False,
    width: Annotated[int | None, typer.Option(metavar="N", help="Cells around the equator: a multiple of 512.")] = None,
    target_cells: Annotated[
        int | None, typer.Option(metavar="N", help=f"The fewest land cells.  [default: {DEFAULT_TARGET_CELLS}]")
    ] = None,
    crs: Annotated[
        str | None,
        typer.Option(
            "--crs", metavar="CRS", help="Overrules every file's CRS: EPSG:3857, say, or latlon for swapped axes."
        ),
    ] = None,
    layer: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A layer to read from each file, or * for all. Repeatable.")
    ] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Keeps only such land features. Repeatable.")
    ] = None,
    bounds: Annotated[
        list[str] | None,
        typer.Option(metavar="W,S,E,N", help="Keeps only the land inside. It may cross the date line. Repeatable."),
    ] = None,
    long_edges: Annotated[
        LongEdges | None,
        typer.Option(help="Whether edges of over 180° go the short way round, or flat across the map."),
    ] = None,
    inner_rings: Annotated[
        InnerRings | None,
        typer.Option(help="In a shapefile or Esri JSON, what a ring is that lies in another and runs the same way."),
    ] = None,
    # Private to `make land`: a folder of Natural Earth's files, and the towns for districts and scenery.
    geography: Annotated[Path | None, typer.Option(hidden=True)] = None,
    towns: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Build a land mask from shapefiles, GeoJSON, TopoJSON, KML, GeoPackages and the like, zipped or not."""
    if width is not None and target_cells is not None:
        raise BadInputError("Give --width or --target-cells, not both.")
    if not land and regions is None:
        raise BadInputError("Give --land, or --regions to play on the regions alone.")
    if name_field and regions is None:
        raise BadInputError("Give --regions too, as --name-field says where their names are.")
    title, credit = _one_line("--title", title, LONGEST_TITLE), _one_line("--credit", credit, LONGEST_CREDIT)
    grid = None if width is None else Grid(width)
    with needing_extra("Building a mask", "land"):
        from terrasweep.landbuild import build
        from terrasweep.landbuild.bounds import Bounds
        from terrasweep.landbuild.crs import parse_crs_option
        from terrasweep.landbuild.inputs import MapFile
        from terrasweep.landbuild.progress import Progress
        from terrasweep.landbuild.sources import Reading
        from terrasweep.landbuild.where import parse_where
    goals = None if regions is None else MapFile.parse(regions)
    summary = build.build_land(
        [MapFile.parse(text) for text in land or [regions or ""]],
        [MapFile.parse(text) for text in lakes or []],
        out,
        size=grid or (DEFAULT_TARGET_CELLS if target_cells is None else target_cells),
        reading=Reading(
            crs=None if crs is None else parse_crs_option(crs),
            layers=layer or [],
            long_edges=long_edges,
            inner_rings=inner_rings,
            where=parse_where(where or []),
        ),
        bounds=[Bounds.parse(text) for text in bounds or []],
        progress=Progress(is_shown=True),
        extras=build.Extras(goals, name_field or [], not no_earth, title, credit, geography, towns),
    )
    for notice in summary.notices:
        print(notice, file=sys.stderr)
    print(*summary.lines(), sep="\n")


def _one_line(flag: str, text: str, longest: int) -> str:
    text = " ".join(text.split())
    if len(text) > longest:
        raise BadInputError(f"Give {flag} at most {longest} characters, not {len(text):,}.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise BadInputError(f"Give {flag} plain text in UTF-8, with no control codes.")
    return text


@commands.command()
def export(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .tif file to write.")],
    world: Annotated[
        str | None,
        typer.Option(metavar="ID", callback=utf_8, help="A planet's id, or earth.  [default: only the mask]"),
    ] = None,
    land: Annotated[Path | None, setting("land", "A built mask.  [default: Earth]", metavar="DIR")] = None,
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
        with beside_server(data_dir, database_url) as database:
            raster = geotiff.raster_of_planet(board_in(database, world, masks))
    else:
        raster = geotiff.raster_of_planet(read_board(data_folder(data_dir), world, masks))
    geotiff.write_geotiff(raster, out)
    print(f"Wrote {raster.grid.width:,}×{raster.grid.height:,} cells to {out}: {raster.legend}.")
