"""Maps that are easily misread. Each gives the right land, or says what is in doubt."""

import re
import struct

import numpy as np
import pytest
import shapely
from shapely import Polygon, box

from harness.maps import (
    DRIVERS,
    SAMPLE,
    beside,
    collection,
    cut,
    esri_json,
    feature,
    patched,
    polygon,
    projected,
    raw_shapefile,
    saved,
    without,
    written,
)
from terrasweep import LandMask

SQUARE, LAKE, ISLAND, ISLET = box(0, 0, 10, 10), box(2, 2, 8, 8), box(4, 4, 6, 6), box(20, 0, 22, 2)
EAST, CORNER = box(20, 0, 30, 10), box(0, 0, 5, 5)
HOLLAND, IJSSELMEER = box(3.4, 50.8, 7.2, 53.5), box(5, 52.3, 5.7, 53)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def geojson(tmp_path):
    return lambda name, *shapes, **members: saved(tmp_path / f"{name}.geojson", collection(shapes, **members))


@pytest.fixture
def cells(run, out):
    """Builds at a width of 2,048, expects the notice or none, and returns the number of land cells."""

    def cells(*arguments, notice=None):
        ending = run(*arguments, *(() if "--target-cells" in arguments else ("--width", 2048)))
        assert ending.status == 0, ending.errors
        assert notice in ending.errors if notice else ending.errors == ""
        return LandMask.load(out).land_cells

    return cells


@pytest.fixture
def layers(tmp_path):
    def layers(name, **shapes):
        for layer, shape in shapes.items():
            written(tmp_path / name, [shape], layer=layer)
        return tmp_path / name

    return layers


def ring(shape, *, clockwise):
    return shapely.get_coordinates(shapely.orient_polygons(shape, exterior_cw=clockwise))


TARGETS = {
    "a strip between two columns": (box(0.1, 0, 0.25, 20), 100),
    "a speck": (box(0.08, 0.08, 0.1, 0.1), 4),
    "a speck on a coarse grid's centre": (box(0.05, 0.05, 0.15, 0.15), 10),
    "a strip that a coarse grid doubles": (box(0.08, 0, 0.27, 20), 2000),
}


@pytest.mark.parametrize(("shape", "target"), TARGETS.values(), ids=TARGETS)
def test_a_build_has_at_least_its_target_and_not_far_more(cells, geojson, shape, target):
    assert target <= cells("--land", geojson("land", shape), "--target-cells", target) <= 2 * target


@pytest.mark.parametrize(("others", "count"), [([], 290_816), ([SQUARE], 294_065)])
def test_a_cap_that_stops_just_short_of_the_date_line_is_land(cells, geojson, others, count):
    assert cells("--land", geojson("land", box(-180, -90, 179.999, -65), *others), notice="drawn straight") == count


def test_land_inside_a_lake_is_an_island_and_a_pond_on_it_is_water(cells, run, geojson):
    files = ["--land", geojson("L1", SQUARE), "--lakes", geojson("L2", LAKE), "--land", geojson("L3", ISLAND)]
    assert cells(*files) == 2145
    assert "Kept 1 island" in run(*files, "--width", 512).output
    assert cells(*files, "--lakes", geojson("L4", box(4.5, 4.5, 5.5, 5.5))) == 2145 - 25
    assert cells(*files, "--bounds", "0,0,10,1", notice="no lake cuts") == 57 * 6
    assert cells(*files, "--bounds", "3,3,7,7") == 121


def test_an_island_is_found_in_a_lake_astride_the_date_line(gives, geojson):
    lakes = geojson("lakes", box(170, 0, 190, 20))
    land = geojson("land", box(160, -10, 200, 30), box(-178, 5, -173, 10))
    sides = [box(160, -10, 180, 30) - box(170, 0, 180, 20), box(-180, -10, -160, 30) - box(-180, 0, -170, 20)]
    gives([*sides, box(-178, 5, -173, 10)], land, "--lakes", lakes)


@pytest.mark.parametrize("suffix", DRIVERS)
def test_a_cell_in_two_holes_is_water(cells, tmp_path, suffix):
    shape = Polygon(SQUARE.exterior, [box(2, 2, 6, 6).exterior, box(4, 4, 8, 8).exterior])
    assert cells("--land", written(tmp_path / f"land{suffix}", [shape])) == 2312


@pytest.mark.parametrize("suffix", DRIVERS)
def test_a_hole_that_sticks_out_of_its_polygon_adds_no_land(gives, tmp_path, suffix):
    hole = Polygon([(3, 3), (13, 5), (3, 7)])
    gives([SQUARE - hole], written(tmp_path / f"land{suffix}", [Polygon(SQUARE.exterior, [hole.exterior])]))


