"""Invitations and guests in the save: their limits, and what time, bans and pruning do to them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest import mock

import pytest

from harness.saves import commit_flag
from terrasweep import clock
from terrasweep.errors import NotYoursError, RefusedError, TooManyError, UnknownPlayerError
from terrasweep.storage.deletions import delete_player, finish
from terrasweep.storage.friends import INVITATION_SECONDS, invite, join, people_of, planets_joined_by, remove_guest
from terrasweep.storage.players import change_account, create_player
from terrasweep.storage.pruning import prune
from terrasweep.storage.schema import floods


def players(saves, count):
    return [create_player(saves.database, f"Guest {number}").id for number in range(count)]


def bring(saves, world_id, player_id, most_planets=9):
    join(saves.database, world_id, player_id, invite(saves.database, world_id, saves.owner).code, most_planets)


def ids_on(saves, world_id, asker_id=None):
    return [person.id for person in people_of(saves.database, world_id, asker_id or saves.owner).people]


def later(seconds):
    return mock.patch("terrasweep.clock.now", return_value=clock.now() + seconds)


def test_of_twenty_who_join_at_once_fifteen_get_in_and_one_who_leaves_makes_room(saves):
    world_id, crowd = saves.planet(), players(saves, 20)

    def try_to_join(player_id):
        with suppress(RefusedError):
            bring(saves, world_id, player_id)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(try_to_join, crowd))
    present = ids_on(saves, world_id)
    assert len(present) == 16
    remove_guest(saves.database, world_id, present[1], present[1])
    bring(saves, world_id, latecomer := min({*crowd} - {*present}))
    assert ids_on(saves, world_id) == [saves.owner, *present[2:], latecomer]


def test_a_player_is_a_guest_on_only_so_many_planets(saves):
    (bob,), first, second = players(saves, 1), saves.planet(), saves.planet()
    bring(saves, first, bob, most_planets=1)
    with pytest.raises(TooManyError, match="at most 1 planets"):
        bring(saves, second, bob, most_planets=1)


def test_an_invitation_lasts_a_week_from_when_it_was_last_asked_for(saves):
    world_id, (bob, carol) = saves.planet(), players(saves, 2)
    code = invite(saves.database, world_id, saves.owner).code
    with later(INVITATION_SECONDS - 60):
        assert invite(saves.database, world_id, saves.owner).code == code
    with later(2 * INVITATION_SECONDS - 120):
        join(saves.database, world_id, bob, code, 1)
    with later(2 * INVITATION_SECONDS):
        with pytest.raises(NotYoursError):
            join(saves.database, world_id, carol, code, 1)
        assert invite(saves.database, world_id, saves.owner).code != code


def test_a_ban_frees_a_guests_place_and_hides_an_owner_whose_guests_stay(saves):
    world_id, (bob, carol) = saves.planet(), players(saves, 2)
    for guest in (bob, carol):
        bring(saves, world_id, guest)
    change_account(saves.database, bob, is_banned=True)
    with pytest.raises(UnknownPlayerError):
        bring(saves, world_id, bob)
    change_account(saves.database, saves.owner, is_banned=True)
    assert (ids_on(saves, world_id, carol), saves.rows("guests"), saves.rows("invitations")) == ([carol], 1, 0)
    assert [(each.id, each.owner) for each in planets_joined_by(saves.database, carol)] == [(world_id, None)]


def test_prune_keeps_a_guest_for_as_long_as_their_planet_and_counts_an_invitation_as_use(saves):
    (dug, undug, awaited), (bob, carol) = (saves.planet() for _ in range(3)), players(saves, 2)
    commit_flag(saves, dug, "a")
    bring(saves, dug, bob)
    bring(saves, undug, carol)
    before = clock.now()
    invite(saves.database, awaited, saves.owner)
    for is_deleting in (False, True):
        pruned = prune(saves.database, before, with_dug=False, is_deleting=is_deleting)
        assert {each.id for each in pruned} == {undug, carol}
    assert (saves.rows("guests"), saves.rows("invitations")) == (1, 2)


def test_a_guest_can_be_deleted_though_a_commit_under_way_saved_their_flood_again(saves):
    world_id, (bob,) = saves.planet(), players(saves, 1)
    bring(saves, world_id, bob)
    marked = delete_player(saves.database, bob)
    with saves.database.writing() as connection:
        flood = {"world_id": world_id, "position": 0, "player_id": bob, "opened": 1, "waiting": b""}
        connection.execute(floods.insert(), flood)
    finish(saves.database, marked)
    assert (ids_on(saves, world_id), saves.rows("players"), saves.rows("floods")) == ([saves.owner], 1, 1)
