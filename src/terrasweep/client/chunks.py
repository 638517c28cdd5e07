"""A client's copy of the chunks that it watches."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field

from terrasweep.grid import ChunkKey
from terrasweep.protocol.codec import Codes, Patch, decode_close


@dataclass
class _Chunk:
    version: int = -1
    codes: Codes | None = None
    inboxes: list[list[Patch]] = field(default_factory=list)
    """For each fetch under way, the patches that have come since it began."""
    latest: int = 0

    def apply(self, patch: Patch) -> None:
        self.latest = max(self.latest, patch.version)
        if self.codes is not None and patch.previous <= self.version < patch.version:
            patch.apply_to(self.codes)
            self.version = patch.version


class WatchedChunks:
    """The codes of the watched chunks. Each is fetched when first looked at, and again only after a missed patch."""

    def __init__(self, fetch: Callable[[ChunkKey], Awaitable[bytes]]) -> None:
        self._fetch = fetch
        self.chunks: dict[ChunkKey, _Chunk] = {}

    def keep(self, keys: Iterable[ChunkKey]) -> None:
        self.chunks = {key: self.chunks.get(key) or _Chunk() for key in keys}

    def forget_cells(self) -> None:
        self.chunks = {key: _Chunk() for key in self.chunks}

    def note_version(self, key: ChunkKey, version: int) -> None:
        if chunk := self.chunks.get(key):
            chunk.latest = max(chunk.latest, version)

    def patch(self, message: bytes) -> None:
        if not any(chunk.codes is not None or chunk.inboxes for chunk in self.chunks.values()):
            return  # A later fetch will have these changes.
        for patch in Patch.all_in(message):
            if chunk := self.chunks.get(patch.chunk):
                chunk.apply(patch)
                for inbox in chunk.inboxes:
                    inbox.append(patch)

    async def codes(self, key: ChunkKey) -> Codes:
        chunk = self.chunks.get(key) or _Chunk()  # Another task may have moved the window meanwhile.
        if chunk.codes is not None and chunk.version >= chunk.latest:
            return chunk.codes
        inbox: list[Patch] = []
        chunk.inboxes.append(inbox)
        try:
            chunk.version, chunk.codes = decode_close(await self._fetch(key))
        finally:
            chunk.inboxes = [other for other in chunk.inboxes if other is not inbox]
        for patch in inbox:
            chunk.apply(patch)
        return chunk.codes
