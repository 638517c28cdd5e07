"""Tells all of a world's viewers how it stands, in messages of a bounded size."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Final

from terrasweep.grid import Cell, ChunkKey
from terrasweep.protocol.crews import CrewReport, DistrictKnots
from terrasweep.protocol.districts import ClearedDistrict
from terrasweep.protocol.live import Tick, as_text
from terrasweep.protocol.worlds import CountryRow, Summary
from terrasweep.runtime.ledger import Update
from terrasweep.runtime.rounds import Rounds
from terrasweep.runtime.slow_mail import SlowMail
from terrasweep.runtime.viewer import Viewer

_MOST_VIEWERS_TOLD_AT_ONCE: Final = 16
_POSTS_A_SECOND: Final = 400
_REST_SECONDS: Final = 0.1
_MOST_CHANGED: Final = 256
_MOST_AREAS: Final = 16
"""How many go in one tick to a crowd. The others wait their turn, unless they were cleared."""


class Ticker:
    def __init__(self, viewers: Collection[Viewer], mail: SlowMail, online: Callable[[], int]) -> None:
        self._viewers = viewers
        self._mail = mail
        self._online = online
        self._summary: Summary | None = None
        self._changed: set[ChunkKey] = set()
        self._areas: dict[str, CountryRow] = {}
        self._districts: list[ClearedDistrict] = []
        self._crews: CrewReport | None = None
        self._knots: dict[int, list[Cell]] = {}
        self._names_changed = False
        self.rounds = Rounds(self._round, _POSTS_A_SECOND, _REST_SECONDS)

    def announce(self, update: Update) -> None:
        if not self._viewers and not self.rounds.is_running:
            return
        self._summary = update.summary
        self._changed.update(update.chunks)
        self._areas.update({row.id: row for row in update.areas})
        self._districts += update.districts
        self._crews = update.crews or self._crews
        self._knots.update(update.change.crews.knots)
        if len(self._viewers) > _MOST_VIEWERS_TOLD_AT_ONCE or self.rounds.is_running:
            self.rounds.ask()
        else:
            for _ in self._tell(len(self._areas)):
                pass

    def announce_soon(self, summary: Summary) -> None:
        """Sends a tick in the next round, as when the number online has changed."""
        self._summary = summary
        self.rounds.ask()

    def announce_names(self, summary: Summary) -> None:
        self._names_changed = True
        self.announce_soon(summary)

    def _round(self) -> Iterator[None]:
        yield from self._tell(_MOST_AREAS)
        if self._areas:
            self.rounds.ask()

    def _tell(self, most_areas: int) -> Iterator[None]:
        assert self._summary is not None
        changed, self._changed, level = self._changed, set(), 0
        while len(changed) > _MOST_CHANGED:
            changed, level = {ChunkKey(x >> 1, y >> 1) for x, y in changed}, level + 1
        due = [*islice(self._areas, most_areas), *(row.id for row in self._areas.values() if row.cleared)]
        rows = [self._areas.pop(area) for area in dict.fromkeys(due)]
        news = self._names_changed, self._districts, self._crews, list(map(DistrictKnots._make, self._knots.items()))
        self._names_changed, self._districts, self._crews, self._knots = False, [], None, {}
        text = as_text(Tick(self._summary, sorted(changed), level, rows, self._online(), *news))
        for viewer in list(self._viewers):
            self._mail.post(viewer, text)
            yield
