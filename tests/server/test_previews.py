import hashlib
import io
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from harness.answers import assert_refused
from harness.browser import share_of
from harness.homeland import Digger, Ground, homeland_server
from harness.masks import packed
from harness.previews import Tags, at, picture_of, tags_of
from harness.races import district_of
from harness.saves import query
from harness.server import SAHARA
from terrasweep import LandMask
from terrasweep.errors import BadInputError
from terrasweep.grid import CHUNK, Cell, Grid, Placement
from terrasweep.previews.cards import draw_map
from terrasweep.previews.framing import CAPTION_TOP, CLOSE_ZOOM, Caption, Frame, Progress, Scenery
from terrasweep.previews.ground import TEAM_COLOURS
from terrasweep.previews.lettering import WEB, fitted, writable
from terrasweep.settings import read_public_url
from terrasweep.world.districts import DistrictMap
from terrasweep.world.packs import Pack, encode_pack

PLAIN = "Terrasweep: Minesweeper on the whole Earth"
PARCHMENT, SEA, GRASS = (246, 234, 196), (20, 60, 99), (111, 180, 83)
HOSTILE_NAME = '"><b>Ада & co'


def test_a_place_is_named_and_its_cells_are_drawn_where_they_are(server):
    planet, stranger = server.planet(seed=7, density=0.16), server.client()
    link = f"/?world={planet.id}{at(20, *SAHARA)}"
    before = tags_of(stranger, link)
    assert before["title"] == "Ténéré 23°N 10°E, Algeria · A Terrasweep planet"
    assert before["url"] == server.url + link
    planet.move("reveal", *SAHARA)
    planet.settled()
    assert tags_of(stranger, link)["image"] != before["image"], "a chat would keep the old picture"

    frame = Frame.around(Grid(25088), Cell(*SAHARA), CLOSE_ZOOM)
    is_open = planet.cells(*frame.cells)[3:16] < 9
    # Between a cell's corner and its number. The first rows are under the name of the game.
    lightness = picture_of(stranger, link)[3 * CLOSE_ZOOM + 3 :: CLOSE_ZOOM, 3::CLOSE_ZOOM].mean(axis=2)[:13]
    assert 50 < is_open.sum() < is_open.size / 2
    assert np.array_equal(lightness > 200, is_open)


def test_an_invitation_names_a_place_only_while_there_is_something_to_dig(server):
    planet = server.planet(seed=7, density=0)
    x, y = district_of(server, "Nauru")[1:]
    link = f"/?world={planet.id}&invited{at(20, x, y)}"
    assert "Nauru" in tags_of(server.client(), link)["title"]
    planet.move("reveal", x, y)
    planet.settled()
    assert tags_of(server.client(), link)["title"] == "Come and dig this planet with me"


def test_a_planet_shows_its_digging_from_afar_and_nothing_once_it_is_deleted(server):
    planet, stranger = server.planet(seed=7, density=0.02), server.client()
    madagascar, link = (15800, 7620), f"/?world={planet.id}"
    untouched = picture_of(stranger, link)
    planet.move("reveal", *madagascar)
    revealed = planet.settled()["revealed"]
    tags = tags_of(stranger, link)
    assert tags["title"] == f"A Terrasweep planet · {revealed:,} cells dug"
    changed = np.argwhere(np.abs(picture_of(stranger, link).astype(int) - untouched).max(axis=2) > 40)
    assert changed.mean(axis=0)[::-1] == pytest.approx(np.multiply(madagascar, 1200 / 25088), abs=6)
    assert tags_of(stranger, link + at(0.5, *madagascar))["title"].startswith("Madagascar · ")

    invitation = tags_of(stranger, f"{link}&invited")
    assert (invitation["title"], "url" in invitation) == ("Come and dig this planet with me", False)
    planet.client.delete(planet.path).raise_for_status()
    assert tags_of(stranger, link)["title"] == PLAIN
    assert_refused(stranger.get(tags["image"]), 404)


@pytest.mark.parametrize("view", ["0.25/-30/179.9", "3/-90/0", "44/999/-999", "20/0/-140", "0/0/0", "-5/1/1"])
def test_any_view_has_a_picture_with_land_in_it(server, view):
    assert share_of(picture_of(server.client(), f"/?at={view}"), SEA) < 0.97


