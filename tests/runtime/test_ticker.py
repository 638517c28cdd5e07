import asyncio
import json
from types import SimpleNamespace

import pytest

from terrasweep.game.crews.state import NO_CREW_CHANGES
from terrasweep.grid import ChunkKey
from terrasweep.protocol.worlds import CountryRow
from terrasweep.runtime.audience import Audience
from terrasweep.runtime.ledger import Update
from terrasweep.runtime.viewer import Viewer


def ticks_heard(viewers, changed, rows):
    """By the last of the viewers, until it has every row."""

    async def story():
        audience, ticks = Audience(), []
        for _ in range(viewers):
            audience.join(viewer := Viewer())
        change = SimpleNamespace(crews=NO_CREW_CHANGES)
        audience.ticker.announce(Update(change, None, {}, rows, [], changed, None, True, None))
        async with asyncio.timeout(60):
            while sum(len(json.loads(tick)["countries"]) for tick in ticks) < len(rows):
                await asyncio.sleep(0.01)
                ticks += viewer.take_mail(0)
        audience.close()
        return ticks

    return asyncio.run(story())


def country(number, cleared=False):
    return CountryRow(f"C{number}", f"Country {number}", 10**6, 10**5, cleared, expected_safe_cells=10**6)


@pytest.mark.parametrize("viewers", [1, 40])
def test_a_change_to_every_chunk_of_earth_is_told_in_coarser_tiles(viewers):
    chunks = [ChunkKey(x, y) for x in range(98) for y in range(49)]
    (tick,) = map(json.loads, ticks_heard(viewers, chunks, [country(1)]))
    assert len(tick["changed"]) <= 256
    assert set(map(tuple, tick["changed"])) == {(x >> tick["level"], y >> tick["level"]) for x, y in chunks}


def test_a_crowd_gets_every_country_in_small_ticks_and_a_cleared_one_at_once():
    rows = [country(number, cleared=number == 99) for number in range(100)]
    ticks = ticks_heard(40, [ChunkKey(x, y) for x in range(16) for y in range(16)], rows)
    heard = [[row["id"] for row in json.loads(tick)["countries"]] for tick in ticks]
    assert max(map(len, ticks)) < 6000
    assert "C99" in heard[0]
    assert sorted(name for names in heard for name in names) == sorted(row.id for row in rows)
