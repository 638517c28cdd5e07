"""Reads a world's saved cells. A commit adds changed blocks to a journal, which checkpoints fold into chunks."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, select

from terrasweep.grid import ChunkKey
from terrasweep.storage import blobs
from terrasweep.storage.schema import chunks, journal
from terrasweep.world.state import Blocks


@dataclass
class Backlog:
    """What is in the journal and in no checkpoint."""

    chunks: set[ChunkKey]
    commits: int = 0
    size: int = 0

    def add(self, blocks: Blocks, changed: Collection[ChunkKey]) -> None:
        self.chunks.update(changed)
        self.commits += 1
        self.size += len(blocks.keys) * blobs.BYTES_A_BLOCK

    def absorb(self, other: "Backlog") -> None:
        self.chunks |= other.chunks
        self.commits += other.commits
        self.size += other.size


class Step(NamedTuple):
    """Blocks as they were at a version of their world."""

    version: int
    blocks: Blocks


class SavedChunk(NamedTuple):
    key: ChunkKey
    version: int
    blob: bytes


def chunks_after(connection: Connection, world_id: str, version: int) -> list[SavedChunk]:
    rows = connection.execute(select(chunks).where(chunks.c.world_id == world_id, chunks.c.version > version))
    return [SavedChunk(ChunkKey(row.x, row.y), row.version, row.state) for row in rows]


def journal_after(connection: Connection, world_id: str, version: int) -> list[Step]:
    entries = select(journal).where(journal.c.world_id == world_id, journal.c.version > version)
    in_order = connection.execute(entries.order_by(journal.c.version))
    return [Step(entry.version, blobs.unpack_blocks(entry.blocks)) for entry in in_order]
