"""What an operator can set. `docs/hosting.md` explains each limit."""

import ipaddress
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Final, Self

from terrasweep.errors import BadInputError

HOST: Final = re.compile(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?", re.ASCII | re.IGNORECASE)
_SIZES: Final = ("message_bytes", "watched_chunks", "planets_mib")


@dataclass(frozen=True)
class Limits:
    moves_a_second: float = 20
    moves_burst: float = 100
    players_an_hour: float = 120
    players_burst: float = 300
    saves_a_minute: float = 30
    saves_burst: float = 500
    planets_a_player: float = 50
    tiles_a_second: float = 250
    tiles_burst: float = 1000
    cells_a_second: float = 200
    cells_burst: float = 1000
    sockets_an_address: float = 500
    messages_a_second: float = 60
    messages_burst: float = 300
    traffic_a_second: float = 600
    traffic_burst: float = 3000
    games_a_minute: float = 600
    games_burst: float = 600
    solving_ms_a_second: float = 200
    solving_ms_burst: float = 10_000
    work_ms_a_second: float = 180
    work_ms_burst: float = 500
    flooding_ms_a_second: float = 20
    flooding_ms_burst: float = 2500
    stored_mib_a_day: float = 250
    stored_mib_burst: float = 500
    planets_mib: int = 128
    message_bytes: int = 4096
    watched_chunks: int = 64

    def lifted(self) -> Self:
        """Returns these limits with no rates or quotas. Sizes stay, and a burst is idle until its rate is set."""
        names = [each.name for each in fields(self) if each.name not in _SIZES and not each.name.endswith("_burst")]
        endless: dict[str, Any] = dict.fromkeys(names, math.inf)
        return replace(self, **endless)

    def changed(self, settings: Iterable[str]) -> Self:
        """Returns these limits with each `name=number` setting applied."""
        names, changes = [each.name for each in fields(self)], dict[str, int]()
        for setting in settings:
            name, _, text = setting.partition("=")
            if name not in names:
                raise BadInputError(f"There is no limit called {name!r}. The limits are {', '.join(names)}.")
            if not (text.isascii() and text.isdecimal() and 1 <= len(text) <= 9 and int(text) > 0):
                raise BadInputError(f"The limit {name} must be a whole number from 1 to 999999999, not {text!r}.")
            if name in changes:
                raise BadInputError(f"Give the limit {name} only once.")
            changes[name] = int(text)
        return replace(self, **changes)


@dataclass(frozen=True)
class ClusterUrls:
    """Where a cluster's PostgreSQL and NATS are. Either may hold a password, so `repr` shows neither."""

    database: str = field(repr=False)
    nats: str = field(repr=False)


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    data_folder: Path
    land_folder: Path | None
    limits: Limits
    trusted_proxies: list[str]
    log_level: str
    cluster: ClusterUrls | None
    public_url: str | None


def read_cluster(database_url: str | None, nats_url: str | None) -> ClusterUrls | None:
    if bool(database_url) != bool(nats_url):
        raise BadInputError("A node of a cluster needs both --database-url and --nats-url.")
    return ClusterUrls(database_url, nats_url) if database_url and nats_url else None


def read_public_url(text: str | None) -> str | None:
    if not text:
        return None
    scheme, _, host = text.removesuffix("/").partition("://")
    if scheme not in ("http", "https") or not HOST.fullmatch(host):
        raise BadInputError("--public-url must be a scheme and a host with no path, such as https://example.org.")
    return f"{scheme}://{host}"


def read_networks(texts: Iterable[str]) -> list[str]:
    try:
        return [str(ipaddress.ip_network(text)) for text in texts]
    except ValueError as error:
        raise BadInputError(f"A trusted proxy must be an IP address or network: {error}.") from error
