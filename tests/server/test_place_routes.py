import json
import subprocess

import pytest

from harness.homeland import Digger
from harness.programs import need
from harness.server import Server

BERLIN = (13478, 2611)


@pytest.fixture(scope="module")
def client(server):
    return server.client()


@pytest.fixture(scope="module")
def untouched(server):
    """A planet's id. Other tests dig on the shared Earth, which changes what it suggests."""
    return server.planet().id


def search(client, text, world="earth"):
    return client.get(f"/api/worlds/{world}/places", params={"q": text}).raise_for_status().json()


def homes(client, zone, world):
    towns = client.get(f"/page/worlds/{world}/homes", params={"zone": zone}).raise_for_status().json()
    return [town["name"] for town in towns]


def described(place):
    return " · ".join(filter(None, (place["name"], place.get("province") or place["kind"], place["country"])))


FIRST = {
    "Berlin · Berlin · DEU": ["Berlin", "BERLIN", " berlin ", "Berl", "Берлин", "Berlin, Germany", "Berlin DE"],
    "Texas · province · USA": ["Texas", "TX", "テキサス州"],
    "Germany · country · DEU": ["Deutschland", "Allemagne", "Federal Republic of Germany", "ドイツ", "DEU", "Germ"],
    "South Sudan · country · SDS": ["South Sudan", "S. Sudan", "SSD", "SDS"],
    "Dominican Republic · country · DOM": ["Dominican Republic", "República Dominicana"],
    "Czechia · country · CZE": ["Czech Republic", "Czechia", "Česko", "cesko"],
    "Côte d'Ivoire · country · CIV": ["Ivory Coast", "cote divoire", "Côte d’Ivoire"],  # noqa: RUF001
    "United Kingdom · country · GBR": ["UK", "U.K.", "uk", "GB", "Great Britain", "the UK"],
    "United States of America · country · USA": ["USA", "US", "United States", "America", "the United States"],
    "India · country · IND": ["India", "भारत", "Ind"],
    "Bosnia and Herzegovina · country · BIH": ["Bosnia"],
    "Sydney · New South Wales · AUS": ["Sydney NSW", "Sydney NSW Australia"],
    "Brisbane · Queensland · AUS": ["Brisbane, QLD"],
    "Canberra · Australian Capital Territory · AUS": ["Canberra ACT"],
    "New York · province · USA": ["New York State"],
    "Finland · country · FIN": ["Suomi"],
    "Georgia · country · GEO": ["Georgia"],
    "Georgia · province · USA": ["Georgia, USA", "Georgia US"],
    "Munich · Bavaria · DEU": ["München", "Muenchen", "Munchen", "Munich", "Münch", "München, Bayern, Deutschland"],
    "Bavaria · province · DEU": ["Bayern", "Bavaria", "Freistaat Bayern"],
    "Tübingen · Baden-Württemberg · DEU": ["Tuebingen", "tubingen"],
    "Moscow · Moskva · RUS": ["Москва", "москва", "Moskva", "Моск"],
    "Tokyo · Tokyo · JPN": ["東京", "Tōkyō"],
    "Seoul · Seoul · KOR": ["서울", "서우"],  # The second is what shows on the way to the first.
    "São Paulo · São Paulo · BRA": ["Sao Paulo", "saopaulo"],
    "St. Louis · Missouri · USA": ["St Louis", "Saint-Louis", "St. Louis, MO"],
    "Saint Petersburg · Saint Petersburg · RUS": ["St Petersburg", "St. Petersburg", "Sankt-Peterburg"],
    "Sankt Gallen · St. Gallen · CHE": ["St. Gallen"],
    "Łódź · Łódź Voivodeship · POL": ["Lodz"],
    "Kyiv · Kiev City · UKR": ["Kiev", "Kyiv", "Київ"],
    "New York City · New York · USA": ["New York", "NYC"],
    "Washington · District of Columbia · USA": ["Washington DC", "Washington, D.C."],
    "Paris · Paris · FRA": ["Paris"],
    "Paris · Texas · USA": ["Paris, Texas", "paris tx", "Paris, Tex", "Paris, Texas, USA", "Paris TX United States"],
    "Springfield · Illinois · USA": ["Springfield Illinois", "Springfield, IL", "Springfield Illi"],
    "Bend · Oregon · USA": ["Bend OR"],  # Not Bendorf.
    "Perth · Perth and Kinross · GBR": ["Perth, Scotland", "Perth UK"],
    "Scotland · province · GBR": ["Scotland"],
    "Tuscany · province · ITA": ["Tuscany", "Toscana"],
    "The Hague · South Holland · NLD": ["Hague", "Den Haag"],
    # A great city's well-known name beats a village's own, and its obscure one does not beat a better place's.
    "Rome · Rome · ITA": ["Roma"],
    "Köln · North Rhine-Westphalia · DEU": ["Cologne"],
    "Salisbury · Wiltshire · GBR": ["Salisbury"],  # Not Harare.
    "Manhattan · New York · USA": ["Manhattan"],
    "Monaco · country · MCO": ["Monaco"],  # Not Munich.
}


