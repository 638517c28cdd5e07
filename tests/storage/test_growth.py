"""No request and no chore may cost more as players, planets and games pile up. The cost is SQLite's count of steps."""

from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Engine, event

from harness.aged import PLAYER, TOKEN, write_aged_save
from harness.races import MONDAY
from harness.saves import Saves, commit_flag
from terrasweep.classic.races import daily_ladder
from terrasweep.storage import activity, deletions, players, scores, seasons, teams, territory
from terrasweep.storage.changes import change_after, latest_serials
from terrasweep.storage.races import RaceStore
from terrasweep.storage.records import best_records
from terrasweep.storage.scores import Leaderboard
from terrasweep.storage.sqlite import SqliteDatabase
from tests.storage.community import SETUP, Season, add_game
from tests.storage.races import crowd_the_day, run

SIZES = 3_000, 30_000
EARTH = "earth-1"


def delete(season, mark, which):
    deletions.finish(season.database, mark(season.database, which))


def add_teams(season):
    """Half of the players are in one team, and each other in their own. All have dug, and 40 districts are held."""
    for statement in (
        "INSERT INTO teams SELECT id, name, id, 0, 1, created_at, NULL FROM players",
        "INSERT INTO teams VALUES ('large', 'Large', 'large', 1, 1000, 0, NULL)",
        "INSERT INTO members SELECT id, CASE WHEN rowid % 2 THEN 'large' ELSE id END FROM players",
        f"INSERT INTO shares SELECT '{EARTH}', 100 + rowid, id, 1, 1 FROM players",
        f"INSERT INTO holdings SELECT '{EARTH}', 1 + rowid, player_id, team_id, 9, 0, false FROM members LIMIT 40",
    ):
        season.saves.change(statement)
    return season


WORK = {
    "the open season": lambda season: season.saves.store.current_season(),
    "all seasons": lambda season: season.read(seasons.all_seasons),
    "changed players": lambda season: season.read(players.accounts_changed_after, 0, 500),
    "the latest revision": lambda season: season.read(players.latest_revision),
    "floods": lambda season: season.saves.store.unfinished(),
    "the season's leaders": lambda season: season.read(scores.leaders, Leaderboard(EARTH), 100),
    "today's leaders": lambda season: season.read(scores.leaders, Leaderboard(EARTH, "today"), 100),
    "a country's leaders": lambda season: season.read(scores.leaders, Leaderboard(EARTH, "season", 2), 100),
    "a country's leaders today": lambda season: season.read(scores.leaders, Leaderboard(EARTH, "today", 2), 100),
    "a rank": lambda season: season.read(scores.rank_of, Leaderboard(EARTH), PLAYER),
    "clearings": lambda season: season.read(activity.latest_clearings, EARTH),
    "sightings": lambda season: season.read(activity.latest_sightings, EARTH),
    "classic records": lambda season: best_records(season.database, "ranked", SETUP),
    "a classic win": lambda season: add_game(season.saves, PLAYER, 1),
    "a daily and its result": lambda season: RaceStore(season.database).result(
        run(season.database, PLAYER, 5, MONDAY), PLAYER
    ),
    "today's place": lambda season: RaceStore(season.database).daily(PLAYER),
    "the fastest on a map": lambda season: RaceStore(season.database).fastest([daily_ladder(MONDAY), "empty"]),
    "a shared commit": lambda season: season.pay({(PLAYER, 2): 5000, (season.saves.owner, 3): 1}, cleared=[2]),
    "a crowd's commit": lambda season: season.pay({(f"{n:016x}", 4): 9 for n in range(20, 40)}, cleared=[4]),
    "taking a district": lambda season: season.dig({(1, PLAYER): 5}, cleared={1: 9}),
    "a district's holder": lambda season: season.read(territory.holdings_among, EARTH, [2, 3]),
    "the teams' colours": lambda season: season.read(territory.colours_of, EARTH),
    "the best teams": lambda season: season.read(territory.best_teams, EARTH, 100),
    "a new team": lambda season: teams.found_team(season.database, f"{78:016x}", "Foxes"),
    "joining a large team": lambda season: teams.join_team(season.database, f"{80:016x}", "large", "large"),
    "looking for changed teams": lambda season: season.read(teams.last_moderated),
    "loading a season": lambda season: season.saves.store.load(EARTH),
    "catching up": lambda season: change_after(season.saves.store, EARTH, 0, 0, [PLAYER]),
    "serials": lambda season: latest_serials(season.database, [EARTH]),
    "a new planet and its commit": lambda season: commit_flag(season.saves, season.saves.planet(), "a"),
    "a player's planets": lambda season: season.saves.store.owned_by(PLAYER),
    "a new player": lambda season: season.players(1),
    "a token": lambda season: players.find_player(season.database, TOKEN),
    "a transfer": lambda season: players.claim_transfer(
        season.database, players.start_transfer(season.database, PLAYER).code
    ),
    "a rename": lambda season: players.rename_self(season.database, PLAYER, "Ada"),
    "a ban": lambda season: players.change_account(season.database, f"{7:016x}", is_banned=True),
    "deleting a planet": lambda season: delete(season, deletions.delete_planet, f"{11:032x}"),
    "deleting a player": lambda season: delete(season, deletions.delete_player, f"{13:016x}"),
    "looking for deletions": lambda season: deletions.tidy_some(season.database),
}


@pytest.fixture(scope="module")
def aged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("aged")
    with closing(Saves(SqliteDatabase(folder / "young"))) as young:
        young.store.current_season()
    for size in SIZES:
        write_aged_save(folder / str(size), folder / "young", size)
    with (
        closing(SqliteDatabase(folder / str(SIZES[0]))) as small,
        closing(SqliteDatabase(folder / str(SIZES[1]))) as large,
    ):
        for database in (small, large):
            crowd_the_day(database, MONDAY)
        yield add_teams(Season(Saves(small))), add_teams(Season(Saves(large)))


@contextmanager
def counting_steps():
    steps = []

    def watch(connection):
        connection.connection.set_progress_handler(lambda: steps.append(1), 1)

    event.listen(Engine, "engine_connect", watch)
    try:
        yield steps
    finally:
        event.remove(Engine, "engine_connect", watch)


@pytest.mark.parametrize("work", WORK)
def test_ten_times_the_players_cost_less_than_twice_the_steps(aged, work):
    costs = []
    for season in aged:
        with counting_steps() as steps:
            WORK[work](season)
        costs.append(len(steps))
    assert 0 < costs[1] < 2 * costs[0]
