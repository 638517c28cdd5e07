"""Picks a GeoPackage's layers and checks them, before GDAL opens the file."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Final

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.layers import LayerPicker

_STORED: Final = re.compile(r"CREATE\s+TABLE\b", re.IGNORECASE)


def checked_layers(path: Path, picker: LayerPicker) -> list[str]:
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            return _checked_layers(database, picker)
    except (sqlite3.Error, UnicodeError) as error:
        raise SourceError(f"it is cut short or damaged ({error})") from error


def _checked_layers(database: sqlite3.Connection, picker: LayerPicker) -> list[str]:
    schema = database.execute("SELECT lower(name), sql FROM sqlite_master WHERE type IN ('table', 'view')").fetchall()
    # A virtual table can stand for another file, and a view can read one or never end.
    computed = {str(name) for name, sql in schema if not _STORED.match(str(sql))}
    if any(name.startswith("gpkg") for name in computed) or "gpkg_contents" not in dict(schema):
        raise SourceError(
            "it is an SQLite database but not a GeoPackage: "
            "if it is SpatiaLite or MBTiles, run `ogr2ogr map.gpkg FILE` on it and give what that makes"
        )
    columns: dict[str, str] = {}
    if "gpkg_geometry_columns" in dict(schema):  # Which leaves out tiles, and tables such as QGIS's styles.
        rows = database.execute("SELECT table_name, column_name FROM gpkg_geometry_columns")
        columns = {str(table): str(column) for table, column in rows}
    layers, size = picker.pick(sorted(columns)), 0
    for layer in layers:
        if layer.lower() in computed:
            raise SourceError(f"its layer {layer} is a view or a virtual table, so save it as a layer of its own")
        size += database.execute(f"SELECT total(length({_quoted(columns[layer])})) FROM {_quoted(layer)}").fetchone()[0]
    limits.check_points(int(size) // limits.POINT_BYTES)
    return layers


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
