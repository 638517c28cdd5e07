"""Picks a GeoPackage's layer and checks it, before GDAL opens the file."""

import re
import sqlite3
from contextlib import closing
from typing import Final

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.files import Staged, choose_layer
from terrasweep.landbuild.wording import listed

_STORED: Final = re.compile(r"CREATE\s+TABLE\b", re.IGNORECASE)


def checked_layer(staged: Staged, wanted: str | None) -> str:
    try:
        with closing(sqlite3.connect(f"{staged.path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            return _checked_layer(database, wanted, was_chosen=staged.was_chosen)
    except (sqlite3.Error, UnicodeError) as error:
        raise SourceError(f"it is cut short or damaged ({error})") from error


def _checked_layer(database: sqlite3.Connection, wanted: str | None, *, was_chosen: bool) -> str:
    schema = database.execute("SELECT lower(name), sql FROM sqlite_master WHERE type IN ('table', 'view')").fetchall()
    # A virtual table can stand for another file, and a view can read one or never end.
    computed = {str(name) for name, sql in schema if not _STORED.match(str(sql))}
    if any(name.startswith("gpkg") for name in computed) or "gpkg_contents" not in dict(schema):
        raise SourceError("it is an SQLite database but not a GeoPackage")
    columns: dict[str, str] = {}
    if "gpkg_geometry_columns" in dict(schema):  # Which leaves out tiles, and tables such as QGIS's styles.
        rows = database.execute("SELECT table_name, column_name FROM gpkg_geometry_columns")
        columns = {str(table): str(column) for table, column in rows}
    if not columns:
        raise SourceError("it has no polygons")
    names = sorted(columns)
    if was_chosen and len(names) > 1:
        raise SourceError(f"{wanted} has several layers of its own ({listed(names)}), so unzip it, then give --layer")
    layer = choose_layer(names, None if was_chosen else wanted)
    if layer.lower() in computed:
        raise SourceError(f"its layer {layer} is a view or a virtual table, so save it as a layer of its own")
    (size,) = database.execute(f"SELECT total(length({_quoted(columns[layer])})) FROM {_quoted(layer)}").fetchone()
    limits.check_points(int(size) // limits.POINT_BYTES)
    return layer


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