@pytest.mark.parametrize(("place", "queries"), FIRST.items(), ids=[queries[0] for queries in FIRST.values()])
def test_the_place_that_is_meant_comes_first(client, place, queries):
    assert {query: described(search(client, query)[0]) for query in queries} == dict.fromkeys(queries, place)


def test_exact_matches_come_before_larger_places_and_then_the_larger_first(client):
    assert [place["name"] for place in search(client, "Dominica")][:2] == ["Dominica", "Dominican Republic"]
    springfields = [place["province"] for place in search(client, "Springfield")]
    assert springfields[:3] == ["Missouri", "Massachusetts", "Illinois"]
    assert len(springfields) == len(search(client, "s")) == 20


def test_a_town_has_its_cell_and_a_province_its_box_even_over_the_date_line(server):
    planet = server.planet()
    town, state, *_ = search(planet.client, "Berlin", planet.id)
    assert town == {"name": "Berlin", "kind": "town", "country": "DEU", "cell": list(BERLIN), "province": "Berlin"}
    assert state.keys() == {"name", "kind", "country", "cell", "box"}
    x, y, w, h = state["box"]
    assert x < BERLIN[0] < x + w < x + 60
    assert y < BERLIN[1] < y + h < y + 30
    x, _, w, _ = search(planet.client, "Chukotka")[0]["box"]
    assert x < 25088 < x + w < x + 2500


@pytest.mark.parametrize("text", ["", " ", ",", "?!", "\0", "%", "🌍", "<b>qxz</b>", "zq " * 66, "\ufdfa" * 200])
def test_what_names_no_place_finds_nothing(client, text):
    assert search(client, text) == []


@pytest.mark.parametrize(
    ("query", "cause"), [("", "must give q"), ("q=a&q=b", "at most once"), ("q=" + "a" * 201, "at most 200 characters")]
)
def test_a_bad_query_is_refused_with_its_cause(client, query, cause):
    response = client.get(f"/api/worlds/earth/places?{query}")
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_broken_text_finds_nothing_and_an_unknown_world_is_not_found(client):
    assert client.get("/api/worlds/earth/places?q=%ed%a0%80%ff").json() == []
    assert client.get("/api/worlds/nowhere/places?q=a").status_code == 404


def test_searches_count_as_reads(tmp_path):
    with Server(tmp_path, "--limit", "cells_a_second=1", "--limit", "cells_burst=10", limited=True) as server:
        client = server.client()
        answers = (client.get("/api/worlds/earth/places?q=a") for _ in range(100))
        refusal = next(answer for answer in answers if answer.status_code != 200)
        assert (refusal.status_code, refusal.headers["Retry-After"]) == (429, "1")


def test_a_map_without_places_finds_its_countries_and_suggests_no_home(homeland):
    digger = Digger(homeland)
    countries = digger.countries()
    found = search(digger.client, countries["C4"]["name"].upper())
    assert [(place["kind"], place["country"]) for place in found] == [
        ("country", id_) for id_ in ("C4", "C40", "C41", "C42")
    ]
    assert found[0]["box"] == [*found[0]["cell"], 1, 1]
    assert search(digger.client, "Berlin") == homes(digger.client, "Europe/Berlin", "earth") == []


@pytest.mark.parametrize(
    ("zone", "town"),
    [
        ("Europe/Berlin", "Berlin"),
        ("America/New_York", "New York City"),
        ("America/Sao_Paulo", "São Paulo"),
        ("America/Argentina/Cordoba", "Córdoba"),
        ("Asia/Kolkata", "Kolkata"),
        ("Asia/Calcutta", "Kolkata"),
        ("Europe/Kiev", "Kyiv"),
        ("Asia/Saigon", "Ho Chi Minh City"),
        ("Pacific/Fiji", "Nasinu"),
        ("US/Pacific", "Los Angeles"),
        *((zone, "London") for zone in ("UTC", "Etc/GMT+3", "Etc/Unknown", "Antarctica/Troll", "")),
    ],
)
def test_a_time_zone_suggests_its_town(client, untouched, zone, town):
    assert homes(client, zone, untouched)[0] == town


def test_the_other_suggestions_are_large_towns_that_lie_apart(client, untouched):
    assert homes(client, "Europe/Berlin", untouched)[:4] == ["Berlin", "Hamburg", "Munich", "Köln"]
    assert "Brooklyn" not in homes(client, "America/New_York", untouched)


def test_nearly_every_zone_that_a_browser_can_name_has_a_town_of_its_own(client, untouched):
    command = [need("Node", "install Node", "node"), "-p", "JSON.stringify(Intl.supportedValuesOf('timeZone'))"]
    zones = [zone for zone in json.loads(subprocess.check_output(command)) if not zone.startswith("Antarctica/")]
    without = [zone for zone in zones if homes(client, zone, untouched)[0] == "London"]
    assert len(without) < 25 < 400 < len(zones), without


def test_a_town_whose_district_is_cleared_is_not_suggested(server):
    planet = server.planet(density=0)
    assert homes(planet.client, "America/Barbados", planet.id) == ["Bridgetown"]
    planet.move("land", *search(planet.client, "Bridgetown")[0]["cell"])
    planet.settled()
    assert homes(planet.client, "America/Barbados", planet.id) == []
