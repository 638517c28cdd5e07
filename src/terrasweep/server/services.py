"""What the routes share."""

from collections import OrderedDict
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, Final

from terrasweep.runtime.classic import ClassicGames
from terrasweep.runtime.races import Races
from terrasweep.runtime.recent import RecentReads
from terrasweep.runtime.room import Room
from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.tiles import TileService
from terrasweep.server.limits import SLOW_READ, Limiter, address_of
from terrasweep.storage.database import Database
from terrasweep.storage.planets import PlanetStore
from terrasweep.world.geography import Geography

_MOST_NEWLY_BANNED: Final = 10_000


@dataclass(frozen=True)
class Services:
    database: Database
    planets: PlanetStore
    rooms: Rooms
    games: ClassicGames
    races: Races
    tiles: TileService
    recent_reads: RecentReads
    limiter: Limiter
    geography: Geography
    newly_banned: OrderedDict[str, None] = field(default_factory=OrderedDict)
    """The latest players to be banned or deleted, for a socket that was let in just before."""

    def update_player(self, player_id: str, name: str | None) -> None:
        """Tells open worlds of a player's new name, or with None that they are banned or deleted."""
        self.newly_banned.pop(player_id, None)
        if name is None:
            self.newly_banned[player_id] = None
        if len(self.newly_banned) > _MOST_NEWLY_BANNED:
            self.newly_banned.popitem(last=False)
        for room in self.rooms.open():
            room.update_player(player_id, name)

    def announce_names(self) -> None:
        for room in self.rooms.open():
            room.announce_names()


def services_of(scope: Mapping[str, Any]) -> Services:
    """Finds the services in an ASGI scope, or in the request or socket around one."""
    services: Services = scope["state"]["services"]
    return services


def charge_read(scope: Mapping[str, Any], chunks: int = SLOW_READ) -> None:
    """Counts a read against the asker's address, and refuses it past the limit."""
    services_of(scope).limiter.cells.spend(address_of(scope), chunks)


def open_world(scope: Mapping[str, Any]) -> AbstractAsyncContextManager[Room]:
    """Opens the world that the path names, to read it."""
    return services_of(scope).rooms.visit(scope["path_params"]["world"], lambda: charge_read(scope))
