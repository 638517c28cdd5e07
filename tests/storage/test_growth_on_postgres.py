"""PostgreSQL plans by statistics, which know nothing of a young database or a new season."""

from contextlib import closing

import pytest
from sqlalchemy import text

from harness.saves import Saves
from terrasweep.protocol.worlds import Rank
from terrasweep.storage.postgres import PostgresDatabase
from terrasweep.storage.scores import Leaderboard, add_scores, leaders, rank_of

PLAYERS = 3000
ROWS_READ = text("SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'scores'")


@pytest.mark.parametrize("knows_a_past_season", [False, True])
def test_no_gain_or_read_goes_through_a_whole_leaderboard(postgres, knows_a_past_season):
    with closing(Saves(PostgresDatabase(postgres.new_database()))) as saves:
        bots = "SELECT n, 'Bot', n, 0 FROM generate_series(1, :n) n"
        saves.change(f"INSERT INTO players (id, name, created_at, revision) {bots}", n=PLAYERS)
        earnings = {(str(player), 1): player for player in range(1, PLAYERS + 1)}
        past, season = saves.planet(), saves.planet()
        with saves.database.writing() as connection:
            if knows_a_past_season:
                add_scores(connection, past, earnings)
                connection.execute(text("ANALYZE scores"))
            add_scores(connection, season, earnings)
            before = connection.scalar(ROWS_READ)
            add_scores(connection, season, {("100", 1): 1})
            for board in (Leaderboard(season), Leaderboard(season, "today")):
                assert rank_of(connection, board, "100") == Rank(PLAYERS - 100, 101, PLAYERS)
                assert [leader.xp for leader in leaders(connection, board, 2)] == [PLAYERS, PLAYERS - 1]
            assert connection.scalar(ROWS_READ) - before < 100
