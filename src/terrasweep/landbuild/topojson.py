"""Reads TopoJSON. GDAL is given a copy with only the checked geometries, as it skips an arc that it cannot find."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Final

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.geojson import crs_names, fields_of
from terrasweep.landbuild.layers import LayerPicker
from terrasweep.landbuild.ogr import read_geometries
from terrasweep.landbuild.shapes import Feature, Table, positions_from

_DEPTH_OF_ARCS: Final = {"LineString": 1, "MultiLineString": 2, "Polygon": 2, "MultiPolygon": 3}


def is_topojson(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "Topology"


def read_topojson(topology: Mapping[str, Any], picker: LayerPicker, scratch: Path) -> Iterator[Table]:
    objects, arcs = topology.get("objects"), topology.get("arcs")
    if not isinstance(objects, dict) or not isinstance(arcs, list):
        raise SourceError('it is TopoJSON with no "objects" or no "arcs"')
    shared = {"type": "Topology", "arcs": [positions_from(arc).tolist() for arc in arcs], **_transform(topology)}
    for name in picker.pick(list(objects)):
        parts = list(_parts(objects[name], {}))
        limits.check_points(sum(_count_points(part, arcs) for part, _ in parts))
        geometries = [{key: part[key] for key in ("type", "arcs", "coordinates") if key in part} for part, _ in parts]
        text = json.dumps(shared | {"objects": {"map": {"type": "GeometryCollection", "geometries": geometries}}})
        found = read_geometries("TopoJSON", text, len(parts), scratch)
        features = [Feature(geometry, fields) for geometry, (_, fields) in zip(found, parts, strict=True)]
        yield Table.of(features, " and ".join(crs_names(topology)) or "EPSG:4326")


def _transform(topology: Mapping[str, Any]) -> dict[str, Any]:
    if (transform := topology.get("transform")) is None:
        return {}
    try:
        scale, translate = positions_from([transform["scale"], transform["translate"]]).tolist()
    except (SourceError, TypeError, KeyError) as error:
        raise SourceError('its "transform" is not a scale and a translation') from error
    return {"transform": {"scale": scale, "translate": translate}}


def _parts(value: Any, inherited: Mapping[str, Any]) -> Iterator[tuple[Mapping[str, Any], Mapping[str, Any]]]:
    """Yields each geometry with its fields, from however deep in a collection. GDAL reads only the top level."""
    if not isinstance(value, dict):
        raise SourceError("a feature's geometry is not an object")
    fields = {**inherited, **fields_of(value)}
    if value.get("type") is None:
        yield {"type": "Polygon", "arcs": []}, fields
    elif value["type"] != "GeometryCollection":
        yield value, fields
    elif isinstance(value.get("geometries"), list):
        for part in value["geometries"]:
            yield from _parts(part, fields)
    else:
        raise SourceError("a GeometryCollection has no list of geometries")


def _count_points(geometry: Mapping[str, Any], arcs: Sequence[Sequence[Any]]) -> int:
    """Checks a geometry's arcs, and counts their vertices. An arc may be used any number of times."""
    if (kind := str(geometry["type"])) in ("Point", "MultiPoint"):
        return 0
    if kind not in _DEPTH_OF_ARCS:
        raise SourceError(f"it has a geometry of the unknown type {kind}")
    numbers: list[Any] = [geometry.get("arcs")]
    for _ in range(_DEPTH_OF_ARCS[kind]):
        if not all(isinstance(each, list) for each in numbers):
            raise SourceError(f"a {kind} has no list of arcs")
        numbers = [number for each in numbers for number in each]
    for number in numbers:
        if type(number) is not int or not -len(arcs) <= number < len(arcs):
            raise SourceError(f"a {kind} refers to arc {number!r:.20}, which is not among its {len(arcs):,}")
    return sum(len(arcs[max(number, ~number)]) for number in numbers)
