"""The players of one planet who are in memory, and what they have earned since the last commit."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from terrasweep.game.player import PlayerState

Earnings = dict[tuple[str, int], float]
"""XP by player and area number."""


class Roster:
    def __init__(self, saved: Mapping[str, PlayerState], newcomer: PlayerState) -> None:
        self._saved = dict(saved)
        self._newcomer = newcomer
        self._playing: dict[str, PlayerState] = {}
        self._replaced: dict[str, PlayerState] = {}
        self._earnings: Earnings = defaultdict(float)

    def __len__(self) -> int:
        return len(self._saved)

    def __getitem__(self, player_id: str) -> PlayerState:
        """Returns the player's state, and marks it to be saved."""
        if player_id not in self._playing:
            self._playing[player_id] = self.saved(player_id).copy()
        return self._playing[player_id]

    def saved(self, player_id: str) -> PlayerState:
        """Returns the player's state as it was last committed. It must not be changed."""
        return self._saved.get(player_id, self._newcomer)

    def absent(self, player_ids: Iterable[str]) -> set[str]:
        return {player_id for player_id in player_ids if player_id not in self._saved}

    def admit(self, player_ids: Iterable[str], saved: Mapping[str, PlayerState]) -> None:
        self._saved.update({player_id: saved.get(player_id, self._newcomer) for player_id in player_ids})

    def forget_all_but(self, kept: Container[str | None]) -> None:
        self._saved = {player_id: state for player_id, state in self._saved.items() if player_id in kept}

    def pay(self, player_id: str, xp: float, area: int) -> None:
        self[player_id].xp += xp
        self._earnings[player_id, area] += xp

    def take_changed(self) -> dict[str, PlayerState]:
        """Returns the states that changed since the last call. They must not be changed."""
        changed = {name: state for name, state in self._playing.items() if state != self.saved(name)}
        self._replaced, self._playing = {name: self.saved(name) for name in changed}, {}
        self._saved.update(changed)
        return changed

    def undo(self) -> None:
        """Takes back the changes that were last taken."""
        self._saved.update(self._replaced)

    def take_earnings(self) -> Earnings:
        earnings, self._earnings = self._earnings, defaultdict(float)
        return earnings
