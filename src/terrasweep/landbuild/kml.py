"""Reads KML. GDAL is given a copy with only the checked geometries, as it takes a stray space for a zero."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from terrasweep.errors import SourceError
from terrasweep.landbuild import limits
from terrasweep.landbuild.layers import LayerPicker
from terrasweep.landbuild.ogr import read_geometries
from terrasweep.landbuild.shapes import Feature, Table
from terrasweep.landbuild.wording import counted

_NUMBER: Final = r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_POSITION: Final = re.compile(rf"{_NUMBER},{_NUMBER}(?:,{_NUMBER})?", re.ASCII)
_STAND_INS: Final = {
    "Point": "<Point><coordinates>0,0</coordinates></Point>",
    "LineString": "<LineString><coordinates>0,0 1,1</coordinates></LineString>",
}
"""Points and lines are only counted, so where they lie does not matter."""


def read_kml(path: Path, picker: LayerPicker, scratch: Path) -> Iterator[Table]:
    """Yields the picked layers. A layer is the placemarks of all folders of one name, if any has a polygon."""
    limits.check_points(limits.count_in(path, b",") // 2)
    try:
        root = ElementTree.parse(path).getroot()  # It fetches no external entity, and stops one that balloons.
    except (ElementTree.ParseError, LookupError) as error:
        raise SourceError(
            f"its XML is cut short or malformed, or not in the encoding that it names ({error})"
        ) from error
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    layers: dict[str, list[Element]] = {}
    for folder in root.iter():
        if placemarks := folder.findall("Placemark"):
            layers.setdefault(folder.findtext("name", "").strip() or folder.tag, []).extend(placemarks)
    names = [name for name, marks in layers.items() if any(mark.find(".//Polygon") is not None for mark in marks)]
    links = len(root.findall(".//NetworkLink"))
    if links and not names:
        raise SourceError("it only links to other maps, which are never opened, so download those")
    notices = [f"{counted(links, 'link')} to other maps went unread"] if links else []
    for name in picker.pick(names or list(layers)[:1]):
        marks = "".join(f"<Placemark>{_geometry(mark)}</Placemark>" for mark in layers[name])
        text = f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{marks}</Document></kml>'
        found = read_geometries("KML", text, len(layers[name]), scratch)
        features = [Feature(geometry, _fields(mark)) for geometry, mark in zip(found, layers[name], strict=True)]
        yield Table.of(features, "EPSG:4326")._replace(notices=notices)


def _fields(placemark: Element) -> dict[str, str]:
    fields = {tag: text for tag in ("name", "description") if (text := placemark.findtext(tag)) is not None}
    fields |= {data.get("name", ""): data.findtext("value", "") for data in placemark.iter("Data")}
    fields |= {data.get("name", ""): data.text or "" for data in placemark.iter("SimpleData")}
    return {name: text.strip() for name, text in fields.items()}


def _geometry(placemark: Element) -> str:
    parts = [_polygon(polygon) for polygon in placemark.iter("Polygon")]
    parts += [stand_in for tag, stand_in in _STAND_INS.items() if placemark.find(f".//{tag}") is not None]
    return f"<MultiGeometry>{''.join(parts)}</MultiGeometry>" if parts else "<Polygon/>"


def _polygon(polygon: Element) -> str:
    """Gives each hole a boundary of its own, as GDAL reads only one ring in each."""
    shells, holes = (polygon.findall(f"{side}BoundaryIs//coordinates") for side in ("outer", "inner"))
    if len(shells) != 1 and polygon.find(".//coordinates") is not None:
        raise SourceError(f"a polygon has {counted(len(shells), 'outer ring')}")
    rings = (
        f"<{side}BoundaryIs><LinearRing><coordinates>{_positions(ring)}</coordinates></LinearRing></{side}BoundaryIs>"
        for side, rings in (("outer", shells), ("inner", holes))
        for ring in rings
    )
    return f"<Polygon>{''.join(rings)}</Polygon>"


def _positions(coordinates: Element) -> str:
    positions = ",".join(piece.strip() for piece in (coordinates.text or "").split(",")).split()
    for position in positions:
        if not _POSITION.fullmatch(position):
            raise SourceError(f"a polygon has {position[:40]} in place of a longitude,latitude")
    return " ".join(positions)
