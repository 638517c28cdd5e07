"""Reads GeoJSON.

Not through GDAL, which fetches a CRS that a file links to, and turns a malformed geometry into a null one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.shapes import Feature, Table, rings_from

_STANDARD_CRS: Final = "EPSG:4326"
_BETWEEN_TEXTS: Final = re.compile(r"[\s\x1e\x1a\0\ufeff]*")
_CRS_NAME: Final = re.compile(r"(EPSG|ESRI)(?:[:/][\d.]*)?[:/](\d+)$", re.IGNORECASE)


def read_geojson(path: Path) -> Table:
    with path.open("rb") as file:
        # Each vertex opens a bracket, so they can be counted before any is parsed.
        limits.check_points(sum(block.count(b"[") for block in iter(partial(file.read, 2**20), b"")))
    crs_names: set[str] = set()
    features = list(_features(list(_parse(_text_of(path))), crs_names))
    fields = list(dict.fromkeys(field for feature in features for field in feature.properties))
    # Two names together are no CRS, and get the refusal of an unknown one.
    return Table(features, len(features), fields, " and ".join(sorted(crs_names)) or _STANDARD_CRS)


def _text_of(path: Path) -> str:
    content = path.read_bytes()
    return content.decode(json.detect_encoding(content), "replace")


def _parse(text: str) -> Iterator[Any]:
    """Yields the text's JSON values: one, or one a line as in a GeoJSON sequence."""
    decoder, position = json.JSONDecoder(object_hook=_packed, strict=False), 0
    while (gap := _BETWEEN_TEXTS.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            if text[error.pos :][:4].lower().lstrip("-")[:3] in ("nan", "inf"):
                raise SourceError(f"it has a number that is NaN or infinite on line {error.lineno}") from error
            place = f"line {error.lineno}, column {error.colno}"
            raise SourceError(f"its JSON is cut short or malformed at {place}") from error
        yield value


def _packed(value: dict[str, Any]) -> dict[str, Any]:
    """Turns each polygon into arrays as soon as it is parsed, as lists take eight times the memory."""
    if isinstance(coordinates := value.get("coordinates"), list):
        with suppress(SourceError):  # It is refused later, if it proves to be a geometry that is wanted.
            if value.get("type") == "Polygon":
                value["coordinates"] = rings_from(coordinates)
            elif value.get("type") == "MultiPolygon":
                value["coordinates"] = [rings_from(part) for part in coordinates]
    return value


def _features(values: Any, crs_names: set[str]) -> Iterator[Feature]:
    if not isinstance(values, list):
        raise SourceError("its features are not a list")
    for value in values:
        if value is None:
            yield Feature(None, {})
        elif isinstance(value, list):
            yield from _features(value, crs_names)
        elif not isinstance(value, dict) or "type" not in value or value["type"] == "Topology":
            raise SourceError("it is JSON but not GeoJSON, so convert it first")
        elif (kind := str(value["type"]).lower()) == "featurecollection":
            crs_names.update(_crs_names(value))
            yield from _features(value.get("features"), crs_names)
        elif kind == "feature":
            if "geometry" not in value:
                raise SourceError('a feature has no "geometry" member')
            crs_names.update(_crs_names(value), _crs_names(value["geometry"]))
            properties = value["properties"] if isinstance(value.get("properties"), dict) else {}
            yield Feature(value["geometry"], ({"id": value["id"]} if "id" in value else {}) | properties)
        else:
            crs_names.update(_crs_names(value))
            yield Feature(value, {})


def _crs_names(owner: Any) -> list[str]:
    """Returns the CRS named by a `crs` member, which predates RFC 7946 but which GDAL and QGIS still write."""
    if not isinstance(owner, dict) or not (crs := owner.get("crs")):
        return []
    details = crs.get("properties") if isinstance(crs, dict) else {"name": crs}
    if not isinstance(details, dict):
        details = {}
    name = f"EPSG:{details['code']}" if "code" in details else str(details.get("name") or details.get("href") or crs)
    if name.upper().endswith(("CRS84", "CRS:84")):
        return [_STANDARD_CRS]
    return [f"{found[1].upper()}:{found[2]}" if (found := _CRS_NAME.search(name)) else name]
