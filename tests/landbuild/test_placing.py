"""Where on the planet a file's coordinates land: the date line, the poles and other CRSs."""

import numpy as np
import pytest
import shapely
from rasterio import warp
from shapely import Polygon, box
from shapely.affinity import translate

from harness.maps import (
    DRIVERS,
    SAMPLE,
    beside,
    collection,
    polygon,
    projected,
    raw_shapefile,
    saved,
    without,
    written,
)

LONGITUDES, LATITUDES = np.meshgrid((np.arange(512) + 0.5) * 360 / 512 - 180, 90 - (np.arange(256) + 0.5) * 360 / 512)
JUMPED, DRAWN = "--long-edges flat", "--long-edges short"


def wrapped(geometry, west=-180):
    return shapely.transform(
        geometry, lambda points: np.column_stack(((points[:, 0] - west) % 360 + west, points[:, 1]))
    )


def all_round(*geometries):
    return [translate(geometry, shift) for geometry in geometries for shift in (-360, 0, 360)]


FIJI = Polygon(
    [(160, -30), (200, -21), (195, 10), (165, 3)], [[(175, -9), (186, -9), (183, 0)], box(188, -9, 192, -5).exterior]
)
ASTRIDE = box(170, 0, 190, 10)
COAST = [(x, -70 + 6 * np.sin(x / 40)) for x in range(-175, 180, 10)]
ANTARCTICA = Polygon([(-185, COAST[-1][1]), *COAST, (185, COAST[0][1]), (185, -90), (-185, -90)])
SHORE = [(-180, -72), *COAST, (180, -72)]
TROPIC = [(x, 25 + 8 * np.sin(x / 20)) for x in range(-175, 180, 10)]
# Starts on a headland that reaches back west over the start's own meridian.
HOOK = [(0, 70), (20, 70), (20, 60), (-30, 60), (-30, 50), (100, 50), (200, 55), (300, 75)]

PLACES = {
    "0 to 360": ([wrapped(each, 0) for each in SAMPLE], SAMPLE, None),
    "past 180": ([FIJI], all_round(FIJI), None),
    "past -180": ([translate(FIJI, -360)], all_round(FIJI), None),
    "0 to 360, over Greenwich": ([wrapped(box(-10, 0, 20, 30), 0)], [box(-10, 0, 20, 30)], JUMPED),
    "0 to 360, all round": ([box(0, -60, 360, 60)], [box(-180, -60, 180, 60)], None),
    "a jump, with holes": ([wrapped(FIJI)], all_round(FIJI), JUMPED),
    "a jump with vertices on the line": (
        [Polygon([(170, 0), (180, 0), (-180, 0), (-170, 0), (-170, 10), (-180, 10), (-180, 10), (180, 10), (170, 10)])],
        all_round(ASTRIDE),
        JUMPED,
    ),
    "-180 for 180": ([Polygon([(170, 0), (-180, 0), (-180, 10), (170, 10)])], [box(170, 0, 180, 10)], JUMPED),
    "180.0000001": ([box(170, 0, 180.0000001, 10), box(-180.0000001, 0, -170, 10)], all_round(ASTRIDE), None),
    "a world box": ([box(-180, -90, 180, 90)], None, None),
    "a world box, rounded outward": ([box(-180.0000001, -90.0000001, 180.0000001, 90.0000001)], None, None),
    "a world box with room to spare": ([box(-185, -60, 185, 60)], None, None),
    "a world box, rounded inward": ([box(-179.9, -85, 179.9, 85)], None, DRAWN),
    "a cap that stops short": ([box(-180, -90, 179.999, -65)], None, DRAWN),
    "a cap from 0 to 359.5": ([box(0, 70, 359.5, 90)], all_round(box(0, 70, 359.5, 90)), DRAWN),
    "a band that stops short": ([box(-179.99, 10, 179.99, 20)], None, DRAWN),
    "a polar band that stops short, with a coast": (
        [Polygon([(-180, -80), (-180, -72), *COAST, (179.99, -72), (179.99, -80)])],
        None,
        DRAWN,
    ),
    "an islet astride the line": ([wrapped(box(179.3, 0, 180.7, 3))], all_round(box(179.3, 0, 180.7, 3)), JUMPED),
    "a band": ([box(-180, 60, 180, 70)], None, None),
    "a slanted band": ([Polygon([(-180, 0), (180, 10), (180, 30), (-180, 21)])], None, None),
    "a full-width triangle": ([Polygon([(-180, 0), (180, 0), (1, 60)])], None, DRAWN),
    "a wide dome": ([Polygon([(-170, 5), (170, 5), (90, 50), (0, 60), (-90, 50)])], None, DRAWN),
    "a wide box": ([box(-100, 0, 100, 30)], None, DRAWN),
    "Antarctica": ([Polygon([*SHORE, (180, -90), (-180, -90)])], None, None),
    "Antarctica, cut off at 85": ([Polygon([*SHORE, (180, -85), (180, -85), (-180, -85)])], None, None),
    "a wedge over the line to the pole": (
        [wrapped(box(170, -90, 190, -60))],
        all_round(box(170, -90, 190, -60)),
        JUMPED,
    ),
    "round the south pole": ([Polygon(COAST)], [ANTARCTICA], JUMPED),
    "round it as a hole in a ring at the pole, as D3 has it": (
        [Polygon([(x, -89.999) for x in range(-175, 180, 10)], [COAST])],
        [ANTARCTICA],
        JUMPED,
    ),
    "round it the other way, 0 to 360": ([wrapped(Polygon(COAST[::-1]), 0)], [ANTARCTICA], JUMPED),
    "round it from -180 to 180": ([Polygon(SHORE)], [Polygon([*SHORE, (180, -90), (-180, -90)])], JUMPED),
    "round the north pole, with a hole round it too": (
        [Polygon([(0, 60), (120, 60), (-120, 60)], [[(45, 80), (135, 80), (-135, 80), (-45, 80)]])],
        [box(-180, 60, 180, 80)],
        JUMPED,
    ),
    "round a pole, as far out as the tropics": (
        [Polygon(TROPIC)],
        [Polygon([(-185, TROPIC[-1][1]), *TROPIC, (185, TROPIC[0][1]), (185, 90), (-185, 90)])],
        JUMPED,
    ),
    "round a pole, with a headland": (
        [wrapped(Polygon(HOOK))],
        [Polygon([(x + shift, y) for shift in (-720, -360, 0, 360) for x, y in HOOK] + [(660, 90), (-720, 90)])],
        JUMPED,
    ),
}


