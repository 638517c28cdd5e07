"""The sockets that watch one world, and what each is told of a commit."""

from collections.abc import Collection, Iterable
from typing import Final

from terrasweep.game.rules import PRIVATE, Rules
from terrasweep.grid import Cell, ChunkKey, chunk_at
from terrasweep.protocol.live import Mark
from terrasweep.runtime.ledger import Update
from terrasweep.runtime.nearby import Nearby
from terrasweep.runtime.patches import make_patches
from terrasweep.runtime.slow_mail import SlowMail
from terrasweep.runtime.ticker import Ticker
from terrasweep.runtime.viewer import Viewer

_ANYWHERE: Final = ChunkKey(-1, -1)
"""A planet's marks all go to this chunk, which is off the grid. Its people always watch it, and no watcher can."""


class Audience:
    def __init__(self, rules: Rules = PRIVATE) -> None:
        self._shows_players_to_all = rules.shows_players
        self.places: dict[str, Cell] = {}
        """Where each of a planet's people last played or pointed."""
        self.viewers: set[Viewer] = set()
        self._by_player: dict[str, set[Viewer]] = {}
        self._elsewhere: set[str] = set()
        self._only_here = 0
        self._mail = SlowMail(self.viewers)
        self.nearby = Nearby(self._mail)
        self.ticker = Ticker(self.viewers, self._mail, lambda: self.online)

    @property
    def online(self) -> int:
        """Players, however many sockets each has, and on however many nodes."""
        return self._only_here + len(self._elsewhere)

    @property
    def player_ids(self) -> Collection[str]:
        return self._by_player.keys()

    def is_online(self, player_id: str) -> bool:
        return player_id in self._by_player or player_id in self._elsewhere

    def count_in(self, on_other_nodes: set[str]) -> None:
        self._elsewhere, self._only_here = on_other_nodes, len(self._by_player.keys() - on_other_nodes)

    def join(self, viewer: Viewer) -> None:
        self.viewers.add(viewer)
        if viewer.player_id:
            self._only_here += viewer.player_id not in self._by_player and viewer.player_id not in self._elsewhere
            self._by_player.setdefault(viewer.player_id, set()).add(viewer)
        self.watch(viewer, viewer.chunks)

    def watch(self, viewer: Viewer, chunks: frozenset[ChunkKey]) -> None:
        sees_friends = viewer.player_id and not self._shows_players_to_all
        self.nearby.watch(viewer, chunks | {_ANYWHERE} if sees_friends else chunks)

    def leave(self, viewer: Viewer) -> None:
        self.viewers.remove(viewer)
        self.nearby.watch(viewer, frozenset())
        if viewer.player_id:
            self._by_player[viewer.player_id].remove(viewer)
            if not self._by_player[viewer.player_id]:
                del self._by_player[viewer.player_id]
                self._only_here -= viewer.player_id not in self._elsewhere

    def viewers_of(self, player_id: str) -> Iterable[Viewer]:
        return self._by_player.get(player_id, ())

    def announce(self, update: Update) -> None:
        """Tells a commit to those whom it concerns: cells to their watchers, totals to all, and XP to its players."""
        change, nearby = update.change, self.nearby
        if watched := {chunk: version for chunk, version in update.chunks.items() if chunk in nearby.watchers}:
            nearby.send_patches(make_patches(update.game.board, change.steps, watched, update.tile_versions))
        if update.is_visible:
            nearby.catch_up((viewer, mark) for mark in change.marks for viewer in self.viewers_of(mark.player_id))
        if update.is_visible or update.crews or change.crews.knots:
            self.ticker.announce(update)
        for player_id, standing in change.standings.items():
            for viewer in self.viewers_of(player_id):
                viewer.tell(standing)
        for flood in change.progress.floods:
            for viewer in self.viewers_of(flood.player_id or ""):
                viewer.expect_no_move()  # They are watching it spread.
        if update.crews:
            for viewer in self.viewers:
                viewer.tell_of_crews(update.crews.count)
        self.show_marks(change.marks)

    def show_marks(self, marks: list[Mark]) -> None:
        for mark in marks:
            if self._shows_players_to_all:
                self.nearby.mark(mark, chunk_at(mark.x, mark.y))
            else:
                self.places[mark.player_id] = Cell(mark.x, mark.y)
                self.nearby.mark(mark, _ANYWHERE)

    def drop_all(self) -> None:
        for viewer in self.viewers:
            viewer.dropped.set()

    def close(self) -> None:
        self.nearby.rounds.cancel()
        self.ticker.rounds.cancel()
        self._mail.rounds.cancel()
