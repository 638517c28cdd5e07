"""Follows what is changed in the database from outside a socket: bans, names, and the end of a season."""

import asyncio
import logging
from typing import Final

from terrasweep.errors import StorageError
from terrasweep.server.services import Services
from terrasweep.storage.players import Account, accounts_changed_after
from terrasweep.storage.seasons import open_season

_log = logging.getLogger("terrasweep")

_EVERY_SECONDS: Final = 1.0


async def follow_changes(services: Services, revision: int) -> None:
    def look() -> tuple[list[Account], str | None]:
        with services.database.reading() as connection:
            return accounts_changed_after(connection, revision), open_season(connection, services.planets.mask_sha256)

    while True:
        await asyncio.sleep(_EVERY_SECONDS)
        playing = services.rooms.season_id
        try:
            accounts, open_id = await asyncio.to_thread(look)
        except StorageError as error:
            _log.warning("%s", error)
            continue
        for account in accounts:
            revision = max(revision, account.revision)
            _log.info("A player was changed.", extra={"fields": {"player": account.id, "banned": account.is_banned}})
            (services.newly_banned.add if account.is_banned else services.newly_banned.discard)(account.id)
            for room in services.rooms.open():
                room.update_player(account.id, None if account.is_banned else account.name)
        if playing and playing != open_id:
            _log.info("A season has ended.", extra={"fields": {"world": playing}})
            services.rooms.end_season()
