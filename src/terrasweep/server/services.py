"""What the routes share."""

from dataclasses import dataclass

from starlette.requests import HTTPConnection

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


def services_of(connection: HTTPConnection) -> Services:
    services: Services = connection.scope["state"]["services"]
    return services
