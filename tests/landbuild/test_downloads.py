"""TopoJSON, KML, Esri JSON, File Geodatabases, gzips and folders, and the formats that are refused by name."""

import gzip
import json
import shutil
import tarfile
from pathlib import Path

import pytest
import shapely
from shapely import Point, box

from harness.maps import (
    SAMPLE,
    collection,
    cut,
    esri_json,
    gzipped,
    patched,
    projected,
    saved,
    topology,
    written,
    zipped,
)
from harness.programs import fiona
from terrasweep.landbuild import limits

A, B = box(0, 0, 20, 20), box(30, 0, 50, 20)


@pytest.fixture(autouse=True)
def gdal():
    fiona()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


def geodatabase(path, shapes=SAMPLE, **options):
    parts = [shapely.multipolygons(shapely.get_parts(shape)) for shape in shapes]
    return written(path, parts, kind="MultiPolygon", rows=[{"n": str(n)} for n in range(len(shapes))], **options)


def zipped_folder(path):
    return Path(shutil.make_archive(str(path.parent.parent / "map"), "zip", path.parent))


WRITERS = {
    "TopoJSON": lambda folder: saved(folder / "land.json", topology(land=SAMPLE), "utf-8-sig"),
    "Esri JSON": lambda folder: saved(folder / "land.json", esri_json()),
    "KML": lambda folder: written(folder / "doc.kml"),
    "File Geodatabase": lambda folder: geodatabase(folder / "land.gdb"),
}
every_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


@every_format
def test_each_format_gives_the_same_land_bare_in_a_folder_and_zipped(gives, folder, write):
    gives(SAMPLE, file := write(folder))
    gives(SAMPLE[1:], file, "--where", "n=1")
    gives(SAMPLE, folder)
    gives(SAMPLE, zipped_folder(file).rename(folder.with_name("map.kmz")))
    if file.is_file():
        gives(SAMPLE, gzipped(file))


@every_format
def test_each_format_is_refused_when_cut_short(refused, folder, write):
    file = write(folder)
    cut(max(file.glob("*.gdbtable")) if file.is_dir() else file)
    refused([file, "cut short"], "--land", file, "--width", 512)


def kml(body):
    return f'<?xml version="1.0"?>\n<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>'


def ring(shape, comma=","):
    positions = "\n\t".join(f"{x}{comma}{y}{comma}0" for x, y in shape.exterior.coords)
    return f"<LinearRing><coordinates>{positions}</coordinates></LinearRing>"


def placemark(shape, *holes, comma=",", name=""):
    inner = f"<innerBoundaryIs>{''.join(map(ring, holes))}</innerBoundaryIs>" * bool(holes)
    polygon = f"<Polygon><outerBoundaryIs>{ring(shape, comma)}</outerBoundaryIs>{inner}</Polygon>"
    return f"<Placemark><name>{name}</name>{polygon}</Placemark>"


PIN = "<Placemark><Point><coordinates>1,2</coordinates></Point></Placemark>"
LAYERED = {
    "TopoJSON": lambda folder: saved(folder / "map.json", topology(reefs=[A], coast=[B])),
    "KML": lambda folder: saved(
        folder / "map.kml",
        kml(f"{PIN}<Folder><name>reefs</name>{placemark(A)}<Folder><name>coast</name>{placemark(B)}</Folder></Folder>"),
    ),
    "File Geodatabase": lambda folder: geodatabase(
        geodatabase(folder / "a.gdb", [A], layer="reefs"), [B], layer="coast"
    ),
    "a folder": lambda folder: [written(folder / "reefs.shp", [A]), written(folder / "coast.fgb", [B])][0].parent,
}


@pytest.mark.parametrize("write", LAYERED.values(), ids=LAYERED)
def test_layers_are_listed_until_some_are_chosen(gives, refused, folder, write):
    refused(["several layers", "reefs", "coast"], "--land", file := write(folder))
    gives([B], file, "--layer", "coast")
    gives([A, B], file, "--layer", "*")


def test_kml_as_people_type_it_keeps_its_land(gives, folder):
    holes = [box(2, 2, 6, 6), box(10, 10, 15, 15)]
    text = kml(f"<Placemark/>{placemark(A, *holes, name='Côte')}{PIN}{placemark(B, comma=' , ')}")
    file = saved(folder / "land.kml", text.replace('"1.0"', '"1.0" encoding="ISO-8859-1"'), "latin-1")
    assert "1 null or empty geometry, 1 point" in gives([A - holes[0] - holes[1], B], file).output
    gives([A - holes[0] - holes[1]], file, "--where", "name=Côte")
    gives(
        [B],
        saved(
            file,
            kml(placemark(B))
            .replace("<", "<k:")
            .replace("<k:/", "</k:")
            .replace("<k:?", "<?")
            .replace("xmlns", "xmlns:k"),
        ),
    )


