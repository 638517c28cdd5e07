"""What the page plays a timelapse from: the order in which districts fell, their list, and their far tiles."""

import numpy as np
import pytest

from harness.answers import assert_refused
from harness.archipelago import DISTRICTS, EAST, MAINLAND, NAMES, WEST, archipelago_server, clear
from harness.saves import query

READS = 200


@pytest.fixture(scope="module")
def archipelago(tmp_path_factory):
    limits = "--limit=cells_a_second=1", f"--limit=cells_burst={READS}", "--trusted-proxy=127.0.0.1"
    with archipelago_server(tmp_path_factory.mktemp("archipelago"), *limits, limited=True) as running:
        yield running


def read(planet, name, **options):
    """Asks as a stranger, who may watch."""
    return planet.client.get(f"/page/worlds/{planet.id}/{name}", **options, auth=_as_stranger)


def _as_stranger(request):
    del request.headers["Authorization"]
    return request


def test_a_campaign_tells_districts_and_countries_in_the_order_that_they_fell(archipelago):
    planet = archipelago.planet(density=0)
    empty = {"order": [], "first": None, "last": None, "countries": [], "days": 1}
    assert read(planet, "campaign").json().items() >= empty.items()
    clear(planet, EAST)
    begun = {"order": [2], "first": NAMES[2], "last": NAMES[2], "countries": []}
    assert read(planet, "campaign").json().items() >= begun.items()

    query(archipelago.data_dir, "UPDATE worlds SET created_at = created_at - 2.5 * 86400 WHERE id = ?", planet.id)
    clear(planet, MAINLAND, WEST)
    campaign = read(planet, "campaign").json()
    order = campaign["order"]
    assert (order[0], sorted(order[1:-1]), order[-1]) == (2, list(range(3, DISTRICTS + 1)), 1)
    assert order[1:-1] != sorted(order[1:-1]), "the mainland's flood spreads from its middle"
    assert campaign["countries"] == [["C2", DISTRICTS - 2], ["C1", DISTRICTS - 1]]
    assert (campaign["first"], campaign["last"], campaign["days"]) == (NAMES[2], NAMES[1], 3)
    assert campaign["crews"] == {"level": planet.me()["level"], "cells": 0, "knots_untied": 0}
    assert read(planet, "geography").json()["district_count"] == DISTRICTS


def test_the_list_of_cleared_districts_is_whole_and_sent_again_only_once_it_has_changed(archipelago):
    planet = archipelago.planet(density=0)
    assert read(planet, "cleared").json() == []
    clear(planet, MAINLAND)
    first = read(planet, "cleared")
    assert [(row[0], row[1], row[4]) for row in first.json()] == [(number, 3, 4) for number in range(3, DISTRICTS + 1)]
    held = {"If-None-Match": first.headers["etag"]}
    assert read(planet, "cleared", headers=held).status_code == 304
    clear(planet, WEST)
    assert read(planet, "cleared", headers=held).json()[1:] == first.json()


def test_a_far_tile_of_districts_is_kept_for_good_and_one_off_the_map_is_refused(archipelago):
    client = archipelago.client()
    address = client.get("/page/worlds/earth/geography").json()["districts"]
    response = client.get(f"{address}2/0/0.bin")
    assert "immutable" in response.headers["cache-control"]
    lengths, numbers = np.frombuffer(response.content, "<u2").reshape(-1, 2).T
    tile = np.repeat(numbers, lengths.astype(int) + 1).reshape(256, 256)
    assert [tile[y // 4, x // 4] for x, y in (WEST, EAST, (0, 0))] == [1, 2, 0]
    for name in ("3/0/0", "2/1/0", "999999/0/0"):
        assert_refused(client.get(f"{address}{name}.bin"), 404, "no such file")


def test_a_season_has_a_campaign_too_and_asking_for_it_counts_against_the_address(archipelago):
    client = archipelago.client()
    client.headers["X-Forwarded-For"] = "192.0.2.1"  # The other tests keep their reads.
    assert client.get("/page/worlds/earth/campaign").json().items() >= {"order": [], "crews": None}.items()
    answers = (client.get("/page/worlds/earth/campaign") for _ in range(READS))
    assert_refused(next(answer for answer in answers if answer.status_code != 200), 429, "Too many reads")