@pytest.mark.parametrize(("drawn", "meant", "notice"), PLACES.values(), ids=PLACES)
def test_the_date_line_and_the_poles_leave_no_band(gives, tmp_path, drawn, meant, notice):
    gives(meant or drawn, saved(tmp_path / "land.json", collection(drawn)), notice=notice)


ARCHIPELAGO = [
    box(160, -30, 200, 10) - box(175, -20, 186, -5) - box(188, -9, 192, -5),
    box(177, -15, 183, -10),  # An island in a hole.
    box(150, 20, 210, 60) - box(155, 30, 160, 40) - box(200, 30, 205, 40),
    box(140, 50, 156, 70),  # Over a corner of the last.
    Polygon(box(0, 30, 20, 50).exterior, [[(-1e-7, 40), (10, 40), (10, 45)]]),  # It touches.
]


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857"])
@pytest.mark.parametrize("exterior_cw", [True, False, None], ids=["wound true", "wound backwards", "wound by GDAL"])
def test_a_shapefile_keeps_its_holes_and_overlaps_where_rings_jump(gives, tmp_path, crs, exterior_cw):
    parts = projected(wrapped(shapely.orient_polygons(ARCHIPELAGO, exterior_cw=bool(exterior_cw))), crs)
    file = written(tmp_path / "land.shp", [shapely.MultiPolygon(parts)], crs)
    if exterior_cw is not None:
        raw_shapefile(file, [list(map(shapely.get_coordinates, shapely.get_rings(parts)))])
    gives(all_round(*ARCHIPELAGO), file, notice=JUMPED, slack=2)  # The slanted edge bends in Mercator.


def test_a_shapefile_keeps_a_hole_that_circles_the_pole_with_its_shell(gives, tmp_path):
    shell, hole = ([((start + x) % 360 - 180, y) for x in range(0, 360, 10)] for start, y in ((5, 60), (185, 80)))
    gives([box(-180, 60, 180, 80)], written(tmp_path / "land.shp", [Polygon(shell, [hole])]), notice=JUMPED)


def test_long_edges_go_the_way_that_the_user_says(gives, tmp_path):
    wide, wider = box(-100, 0, 100, 30), box(-170, -30, 170, -10)
    file = saved(tmp_path / "land.json", collection([wide, wider]))
    gives([wide, wider], file, "--long-edges", "flat")
    gives(all_round(box(100, 0, 260, 30), box(170, -30, 190, -10)), file, "--long-edges", "short")


def test_a_ring_that_winds_on_and_on_is_refused(refused, tmp_path):
    file = saved(tmp_path / "land.json", polygon([(x, 70) for x in (0, 100, 170, -170, -100)] * 9))
    refused([file, "--long-edges"], "--land", file)


