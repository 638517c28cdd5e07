import asyncio

import httpx
import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine
from rasterio.warp import reproject
from rasterio.windows import Window

from harness.answers import assert_refused, pixels
from harness.reference.mercator import cells_under, pixel_over, tile_over
from harness.server import SAHARA
from terrasweep.grid import Rect
from terrasweep.server.app import create_app
from terrasweep.settings import Limits
from terrasweep.tiles import palette
from terrasweep.world.windows import cut_window, unpack_words

WIDTH, LAST_ZOOM = 25_088, 12
ELSEWHERE = {"Origin": "https://elsewhere.example"}
HALF_EQUATOR = 20_037_508.342789244
GDAL_SERVICE = """<GDAL_WMS>
  <Service name="TMS"><ServerUrl>{url}</ServerUrl></Service>
  <DataWindow>
    <UpperLeftX>-{edge}</UpperLeftX><UpperLeftY>{edge}</UpperLeftY>
    <LowerRightX>{edge}</LowerRightX><LowerRightY>-{edge}</LowerRightY>
    <TileLevel>{zoom}</TileLevel><TileCountX>1</TileCountX><TileCountY>1</TileCountY><YOrigin>top</YOrigin>
  </DataWindow>
  <Projection>EPSG:3857</Projection><BlockSizeX>256</BlockSizeX><BlockSizeY>256</BlockSizeY><BandsCount>4</BandsCount>
</GDAL_WMS>"""


@pytest.fixture(scope="module")
def planet(server):
    return server.planet(seed=7)


def xyz(planet, z, x, y, **options):
    return planet.client.get(f"/xyz/{planet.id}/{z}/{x}/{y}.png", **options)


def test_the_tilejson_leads_to_the_tiles(server, planet):
    for world_id in (planet.id, "earth"):
        described = server.client().get(f"/xyz/{world_id}/tilejson.json").json()
        assert described.items() >= {"tilejson": "3.0.0", "scheme": "xyz", "minzoom": 0, "maxzoom": LAST_ZOOM}.items()
        assert described["tiles"] == [f"{server.url}/xyz/{world_id}/{{z}}/{{x}}/{{y}}.png"]
        assert described["bounds"] == pytest.approx([-180, -85.051129, 180, 85.051129])
        assert "Natural Earth" in described["attribution"]
        assert pixels(server.client().get(described["tiles"][0].format(z=0, x=0, y=0)))[..., 3].any()


def test_with_no_proxy_named_forwarded_headers_change_no_url(server, planet):
    forged = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "evil.example", "Forwarded": "host=evil.example"}
    response = planet.client.get(f"/xyz/{planet.id}/tilejson.json", headers=forged)
    assert response.json()["tiles"][0].startswith(f"{server.url}/xyz/")
    assert response.headers["cache-control"] == "no-store"


def test_the_urls_have_the_host_that_was_asked_for_if_it_is_one(planet):
    def ask(host):
        return planet.client.get(f"/xyz/{planet.id}/tilejson.json", headers={"Host": host})

    for host in ("maps.example", "[::1]:8000"):
        assert ask(host).json()["tiles"][0].startswith(f"http://{host}/xyz/")
    for host in ("", "maps.example/path", "ada@maps.example", "{z}.example"):
        assert_refused(ask(host), 400)


def test_there_are_no_tiles_past_the_last_and_water_has_them(planet):
    assert not pixels(xyz(planet, LAST_ZOOM, 0, 0))[..., 3].any()
    assert pixels(xyz(planet, LAST_ZOOM, 4095, 4095))[..., 3].all()
    for tile in [(0, 1, 0), (0, 0, 1), (LAST_ZOOM, 4096, 0), (LAST_ZOOM + 1, 0, 0), (999_999, 0, 0), (1, -1, 0)]:
        assert_refused(xyz(planet, *tile), 404)


