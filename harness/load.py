"""Bots that dig the homeland through `terrasweep.client`, and hold the server to every answer that it gave them."""

import asyncio
import random
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

import numpy as np

from harness.homeland import CELL_XP, CONTINENT, FLAG_XP, Ground
from harness.reference.keyed import neighbours_in
from terrasweep import codes
from terrasweep.client import Answer, ApiError, Client

_VIEWS = [CONTINENT, (0, 0, 256, 512), (256, 0, 256, 256), (200, 200, 100, 100)]
_KINDS = {"mine": 8, "number": 11, "zero": 1}
_CERTAIN = {"mine": ("flagged", FLAG_XP), "number": ("revealed", CELL_XP)}
"""Nobody else plays these cells, so one that was played twice would answer `nothing`, or pay twice."""
_MOST_MOVES = 80_000
_LONGEST_PAUSE_SECONDS = 0.05
_PATIENCE_SECONDS = 60


class Played(NamedTuple):
    kind: str
    cell: tuple[int, int]
    xp_before: int
    answer: Answer

    def shows_in(self, cells):
        code = cells[self.cell[1], self.cell[0]]
        return code == codes.FLAGGED if self.kind == "mine" else code <= codes.MAX_NUMBER or code == codes.CHEST

    @property
    def was_played_once(self):
        outcome = self.answer.result, self.answer.player.xp - self.xp_before
        return outcome == _CERTAIN[self.kind] if self.kind in _CERTAIN else outcome[1] >= 0


class _Bot:
    def __init__(self, client, live, number, ground):
        self.client, self.live, self.view = client, live, _VIEWS[number % len(_VIEWS)]
        self.played, self.is_waiting, self.xp = [], False, 0
        self._chance, self._ground = random.Random(number), ground

    async def land(self):
        self.landing = await self.live.move("reveal", *self._ground.take("zero"))
        self.xp = self.landing.player.xp
        await self.live.view(*self.view)

    async def play(self, moves, stop):
        while len(self.played) < moves and not stop.is_set():
            (kind,) = self._chance.choices(list(_KINDS), _KINDS.values())
            cell = self._ground.take(kind, self._chance.choice((1, 2)))
            self.is_waiting = True
            answer = await self.live.move("flag" if kind == "mine" else "reveal", *cell)
            self.played.append(Played(kind, cell, self.xp, answer))
            self.is_waiting, self.xp = False, answer.player.xp
            with suppress(ApiError):  # The server can go down while a chunk is being fetched.
                await self.live.view(*self.view)
            await asyncio.sleep(self._chance.random() * _LONGEST_PAUSE_SECONDS)

    async def sees(self, cells):
        x, y, w, h = self.view
        return np.array_equal(await self.live.view(*self.view), cells[y : y + h, x : x + w])


class Audit(NamedTuple):
    answered: int
    lost: int
    not_played_once: int
    wrong_totals: int
    """Players' XP and the world's tallies that are not what the answers and the cells add up to."""
    pictures_that_differ: int
    cells_unlike_the_replay: int
    """Over every server's `/cells`."""

    @property
    def is_clean(self):
        return not any(self[1:])


def _replay(ground, bots):
    """The continent's codes after the answered moves, in any order, with every chest opened."""
    is_open, is_flagged = np.zeros((2, *ground.mines.shape), bool)
    for bot in bots:
        is_open[bot.landing.cell.y, bot.landing.cell.x] = True
        for kind, (x, y), *_ in bot.played:
            (is_flagged if kind == "mine" else is_open)[y, x] = True
    while (reached := (neighbours_in(is_open & ground.kinds["zero"]) > 0) & ground.is_land & ~is_open).any():
        is_open |= reached
    _, _, width, height = CONTINENT
    return np.select([is_open, is_flagged], [ground.numbers.astype(int), codes.FLAGGED], codes.HIDDEN)[:height, :width]


class Load:
    def __init__(self, nobodies, bots, ground):
        self._nobodies, self.bots, self._ground = nobodies, bots, ground
        self._stop = asyncio.Event()
        self.tasks = [asyncio.create_task(bot.play(_MOST_MOVES // len(bots), self._stop)) for bot in bots]

    @property
    def played(self):
        return [move for bot in self.bots for move in bot.played]

    async def more_answers(self, count):
        goal = len(self.played) + count
        await self._until(lambda: sum(len(bot.played) for bot in self.bots) >= goal)

    async def each_plays(self, servers):
        """Until every bot on those servers has had a new move answered. One answer may be on its way already."""
        urls = {server.url for server in servers}
        goals = {bot: len(bot.played) + 2 for bot in self.bots if bot.client.url in urls}
        await self._until(lambda: all(len(bot.played) >= goal for bot, goal in goals.items()))

    async def _until(self, condition):
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not condition():
                for task in (await asyncio.wait(self.tasks, timeout=0.01, return_when=asyncio.FIRST_EXCEPTION))[0]:
                    task.result()

    async def audit(self):
        """Stops the bots, once each has its last answer."""
        self._stop.set()
        await asyncio.wait_for(asyncio.gather(*self.tasks), _PATIENCE_SECONDS)
        while (world := await self._nobodies[0].world()).flooding:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        shown, played = [await nobody.cells(*CONTINENT) for nobody in self._nobodies], self.played
        cells, replayed = shown[0], _replay(self._ground, self.bots)
        totals = [((await bot.client.me()).xp, bot.xp) for bot in self.bots] + [
            (world.revealed, ((cells <= codes.MAX_NUMBER) | (cells == codes.CHEST)).sum()),
            (world.flagged, (cells == codes.FLAGGED).sum()),
            (world.flagged, sum(move.kind == "mine" for move in played)),
        ]
        behind, deadline = self.bots, time.monotonic() + _PATIENCE_SECONDS / 4
        # The last patches may still be on their way. Nothing else comes that could mend a wrong picture.
        while (behind := [bot for bot in behind if not await bot.sees(cells)]) and time.monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        return Audit(
            answered=len(played),
            lost=sum(not move.shows_in(cells) for move in played),
            not_played_once=sum(not move.was_played_once for move in played),
            wrong_totals=sum(int(ours != theirs) for ours, theirs in totals),
            pictures_that_differ=len(behind),
            cells_unlike_the_replay=sum(int((each % codes.CHEST != replayed).sum()) for each in shown),
        )


@asynccontextmanager
async def under_load(count, *servers):
    """For a new homeland. The bots take the servers in turn."""
    ground, bots = Ground(), []
    async with AsyncExitStack() as sockets:
        nobodies = [await sockets.enter_async_context(Client(server.url)) for server in servers]
        for number in range(count):
            client = await nobodies[number % len(servers)].new_player(f"Bot {number}")
            bots.append(_Bot(client, await sockets.enter_async_context(client.live()), number, ground))
            await bots[-1].land()
        load = Load(nobodies, bots, ground)
        try:
            yield load
        finally:
            for task in load.tasks:
                task.cancel()
            await asyncio.wait(load.tasks)