@pytest.mark.parametrize("suffix", DRIVERS)
def test_web_mercator_is_reprojected_in_every_format(gives, tmp_path, suffix):
    gives(SAMPLE[1:], written(tmp_path / f"land{suffix}", projected(SAMPLE[1:], "EPSG:3857"), "EPSG:3857"))


DRAWN_IN = {
    "UTM": ("EPSG:32633", box(-3e5, 4e6, 13e5, 8e6)),
    "UTM over the date line": ("EPSG:32660", box(3e5, 5e6, 15e5, 7e6)),
    "feet": ("EPSG:2263", box(-1e6, -1e6, 3e6, 3e6)),
    "northing first": ("EPSG:3035", box(3e6, 2e6, 6e6, 4e6)),
    "round the south pole": ("EPSG:3031", box(-2e6, -1e6, 3e6, 2e6)),
    "round the north pole, with a hole": ("EPSG:3413", box(-3e6, -2e6, 2e6, 3e6) - box(-1e6, -5e5, 5e5, 1e6)),
    "round the north pole and over the equator": ("EPSG:3413", box(-15e6, -15e6, 15e6, 15e6)),
    "a corner at the pole": ("EPSG:3031", Polygon([(0, 0), (2e6, -1e6), (-1e6, -3e6)])),
    "an edge through the pole": ("EPSG:3031", box(-2e6, -2e6, 2e6, 0)),
    "Mercator about the Pacific": ("EPSG:3832", box(-15e6, -3e6, 2e6, 4e6)),
}


@pytest.mark.parametrize(("crs", "shape"), DRAWN_IN.values(), ids=DRAWN_IN)
def test_a_cell_is_land_where_its_centre_projects_into_the_polygon(gives, tmp_path, crs, shape):
    """The check goes the other way, so it needs no densifying and no date line."""
    west, south, east, north = warp.transform_bounds(crs, "EPSG:4326", *shape.bounds)
    is_near = (south - 5 < LATITUDES) & (north + 5 > LATITUDES)
    if crs.startswith("EPSG:326"):  # UTM is not defined far from its zone.
        is_near &= (LONGITUDES - west + 5) % 360 < (east - west) % 360 + 10
    expected = np.zeros_like(is_near)
    expected[is_near] = shapely.contains_xy(
        shape, *warp.transform("EPSG:4326", crs, LONGITUDES[is_near], LATITUDES[is_near])
    )
    assert expected.sum() > 200
    gives(expected, written(tmp_path / "land.shp", [shape], crs), slack=2)


def test_a_projected_world_rounded_outward_keeps_its_edges(gives, tmp_path):
    west, south, east, north = projected([box(-180, -60, 180, 60)], "EPSG:3857")[0].bounds
    file = written(tmp_path / "land.shp", [box(west - 0.01, south, east + 0.01, north)], "EPSG:3857")
    gives([box(-180, -60, 180, 60)], file)


@pytest.mark.parametrize("crs", ["EPSG:3857", "ESRI:54030"], ids=["Mercator", "Robinson"])
def test_a_ring_that_jumps_in_a_world_projection_leaves_no_band(gives, tmp_path, crs):
    file = written(tmp_path / "land.gpkg", projected([wrapped(ASTRIDE.segmentize(0.7))], crs), crs)
    gives(all_round(ASTRIDE), file, notice=JUMPED)


def test_antarctica_comes_back_from_web_mercator_where_its_pole_is_far_off_the_map(gives, tmp_path):
    land = [box(-180, -90, 180, -70)]
    far = projected(land, "EPSG:3857")
    assert far[0].bounds[1] < -2e8
    gives(land, written(tmp_path / "land.shp", far, "EPSG:3857"))


def test_a_pole_that_a_projection_puts_at_infinity_is_refused(refused, tmp_path):
    file = written(tmp_path / "land.gpkg", projected([box(-90, -90, 0, -70)], "EPSG:3413"), "EPSG:3413")
    refused([file, "outside its CRS", "--crs"], "--land", file)


@pytest.mark.parametrize("crs", ["ESRI:54009", "EPSG:8857"], ids=["Mollweide", "Equal Earth"])
def test_land_along_the_outline_of_a_world_projection_comes_back(gives, tmp_path, crs):
    land = [box(-180, -90, 180, -70), box(170, 0, 180, 10), box(-180, 0, -170, 10)]
    rounded = shapely.transform(projected(land, crs, step=0.25), np.round)
    gives(land, written(tmp_path / "land.shp", list(rounded), crs), slack=20)  # Chords cut the corners at the pole.


