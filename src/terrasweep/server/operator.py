"""Follows what is changed in the database from outside a socket: bans, names, teams, deletions and the end of a season.

Between looks it tidies up after deletions.
"""

import asyncio
import logging
from collections.abc import Sequence
from typing import Final

from terrasweep.errors import StorageError
from terrasweep.runtime.recent import KEPT_SECONDS
from terrasweep.server.services import Services
from terrasweep.storage.deletions import Deletion, deletions_after, finish, tidy_some
from terrasweep.storage.players import Account, accounts_changed_after
from terrasweep.storage.seasons import open_season
from terrasweep.storage.teams import last_moderated

_log = logging.getLogger("terrasweep")

_EVERY_SECONDS: Final = 1.0
_WHEN_BEHIND_SECONDS: Final = 0.05
_MOST_CHANGES_AT_ONCE: Final = 500
_NAMES_SETTLE_SECONDS: Final = KEPT_SECONDS + 0.5
"""Viewers hear that names have changed only once no node can answer them with a list from before."""


async def follow_changes(services: Services, revision: int) -> None:
    def look() -> tuple[list[Account | Deletion], str | None, float | None]:
        with services.database.reading() as connection:
            changes: list[Account | Deletion] = [
                *accounts_changed_after(connection, revision, _MOST_CHANGES_AT_ONCE),
                *deletions_after(connection, revision, _MOST_CHANGES_AT_ONCE),
            ]
            changes.sort(key=lambda change: change.revision)
            open_id = open_season(connection, services.planets.mask_sha256)
            return changes[:_MOST_CHANGES_AT_ONCE], open_id, last_moderated(connection)

    is_behind, teams_as_of = False, None
    while True:
        await asyncio.sleep(_WHEN_BEHIND_SECONDS if is_behind else _EVERY_SECONDS)
        playing, is_behind = services.rooms.season_id, False
        try:
            changes, open_id, moderated_at = await asyncio.to_thread(look)
            if playing and playing != open_id:
                _log.info("A season has ended.", extra={"fields": {"world": playing}})
                services.rooms.end_season()
            for change in changes:
                revision = change.revision
                await _follow(services, change)
            if moderated_at != teams_as_of or any(isinstance(each, Account) or each.player_id for each in changes):
                teams_as_of = moderated_at
                asyncio.get_running_loop().call_later(_NAMES_SETTLE_SECONDS, services.announce_names)
            has_more = await asyncio.to_thread(tidy_some, services.database)
            is_behind = has_more or len(changes) == _MOST_CHANGES_AT_ONCE
        except StorageError as error:
            _log.warning("%s", error)


async def carry_out(services: Services, marked: Sequence[Deletion]) -> None:
    """Finishes deletions that this server has just marked, without waiting for its next look."""
    for deletion in marked:
        await _follow(services, deletion)
    try:
        await asyncio.to_thread(finish, services.database, marked)
    except StorageError as error:
        _log.warning("A deletion will be finished later: %s", error)


async def _follow(services: Services, change: Account | Deletion) -> None:
    if isinstance(change, Account):
        _log.info("A player was changed.", extra={"fields": {"player": change.id, "banned": change.is_banned}})
        services.update_player(change.id, None if change.is_banned else change.name)
    elif change.player_id:
        services.update_player(change.player_id, None)
    elif change.world_id:
        await services.rooms.forget(change.world_id)
