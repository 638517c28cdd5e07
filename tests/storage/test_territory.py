"""Who holds a cleared district, and for which team, on both databases."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest

from terrasweep import clock
from terrasweep.errors import NotFoundError, NotSavedError, UnknownPlayerError
from terrasweep.storage import teams, territory
from terrasweep.storage.deletions import delete_player, finish
from terrasweep.storage.players import change_account, create_player, search_players
from tests.storage.community import Season


@pytest.fixture
def season(saves):
    return Season(saves)


def holders(season):
    held = season.read(territory.holdings_among, season.id, range(100))
    return {each.district: (each.player_id, each.team) for each in held}


def ranking(season):
    return [(team.name, team.people, team.districts) for team in season.read(territory.best_teams, season.id, 100)]


def test_a_district_goes_to_whoever_opened_most_for_the_team_that_they_are_in_at_that_moment(season, database):
    ada, bob, eve = season.players(3)
    foxes = teams.found_team(database, ada, "Foxes")
    season.dig({(1, ada): 6, (1, bob): 9, (2, eve): 5, (3, eve): 9, (3, bob): 1})
    season.dig({(1, ada): 4, (2, ada): 5, (2, bob): 5})
    with season.saves.failing("INSERT", "holdings"), pytest.raises(NotSavedError):
        season.dig({(1, bob): 50}, cleared={1: 700})
    season.dig({(1, eve): 1}, cleared={1: 700, 2: 50, 9: 1})
    assert holders(season) == {1: (ada, "Foxes"), 2: (eve, None)}

    owls = teams.found_team(database, eve, "Owls")
    teams.join_team(database, ada, owls.id, owls.code)
    season.dig({(4, ada): 1}, cleared={3: 200, 4: 300})
    assert holders(season) == {1: (ada, "Foxes"), 2: (eve, None), 3: (eve, "Owls"), 4: (ada, "Owls")}
    assert ranking(season) == [("Foxes", 700, 1), ("Owls", 500, 2)]
    assert (foxes.colour, owls.colour, list(season.read(territory.colours_of, season.id))) == (0, 1, [0, 1, 0, 2, 2])
    assert season.saves.rows("shares") == 0


def test_only_a_players_first_twenty_districts_of_a_day_count_whatever_teams_they_go_through(season, database):
    ada, noon = season.saves.owner, clock.now() // 86_400 * 86_400 + 43_200
    with mock.patch.object(clock, "now", return_value=noon) as now:
        for name, numbers in (("Foxes", range(1, 16)), ("Owls", range(16, 31))):
            teams.found_team(database, ada, name)
            season.dig({(number, ada): 1 for number in numbers}, cleared=dict.fromkeys(numbers, 10))
        assert season.read(teams.membership_of, ada).districts_left == 0
        assert list(holders(season).values()) == [(ada, "Foxes")] * 15 + [(ada, "Owls")] * 5 + [(ada, None)] * 10
        now.return_value += 43_200
        season.dig({(31, ada): 1}, cleared={31: 10})
        assert season.read(teams.membership_of, ada).districts_left == 19
    assert ranking(season) == [("Foxes", 150, 15), ("Owls", 60, 6)]


def test_a_ban_hides_a_players_districts_and_a_deletion_frees_them(season, database):
    ada, bob = season.players(2)
    foxes = teams.found_team(database, ada, "Foxes")
    season.dig({(1, ada): 1, (2, ada): 9, (2, bob): 1, (3, ada): 9, (3, bob): 1}, cleared={1: 5})
    change_account(database, ada, is_banned=True)
    season.dig({}, cleared={2: 5})
    assert (holders(season), ranking(season)) == ({2: (bob, None)}, [])
    assert season.read(territory.colours_of, season.id) == b""
    change_account(database, ada, is_banned=False)
    assert ranking(season) == [("Foxes", 5, 1)]

    marked = delete_player(database, ada)
    season.dig({(4, ada): 1}, cleared={3: 5, 4: 5})  # Her last move was already being played.
    with pytest.raises(UnknownPlayerError):
        teams.found_team(database, ada, "Owls")
    finish(database, marked)
    assert (holders(season), season.saves.rows("teams")) == ({2: (bob, None), 3: (bob, None)}, 0)
    with pytest.raises(NotFoundError):
        teams.join_team(database, bob, foxes.id, foxes.code)


def test_teams_come_and_go_beside_commits_and_count_their_members(season, database):
    players = season.players(4)
    foxes = teams.found_team(database, season.saves.owner, "Foxes")

    def roam(player):
        for _ in range(5):
            teams.found_team(database, player, "Alone")
            teams.leave_team(database, player)
            teams.join_team(database, player, foxes.id, foxes.code)

    with ThreadPoolExecutor() as threads:
        roaming = threads.map(roam, players)
        for number in range(1, 21):
            season.dig({(number, players[number % 4]): 1}, cleared={number: 1})
        list(roaming)
    holding = {team.id for team in season.read(territory.best_teams, season.id, 100)}
    left = {team.id: team.members for team in teams.search_teams(database, "")}
    assert (len(holders(season)), left) == (20, dict.fromkeys(holding, 0) | {foxes.id: 5})


def test_players_and_teams_are_found_whatever_the_case_of_any_script(database):
    for name in ("Élodie (Иван)", "Elodie Иван"):
        teams.found_team(database, create_player(database, name).id, name)
    for search in (search_players, teams.search_teams):
        for typed in ("éLODIE", "E\N{COMBINING ACUTE ACCENT}l", " (иВАН"):
            assert [each.name for each in search(database, typed)] == ["Élodie (Иван)"]
        assert search(database, ".") == search(database, "_") == []