@pytest.mark.parametrize("crs", ["EPSG:4269", "EPSG:4806", "EPSG:4807"], ids=["NAD83", "from Rome", "grads from Paris"])
def test_other_datums_meridians_and_angles_are_converted(gives, tmp_path, crs):
    gives(SAMPLE, written(tmp_path / "land.shp", projected(SAMPLE, crs), crs), slack=2)


def test_a_world_box_on_another_datum_stays_whole(gives, tmp_path):
    gives([box(-180, -90, 180, 90)], written(tmp_path / "land.shp", [box(-180, -90, 180, 90)], "EPSG:4230"))


@pytest.mark.parametrize("suffix", [".shp", ".gpkg", ".fgb"])
def test_no_crs_is_read_as_degrees_with_a_notice(gives, tmp_path, suffix):
    file = written(tmp_path / f"land{suffix}", crs=None)
    gives(SAMPLE, file, notice=f"In {file}, there is no CRS, so coordinates were read as degrees")


BOXES = SAMPLE[1:]
METRES = projected(BOXES, "EPSG:3857")
SWAPPED = [shapely.transform(each, np.fliplr) for each in BOXES]
LOCAL = 'LOCAL_CS["Site",UNIT["metre",1]]'
MARS = 'GEOGCS["Mars",DATUM["Mars",SPHEROID["Mars",3396190,169.8]],PRIMEM["Zero",0],UNIT["Degree",0.0174532925199433]]'
MISLABELLED = {
    "metres with no CRS": (lambda path: without(written(path, METRES), ".prj"), "not degrees", "EPSG:3857"),
    "metres labelled as degrees": (lambda path: written(path, METRES), "not degrees", "3857"),
    "metres in GeoJSON": (lambda path: saved(path, collection(METRES)), "not degrees", "+proj=webmerc +datum=WGS84"),
    "swapped": (lambda path: saved(path, collection(SWAPPED)), "swapped", "latlon"),
    "degrees labelled as metres": (lambda path: written(path, BOXES, "EPSG:3857"), "look like degrees", "epsg:4326"),
    "outside its projection": (lambda path: written(path, METRES, "EPSG:3035"), "outside its CRS", "EPSG:3857"),
    "a .prj of nonsense": (lambda path: beside(written(path, BOXES), ".prj", "UTM?"), "unknown", "OGC:CRS84"),
    "a building site": (lambda path: beside(written(path, BOXES), ".prj", LOCAL), "neither", "EPSG:4326"),
    "Mars": (lambda path: beside(written(path, BOXES), ".prj", MARS), "not one of Earth", "EPSG:4326"),
    "an unknown code": (lambda path: saved(path, collection(BOXES, crs="EPSG:99")), "EPSG:99", "EPSG:4326"),
}


@pytest.mark.parametrize(("prepare", "cause", "crs"), MISLABELLED.values(), ids=MISLABELLED)
def test_coordinates_at_odds_with_their_crs_are_refused_until_the_flag_settles_it(
    refused, gives, tmp_path, prepare, cause, crs
):
    file = prepare(tmp_path / "land.shp")
    refused([file, cause, "--crs"], "--land", file, "--width", 512)
    names_a_projection = cause in ("look like degrees", "outside its CRS")
    gives(BOXES, file, "--crs", crs, notice="overruled the file's own projection" if names_a_projection else None)


def test_the_crs_flag_may_repeat_what_a_file_says(gives, tmp_path):
    gives(BOXES, written(tmp_path / "land.shp", METRES, "EPSG:3857"), "--crs", "EPSG:3857")


def test_the_crs_flag_applies_to_lakes_too(gives, refused, tmp_path):
    land, lake = saved(tmp_path / "land.json", collection(METRES)), box(35, 35, 45, 45)
    lakes = raw_shapefile(tmp_path / "lakes.shp", [[shapely.get_coordinates(projected([lake], "EPSG:3857"))]])
    gives(BOXES, land, "--lakes", lakes, "--crs", "EPSG:3857", lakes=[lake])
    lakes = without(written(lakes, [lake]), ".prj")
    refused([lakes, "look like degrees"], "--land", land, "--lakes", lakes, "--crs", "EPSG:3857")


@pytest.mark.parametrize("crs", ["", "mercator", "EPSG:99", "+proj=nothing", "²"])
def test_a_crs_that_does_not_exist_is_refused(refused, tmp_path, crs):
    refused("Give --crs", "--land", saved(tmp_path / "land.json", collection()), "--crs", crs)
