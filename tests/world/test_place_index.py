import gzip
import random
from pathlib import Path

import numpy as np
import pytest

from harness.atlases import land_with_atlas
from harness.reference.places import NaiveSearch
from terrasweep.errors import MaskError
from terrasweep.grid import Cell
from terrasweep.landbuild.towns import read_towns
from terrasweep.regions import COUNTRY_SHIFT
from terrasweep.world.packs import Pack
from terrasweep.world.placefile import KINDS, NamedPlace, PlaceTables
from terrasweep.world.places import MOST_RESULTS, PlaceIndex
from terrasweep.world.spelling import key_of, words_of

DATA = Path(__file__).parents[2] / "data"
COUNTRIES, GROUPS, PROVINCES, TOWNS = 3, 4, 12, 300


@pytest.fixture(scope="module")
def atlas():
    countries = np.tile(1 + np.arange(512) % COUNTRIES, (256, 1))
    return land_with_atlas(countries > 0, countries, countries * 0).atlas


@pytest.fixture(scope="module")
def tables():
    return PlaceTables.decode(Pack(DATA / "places.zip").read)


@pytest.fixture(scope="module")
def index(tables):
    return PlaceIndex(tables)


def made_up_name(chance):
    """Of so few letters that names are often the same, or begin one another."""
    words = ["".join(chance.choices("aAábя", k=chance.randint(1, 4))) for _ in range(chance.choice((1, 1, 2, 3)))]
    return chance.choice((" ", "-", ". ")).join(words)


def made_up_places(chance):
    def names(most):
        return [made_up_name(chance) for _ in range(chance.randint(0, most))]

    places = []
    for kind, count in ("country", COUNTRIES), ("province", GROUPS), ("province", PROVINCES), ("town", TOWNS):
        parents = range(1, len(places) + 1) or [0]
        for _ in range(count):
            weight, cell = chance.choice((0, 1, 50, chance.randrange(10**5))), Cell(len(places), 70_000)
            box, other = None if kind == "town" else (1, 2, 3, 4), names(chance.choice((2, 2, 2, 60)))
            name, parent = made_up_name(chance), chance.choice(parents)
            places.append(NamedPlace(name, kind, parent, weight, cell, box, names(1), other, names(1)))
    return places


@pytest.mark.parametrize("seed", range(3))
def test_the_index_finds_what_a_look_at_every_name_does(atlas, seed):
    chance = random.Random(seed)
    places = made_up_places(chance)
    index, twin = PlaceIndex(PlaceTables.decode(PlaceTables.of(places, atlas).encode().get)), NaiveSearch(places)
    lengths = set()
    for _ in range(150):
        place = chance.choice(places)
        region = places[place.parent - 1].name
        query = chance.choice((place.name, made_up_name(chance), f"{place.name}, {region}", f"{place.name} {region}"))
        query += chance.choice(("", "", f" {places[0].name}"))
        query = query[: chance.choice((1, -1, 99, 99))]
        found = [(each.name, each.kind, each.cell) for each in index.search(query)]
        assert found == [(each.name, each.kind, each.cell) for each in twin.search(query)], query
        lengths.add(len(found))
    assert {1, MOST_RESULTS} < lengths


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Łódź", "lodz"),
        ("Gießen", "GIESSEN"),
        ("İzmir", "izmir"),
        ("Diyarbakır", "DIYARBAKIR"),  # noqa: RUF001
        ("Tromsø", "tromso"),
        ("Đà Nẵng", "danang"),
        ("Hawai‘i", "Hawaii"),  # noqa: RUF001
        ("L'Aquila", "l aquila"),
        ("Αθήνα", "αθηνα"),
        ("Орёл", "ОРЕЛ"),
        ("ソウル", "ｿｳﾙ"),
        ("Köln", "Ko\u0308ln"),
    ],
)
def test_case_accents_and_punctuation_do_not_count(name, typed):
    assert key_of(name.encode()) == key_of(typed.encode()) == key_of(key_of(name.encode()))


def test_signs_part_words_and_apostrophes_do_not():
    assert words_of(" St. John's/Côte-Nord,\n") == [b"st", b"johns", b"cote", b"nord"]


@pytest.mark.parametrize("content", [None, b"not xz"])
def test_a_missing_or_damaged_entry_is_named(atlas, content):
    entries = PlaceTables.of_countries(atlas).encode() | {"weights.xz": content}
    with pytest.raises(MaskError, match=r"places\.zip is damaged: its weights\.xz is missing or cannot be unpacked"):
        PlaceTables.decode({name: entry for name, entry in entries.items() if entry}.__getitem__)


def test_earths_keys_are_in_order_as_this_python_spells_them(index):
    keys = [index._key(start) for start in index._key_starts]
    assert keys == sorted(keys)


def test_every_place_on_earth_is_on_land_of_its_country_and_in_reach_of_its_box(earth, tables, index):
    assert (tables.kinds == KINDS.index("province")).sum() > 4500
    ids = {number: country.id for number, country in earth.atlas.countries.items()}
    for place in map(index.place, range(1, len(tables.kinds))):
        assert earth.plane.has(place.cell), place
        assert ids.get(earth.atlas.region_at(place.cell) >> COUNTRY_SHIFT) == place.country, place
        if place.box:
            x, y, w, h = place.box
            assert 0 <= x < earth.width, place
            assert 0 <= y < y + h <= earth.height, place
            assert w < earth.width / 2 or place.country == "ATA", place


def test_every_country_is_the_first_match_for_its_name(earth, index):
    for country in earth.atlas.countries.values():
        assert index.search(country.name)[0].box == country.box, country.name


def test_towns_of_every_size_are_found_by_each_of_their_names(earth, tables, index, tmp_path):
    with gzip.open(DATA / "geonames/towns.tsv.gz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = file
    with gzip.open(tmp_path / "some.tsv.gz", "wt", encoding="utf-8", newline="") as file:
        file.writelines([header, *random.Random(1).sample(rows, 1000)])
    assert (tables.kinds == KINDS.index("town")).sum() > 0.999 * len(rows)
    for town in read_towns(tmp_path / "some.tsv.gz", earth, {}):
        for name in town.name, *town.other_names:
            found = index.search(name)
            # Near a border, a town moves into its own country.
            is_found = any(each.name == town.name and abs(each.cell.y - town.spot.y) <= 3 for each in found)
            assert is_found or len(found) == MOST_RESULTS, name
