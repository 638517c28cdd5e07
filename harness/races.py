"""Races on a real server, and a check of their boards that shares no code with our solver."""

import hashlib

import ms_toollib
import numpy as np

from harness.reference.keyed import neighbours_in
from harness.saves import query
from terrasweep.classic.races import plan_daily
from terrasweep.codes import HIDDEN, MAX_NUMBER, WATER
from terrasweep.grid import Cell

MONDAY = 20_451
"""29 December 2025."""

_THEIR_HIDDEN, _THEIR_MINE = 10, 11


def planned(steps):
    return next(filter(None, steps))


def dailies(districts, days):
    """Yields each day's course, from a seed that follows from the day."""
    used = []
    for day in days:
        course = planned(plan_daily(districts, day, hashlib.sha256(str(day).encode()).digest(), used))
        used.append(course.race.place.district)
        yield course


def ms_toollib_clears(course):
    """Whether opening only what ms-toollib proves safe wins the board, with no blast.

    It knows no water, so it is shown water as mines that are already found, and numbers that count them.
    """
    board = course.opened()
    water = board.codes == WATER
    wet = neighbours_in(np.pad(water, 1))[1:-1, 1:-1]
    known = water.copy()
    while not board.is_over:
        shown = np.where(board.codes <= MAX_NUMBER, board.codes + wet, np.where(known, _THEIR_MINE, _THEIR_HIDDEN))
        safe, mines = _proven_by_ms_toollib(shown.tolist())
        if not safe and not mines:
            return False
        for y, x in mines:
            known[y, x] = True
        for y, x in safe:
            board.play("reveal", Cell(x, y))
    return not board.blasts


def _proven_by_ms_toollib(shown):
    """It cannot enumerate a long frontier, so single numbers and pairs go first."""
    for solve in (ms_toollib.solve_direct, ms_toollib.solve_minus):
        *_, safe, mines = solve(*ms_toollib.refresh_matrixs(shown)[:3], shown)
        if safe or mines:
            return safe, mines
    return ms_toollib.solve_enumerate(shown)


def district_of(server, town):
    client = server.client()
    x, y = client.get("/api/worlds/earth/places", params={"q": town}).json()[0]["cell"]
    return client.get("/api/worlds/earth/districts/at", params={"x": x, "y": y}).json()["id"], x, y


def mines_of(server, game):
    """From the server's file."""
    ((layout,),) = query(server.data_dir, "SELECT layout FROM games WHERE id = ?", game["id"])
    bits = np.unpackbits(np.frombuffer(layout, np.uint8), count=game["width"] * game["height"], bitorder="little")
    return bits.reshape(game["height"], game["width"]).astype(bool)


class Racer:
    """A new player, with their game of the daily place or of a district. Or else a `game` that has begun."""

    def __init__(self, server, district=None, client=None, mines=None, game=None):
        self.client = client or server.player()
        route, body = ("/api/races", {"district": district}) if district else ("/api/daily", {})
        self.game = game or self.client.post(route, json=body).raise_for_status().json()
        self.path = f"/api/games/{self.game['id']}"
        self.mines = mines_of(server, self.game) if mines is None else mines

    def move(self, op, x, y):
        self.game = self.client.post(f"{self.path}/moves", json={"op": op, "x": x, "y": y}).raise_for_status().json()
        return self.game

    def look(self):
        self.game = self.client.get(self.path).raise_for_status().json()
        return self.game

    def needs_own_click(self, x, y):
        """Whether no flood can open a safe cell."""
        zeros = (neighbours_in(np.pad(self.mines, 1))[1:-1, 1:-1] == 0) & ~self.mines
        return not (zeros & (np.array(self.game["cells"]) != WATER))[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2].any()

    def hidden(self, *, mined):
        return np.argwhere((np.array(self.game["cells"]) == HIDDEN) & (self.mines == mined))[:, ::-1].tolist()

    def finish(self, blasts=0):
        for cell in self.hidden(mined=True)[:blasts]:
            self.move("reveal", *cell)
        while safe := self.hidden(mined=False):
            self.move("reveal", *safe[0])
        return self

    def result(self, client=None):
        return (client or self.client).get(f"{self.path}/result").raise_for_status().json()