@pytest.mark.parametrize("width", [512, 1536, 25088])
def test_a_frame_s_tiles_hold_each_of_its_cells(width):
    grid, random = Grid(width), np.random.default_rng(width)
    for zoom in 2 ** random.uniform(-6, 6, 50):
        frame = Frame.around(grid, Cell(int(random.choice([0, width - 1, 300])), random.integers(grid.height)), zoom)
        tiles, side = list(frame.tiles(frame.level)), CHUNK << frame.level
        assert len(tiles) <= 24
        assert all(grid.has_tile(tile) for tile, _ in tiles)
        for x, y in random.integers(0, (frame.cells.w, min(frame.cells.h, grid.height - frame.top)), (20, 2)):
            *_, (tile, corner) = (each for each in tiles if 0 <= x - each[1].x < side and 0 <= y - each[1].y < side)
            found = tile.x * side + x - corner.x, tile.y * side + y - corner.y
            assert found == ((frame.left + x) % width, frame.top + y)


def webp(mode, side, colour):
    Image.new(mode, (side, side), colour).save(encoded := io.BytesIO(), "WEBP")
    return encoded.getvalue()


def test_a_tall_map_on_a_fitted_grid_shows_whole_and_once(tmp_path):
    grid, cells = Grid(512, 2048, Placement(10, 40, 10.1, 40.3)), np.zeros((2048, 512), bool)
    cells[20:2020, 56:456] = True
    land = LandMask.from_bands(grid, packed(cells).reshape(grid.chunks_down, CHUNK, -1))
    scenery, frame = Scenery(land, DistrictMap.none(grid), None, None), Frame.holding(grid, land.box)
    picture = np.asarray(Image.open(io.BytesIO(draw_map(Caption("", ""), scenery, frame, Progress({})))), int)
    (tmp_path / "relief").write_bytes(
        encode_pack("", {"sea.webp": webp("L", 64, 110), "blank.webp": webp("RGBA", 1, 0)})
    )
    sea = draw_map(Caption("", ""), scenery._replace(relief=Pack(tmp_path / "relief")), frame, Progress({}))
    assert share_of(np.asarray(Image.open(io.BytesIO(sea)))[100:400], (27, 87, 131)) == 1, "the sea goes past the grid"
    rows, columns = np.nonzero(np.abs(picture[:CAPTION_TOP, 360:] - GRASS).max(axis=2) < 30)
    assert (rows.min(), rows.max(), columns.min() + 360, columns.max() + 360) == pytest.approx(
        (37, 453, 558, 642), abs=3
    )


