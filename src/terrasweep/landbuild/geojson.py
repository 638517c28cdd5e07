"""Reads GeoJSON.

Not through GDAL, which fetches a CRS that a file links to, and turns a malformed geometry into a null one.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.shapes import Feature, Table, rings_from

_STANDARD_CRS: Final = "EPSG:4326"
_BETWEEN_TEXTS: Final = re.compile(r"[\s\x1e\x1a\0\ufeff]*")
_CRS_NAME: Final = re.compile(
    r"(EPSG|ESRI)(?:[:/][\d.]*)?[:/](\d+)(?=$|[,&+])|CRS:?(84|83|27)H?(?=$|[,&])", re.IGNORECASE
)
"""It finds the first part of a compound CRS, which is the one for places. The second is for heights."""
_CODES_OF_OGC: Final = {"84": _STANDARD_CRS, "83": "EPSG:4269", "27": "EPSG:4267"}


def parse_json(path: Path) -> list[Any]:
    limits.check_points(limits.count_in(path, b"["))
    try:
        return list(_parse(path.read_text("utf-8-sig")))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SourceError(f"its text is not UTF-8 on line {line:,}, so save it as UTF-8") from error


def read_geojson(values: list[Any]) -> Table:
    names: set[str] = set()
    features = list(_features(values, names))
    # Two names together are no CRS, and get the refusal of an unknown one.
    return Table.of(features, " and ".join(sorted(names)) or _STANDARD_CRS)


def check_is_whole(collection: Mapping[str, Any], count: int) -> None:
    """Refuses one page of a service's answer, which ArcGIS, WFS and OGC API each mark in their own way."""
    owners = [collection, fields_of(collection)]
    marks = ["exceededTransferLimit" for owner in owners if owner.get("exceededTransferLimit") is True]
    totals = {name: collection.get(name) for name in ("numberMatched", "totalFeatures")}
    marks += [name for name, total in totals.items() if type(total) is int and total > count]
    if marks:
        raise SourceError(
            f"its {marks[0]} says that it is only a part of the map: "
            f"download the whole, or take {marks[0]} out of each part and give them all"
        )


def fields_of(owner: Mapping[str, Any]) -> dict[str, Any]:
    properties = owner["properties"] if isinstance(owner.get("properties"), dict) else {}
    return ({"id": owner["id"]} if "id" in owner else {}) | properties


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


def _features(values: Any, names: set[str]) -> Iterator[Feature]:
    if not isinstance(values, list):
        raise SourceError("its features are not a list")
    for value in values:
        if value is None:
            yield Feature(None, {})
        elif isinstance(value, list):
            yield from _features(value, names)
        elif not isinstance(value, dict) or "type" not in value:
            raise SourceError("it is JSON but not GeoJSON, TopoJSON or Esri JSON")
        elif (kind := str(value["type"]).lower()) == "featurecollection":
            names.update(crs_names(value))
            yield from _features(value.get("features"), names)
            check_is_whole(value, len(value["features"]))
        elif kind == "feature":
            if "geometry" not in value:
                raise SourceError('a feature has no "geometry" member')
            names.update(crs_names(value), crs_names(value["geometry"]))
            yield Feature(value["geometry"], fields_of(value))
        else:
            names.update(crs_names(value))
            yield Feature(value, {})


def crs_names(owner: Any) -> list[str]:
    """Returns the CRS named by a `crs` member, which predates RFC 7946 but which GDAL and QGIS still write."""
    if not isinstance(owner, dict) or not (crs := owner.get("crs")):
        return []
    details = crs.get("properties") if isinstance(crs, dict) else {"name": crs}
    if not isinstance(details, dict):
        details = {}
    name = f"EPSG:{details['code']}" if "code" in details else str(details.get("name") or details.get("href") or crs)
    if not (found := _CRS_NAME.search(name)):
        return [name]
    return [_CODES_OF_OGC[found[3]] if found[3] else f"{found[1].upper()}:{found[2]}"]