@pytest.mark.parametrize(
    ("rings", "meant"),
    [([SQUARE, EAST], [SQUARE, EAST]), ([LAKE, SQUARE], [SQUARE - LAKE]), ([CORNER, SQUARE], [SQUARE - CORNER])],
)
def test_a_hole_that_is_not_in_its_polygon_is_no_hole(gives, geojson, rings, meant):
    gives(meant, geojson("land", polygon(*(list(each.exterior.coords) for each in rings))), notice="outside its outer")


def test_layers_and_bounds_add_up(cells, refused, layers, geojson):
    file = layers("map.gpkg", main=SQUARE, islands=ISLET, unwanted=box(50, 0, 60, 10))
    assert cells("--land", file, "--layer", "main", "--layer", "islands") == 3370
    assert cells("--land", f"{file},layer=main,layer=islands") == 3370
    assert cells("--land", layers("all.gpkg", main=SQUARE, islands=ISLET), "--layer", "*") == 3370
    refused(["no layer ilands", "islands, main"], "--land", file, "--layer", "main", "--layer", "ilands")
    refused(["no layer ilands", "islands, main"], "--land", f"{file},layer=main,layer=ilands")
    two = geojson("two", SQUARE, EAST, box(50, 0, 60, 10))
    assert cells("--land", two, "--bounds", "-1,-1,11,11", "--bounds", "19,-1,31,11") == 6498
    assert cells("--land", two, "--bounds", "-1,-1,25,11", "--bounds", "5,-1,31,11") == 6498


def test_a_layer_can_be_given_for_one_file(cells, refused, layers):
    both, lakes = layers("map.gpkg", land=SQUARE, lakes=LAKE), layers("ponds.gpkg", lakes=LAKE)
    assert cells("--land", both, "--layer", "land", "--lakes", lakes, notice="the only layer is lakes") == 2024
    assert cells("--land", f"{both},layer=land", "--lakes", f"{both},layer=lakes") == 2024
    assert cells("--land", both, "--layer", "land", "--lakes", f"{both},layer=lakes") == 2024
    twice = ["--layer", "land", "--layer", "lakes"]
    assert cells("--land", both, "--lakes", lakes, *twice, notice="chose all of lakes, land") == 2024
    refused("FILE,layer=NAME", "--land", both, "--lakes", both, *twice, "--width", 512)
    refused("Leave out --layer", "--land", f"{both},layer=land", "--layer", "lakes")


def test_a_file_may_have_a_name_that_looks_like_options(cells, geojson):
    assert cells("--land", geojson("a,layer=b", SQUARE)) == 3249


def test_swapped_axes_can_be_given_for_one_file(cells, refused, geojson):
    land, lakes = geojson("land", shapely.transform(HOLLAND, np.fliplr)), geojson("lakes", IJSSELMEER)
    refused([lakes, "--land FILE,crs=CRS"], "--land", land, "--crs", "latlon", "--lakes", lakes)
    assert cells("--land", f"{land},crs=latlon", "--lakes", lakes) == 314
    assert cells("--land", land, "--crs", "latlon", "--lakes", f"{lakes},crs=EPSG:4326") == 314
    lakes = geojson("lakes", shapely.transform(IJSSELMEER, np.fliplr))
    assert cells("--land", land, "--crs", "latlon", "--lakes", lakes, notice="swapped the axes") == 314


def test_a_projection_for_the_land_leaves_lakes_in_degrees_alone(cells, refused, geojson, tmp_path):
    land = written(tmp_path / "rd.shp", projected([HOLLAND], "EPSG:28992", step=0.1), None)
    lakes = geojson("lakes", IJSSELMEER)
    assert cells("--land", land, "--crs", "EPSG:28992", "--lakes", lakes, notice=f"{lakes}, --crs was set aside") == 314
    assert cells("--land", f"{land},crs=EPSG:28992", "--lakes", lakes) == 314
    refused("look like degrees", "--land", geojson("land", HOLLAND), "--crs", "EPSG:28992", "--lakes", lakes)
    refused("only one CRS", "--land", f"{land},crs=EPSG:28992,crs=latlon")
    refused("Leave out --crs", "--land", f"{land},crs=EPSG:28992", "--crs", "latlon")


def test_where_looks_inside_a_list(cells, refused, tmp_path):
    rows = [feature(SQUARE, n=["Comino", "Gozo"]), feature(EAST, n=["Malta", 7]), feature(ISLET, n=[])]
    file = saved(tmp_path / "land.json", rows)
    assert cells("--land", file, "--where", "n=Gozo") == cells("--land", file, "--where", "n=7.0") == 3249
    refused("nearest values are Gozo", "--land", file, "--where", "n=Goza")


