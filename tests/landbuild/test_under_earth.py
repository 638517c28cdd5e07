"""What a map takes from the built Earth that lies under it."""

import gzip
import io
import json
from contextlib import closing
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image
from shapely import box

from harness.atlases import regions_of
from harness.maps import collection, saved
from harness.masks import cells_of
from harness.saves import Saves
from terrasweep import LandMask
from terrasweep.grid import ChunkKey, Grid, Placement
from terrasweep.landbuild.custom.build import build_custom
from terrasweep.landbuild.custom.underlay import Underlay
from terrasweep.landbuild.labels.placing import Label
from terrasweep.landbuild.progress import SILENT
from terrasweep.landbuild.rings import rings_of
from terrasweep.landbuild.scan import Coasts, Scan
from terrasweep.storage.masks import Masks
from terrasweep.storage.planets import PlanetStore
from terrasweep.storage.sqlite import SqliteDatabase
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import DistrictMap
from terrasweep.world.maskfile import MaskFile, earth_folder
from terrasweep.world.packs import Pack
from terrasweep.world.placefile import PlaceTables
from terrasweep.world.places import PlaceIndex


class Map(NamedTuple):
    land: LandMask
    districts: DistrictMap
    packs: dict[str, Pack]
    files: tuple[MaskFile, AtlasFile, DistrictFile]

    def search(self, text):
        return PlaceIndex(PlaceTables.decode(self.packs["places"].read)).search(text)

    def lines(self, name):
        return json.loads(gzip.decompress(self.packs["labels"].read(f"{name}.json.gz")))


def land_of(grid, *shapes):
    return LandMask.from_rows(grid, Scan(Coasts.of(rings_of(shapes), []), grid).rows())


def built(folder, grid, *shapes):
    land = land_of(grid, *shapes)
    mask = MaskFile.encode(grid, land.plane.bands(), land.land_cells, [])
    for name, content in build_custom(land, mask.info.sha256, None, SILENT, on_earth=True).files.items():
        (folder / name).write_bytes(content)
    atlas, districts = AtlasFile.read(folder), DistrictFile.read(folder)
    land = LandMask.from_files(mask, atlas)
    packs = {name: Pack.open(folder, name, mask.info.sha256) for name in ("relief", "labels", "places")}
    return Map(land, districts.decode(mask.info, land), packs, (mask, atlas, districts))


@pytest.fixture(scope="module")
def basel(tmp_path_factory):
    """Where three countries meet, with cells an eighth as high as Earth's."""
    return built(
        tmp_path_factory.mktemp("basel"), Grid(512, 512, Placement(7, 47, 8.35, 47.92)), box(7.1, 47.1, 8.2, 47.9)
    )


def test_a_finer_map_has_earths_country_and_terrain_at_all_but_the_cells_on_their_edges(basel, earth):
    ys, xs = np.nonzero(cells_of(basel.land))
    ours, same = regions_of(basel.land), []
    for x, y in zip(xs[::41].tolist(), ys[::41].tolist(), strict=True):
        theirs = earth.atlas.region_at(earth.grid.cell_at(*basel.land.grid.to_degrees(x + 0.5, y + 0.5)))
        ids = basel.land.atlas.countries[ours[y, x] >> 4].id, earth.atlas.countries[theirs >> 4].id
        same.append(ids[0] == ids[1] and ours[y, x] & 7 == theirs & 7)
    assert [country.id for country in basel.land.atlas.countries.values()] == ["FRA", "DEU", "CHE"]
    assert len(np.unique(ours[ys, xs] & 7)) > 1
    assert np.mean(same) > 0.99


def test_towns_are_found_by_any_name_in_their_places_and_name_their_districts(basel):
    town, grid = basel.search("Bâle")[0], basel.land.grid
    assert (town.name, town.kind, town.country) == ("Basel", "town", "CHE")
    assert grid.to_degrees(*town.cell) == pytest.approx((7.573, 47.558), abs=0.02)
    assert basel.districts.name_of(basel.districts.number_at(town.cell)) == "Basel"
    assert basel.search("Mulhouse, France")[0].province == "Haut-Rhin"
    assert (basel.search("Schweiz")[0].box, basel.search("Zürich")[:1]) == (basel.land.atlas.countries[3].box, [])


