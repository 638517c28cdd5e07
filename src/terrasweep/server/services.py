"""What the routes share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from terrasweep.runtime.rooms import Rooms
from terrasweep.runtime.tiles import TileService
from terrasweep.storage.database import Database
from terrasweep.storage.planets import PlanetStore


@dataclass(frozen=True)
class Services:
    database: Database
    planets: PlanetStore
    rooms: Rooms
    tiles: TileService


def services_of(scope: Mapping[str, Any]) -> Services:
    """Takes an ASGI scope, or the request or socket around one."""
    services: Services = scope["state"]["services"]
    return services