@pytest.fixture
def cyrillic(tmp_path):
    """A shapefile in Windows-1251 that does not say so."""
    rows = [{"NAME": "#####", "CODE": "VAR"}, {"NAME": "Ruse", "CODE": "RSE"}]
    file = without(written(tmp_path / "land.shp", [SQUARE, ISLET], rows=rows), ".cpg")
    return beside(file, ".dbf", file.with_suffix(".dbf").read_bytes().replace(b"#####", "Варна".encode("cp1251")))


@pytest.mark.parametrize("code_page", [0, 0x57], ids=["unmarked", "marked as ANSI"])
def test_text_in_an_unnamed_encoding_is_refused_until_a_cpg_names_it(cells, run, cyrillic, code_page):
    patched(cyrillic.with_suffix(".dbf"), 29, bytes([code_page]))
    status, _, errors = run("--land", cyrillic, "--where", "NAME=Варна")
    assert (status, "it has no .cpg" in errors, "nearest" in errors) == (1, True, False)
    assert cells("--land", cyrillic, "--where", "CODE=VAR") == 3249
    assert cells("--land", cyrillic, "--where", "NAME=Ruse") == 121
    assert cells("--land", beside(cyrillic, ".cpg", "\ufeff1251\r\n"), "--where", "NAME=Варна") == 3249


def test_a_wrong_cpg_is_named(refused, cyrillic):
    refused("is in UTF-8, as its .cpg says", "--land", beside(cyrillic, ".cpg", "UTF-8"), "--where", "NAME=Варна")
    refused(".cpg is not UTF-8", "--land", beside(cyrillic, ".cpg", "1251".encode("utf-16")), "--where", "NAME=Варна")


def test_names_of_fields_that_cannot_be_decoded_matter_only_to_where(cells, refused, cyrillic):
    patched(cyrillic.with_suffix(".dbf"), 32, "ИМЯ\0".encode("cp1251"))
    assert cells("--land", cyrillic) == 3370
    refused(["name of a field", "no .cpg"], "--land", cyrillic, "--where", "ИМЯ=Варна")


@pytest.mark.parametrize(("encoding", "line"), [("utf-16", 1), ("cp1252", 2)])
def test_geojson_that_is_not_utf_8_is_refused_with_the_line(refused, tmp_path, encoding, line):
    file = saved(tmp_path / "land.json", '{"type": "FeatureCollection",\n"name": "Côte", "features": []}', encoding)
    refused([file, f"not UTF-8 on line {line}"], "--land", file)


def test_a_prj_that_is_not_utf_8_is_refused_until_a_crs_is_given(cells, refused, tmp_path):
    file = written(tmp_path / "land.shp", [SQUARE])
    beside(file, ".prj", file.with_suffix(".prj").read_text().encode("utf-16"))
    refused([".prj is not UTF-8", "--crs"], "--land", file)
    assert cells("--land", file, "--crs", "EPSG:4326") == 3249


PAGES = {
    "ArcGIS": (collection(properties={"exceededTransferLimit": True}), "exceededTransferLimit"),
    "ArcGIS Server": (collection(exceededTransferLimit=True), "exceededTransferLimit"),
    "Esri JSON": (esri_json(exceededTransferLimit=True), "exceededTransferLimit"),
    "OGC API": (collection(numberMatched=3, numberReturned=2), "numberMatched"),
    "GeoServer": (collection(totalFeatures=3), "totalFeatures"),
}


@pytest.mark.parametrize(("content", "mark"), PAGES.values(), ids=PAGES)
def test_one_page_of_a_download_is_refused(refused, tmp_path, content, mark):
    refused([mark, "only a part"], "--land", saved(tmp_path / "page.json", content))


def test_a_download_that_says_that_it_is_whole_is_read(gives, geojson):
    gives(SAMPLE, geojson("land", *SAMPLE, exceededTransferLimit=False, numberMatched=2, totalFeatures="unknown"))


def wound(path, rings):
    """One feature of these rings, as a shapefile or as Esri JSON."""
    if path.suffix == ".shp":
        return raw_shapefile(written(path, [SQUARE]), [rings])
    return saved(path, {"rings": [each.tolist() for each in rings], "spatialReference": {"wkid": 4326}})


@pytest.mark.parametrize("name", ["land.shp", "land.json"])
def test_a_ring_in_a_ring_that_runs_the_same_way_is_land_until_it_is_called_a_hole(cells, tmp_path, name):
    file = wound(tmp_path / name, [ring(SQUARE, clockwise=True), ring(box(3, 3, 7, 7), clockwise=True)])
    assert cells("--land", file, notice="ambiguous and was read as more land: if such rings are holes, give") == 3249
    assert cells("--land", file, "--inner-rings", "holes") == 2720
    assert cells("--land", file, "--inner-rings", "land") == 3249


