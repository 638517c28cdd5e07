"""What the routes share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from terrasweep.runtime.recent import RecentReads
from terrasweep.runtime.rooms import Rooms, Visit
from terrasweep.runtime.tiles import TileService
from terrasweep.server.limits import Limiter
from terrasweep.storage.database import Database
from terrasweep.storage.planets import PlanetStore


@dataclass(frozen=True)
class Services:
    database: Database
    planets: PlanetStore
    rooms: Rooms
    tiles: TileService
    recent_reads: RecentReads
    limiter: Limiter


def services_of(scope: Mapping[str, Any]) -> Services:
    """Takes an ASGI scope, or the request or socket around one."""
    services: Services = scope["state"]["services"]
    return services


def visit(scope: Mapping[str, Any]) -> Visit:
    """Of the world that the path names."""
    return services_of(scope).rooms.visit(scope["path_params"]["world"])
