from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.races import MONDAY
from terrasweep import clock
from terrasweep.errors import NotYoursError
from terrasweep.storage.damage import find_damage
from terrasweep.storage.deletions import delete_player, finish
from terrasweep.storage.games import GameStore
from terrasweep.storage.players import change_account, create_player
from terrasweep.storage.pruning import prune
from terrasweep.storage.races import RaceStore
from tests.storage.races import LAST_SAFE, MINE, PLACE, play, run, strip

DAY = 86_400


@pytest.fixture
def set_time(monkeypatch):
    def set_time(day, seconds=0):
        monkeypatch.setattr(clock, "now", lambda: DAY * day + seconds)
        monkeypatch.setattr(clock, "moment", lambda: clock.Moment(clock.now(), clock.now(), "the test's"))

    set_time(MONDAY)
    return set_time


def players(database, count):
    return [create_player(database, f"Player {number}").id for number in range(count)]


def test_those_who_come_at_once_get_one_board_and_one_try(database):
    store, (ada,) = RaceStore(database), players(database, 1)
    with ThreadPoolExecutor(4) as threads:
        courses = list(threads.map(lambda seed: store.settle(MONDAY, strip(MONDAY, seed)), range(4)))
        games = list(threads.map(lambda course: store.begin(ada, course), courses))
    assert len({course.seed for course in courses}) == len({game.id for game in games}) == 1
    assert (store.recent_places(MONDAY + 365), store.recent_places(MONDAY + 366)) == ([PLACE.district], [])


def test_ranks_and_the_fastest_leave_out_the_banned_and_the_deleted(database, set_time):
    store, ids = RaceStore(database), players(database, 14)
    times = [*(1 + n / 100 for n in range(11)), 30.2, 30.7, 5000]
    games = [run(database, player, seconds, MONDAY) for player, seconds in zip(ids, times, strict=True)]
    for player, seconds in zip(ids[:3], times, strict=False):
        run(database, player, seconds)

    def standing():
        last = store.result(games[-1], None)
        assert sum(last.spread.counts) == last.players == store.daily(None).players
        return store.result(games[2], None).rank, last.rank, last.players, store.fastest(["strip", "empty"])

    assert [store.result(game, None).rank for game in games] == [*range(1, 12), 12, 12, 14]
    for _ in range(2):
        change_account(database, ids[0], is_banned=True)
    assert standing() == (2, 13, 13, {"strip": ("Player 1", 1.01)})
    assert (store.result(games[0], None).name, store.result(games[0], None).rank) == ("A banned player", None)
    finish(database, delete_player(database, ids[1]))
    assert standing() == (1, 12, 12, {"strip": ("Player 2", 1.02)})
    change_account(database, ids[0], is_banned=False)
    assert standing() == (2, 13, 13, {"strip": ("Player 0", 1)})


def test_midnight_opens_the_day_to_all_and_cuts_no_game_short(database, set_time):
    store, games, (ada, bob) = RaceStore(database), GameStore(database), players(database, 2)
    set_time(MONDAY, DAY - 10)
    early, late = run(database, bob, 5, MONDAY), store.begin(ada, strip(MONDAY))
    with pytest.raises(NotYoursError):
        games.replay(early)
    set_time(MONDAY + 1, 30)
    assert (games.replay(early).game.status, store.result(early, None).place) == ("won", PLACE)
    assert (store.daily(ada).game, store.daily(bob).game) == (late.id, None)
    play(database, late, MINE, 35)
    play(database, late, LAST_SAFE, 40)
    result = store.result(late.id, ada)
    assert (result.day, result.seconds, result.rank, result.players, result.streak) == ("2025-12-29", 60, 2, 2, 1)
    assert (store.daily(ada).game, store.daily(ada).players, store.daily(ada).grade) == (None, 0, 2)


def test_a_streak_lasts_until_a_day_is_left_unfinished(database, set_time):
    store, (ada,), streaks = RaceStore(database), players(database, 1), []
    for day in range(MONDAY, MONDAY + 5):
        set_time(day)
        before = store.daily(ada)
        store.begin(ada, strip(day)) if day == MONDAY + 3 else run(database, ada, 9, day)
        streaks.append((before.game, before.streak, store.daily(ada).streak))
    assert streaks == [(None, 0, 1), (None, 1, 2), (None, 2, 3), (None, 3, 3), (None, 0, 1)]


def test_pruning_gives_no_second_try(database, set_time):
    store, (ada,) = RaceStore(database), players(database, 1)
    old, _ = (store.begin(ada, strip(day)) for day in (MONDAY - 1, MONDAY))
    assert [each.id for each in prune(database, clock.now() + 1, with_dug=False, is_deleting=True)] == [old.id]


def test_a_check_finds_a_race_or_a_day_that_is_damaged(saves):
    def damage():
        find_damage(saves.database, (found := []).append)
        return found

    RaceStore(saves.database).settle(MONDAY, strip(MONDAY))
    game = run(saves.database, saves.owner, 5, MONDAY)
    assert damage() == []
    saves.change("UPDATE games SET layout = :moved", moved=bytes([4, 0, 0]))
    saves.change("UPDATE dailies SET width = 6")
    assert [game in damage()[0], f"daily place of day {MONDAY}" in damage()[1]] == [True, True]