def test_a_move_changes_the_tiles_over_it_on_its_own_planet_and_no_others(server, planet):
    columns, rows = cells_under(WIDTH, 0, 0, 0)
    played, cell = server.planet(seed=7), (columns[135], rows[111])  # In the Sahara, and seen even at zoom 0.
    over, beside = [tile_over(WIDTH, z, *cell) for z in (0, 7, 9, LAST_ZOOM)], [(1, 0, 0), tile_over(WIDTH, 9, 9, 999)]
    held = {tile: {"If-None-Match": xyz(played, *tile).headers["etag"]} for tile in over + beside}
    played.move("flag", *cell)
    statuses = {tile: xyz(played, *tile, headers=headers).status_code for tile, headers in held.items()}
    assert statuses == dict.fromkeys(over, 200) | dict.fromkeys(beside, 304)
    assert {xyz(planet, *tile, headers=headers).status_code for tile, headers in held.items()} == {304}
    x, y = pixel_over(WIDTH, 9, *cell)
    assert bytes(pixels(xyz(played, *over[2]))[y % 256, x % 256, :3]) == palette.FLAG


def test_any_page_may_read_these_routes_and_their_refusals_but_with_no_cookie(planet):
    client, path = planet.client, f"/xyz/{planet.id}/0/0/0.png"
    asks = {"Access-Control-Request-Method": "GET", "Access-Control-Request-Headers": "if-none-match"}
    answers = [
        client.get(path),
        client.head(path, headers=ELSEWHERE),
        client.get(f"/xyz/{planet.id}/tilejson.json", headers=ELSEWHERE),
        client.options(path, headers=ELSEWHERE | asks),
        client.get(path, headers=ELSEWHERE | {"If-None-Match": "*"}),
        client.get("/xyz/nowhere/0/0/0.png", headers=ELSEWHERE),
        client.get("/xyz/nowhere/tilejson.json", headers=ELSEWHERE),
        client.post(path, headers=ELSEWHERE),
    ]
    assert [each.status_code for each in answers] == [200, 200, 200, 204, 304, 404, 404, 405]
    assert {each.headers["access-control-allow-origin"] for each in answers} == {"*"}
    assert not any("access-control-allow-credentials" in each.headers for each in answers)


def test_a_page_may_read_a_fault_too_and_it_is_still_raised_for_the_log():
    def ask(**options):
        # An application that was never started has no worlds to look in.
        transport = httpx.ASGITransport(create_app(None, None, None, Limits()), **options)
        return asyncio.run(httpx.AsyncClient(transport=transport).get("http://test/xyz/earth/0/0/0.png"))

    answer = ask(raise_app_exceptions=False)
    assert_refused(answer, 500)
    assert answer.headers.get_list("access-control-allow-origin") == ["*"]
    with pytest.raises(KeyError):
        ask()


@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
@pytest.mark.parametrize("path", ["/api/worlds/earth", "/tiles/earth/mid/0/0.png", "/page/visitor", "/"])
def test_no_other_route_is_open_to_other_sites(planet, method, path):
    assert "access-control-allow-origin" not in planet.client.request(method, path, headers=ELSEWHERE).headers


@pytest.mark.parametrize(("z", "cell"), [(4, SAHARA), (7, (14_200, 3640)), (10, (13_547, 3770))])
def test_gdal_finds_the_coast_where_its_own_warp_of_the_mask_puts_it(planet, earth, monkeypatch, z, cell):
    """Libya, the Aegean and Malta."""
    url = planet.client.get(f"/xyz/{planet.id}/tilejson.json").json()["tiles"][0].replace("{", "${")
    window = Window(*(pixel - 300 for pixel in pixel_over(WIDTH, z, *cell)), 600, 600)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with rasterio.open(GDAL_SERVICE.format(url=url, edge=HALF_EQUATOR, zoom=z)) as tiles:
        served = tiles.read(4, window=window) > 0
        metres, _, west, _, _, north = tiles.transform[:6]
    in_metres = Affine(metres, 0, west + window.col_off * metres, 0, -metres, north - window.row_off * metres)
    rect = Rect(cell[0] - 2000, cell[1] - 2000, 4000, 4000)
    mask = cut_window(earth.grid, rect, lambda keys: unpack_words(earth.plane.blocks(keys)), 0)
    degrees = 360 / WIDTH
    in_degrees = Affine(degrees, 0, rect.x * degrees - 180, 0, -degrees, 90 - rect.y * degrees)
    warped = np.zeros(served.shape, np.uint8)
    reproject(mask, warped, src_crs="EPSG:4326", src_transform=in_degrees, dst_crs="EPSG:3857", dst_transform=in_metres)
    on_coast = (warped != np.roll(warped, 1, 0)) | (warped != np.roll(warped, 1, 1))
    assert on_coast.sum() > 500
    assert (served == warped).mean() >= 0.99
    assert (served == warped)[on_coast].mean() >= 0.99
