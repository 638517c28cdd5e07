"""Opens the chosen layers of a file, whatever its format."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from terrasweep.landbuild import limits
from terrasweep.landbuild.esrijson import is_esri_json, read_esri_json
from terrasweep.landbuild.files import Source, Staged
from terrasweep.landbuild.formats import Format
from terrasweep.landbuild.geojson import parse_json, read_geojson
from terrasweep.landbuild.geopackage import checked_layers
from terrasweep.landbuild.kml import read_kml
from terrasweep.landbuild.layers import LayerPicker
from terrasweep.landbuild.ogr import geodatabase_layers, open_table
from terrasweep.landbuild.shapefile import open_shapefile
from terrasweep.landbuild.shapes import Table
from terrasweep.landbuild.topojson import is_topojson, read_topojson


def visit_tables(source: Source, picker: LayerPicker, fields: Sequence[str], use: Callable[[Table], None]) -> None:
    """Calls `use` with each layer while it is open. Its features have at least those `fields` that exist."""
    for name in picker.pick(source.maps()):
        with tempfile.TemporaryDirectory(prefix="terrasweep-") as scratch:
            for opening in _openings(source.stage(name, Path(scratch)), picker, fields):
                with opening as table:
                    use(table)


def _openings(staged: Staged, picker: LayerPicker, fields: Sequence[str]) -> Iterable[AbstractContextManager[Table]]:
    path = staged.path
    match staged.format:
        case Format.JSON:
            return map(nullcontext, _json_tables(path, picker))
        case Format.KML:
            return map(nullcontext, read_kml(path, picker, path.parent))
        case Format.SHAPEFILE:
            return [open_shapefile(path, fields)]
        case Format.GEOPACKAGE:
            return (open_table(path, "GPKG", fields, layer=layer) for layer in checked_layers(path, picker))
        case Format.GEODATABASE:
            layers = picker.pick(geodatabase_layers(path))
            return (open_table(path, "OpenFileGDB", fields, layer=layer) for layer in layers)
        case Format.FLATGEOBUF:
            limits.check_points(path.stat().st_size // limits.POINT_BYTES)
            return [open_table(path, "FlatGeobuf", fields)]


def _json_tables(path: Path, picker: LayerPicker) -> Iterable[Table]:
    match values := parse_json(path):
        case [value] if is_topojson(value):
            return read_topojson(value, picker, path.parent)
        case [value] if is_esri_json(value):
            return [read_esri_json(value, path.parent)]
    return [read_geojson(values)]