@pytest.mark.parametrize("name", ["land.shp", "land.json"])
def test_holes_where_parts_overlap_go_by_the_order_of_the_file_with_a_notice(cells, tmp_path, name):
    shapes = [SQUARE, box(6, 6, 9, 9), box(5, 5, 12, 12), box(7, 7, 9.5, 9.5)]
    file = wound(tmp_path / name, [ring(shape, clockwise=n % 2 == 0) for n, shape in enumerate(shapes)])
    assert cells("--land", file, notice="2 holes lay where parts of a feature overlap, which is ambiguous") == 3887


def test_a_lake_on_an_island_in_a_lake_is_not_ambiguous(gives, tmp_path):
    shapes = [box(0, 0, 40, 40), box(5, 5, 35, 35), box(10, 10, 30, 30), box(15, 15, 25, 25)]
    rings = [ring(shapes[n], clockwise=n % 2 == 0) for n in (2, 0, 3, 1)]
    gives([shapes[0] - shapes[1], shapes[2] - shapes[3]], wound(tmp_path / "land.shp", rings))


WHEREABOUTS = {
    "latitude first": (shapely.transform(HOLLAND, np.fliplr), "from 3.3°N to 7.2°N, and from 50.8°E east to 53.4°E"),
    "over the date line": (box(170, -20, 190, -10), "from 20.0°S to 10.0°S, and from 170.0°E east to 170.0°W"),
    "up to it": (box(170, -20, 180, 10), "from 20.0°S to 10.0°N, and from 170.0°E east to 180.0°E"),
    "all round": (box(-180, -90, 180, -45), "from 90.0°S to 45.0°S, all round the planet"),
}


@pytest.mark.parametrize(("shape", "place"), WHEREABOUTS.values(), ids=WHEREABOUTS)
def test_the_summary_says_where_the_land_lies(run, geojson, shape, place):
    assert f"The land lies {place}.\n" in run("--land", geojson("land", shape), "--width", 2048).output


def test_each_file_of_lakes_that_cuts_nothing_is_named(run, geojson):
    files = {"good": LAKE, "same": LAKE, "far": EAST, "tiny": box(1, 1, 1.01, 1.01), "outside": box(0, 9, 9, 10)}
    lakes = [f"--lakes={geojson(name, shape).name}" for name, shape in files.items()]
    errors = run("--land", geojson("land", SQUARE), *lakes, "--bounds", "0,0,10,8", "--width", 2048).errors
    assert re.findall(r"In (\w+).geojson, no lake cuts a cell", errors) == ["far", "tiny", "outside"]


def without_count(path):
    """Zeroes `features_count`, the ninth field of a FlatGeobuf's header."""
    content = path.read_bytes()
    table = 12 + struct.unpack_from("<I", content, 12)[0]
    offsets = table - struct.unpack_from("<i", content, table)[0]
    place = table + struct.unpack_from("<H", content, offsets + 4 + 2 * 8)[0]
    assert struct.unpack_from("<Q", content, place) == (len(SAMPLE),)
    return patched(path, place, bytes(8))


def test_a_flatgeobuf_need_not_count_its_features(gives, refused, tmp_path):
    gives(SAMPLE, file := without_count(written(tmp_path / "land.fgb")))
    refused([file, "cut short"], "--land", cut(file), "--width", 512)


BRITAIN = box(-4, 51, 0, 55)
COMPOUND_NAMES = [
    "urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701",
    "http://www.opengis.net/def/crs-compound?1=http://www.opengis.net/def/crs/EPSG/0/27700&2=EPSG/0/5701",
    "EPSG:27700+5701",
]


@pytest.mark.parametrize("name", COMPOUND_NAMES)
def test_geojson_may_name_a_crs_for_its_heights_too(gives, geojson, name):
    shapes = projected([BRITAIN], "EPSG:27700", step=0.1)
    gives([BRITAIN], geojson("land", *shapes, crs={"type": "name", "properties": {"name": name}}))


@pytest.mark.parametrize("suffix", DRIVERS)
@pytest.mark.parametrize("crs", ["EPSG:27700+5701", "EPSG:4326+5773"])
def test_a_compound_crs_is_read_as_gdal_writes_it(gives, tmp_path, suffix, crs):
    file = written(tmp_path / f"land{suffix}", projected([BRITAIN], crs.partition("+")[0], step=0.1), crs)
    gives([BRITAIN], file)
    gives([BRITAIN], file, "--crs", crs)
