import asyncio
import re
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import msgspec
import numpy as np
import pytest

from harness.commands import output_of
from harness.homeland import FLAG_XP, SEA, homeland_server, start_season
from harness.server import Planet, Server
from terrasweep import TerrasweepError, codes
from terrasweep import client as package
from terrasweep.client import Answer, ApiError, Client, CountryRow, Leader, Live, Standing, Summary
from terrasweep.storage.masks import Masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.maskfile import MaskFile, earth_folder

DOCS = (Path(__file__).parents[2] / "docs" / "api.md").read_text()


def run(server, story):
    """`story` takes a client that is nobody, and a new player."""

    async def with_clients():
        async with asyncio.timeout(120), Client(f"{server.url}/") as nobody:
            await story(nobody, await nobody.new_player("Ada"))

    asyncio.run(with_clients())


@asynccontextmanager
async def refused(status):
    with pytest.raises(ApiError) as refusal:
        yield refusal
    assert (refusal.value.status, str(refusal.value)[-1]) == (status, ".")


def test_every_public_name_is_in_the_docs():
    methods = [name for kind in (Client, Live) for name in vars(kind) if not name.startswith("_")]
    section = DOCS.partition("### The client")[2].partition("## HTTP")[0]
    assert [name for name in (*package.__all__, *methods) if not re.search(rf"[`.]{name}\b", section)] == []
    assert issubclass(ApiError, TerrasweepError)


def test_a_client_invites_joins_leaves_and_removes(homeland):
    async def story(nobody, ada):
        world, bob = (await ada.new_world()).id, await nobody.new_player("Bob")
        code = (await ada.invite(world)).code
        assert (await bob.join(world, code)).id == world
        async with bob.live(world) as socket:
            assert (await socket.move("flag", 5, 5)).result == "flagged"
            _, guest = await ada.people(world)
            assert (guest.name, guest.is_online, guest.cell) == ("Bob", True, (5, 5))
            await ada.remove_guest(world, guest.id)
            async with refused(403):
                await socket.move("flag", 5, 5)
        await bob.join(world, code := (await ada.invite(world)).code)
        await bob.leave(world)
        await ada.withdraw_invitation(world)
        async with refused(403):
            await bob.join(world, code)
        assert len(await ada.people(world)) == 1

    run(homeland, story)


def test_a_client_plays_and_reads_its_own_planet_as_http_does(homeland):
    async def story(nobody, ada):
        made = await ada.new_world(seed=7, density=0.3)
        assert (type(made), made.seed, made.density) == (Summary, 7, 0.3)
        answer = await ada.move("reveal", np.int64(5), np.int64(9), world=made.id, move_id="first")
        assert (type(answer), type(answer.player), answer.result) == (Answer, Standing, "revealed")
        assert await ada.move("flag", 99, 99, world=made.id, move_id="first") == answer
        plain = Planet(homeland.client(), made.id)
        assert msgspec.to_builtins(await nobody.world(made.id)) == plain.summary()
        assert np.array_equal(await nobody.cells(1020, 2, 30, 20, world=made.id), plain.cells(1020, 2, 30, 20))
        countries = await nobody.countries(made.id)
        assert (type(countries[0]), msgspec.to_builtins(countries)) == (CountryRow, list(plain.countries().values()))
        async with Client(homeland.url, ada.token) as later:
            assert await later.me(made.id) == answer.player

    run(homeland, story)


def test_a_client_is_on_earth_unless_it_says_otherwise(homeland, ground):
    async def story(nobody, ada):
        x, y = ground.take("mine", 2)
        assert (await ada.move("flag", x, y)).player == await ada.me()
        assert ((await nobody.world()).id, (await nobody.cells(x, y, 1, 1)).item()) == ("earth", codes.FLAGGED)
        assert (await nobody.countries())[0].expected_safe_cells > 0
        leaders = await nobody.leaders("earth-1", period="today", country="C2")
        assert (type(leaders[0]), min(leader.xp for leader in leaders) <= FLAG_XP) == (Leader, True)
        assert await nobody.leaders(country="C42") == []

    run(homeland, story)


