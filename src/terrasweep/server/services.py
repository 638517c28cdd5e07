"""What the routes share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from terrasweep.runtime.classic import ClassicGames
from terrasweep.runtime.recent import RecentReads
from terrasweep.runtime.rooms import Rooms, Visit
from terrasweep.runtime.tiles import TileService
from terrasweep.server.limits import SLOW_READ, Limiter, address_of
from terrasweep.storage.database import Database
from terrasweep.storage.planets import PlanetStore


@dataclass(frozen=True)
class Services:
    database: Database
    planets: PlanetStore
    rooms: Rooms
    games: ClassicGames
    tiles: TileService
    recent_reads: RecentReads
    limiter: Limiter
    newly_banned: set[str] = field(default_factory=set)
    """For a socket that was let in just before its ban."""


def services_of(scope: Mapping[str, Any]) -> Services:
    """Takes an ASGI scope, or the request or socket around one."""
    services: Services = scope["state"]["services"]
    return services


def visit(scope: Mapping[str, Any], *, is_read: bool = True) -> Visit:
    """Of the world that the path names."""
    services = services_of(scope)
    return services.rooms.visit(
        scope["path_params"]["world"],
        lambda: services.limiter.cells.spend(address_of(scope), SLOW_READ),
        is_read=is_read,
    )