def test_the_relief_has_the_maps_own_coast_and_earths_colours(basel, earth):
    def tile(pack, name):
        return np.asarray(Image.open(io.BytesIO(pack.read(f"{name}.webp"))).convert("RGBA")).astype(int)

    ours, cells = tile(basel.packs["relief"], "1/0/0"), cells_of(basel.land)
    for bit, corner in enumerate((cells[::2, ::2], cells[::2, 1::2], cells[1::2, ::2], cells[1::2, 1::2])):
        np.testing.assert_array_equal((ours[..., 3] - 135) // 8 >> bit & 1, corner)
    relief, pairs = Pack(earth_folder() / "relief.zip"), []
    for x, y in np.random.default_rng(0).integers(30, 220, (60, 2)).tolist():
        under = earth.grid.cell_at(*basel.land.grid.to_degrees(2 * x + 1, 2 * y + 1))
        theirs = tile(relief, f"1/{under.x // 512}/{under.y // 512}")[under.y // 2 % 256, under.x // 2 % 256]
        pairs.append((ours[y, x, 1], theirs[1]))
    assert np.corrcoef(np.transpose(pairs))[0, 1] > 0.85


def test_borders_are_drawn_between_the_countries_cells_and_an_empty_tile_is_blank(basel):
    tile, countries = basel.lines("lines/2/0/0"), regions_of(basel.land) >> 4
    assert {line[0] for line in tile["lines"]} == {0, 1, 2}
    for line in (line for line in tile["lines"] if line[0] == 2):
        for x, y in np.rint(np.reshape(line[2:], (-1, 2)).cumsum(axis=0) * tile["unit"]).astype(int).tolist():
            assert len(np.unique(countries[y - 2 : y + 2, x - 2 : x + 2])) > 1
    labels = [Label(*row) for level in (7, 5, 3, 2) for row in basel.lines(f"names/{level}/0/0")]
    assert {"Basel", "SWITZERLAND"} <= {label.text for label in labels}
    corners = np.array([np.divide(each.box, 2 ** (each.start / 4)) + [each.x, each.y] * 2 for each in labels])
    assert 0 <= corners.min() < corners.max() <= 512, "a name is cut off at the grid's edge"
    assert basel.lines("names/7/0/0") == basel.lines("lines/2/9/9")["lines"] == []
    with pytest.raises(KeyError):
        basel.packs["labels"].read("names/7/0/0.png")


def test_no_mine_moves_when_a_map_gains_earths_geography_or_loses_it_again(basel, tmp_path):
    def loaded(store, world_id):
        game = store.load(world_id).game
        return game.board.land, game.board.mines.window(basel.land.box)

    mask = basel.files[0]
    with closing(Saves(SqliteDatabase(tmp_path), Masks(mask, None))) as saves:
        old = saves.planet(density=None)
        rebuilt = PlanetStore(saves.database, Masks(*basel.files))
        new = rebuilt.create(saves.owner, 7, None)
        (bare, before), (gained, after), (_, fresh) = (
            loaded(saves.store, old),
            loaded(rebuilt, old),
            loaded(rebuilt, new),
        )
        assert (len(bare.atlas.countries), len(gained.atlas.countries)) == (0, 3)
        np.testing.assert_array_equal(after, before)
        assert fresh.sum() > 1.05 * before.sum(), "a new planet's mountains have more mines"
        kept, mines = loaded(PlanetStore(saves.database, Masks(mask.titled("Regio", "© Us"), None)), new)
        np.testing.assert_array_equal(mines, fresh)
        assert (len(kept.atlas.countries), kept.title, kept.credit) == (3, "Regio", "© Us")


@pytest.mark.parametrize(("north", "ids"), [(49.008, {"USA"}), (49.08, {"CAN", "USA"})])
def test_land_that_only_grazes_a_neighbour_does_not_get_it(north, ids):
    land = land_of(Grid(512, 256, Placement(-110, 48.8, -109.4, 49.1)), box(-109.9, 48.85, -109.7, north))
    underlay = Underlay(land, SILENT)
    assert underlay.country_ids == ids
    assert underlay.shares_in(ChunkKey(0, 0))[cells_of(land)[:, :256]].all()


def test_the_date_line_is_no_edge(tmp_path):
    halves = box(179.2, -16.9, 180, -16.3), box(-180, -16.9, -179.85, -16.7)
    fiji = built(tmp_path, Grid(512, 256, Placement(179, -17, 180.4, -16.2)), *halves)
    assert [country.id for country in fiji.land.atlas.countries.values()] == ["FJI"]
    assert fiji.districts.district(fiji.districts.number_at(fiji.land.grid.cell_at(-179.9, -16.8))).country == "FJI"
    assert fiji.land.grid.to_degrees(*fiji.search("Labasa")[0].cell) == pytest.approx((179.36, -16.43), abs=0.03)


def test_land_in_the_open_sea_stays_bare_and_the_summary_says_so(run, out, tmp_path):
    file = saved(tmp_path / "atlantis.json", collection([box(-45, 25, -40, 30)]))
    assert "Earth has no country under it" in run("--land", file, "--width=1024", earth=True).output
    assert sorted(path.name for path in out.iterdir()) == ["land.bin.gz", "land.json", "overview.png"]
