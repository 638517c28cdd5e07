"""The district that the page offers next keeps the player out of their crews' way."""

from harness.crews import WEST, crew_table, dispatch
from terrasweep.game.districts import STUCK


def test_a_district_that_a_crew_has_taken_is_offered_only_after_the_others():
    table = crew_table()
    districts = table.game.districts

    def offered():
        return table.game.district_table.page(districts.map.number_at(WEST)).next

    nearest = offered()
    dispatch(table, nearest.heart, "district")
    instead = offered()
    assert instead.id != nearest.id
    districts.mark(nearest.id, STUCK)
    assert offered() == instead
    districts.cleared[:] = True
    districts.cleared[nearest.id] = False
    assert offered() == nearest