def test_topojson_may_nest_its_collections_and_have_a_lone_geometry(gives, folder):
    content = topology(land=[A, B])
    first, second = content["objects"]["land"]["geometries"]
    others = [{"type": None}, {"type": "Point", "coordinates": [1, 2]}]
    content["objects"]["land"]["geometries"] = [first, *others, {"type": "GeometryCollection", "geometries": [second]}]
    content["objects"]["lone"] = second
    file = saved(folder / "land.topojson", content)
    assert "1 null or empty geometry, 1 point" in gives([A, B], file, "--layer", "land").output
    gives([B], file, "--layer", "lone")


@pytest.mark.parametrize("reference", [{"wkid": 102100}, {"wkid": 102100, "latestWkid": 3857}, "wkt"], ids=str)
def test_esri_json_is_reprojected_and_its_measures_may_have_gaps(gives, folder, reference):
    if reference == "wkt":
        reference = {"wkt": fiona().crs.CRS.from_epsg(3857).to_wkt(version="WKT1_ESRI")}
    content = esri_json(projected([A], "EPSG:3857"), spatialReference=reference)
    for position in content["features"][0]["geometry"]["rings"][0]:
        position += [5, None]
    content["features"] += [{"attributes": {}}, {"geometry": {"x": 1, "y": 2}}]
    assert "1 null or empty geometry, 1 point" in gives([A], saved(folder / "land.json", content)).output


def test_a_geodatabase_is_reprojected_and_its_tables_are_no_layers(gives, refused, folder):
    file = geodatabase(folder / "land.gdb", projected([A], "EPSG:3857"), crs="EPSG:3857")
    gives([A], written(file, [None], None, layer="notes", kind="None", rows=[{"note": "none"}]))
    refused("name its folder", "--land", file / "a00000001.gdbtable")


def test_an_error_of_gdals_that_is_not_text_is_not_lost(refused, folder):
    table = geodatabase(folder / "land.gdb", [A]) / "a00000004.gdbtable"
    saved(table, table.read_bytes().replace(b"<Name>", b"<Nam\xff>"))
    refused("damaged", "--land", table.parent, "--width", 512)


def with_arcs(arcs):
    return topology(land=[A]) | {"objects": {"land": {"type": "Polygon", "arcs": arcs}}}


def with_geometry(geometry):
    return esri_json([]) | {"features": [*esri_json([A])["features"], {"geometry": geometry}]}


UNSOUND = {
    "a missing arc": (with_arcs([[0, 7]]), "arc 7, which is not among its 2"),
    "arcs a level short": (with_arcs([0, -2]), "no list of arcs"),
    "half a transform": (topology(land=[A]) | {"transform": {"scale": [1, 1]}}, '"transform"'),
    "half a point in an arc": (topology(land=[A]) | {"arcs": [[[0, 0], [1]], []]}, "not rings"),
    "curves": (with_geometry({"curveRings": [[[0, 0], {"c": [[0, 0], [1, 1]]}]]}), "returnTrueCurves"),
    "half a point in a ring": (with_geometry({"rings": [[[0, 0], [1]]]}), "not rings"),
    "an envelope": (with_geometry({"xmin": 0}), 'no "rings"'),
    "quantized": (esri_json(transform={"scale": [1, 1]}), "quantized"),
    "a service's error": ({"error": {"code": 400}}, "not GeoJSON, TopoJSON or Esri JSON"),
    "spaces for commas": (kml(placemark(A, comma=" ")), "in place of a longitude,latitude"),
    "decimal commas": (kml(placemark(A).replace(".", ",")), "in place of a longitude,latitude"),
    "no outer ring": (kml(placemark(A).replace("outer", "inner")), "0 outer rings"),
    "only pins": (kml(PIN), "no polygons, only 1 point"),
    "no placemarks": (kml(""), "no polygons"),
    "not the encoding that it names": (kml(placemark(A, name="Côte")).encode("cp1252"), "encoding"),
}


@pytest.mark.parametrize(("content", "cause"), UNSOUND.values(), ids=UNSOUND)
def test_what_gdal_would_drop_without_a_word_is_refused(refused, folder, content, cause):
    refused([file := saved(folder / "land", content), cause], "--land", file, "--width", 512)


