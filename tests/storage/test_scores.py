"""Running totals and counts by band, held against plain sums."""

import random
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from terrasweep import clock
from terrasweep.storage.activity import latest_clearings, latest_sightings
from terrasweep.storage.deletions import delete_player, finish
from terrasweep.storage.players import change_account
from terrasweep.storage.records import best_records
from terrasweep.storage.scores import ALL_COUNTRIES, Leaderboard, leaders, rank_of, today
from tests.storage.community import SETUP, Season, add_game


@pytest.fixture
def season(saves):
    return Season(saves)


def assert_boards(season, players, hidden=()):
    """`players` has the oldest first."""
    season.settle()
    for period in ("season", "today"):
        for country in (ALL_COUNTRIES, 0, 1):
            board, xp = (
                Leaderboard(season.id, period, country),
                season.xp[today() if period == "today" else period, country],
            )
            shown = sorted(
                (each for each in players if xp[each] >= 1 and each not in hidden), key=lambda each: -xp[each]
            )
            best = season.read(leaders, board, 20)
            assert [(each.id, each.xp) for each in best] == [(each, int(xp[each])) for each in shown[:20]]
            for player in set(players) - set(hidden):
                ahead = sum(int(xp[other]) > int(xp[player]) for other in shown)
                rank = season.read(rank_of, board, player)
                assert (rank.rank, rank.xp, rank.players) == (
                    ahead + 1 if player in shown else None,
                    int(xp[player]),
                    len(shown),
                )


def test_leaders_and_ranks_equal_plain_sums_through_bans_deletions_and_days(season):
    chance, players, banned, deleted = random.Random(1), season.players(30), set(), set()
    gains = [0.25, 0.75, 1, 1, 2, 5, 127, 128, 1000, 1003, 70_000, 70_100]
    for day in range(3):
        with mock.patch("terrasweep.clock.now", return_value=clock.now() + day * 24 * 3600):
            for size in (3, 20, 9, 5, 30, 8, 2, 12):
                season.pay({(chance.choice(players), chance.randrange(3)): chance.choice(gains) for _ in range(size)})
                player = chance.choice([each for each in players[::3] if each not in deleted])
                is_banned = chance.random() < 0.5  # Perhaps as they were.
                change_account(season.database, player, is_banned=is_banned)
                (banned.add if is_banned else banned.discard)(player)
            deleted.add(players[3 * day])
            finish(season.database, delete_player(season.database, players[3 * day]))
            assert_boards(season, players, banned | deleted)


def test_more_gains_than_one_statement_takes_are_all_counted(season):
    players = season.players(10)
    earnings = {(player, country): 1 + place for place, player in enumerate(players) for country in range(30)}
    season.pay(earnings, cleared=range(30))  # A clearing counts all of them at once.
    assert season.saves.rows("dues") == 0
    assert_boards(season, players)


def test_gains_that_still_wait_decide_a_countrys_leader(season):
    players = season.players(20)
    season.pay({(player, 1): 1 + place for place, player in enumerate(players)})
    season.pay({(players[0], 1): 5}, cleared=[1])
    assert season.read(latest_clearings, season.id)[0].id == players[-1]
    assert_boards(season, players)


def test_bans_that_race_commits_leave_the_counts_true(season):
    players = season.players(4)

    def ban_and_lift():
        for turn in range(40):
            change_account(season.database, players[turn // 2 % 4], is_banned=turn % 2 == 0)

    with ThreadPoolExecutor() as threads:
        banning, turn = threads.submit(ban_and_lift), 0
        while not banning.done():
            season.pay({(player, (turn := turn + 1) % 3): 3 for player in players})
        banning.result()
    assert_boards(season, players)


def test_a_countrys_leader_is_fixed_by_the_commit_that_clears_it(season):
    ada, bob = season.players(2)

    def leader():
        return season.read(latest_clearings, season.id)[0][2:]

    season.pay({(bob, 1): 5, (bob, 2): 500})
    season.pay({(ada, 1): 6}, cleared=[1])
    season.pay({(bob, 1): 100})
    change_account(season.database, ada, name="Ada")
    assert leader() == ("Ada", ada)
    change_account(season.database, ada, is_banned=True)
    assert leader() == (None, None)
    change_account(season.database, ada, is_banned=False)
    assert leader() == ("Ada", ada)
    finish(season.database, delete_player(season.database, ada))
    assert leader() == (None, None)


def test_sightings_are_the_latest_hundred_players_and_few_more_are_kept(season):
    players = season.players(160)
    for player in players:
        season.pay({(player, 1): 1})
    assert [each.player_id for each in season.read(latest_sightings, season.id)] == players[::-1][:100]
    assert season.saves.rows("sightings") == 100


def test_a_record_set_before_or_during_a_ban_shows_once_it_is_lifted(season):
    early, late = season.players(2)
    add_game(season.saves, early, 2000)
    for player in (early, late):
        change_account(season.database, player, is_banned=True)
    add_game(season.saves, late, 1000)
    assert best_records(season.database, "ranked", SETUP) == []
    for player in (early, late):
        change_account(season.database, player, is_banned=False)
    assert [each.player_id for each in best_records(season.database, "ranked", SETUP)] == [late, early]
