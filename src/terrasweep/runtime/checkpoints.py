"""Folds a world's journal into its saved chunks. The journal is replayed whenever it opens, so it is kept short."""

import asyncio
from itertools import islice
from typing import Final

from terrasweep.runtime.ledger import Ledger
from terrasweep.storage.journal import Backlog

_DUE_AFTER_COMMITS: Final = 500
_DUE_AFTER_BYTES: Final = 512 << 10
"""An SQLite file never shrinks, so the longest journal counts towards the room that a planet takes."""
_DUE_IN_A_FLOOD_AFTER_BYTES: Final = 2 << 20
_DUE_IN_A_FLOOD_AFTER_BYTES_A_CHUNK: Final = 8 << 10
"""Without these, a flood with a long front would have each of its chunks written many times over."""
_DUE_IN_A_CROWD_AFTER_BYTES_A_CHUNK: Final = 1 << 10
"""A crowd changes a block or two in each of a great many chunks, and a checkpoint writes them whole."""
_CHUNKS_A_TRANSACTION: Final = 64
"""A checkpoint gets one batch for each turn of a flood, and must outrun it."""
_CHUNKS_A_TRANSACTION_IN_A_CROWD: Final = 8
_REST_IN_A_CROWD_SECONDS: Final = 0.1
_CROWD: Final = 100


def is_checkpoint_due(ledger: Ledger, online: int = 0) -> bool:
    backlog, most_bytes, most_commits = ledger.backlog, _DUE_AFTER_BYTES, _DUE_AFTER_COMMITS
    if online >= _CROWD:
        most_bytes = max(most_bytes, _DUE_IN_A_CROWD_AFTER_BYTES_A_CHUNK * len(backlog.chunks))
        most_commits = max(most_commits, len(backlog.chunks))
    if ledger.summary.flooding:
        most_bytes = max(_DUE_IN_A_FLOOD_AFTER_BYTES, _DUE_IN_A_FLOOD_AFTER_BYTES_A_CHUNK * len(backlog.chunks))
    return backlog.commits >= most_commits or backlog.size >= most_bytes


async def checkpoint(ledger: Ledger, online: int = 0) -> None:
    """Saves the changed chunks a few at a time, so that moves go on meanwhile, and then trims the journal."""
    async with ledger.borrow():
        world_id, fence, version = ledger.planet.id, ledger.require_fence(), ledger.summary.version
        backlog, ledger.backlog = ledger.backlog, Backlog(set())
    waiting, is_crowded = iter(backlog.chunks), online >= _CROWD
    try:
        while batch := list(islice(waiting, _CHUNKS_A_TRANSACTION_IN_A_CROWD if is_crowded else _CHUNKS_A_TRANSACTION)):
            await asyncio.sleep(_REST_IN_A_CROWD_SECONDS if is_crowded else 0)
            async with ledger.borrow() as game:
                states = {key: (ledger.tile_versions.of_chunk(key), game.board.chunk_state(key)) for key in batch}
            await asyncio.to_thread(ledger.store.save_chunks, world_id, fence, states)
        await asyncio.to_thread(ledger.store.trim_journal, world_id, fence, version)
    except BaseException:
        ledger.backlog.absorb(backlog)
        raise
