"""Reads the JSON that ArcGIS services give. GDAL is given a copy with only the geometries."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

from terrasweep.errors import SourceError
from terrasweep.landbuild.geojson import check_is_whole
from terrasweep.landbuild.ogr import read_geometries
from terrasweep.landbuild.shapes import Feature, Table, rings_from

_FIRST_ESRI_CODE: Final = 32_768
"""Smaller numbers of a CRS are EPSG's."""


def is_esri_json(value: Any) -> bool:
    return isinstance(value, dict) and "type" not in value and ("features" in value or "rings" in value)


def read_esri_json(document: Mapping[str, Any], scratch: Path) -> Table:
    rows = document.get("features", [{"geometry": document}])
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise SourceError("its features are not a list of objects")
    check_is_whole(document, len(rows))
    if document.get("transform"):
        raise SourceError("its coordinates are quantized, so download it without quantizationParameters")
    geometries = [row.get("geometry") or {} for row in rows]
    plain = [{"geometry": _plain(geometry)} for geometry in geometries]
    text = json.dumps({"geometryType": "esriGeometryPolygon", "fields": [], "features": plain})
    features = [
        Feature(geometry, row["attributes"] if isinstance(row.get("attributes"), dict) else {})
        for geometry, row in zip(read_geometries("ESRIJSON", text, len(rows), scratch), rows, strict=True)
    ]
    names = {_crs_name(owner.get("spatialReference")) for owner in (document, *geometries)} - {""}
    return Table.of(features, " and ".join(sorted(names)))._replace(is_wound=True)


def _plain(geometry: Any) -> dict[str, Any] | None:
    """Checks a geometry, as GDAL reads a malformed one, or one with a gap in its measures, as none."""
    if not isinstance(geometry, dict):
        raise SourceError("a feature's geometry is not an object")
    if "curveRings" in geometry:
        raise SourceError("it has curves, so download it with returnTrueCurves=false")
    if "rings" in geometry:
        return {"rings": [ring.tolist() for ring in rings_from(geometry["rings"])]}
    if not (kept := {key: geometry[key] for key in ("x", "y", "points", "paths") if key in geometry}) and geometry:
        raise SourceError('it has a geometry with no "rings"')
    return kept or None


def _crs_name(reference: Any) -> str:
    if not isinstance(reference, dict):
        return ""
    if (code := reference.get("latestWkid") or reference.get("wkid")) is None:
        return str(reference.get("wkt2") or reference.get("wkt") or "")
    return f"{'ESRI' if str(code).isdecimal() and int(code) >= _FIRST_ESRI_CODE else 'EPSG'}:{code}"
