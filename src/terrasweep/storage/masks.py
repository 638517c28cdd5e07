"""Saves and loads the masks and atlases that planets were made on, once each, so that a save needs no other file."""

import threading
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection, insert, select

from terrasweep.storage.schema import atlases, masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, parse_info


class LandKey(NamedTuple):
    mask_sha256: str
    atlas_sha256: str | None


class Masks:
    """The masks in memory. `current` is for new planets, and any other stays only while a planet on it does."""

    def __init__(self, mask: MaskFile, atlas: AtlasFile | None) -> None:
        self.current = LandMask.from_files(mask, atlas)
        self.current_key = LandKey(mask.info.sha256, self.current.atlas.sha256)
        self._rows = {masks: {"sha256": mask.info.sha256, "info": mask.info_json(), "gzipped": mask.gzipped}}
        if atlas and self.current.atlas.sha256:
            self._rows[atlases] = {"sha256": self.current.atlas.sha256, "gzipped": atlas.gzipped}
        self._loaded = WeakValueDictionary[LandKey, LandMask]()
        self._loaded[self.current_key] = self.current
        self._loading = threading.Lock()

    def save_current(self, connection: Connection) -> None:
        for table, row in self._rows.items():
            if connection.scalar(select(table.c.sha256).where(table.c.sha256 == row["sha256"])) is None:
                connection.execute(insert(table), row)

    def load(self, connection: Connection, key: LandKey) -> LandMask:
        if (land := self._loaded.get(key)) is not None:
            return land
        with self._loading:
            if (land := self._loaded.get(key)) is None:
                land = self._loaded[key] = read_land(connection, key)
            return land


def read_land(connection: Connection, key: LandKey) -> LandMask:
    row = connection.execute(select(masks).where(masks.c.sha256 == key.mask_sha256)).one()
    origin, atlas = f"The saved mask {key.mask_sha256}", None
    if key.atlas_sha256:
        gzipped = connection.execute(select(atlases.c.gzipped).where(atlases.c.sha256 == key.atlas_sha256)).scalar_one()
        atlas = AtlasFile(gzipped, f"The saved atlas {key.atlas_sha256}")
    return LandMask.from_files(MaskFile(parse_info(row.info, origin), row.gzipped, origin), atlas)