def test_arcs_that_are_used_again_and_again_count_each_time(refused, folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_POINTS", 100)
    refused("about 600 vertices", "--land", saved(folder / "land.json", with_arcs([[0, -2] * 100])))


def test_a_gzip_is_checked_and_is_not_unpacked_past_the_limit(refused, folder, monkeypatch):
    file = saved(folder / "land.gz", gzip.compress(json.dumps(collection()).encode() + b" " * 10_000))
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MOST_BYTES", 5000)
        refused("limit of 5,000", "--land", file)
    refused("not a whole gzip", "--land", patched(file, file.stat().st_size - 8, bytes(4)))
    refused("not a whole gzip", "--land", cut(file))


def test_a_folder_of_too_many_files_is_refused(refused, folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 3)
    refused("over 3 files", "--land", written(folder / "land.shp").parent)


@pytest.mark.timeout(30)
def test_no_format_opens_an_address_or_another_file(gives, refused, folder, address):
    other = written(folder.with_name("other.kml"), [B])
    vrt = f'<OGRVRTDataSource><OGRVRTLayer name="other"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    for place in (address, str(other)):
        link = f"<NetworkLink><Link><href>{place}</href></Link></NetworkLink>"
        gives([A], saved(folder / "a.kml", kml(f"<!-- {vrt} -->{link}{placemark(A)}")), notice="1 link to other maps")
        refused("only links to other maps", "--land", saved(folder / "a.kml", kml(link)))
        entity = f'\n<!DOCTYPE kml SYSTEM "{place}" [<!ENTITY more SYSTEM "{place}">]>'
        refused("its XML", "--land", saved(folder / "a.kml", kml(f"&more;{placemark(A)}").replace("\n", entity, 1)))
        for crs in ({"type": "link", "properties": {"href": place}}, {"type": "name", "properties": {"name": place}}):
            refused("CRS is unknown", "--land", saved(folder / "a.json", topology(land=[A]) | {"crs": crs}))
        refused("CRS is unknown", "--land", saved(folder / "a.json", esri_json(spatialReference={"wkt": place})))


def test_gdal_sees_only_the_tables_of_a_geodatabase(gives, folder):
    file = geodatabase(folder / "land.gdb", [A])
    written(file / "other.shp", [B])
    gives([A], file, "--layer", "land")


def tarred(path):
    with tarfile.open(path.with_name("map.tar.gz"), "w:gz") as archive:
        archive.add(saved(path, collection()), "land.json")
    return path.with_name("map.tar.gz")


def by_gdal(driver):
    def write(path):
        schema = {"geometry": "Point", "properties": {"n": "int"}}
        with fiona().open(path, "w", driver, schema) as file:
            file.write({"geometry": Point(1, 2).__geo_interface__, "properties": {"n": 1}})
        return path

    return write


OTHERS = {
    "my map.gml": (by_gdal("GML"), "GML", "ogr2ogr map.gpkg '{}'"),
    "map.tab": (by_gdal("MapInfo File"), "MapInfo", "ogr2ogr map.gpkg {}"),
    "map.sqlite": (by_gdal("SQLite"), "SpatiaLite", "ogr2ogr map.gpkg"),
    "map.csv": (lambda path: saved(path, 'WKT\n"POINT (1 2)"'), "CSV", "ogr2ogr map.gpkg {}"),
    "map": (lambda path: saved(path, b"PAR1\x15\x04"), "GeoParquet", "ogr2ogr map.gpkg {}"),
    "map.osm.pbf": (lambda path: saved(path, b"\0\0\0\x0d\x0a\x09OSMHeader"), "OpenStreetMap", "{} multipolygons"),
    "map.xml": (lambda path: saved(path, '<?xml version="1.0"?>\n<osm version="0.6"/>'), "OpenStreetMap", "ogr2ogr"),
    "map.tif": (lambda path: saved(path, b"II*\0\x08"), "raster", "gdal_polygonize {} map.gpkg"),
    "map.7z": (lambda path: saved(path, b"7z\xbc\xaf\x27\x1c"), "7-Zip", "7z x {}"),
    "map.json": (tarred, "tar archive", "tar -xf {}"),
    "map.gml": (lambda path: zipped(by_gdal("GML")(path)), "holds GML", "ogr2ogr map.gpkg map.gml"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_another_format_is_refused_by_name_with_the_command_that_converts_it(refused, folder, name):
    write, format_, command = OTHERS[name]
    refused([file := write(folder / name), format_, command.format(file)], "--land", file)
