"""Writes map files the ways that real tools do, and spoils them the ways that real life does."""

import gzip
import json
import struct
import zipfile

import numpy as np
import shapely
from rasterio import warp
from shapely import MultiPolygon, Polygon, box
from shapely.geometry import mapping

from harness.programs import fiona

DRIVERS = {".shp": "ESRI Shapefile", ".gpkg": "GPKG", ".fgb": "FlatGeobuf", ".geojson": "GeoJSON"}
SAMPLE = [
    Polygon([(-100, -20), (-30, -25), (-41, 40), (-90, 33)], [[(-80, 0), (-70, 21), (-55, 3)]]),
    MultiPolygon([Polygon(box(10, 10, 50, 60).exterior, [box(20, 20, 30, 30).exterior]), box(100, -40, 131, -10)]),
]


def written(path, geometries=SAMPLE, crs="EPSG:4326", *, rows=None, layer=None, kind="Unknown"):
    """By GDAL, in the format of the path's suffix."""
    rows = rows or [{"n": n} for n in range(len(geometries))]
    schema = {"geometry": kind, "properties": {name: type(value).__name__ for name, value in rows[0].items()}}
    driver = (DRIVERS | {".gdb": "OpenFileGDB", ".kml": "KML"})[path.suffix]
    options = {
        ".kml": {"allow_unsupported_drivers": True},
        ".fgb": {"SPATIAL_INDEX": "NO"},
        ".shp": {"encoding": "utf-8"},
    }.get(path.suffix, {})
    with (
        fiona().Env(OGR_SQLITE_SYNCHRONOUS="OFF"),
        fiona().open(path, "w", driver, schema, crs, layer=layer, **options) as file,
    ):
        file.writerecords(
            {"geometry": None if geometry is None else mapping(geometry), "properties": row}
            for geometry, row in zip(geometries, rows, strict=True)
        )
    return path


def feature(geometry, **properties):
    geometry = mapping(geometry) if isinstance(geometry, shapely.Geometry) else geometry
    return {"type": "Feature", "properties": properties, "geometry": geometry}


def collection(geometries=SAMPLE, **members):
    return {"type": "FeatureCollection", **members, "features": [feature(geometry) for geometry in geometries]}


def polygon(*rings):
    """As it is typed, with no ring closed or turned."""
    return {"type": "Polygon", "coordinates": rings}


def saved(path, content, encoding="utf-8"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, ensure_ascii=False)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def raw_shapefile(path, records, *, measured=False):
    """A .shp and a .shx, each record a list of rings. GDAL would put their winding right."""
    fiona()  # Nothing else could read it.
    kind = 25 if measured else 5
    body = index = b""
    for number, rings in enumerate(records, 1):
        points = np.concatenate(rings).astype("<f8")
        starts = np.cumsum([0, *map(len, rings[:-1])]).astype("<i4")
        record = struct.pack("<i4d2i", kind, *points.min(0), *points.max(0), len(rings), len(points))
        record += starts.tobytes() + points.tobytes() + measured * np.full(len(points) + 2, 7, "<f8").tobytes()
        index += struct.pack(">2i", 50 + len(body) // 2, len(record) // 2)
        body += struct.pack(">2i", number, len(record) // 2) + record
    for suffix, content in ((".shp", body), (".shx", index)):
        header = struct.pack(">i20xi", 9994, 50 + len(content) // 2) + struct.pack("<2i64x", 1000, kind)
        path.with_suffix(suffix).write_bytes(header + content)
    return path


def topology(**layers):
    """TopoJSON in thousandths of a degree, with each ring in two arcs, of which the second is stored backwards."""
    arcs = []

    def ring_of(ring):
        points = np.round(shapely.get_coordinates(ring) * 1000).astype(int) - (-180_000, -90_000)
        arcs.extend(np.diff(half, axis=0, prepend=[[0, 0]]).tolist() for half in (points[:2], points[:0:-1]))
        return [len(arcs) - 2, -len(arcs)]

    def geometry_of(n, shape):
        parts = [[ring_of(ring) for ring in shapely.get_rings(part)] for part in shapely.get_parts(shape)]
        return {"type": "MultiPolygon", "arcs": parts, "properties": {"n": n}}

    objects = {
        name: {"type": "GeometryCollection", "geometries": [geometry_of(*each) for each in enumerate(shapes)]}
        for name, shapes in layers.items()
    }
    transform = {"scale": [0.001, 0.001], "translate": [-180, -90]}
    return {"arcs": arcs, "transform": transform, "objects": objects, "type": "Topology"}


def esri_json(geometries=SAMPLE, **members):
    """As an ArcGIS service answers a query."""

    def rings_of(shape):
        parts = shapely.get_parts(shapely.orient_polygons(shape, exterior_cw=True))
        return [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(parts)]

    rows = [{"attributes": {"n": n}, "geometry": {"rings": rings_of(each)}} for n, each in enumerate(geometries)]
    return {"geometryType": "esriGeometryPolygon", "spatialReference": {"wkid": 4326}, "features": rows, **members}


def gzipped(path):
    """Packs each part of a map on its own, as `gzip land.*` does."""
    for part in parts_of(path):
        part.with_name(f"{part.name}.gz").write_bytes(gzip.compress(part.read_bytes()))
        part.unlink()
    return path.with_name(f"{path.name}.gz")


def parts_of(path):
    return sorted(part for part in path.parent.iterdir() if part.stem == path.stem and part.suffix != ".zip")


def zipped(*paths, folders=("",), rename=str):
    target = paths[0].with_name("map.zip")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for folder in folders:
            for path in paths:
                for part in parts_of(path):
                    archive.write(part, rename(folder + part.name))
    return target


def renamed(path, rename):
    for part in parts_of(path):
        part.rename(part.with_name(rename(part.name)))
    return path.with_name(rename(path.name))


def without(path, suffix):
    path.with_suffix(suffix).unlink()
    return path


def beside(path, suffix, content):
    saved(path.with_suffix(suffix), content)
    return path


def cut(path, suffix=None, by=20):
    part = path.with_suffix(suffix or path.suffix)
    part.write_bytes(part.read_bytes()[:-by])
    return path


def patched(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)
    return path


def projected(geometries, crs, step=None):
    """With a vertex every `step` degrees, where edges would bend."""

    def transform(points):
        return np.column_stack(warp.transform("EPSG:4326", crs, *points.T))

    return [shapely.transform(each.segmentize(step) if step else each, transform) for each in geometries]