def test_a_replay_has_its_player_s_name_as_text_and_shows_no_mine_that_stayed_hidden(homeland):
    player, stranger = Digger(homeland, HOSTILE_NAME).client, homeland.client()
    game = player.post("/api/games", json={"width": 20, "height": 8, "mines": 100}).json()
    link = f"/classic?replay={game['id']}"
    for x in range(0, 160, 3):
        if game["status"] != "lost":
            assert tags_of(stranger, link)["title"] == "Classic Minesweeper · Terrasweep"
            assert_refused(stranger.get("/page/previews/classic.jpg", params={"replay": game["id"]}), 409)
            game = player.post(
                f"/api/games/{game['id']}/moves", json={"op": "reveal", "x": x % 20, "y": x // 20}
            ).json()
    page = Tags(stranger.get(link))
    assert page.found["title"] == f"{HOSTILE_NAME} hit a mine on 20×8/100 after {game['seconds']:.2f} s"
    assert "b" not in page.elements - Tags(stranger.get("/classic")).elements

    cells = picture_of(stranger, link)[21:469, 40:1160].reshape(8, 56, 20, 56, 3).transpose(0, 2, 1, 3, 4)
    middles, is_hidden = cells[:, :, 8:48, 8:48].astype(int), np.array(game["cells"]) == 9
    assert np.array_equal(np.abs(middles - GRASS).max(axis=(2, 3, 4)) < 16, is_hidden)


def test_a_replay_in_the_fragment_is_called_unchecked(homeland):
    tags = tags_of(homeland.client(), link := "/classic?game=30x16x99-won-61230")
    assert (tags["title"], "url" in tags) == ("Expert: Won in 61.23 s", False)
    assert "no server has checked it" in tags["description"]
    assert share_of(picture_of(homeland.client(), link), PARCHMENT) > 0.05


@pytest.mark.parametrize(
    ("path", "name", "value", "status"),
    [
        *(("/", "at", view, 400) for view in ("1/2", "nan/0/0", "1e9/0/0", '"><script>', "٣/0/0")),
        *(("/", "world", world, 404) for world in ("none", "earth-9", "\0", "x" * 2000)),
        *(("/classic", "game", game, 400) for game in ("101x9x10-won-1", "9x9x99-won-1", "9x9x10-<b>-1")),
        *(("/classic", "replay", game, 404) for game in ("none", "\0")),
        *((path, "challenge", "\0", 404) for path in ("/daily", "/race")),
        ("/race", "district", "x", 400),
        ("/race", "district", "-1", 404),
    ],
)
def test_a_bad_link_opens_its_page_with_the_plain_preview(homeland, path, name, value, status):
    client = homeland.client()
    plain, tags = tags_of(client, path), Tags(client.get(path, params={name: value})).found
    assert tags == {name: text for name, text in plain.items() if name != "url"}
    assert_refused(client.get(plain["image"], params={name: value}), status)


def test_only_a_well_formed_host_is_repeated_and_no_cache_may_keep_it(homeland):
    client, forged = homeland.client(), {"X-Forwarded-Host": "forged.example", "X-Forwarded-Proto": "https"}
    assert tags_of(client, "/", **forged)["image"] == f"{homeland.url}/page/previews/world.jpg"
    assert tags_of(client, "/", Host='forged.example/"><b>').keys() == {"type", "site_name", "title", "description"}
    theirs = client.get("/", headers={"Host": "forged.example"})
    assert theirs.headers["cache-control"] == "no-cache"
    assert client.get("/", headers={"If-None-Match": theirs.headers["etag"]}).status_code == 200
    assert client.get("/", headers={"If-None-Match": client.get("/").headers["etag"]}).status_code == 304


@pytest.mark.parametrize(
    "text", ["example.org", "ftp://example.org", "https://example.org/game", "https://a@b", "http://"]
)
def test_a_public_url_is_a_scheme_and_a_host(text):
    with pytest.raises(BadInputError, match="--public-url"):
        read_public_url(text)


def test_previews_keep_to_the_public_url_and_the_limits_and_store_nothing(tmp_path):
    flags = "--public-url=https://sweep.example/", "--limit=tiles_burst=150", "--limit=tiles_a_second=1"
    with homeland_server(tmp_path, *flags, limited=True) as server:
        client, link = server.client(), f"/?world=earth{at(20, *Ground().take('zero'), width=1024)}"
        query(server.data_dir, "UPDATE worlds SET ended_at = 1")  # A visit would now start the next season.
        planet = server.planet(seed=7)

        def saved():
            return [hashlib.sha256(file.read_bytes()).digest() for file in server.data_dir.glob("*.sqlite3*[3l]")]

        def has_pillow():
            return "/PIL/" in Path(f"/proc/{server.process.pid}/maps").read_text()

        before = saved()
        images = [tags_of(client, each, Host="forged.example")["image"] for each in (link, f"/?world={planet.id}")]
        assert sys.platform != "linux" or not has_pillow()
        answers = [client.get(image.removeprefix("https://sweep.example")) for image in images * 2]
        assert [answer.status_code for answer in answers[:3]] == [200] * 3
        assert_refused(answers[3], 429)
        assert sys.platform != "linux" or has_pillow()
        assert saved() == before != []
        assert not any("set-cookie" in answer.headers for answer in answers)
        assert client.get("/xyz/earth/tilejson.json").json()["tiles"][0].startswith("https://sweep.example/xyz/")


def test_teams_have_the_colours_that_the_page_gives_them():
    theirs = (WEB / "planet/state/inks.js").read_text().partition("TEAM_COLOURS =")[2].split('"')[1]
    assert bytes.fromhex(theirs.replace("#", "")) == TEAM_COLOURS


def test_a_name_is_written_with_the_letters_that_the_font_has():
    for name, written in {"Łódź": "Lódz", "İzmir": "Izmir", "São Tomé 1°N": "São Tomé 1°N", "Москва": ""}.items():
        assert writable(name) == written
    for name, fit in {"Paris": ("Paris", 32), "Berlin": ("Berlin", 16), "Ouagadougou": ("Ouagadoug…", 16)}.items():
        assert fitted(name, 160, (32, 16)) == fit
