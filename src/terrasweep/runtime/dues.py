"""Decides when a season writes each player's rows: their state, their scores and their shares of districts.

Those rows cost more than all the rest of a move. So in a crowd they wait, and many moves share one write.
"""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from itertools import islice
from typing import Final

from terrasweep import clock
from terrasweep.game.player import PlayerState
from terrasweep.game.roster import Earnings
from terrasweep.game.shares import TerritoryChanges
from terrasweep.storage.commits import Commit
from terrasweep.storage.dues import Due, DuesEntry, states_in

WAIT_SECONDS: Final = 10
_MOST_SETTLED_AT_ONCE: Final = 8
"""A commit with no more players than this writes their rows itself."""
_OLDEST_A_COMMIT: Final = 32
_PLAYERS_A_SECOND: Final = 100
_LONGEST_ROUND_SECONDS: Final = 30
"""A crowd of over 1,000 waits longer than `WAIT_SECONDS`, up to this, and so costs no more."""


class Dues:
    """A writer's copy of the dues that are saved."""

    def __init__(self, owed: dict[str, Due], *, may_states_wait: bool) -> None:
        self._owed = owed
        self._may_states_wait = may_states_wait
        self.is_urgent = False
        """Whether none may wait, as the season is over and its players ask for their final ranks."""
        self._rests_until = 0.0
        self._most_owed = 0
        """How many were owed at once, since none were. The pace holds while the last of a crowd are settled."""

    def __bool__(self) -> bool:
        return bool(self._owed)

    @property
    def is_overdue(self) -> bool:
        """One from the future was saved before the clock was set back."""
        if (oldest := next(iter(self._owed.values()), None)) is None:
            return False
        has_waited = abs(clock.now() - oldest.since) >= WAIT_SECONDS
        return self.is_urgent or (has_waited and time.monotonic() >= self._rests_until)

    def states_of(self, player_ids: Collection[str]) -> dict[str, PlayerState]:
        return states_in(self._owed, player_ids)

    def arrange(self, commit: Commit) -> Commit:
        """Moves the rows that can wait into a commit's dues, and adds those that cannot wait any longer."""
        added = _dues_in(commit)
        if len(added) <= _MOST_SETTLED_AT_ONCE and not self._owed:
            return commit
        settled: dict[str, Due] = {}
        for player_id in self._choose(commit, added):
            due = settled[player_id] = Due(commit.serial, 0)
            for part in filter(None, (self._owed.get(player_id), added.pop(player_id, None))):
                due.add(part)
        waiting = (due.serial for player_id, due in self._owed.items() if player_id not in settled)
        entry = DuesEntry(list(settled), added, next(waiting, commit.serial if added else commit.serial + 1))
        states = {player_id: due.state for player_id, due in settled.items() if due.state}
        return commit._replace(
            players=states if self._may_states_wait else {**states, **commit.players},
            earnings=_earnings_in(settled),
            territory=_with_shares_in(settled, commit.territory),
            dues=entry,
        )

    def note_saved(self, commit: Commit) -> None:
        if commit.dues:
            commit.dues.apply_to(self._owed)
            self._most_owed = self._most_owed if self._owed else 0

    def _choose(self, commit: Commit, added: Mapping[str, Due]) -> set[str]:
        """A commit that clears a place picks its leader from the rows, so all who played there are settled."""
        chosen = set(added if len(added) <= _MOST_SETTLED_AT_ONCE else ())
        if self.is_overdue:
            chosen.update(islice(self._owed, _OLDEST_A_COMMIT))
            self._most_owed = max(self._most_owed, len(self._owed))
            a_second = max(_PLAYERS_A_SECOND, self._most_owed / _LONGEST_ROUND_SECONDS)
            self._rests_until = time.monotonic() + _OLDEST_A_COMMIT / a_second
        for dues in (self._owed, added):
            for country in commit.cleared:
                chosen.update(player_id for player_id, due in dues.items() if country in due.xp)
            for district in commit.territory.cleared:
                chosen.update(player_id for player_id, due in dues.items() if district in due.shares)
        return chosen


def _dues_in(commit: Commit) -> dict[str, Due]:
    serial, now = commit.serial, clock.now()
    dues = defaultdict(lambda: Due(serial, now), {name: Due(serial, now, it) for name, it in commit.players.items()})
    for (player_id, country), xp in commit.earnings.items():
        dues[player_id].xp[country] = xp
    for (district, player_id), cells in commit.territory.shares.items():
        dues[player_id].shares[district] = cells, serial
    return dues


def _earnings_in(dues: Mapping[str, Due]) -> Earnings:
    return {(player_id, country): xp for player_id, due in dues.items() for country, xp in due.xp.items()}


def _with_shares_in(dues: Mapping[str, Due], territory: TerritoryChanges) -> TerritoryChanges:
    shares = {(number, player_id): share for player_id, due in dues.items() for number, share in due.shares.items()}
    return territory._replace(
        shares={whose: cells for whose, (cells, _) in shares.items()},
        began={whose: serial for whose, (_, serial) in shares.items()},
    )
