"""The masks that planets were made on. The database keeps each once, so a save needs no other file."""

import threading
from weakref import WeakValueDictionary

from sqlalchemy import Connection, insert, select

from terrasweep.storage.schema import masks
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, parse_info


class Masks:
    """`current` is the mask for new planets. Any other is in memory only while a planet on it is."""

    def __init__(self, current: MaskFile) -> None:
        self._current_file = current
        self.current = LandMask.from_file(current)
        self.current_sha256 = current.info.sha256
        self._loaded = WeakValueDictionary({self.current_sha256: self.current})
        self._loading = threading.Lock()

    def save_current(self, connection: Connection) -> None:
        if connection.scalar(select(masks.c.sha256).where(masks.c.sha256 == self.current_sha256)) is None:
            file = self._current_file
            connection.execute(
                insert(masks),
                {"sha256": self.current_sha256, "info": file.info_json(), "gzipped": file.gzipped},
            )

    def load(self, connection: Connection, sha256: str) -> LandMask:
        if (land := self._loaded.get(sha256)) is not None:
            return land
        with self._loading:
            if (land := self._loaded.get(sha256)) is None:
                row = connection.execute(select(masks).where(masks.c.sha256 == sha256)).one()
                origin = f"The saved mask {sha256}"
                land = LandMask.from_file(MaskFile(parse_info(row.info, origin), row.gzipped, origin))
                self._loaded[sha256] = land
            return land
