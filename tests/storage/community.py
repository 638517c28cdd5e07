"""A season that tests commit to directly, with a plain account of what its leaderboards should say."""

import math
from collections import defaultdict
from unittest import mock

from terrasweep.classic.game import Game
from terrasweep.game.player import PlayerState
from terrasweep.game.shares import TerritoryChanges
from terrasweep.protocol.classic import Setup
from terrasweep.protocol.live import Mark
from terrasweep.runtime import dues
from terrasweep.storage.commits import Commit
from terrasweep.storage.dues import load_dues
from terrasweep.storage.games import GameStore
from terrasweep.storage.players import create_player
from terrasweep.storage.records import save_record
from terrasweep.storage.scores import ALL_COUNTRIES, today

SETUP = Setup(9, 9, 10)


class Season:
    def __init__(self, saves, has_dues=True):
        self.has_dues = has_dues
        self.saves, self.database, self.id = saves, saves.database, saves.store.current_season()
        saved = saves.store.load(self.id)
        game = saved.game
        self._nothing = saved.version, game.board.take_changes(), game.board.progress(), game.areas.counts()
        self.serial = saved.serial
        self.reload_dues()
        self.xp = defaultdict(lambda: defaultdict(float))
        """By day or "season" and country, and then by player."""

    def players(self, count):
        return [create_player(self.database, f"Player {number}").id for number in range(count)]

    def pay(self, earnings, cleared=(), **more):
        """Commits XP by player and country, as a tick would."""
        states = {player_id: PlayerState(xp=xp) for (player_id, _), xp in earnings.items()}
        marks = [Mark(player_id, "", 1, 2, "revealed") for player_id in states]
        commit = Commit(self.serial + 1, *self._nothing, states, None, earnings, list(cleared), marks)
        commit = self.dues.arrange(commit._replace(**more)) if self.has_dues else commit._replace(**more)
        self.saves.store.commit(self.id, 0, commit)
        self.dues.note_saved(commit)
        self.serial += 1
        for (player_id, country), xp in earnings.items():
            for period in ("season", today()):
                for place in (country, ALL_COUNTRIES):
                    self.xp[period, place][player_id] += xp

    def dig(self, shares, cleared=()):
        """Commits cells by district and player, and cleared districts with their people."""
        self.pay({}, territory=TerritoryChanges(shares, dict(cleared)))

    def reload_dues(self):
        """As a new writer does."""
        self.dues = dues.Dues(self.read(load_dues, self.id), may_states_wait=True)

    def settle(self):
        """As a writer does some time after a crowd's commits."""
        with mock.patch.multiple(dues, WAIT_SECONDS=0, _PLAYERS_A_SECOND=math.inf):
            self.reload_dues()
            while self.dues:
                self.pay({})

    def read(self, query, *arguments):
        with self.database.reading() as connection:
            return query(connection, *arguments)


def add_game(saves, player_id, record_ms=None):
    """One that has not begun, or else counts as won in that time."""
    game = Game.new(player_id, "ranked", SETUP)
    GameStore(saves.database).add(game)
    if record_ms is not None:
        saves.change("UPDATE games SET bbbv = 9, scored = true WHERE id = :id", id=game.id)
        game.ms = record_ms
        with saves.database.writing() as connection:
            save_record(connection, game)
    return game.id
