"""Bots that dig the homeland through `terrasweep.client`, and hold the server to every answer that it gave them."""

import asyncio
import random
import time
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

import numpy as np

from terrasweep import codes
from terrasweep.client import Answer, ApiError, Client
from tests.support.homeland import CELL_XP, CONTINENT, FLAG_XP, Ground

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
        self.xp = (await self.live.move("reveal", *self._ground.take("zero"))).player.xp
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


class Load:
    def __init__(self, nobody, bots):
        self._nobody, self.bots = nobody, bots
        self._stop = asyncio.Event()
        self.tasks = [asyncio.create_task(bot.play(_MOST_MOVES // len(bots), self._stop)) for bot in bots]

    @property
    def played(self):
        return [move for bot in self.bots for move in bot.played]

    async def more_answers(self, count):
        goal = len(self.played) + count
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while sum(len(bot.played) for bot in self.bots) < goal:
                for task in (await asyncio.wait(self.tasks, timeout=0.01, return_when=asyncio.FIRST_EXCEPTION))[0]:
                    task.result()

    async def audit(self):
        """Stops the bots, once each has its last answer."""
        self._stop.set()
        await asyncio.wait_for(asyncio.gather(*self.tasks), _PATIENCE_SECONDS)
        cells, world, played = await self._nobody.cells(*CONTINENT), await self._nobody.world(), self.played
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
        )


@asynccontextmanager
async def under_load(server, count):
    """For a new `homeland_server`."""
    ground, bots = Ground(), []
    async with Client(server.url) as nobody, AsyncExitStack() as sockets:
        for number in range(count):
            client = await nobody.new_player(f"Bot {number}")
            bots.append(_Bot(client, await sockets.enter_async_context(client.live()), number, ground))
            await bots[-1].land()
        load = Load(nobody, bots)
        try:
            yield load
        finally:
            for task in load.tasks:
                task.cancel()
            await asyncio.wait(load.tasks)
