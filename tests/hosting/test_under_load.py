"""The server is killed, stopped and backed up while bots play."""

import asyncio

import numpy as np
import pytest

from harness.commands import output_of
from harness.homeland import CELL_XP, FLAG_XP, WHOLE, homeland_server
from harness.kills import kill_under_load
from harness.load import under_load
from harness.saves import query
from harness.server import Planet, Server, wait_until
from terrasweep import codes
from terrasweep.storage.sqlite import FILE_NAME


def assert_clean(audit, least_answered):
    assert audit.is_clean, audit
    assert audit.answered >= least_answered


def test_kills_lose_no_answered_move_play_none_twice_and_leave_every_picture_right(tmp_path):
    audit, cut_off = kill_under_load(tmp_path, kills=3, bots=20, moves_between=150)
    assert_clean(audit, 600)
    assert cut_off > 0


def test_sigterm_stops_cleanly_and_the_bots_go_on_after_the_next_start(tmp_path):
    async def story(server):
        async with under_load(20, server) as load:
            await load.more_answers(150)
            await asyncio.to_thread(server.stop)
            assert (server.process.returncode, server.errors()) == (0, "")
            assert not (server.data_dir / f"{FILE_NAME}-wal").exists()
            await asyncio.to_thread(server.start)
            await load.more_answers(50)
            return await load.audit()

    with homeland_server(tmp_path) as server:
        assert_clean(asyncio.run(story(server)), 200)


def test_a_backup_taken_under_load_restores_to_a_consistent_planet(tmp_path, ground):
    backup, restored = tmp_path / "backup", tmp_path / "restored"

    async def story(server):
        async with under_load(20, server) as load:
            await load.more_answers(700)
            before = load.played
            await asyncio.to_thread(output_of, "backup", "--data-dir", server.data_dir, backup)
            await load.more_answers(100)
            assert_clean(await load.audit(), 800)
            return before, load.bots

    with homeland_server(tmp_path) as server:
        answered_before, bots = asyncio.run(story(server))
    output_of("restore", "--data-dir", restored, backup)
    with Server(restored, *server.arguments) as again:
        earth = Planet(again.client(), "earth")
        cells, summary, countries = earth.cells(*WHOLE), earth.settled(), earth.countries()
        is_open, is_flagged = (cells <= codes.MAX_NUMBER) | (cells == codes.CHEST), cells == codes.FLAGGED
        assert all(move.shows_in(cells) for move in answered_before)
        assert not all(move.shows_in(cells) for bot in bots for move in bot.played)
        assert (summary["revealed"], summary["flagged"]) == (is_open.sum(), is_flagged.sum())
        assert [countries[name]["revealed"] for name in ("C1", "C2")] == np.bincount(ground.countries[is_open])[
            1:
        ].tolist()
        assert ground.mines[is_flagged].all()
        assert np.array_equal(cells[is_open] % codes.CHEST, ground.numbers[is_open])
        for bot in bots:
            earth.client.headers["Authorization"] = f"Bearer {bot.client.token}"
            assert_xp_is_that_of_the_moves_on_the_map(earth.me()["xp"], bot.played, cells)
        wait_until(lambda: not query(restored, "SELECT 1 FROM dues"), 30)
    scores = dict(query(restored, "SELECT player_id, sum(xp) FROM scores WHERE country >= 0 GROUP BY 1"))
    assert scores == pytest.approx(dict(query(restored, "SELECT player_id, xp FROM player_states")))
    assert len(scores) == len(bots)


def assert_xp_is_that_of_the_moves_on_the_map(xp, played, cells):
    assert xp in {played[0].xp_before, *(move.answer.player.xp for move in played)}
    for move in played:
        if move.answer.player.xp - move.xp_before in (CELL_XP, FLAG_XP) and move.kind != "zero":
            assert move.shows_in(cells) == (move.answer.player.xp <= xp)