def test_refusals_come_as_errors_with_their_status_and_leave_the_socket_open(homeland):
    async def story(nobody, ada):
        async with refused(401):
            await nobody.me()
        async with refused(400):
            await nobody.new_player("")
        async with refused(404):
            await nobody.world("no/such?world")
        async with refused(404), ada.live("unknown"):
            pass
        async with nobody.live() as watching, refused(401):
            assert watching.player is None
            await watching.move("flag", *SEA)
        async with ada.live((await ada.new_world(seed=7)).id) as planet:
            async with refused(400):
                await planet.move("flag", -1, 0)
            assert (await planet.move("drop", 9, 9)).result == "revealed"
            async with refused(409) as cooling:
                await planet.move("drop", 99, 99)
            assert 1 <= cooling.value.retry_after <= 45
        async with refused(None):
            await planet.move("flag", *SEA)

    run(homeland, story)


def test_a_live_view_wraps_and_follows_changes_with_no_further_request(homeland):
    async def story(nobody, ada):
        world, window = (await ada.new_world(seed=7)).id, (1000, 240, 60, 30)
        async with ada.live(world) as planet:
            await planet.watch(*window)
            before = await planet.view(*window)
            await nobody.__aexit__()  # Any request would now fail.
            answer = await planet.move("reveal", 10, 255)
            after = await planet.view(*window)
            assert (planet.player, planet.world.revealed > 0) == (answer.player, True)
        assert (before[15, 34], after[15, 34]) == (codes.HIDDEN, 0)
        assert np.array_equal(after, Planet(homeland.client(), world).cells(*window))

    run(homeland, story)


def test_two_live_views_at_once_each_get_their_own_window(homeland):
    async def story(_nobody, ada):
        world, windows = (await ada.new_world(seed=7)).id, [(0, 0, 30, 30), (500, 250, 30, 30)]
        async with ada.live(world) as planet:
            await planet.move("reveal", 10, 10)
            views = await asyncio.gather(*(planet.view(*window) for window in windows))
        assert views[0][10, 10] == 0
        assert np.array_equal(views[1], await ada.cells(*windows[1], world=world))

    run(homeland, story)


def test_a_banned_players_socket_gives_up_and_a_stopped_server_has_no_status(tmp_path):
    async def story(nobody, ada):
        async def play_on(earth):
            while True:
                await earth.move("flag", *SEA)
                await asyncio.sleep(0.05)

        async with ada.live() as earth, refused(403):
            player_id = output_of("players", "--data-dir", server.data_dir).split()[0]
            output_of("ban", player_id, "--data-dir", server.data_dir)
            await play_on(earth)
        await asyncio.to_thread(server.stop)
        async with refused(None):
            await nobody.world()
        async with refused(None), nobody.live():
            pass

    with homeland_server(tmp_path) as server:
        run(server, story)


def test_a_live_view_goes_back_with_the_server_to_a_restored_backup(tmp_path):
    async def story(nobody, ada):
        async with ada.live() as earth:
            await earth.move("reveal", 100, 100)
            output_of("backup", "--data-dir", server.data_dir, tmp_path / "backup")
            await earth.move("drop", 200, 200)
            await earth.view(0, 0, 256, 256)
            await asyncio.to_thread(server.stop)
            output_of("restore", "--data-dir", server.data_dir, tmp_path / "backup")
            await asyncio.to_thread(server.start)
            assert (await earth.move("drop", 50, 200)).result == "revealed"
            assert np.array_equal(await earth.view(0, 0, 256, 256), await nobody.cells(0, 0, 256, 256))

    with homeland_server(tmp_path) as server:
        run(server, story)


def test_the_bot_in_the_docs_has_twenty_lines_and_plays_earth_unhurt_within_the_limits(tmp_path):
    (bot,) = (code for code in re.findall(r"```python\n(.*?)```", DOCS, re.DOTALL) if "terrasweep.client" in code)
    assert len(bot.splitlines()) <= 20
    bot = bot.replace("main(sys.argv[1])", "main(sys.argv[1], side=16)")  # Its whole plot takes twenty seconds.
    start_season(tmp_path, Masks(MaskFile.read(earth_folder()), AtlasFile.read(earth_folder())))
    with Server(tmp_path, limited=True) as server:
        done = subprocess.run([sys.executable, "-c", bot, server.url], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        earth = Planet(server.client(), "earth")
        (leader,) = earth.client.get(f"{earth.path}/leaderboard").json()
        assert (leader["name"], done.stdout) == ("Bot", f"{leader['xp']} XP\n")
        assert earth.summary()["flagged"] > earth.summary()["exploded"] == 0
