"""Saves and loads the masks, atlases and districts of planets, once each, so that a save needs no other file."""

import threading
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakValueDictionary

from sqlalchemy import Connection, insert, select

from terrasweep.errors import DamagedError
from terrasweep.storage.schema import atlases, district_maps, masks
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.districts import DistrictMap
from terrasweep.world.land import LandMask
from terrasweep.world.maskfile import MaskFile, parse_info


class LandKey(NamedTuple):
    mask_sha256: str
    atlas_sha256: str | None


class Masks:
    """The masks in memory. `current` is for new planets, and any other stays only while a planet on it does."""

    def __init__(self, mask: MaskFile, atlas: AtlasFile | None, districts: DistrictFile | None = None) -> None:
        self.current = LandMask.from_files(mask, atlas)
        self.current_key = LandKey(mask.info.sha256, self.current.atlas.sha256)
        found = districts.decode(mask.info, self.current) if districts and self.current.atlas.sha256 else None
        self.current_districts = DistrictMap.none(self.current.grid) if found is None else found
        self.current_columns = self.current_key._asdict() | {"districts_sha256": self.current_districts.sha256}
        """What a world's row says of the current land."""
        self._rows = {masks: {"sha256": mask.info.sha256, "info": mask.info_json(), "gzipped": mask.gzipped}}
        if atlas and self.current.atlas.sha256:
            self._rows[atlases] = {"sha256": self.current.atlas.sha256, "gzipped": atlas.gzipped}
        if districts and self.current_districts.sha256:
            self._rows[district_maps] = {"sha256": self.current_districts.sha256, "gzipped": districts.gzipped}
        self._loaded_districts = WeakValueDictionary[tuple[LandKey, str], DistrictMap]()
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
                land = read_land(connection, key)
                if key.mask_sha256 == self.current_key.mask_sha256:  # It may have been built again, with other words.
                    land = replace(land, title=self.current.title, credit=self.current.credit)
                self._loaded[key] = land
            return land

    def load_districts(self, connection: Connection, key: LandKey, sha256: str | None) -> DistrictMap:
        """A world keeps the districts that it was saved with. One that has none takes up those of its mask."""
        if key == self.current_key and sha256 in (None, self.current_districts.sha256):
            return self.current_districts
        land = self.load(connection, key)
        if sha256 is None:
            return DistrictMap.none(land.grid)
        with self._loading:
            if (found := self._loaded_districts.get((key, sha256))) is None:
                found = self._loaded_districts[key, sha256] = read_districts(connection, key, land, sha256)
            return found


def read_districts(connection: Connection, key: LandKey, land: LandMask, sha256: str) -> DistrictMap:
    info = connection.execute(select(masks.c.info).where(masks.c.sha256 == key.mask_sha256)).scalar_one()
    gzipped = connection.execute(select(district_maps.c.gzipped).where(district_maps.c.sha256 == sha256)).scalar_one()
    origin = f"The saved district map {sha256}"
    if (districts := DistrictFile(gzipped, origin).decode(parse_info(info, origin), land)) is None:
        raise DamagedError(f"{origin} is for other land.")
    return districts


def read_land(connection: Connection, key: LandKey) -> LandMask:
    row = connection.execute(select(masks).where(masks.c.sha256 == key.mask_sha256)).one()
    origin, atlas = f"The saved mask {key.mask_sha256}", None
    if key.atlas_sha256:
        gzipped = connection.execute(select(atlases.c.gzipped).where(atlases.c.sha256 == key.atlas_sha256)).scalar_one()
        atlas = AtlasFile(gzipped, f"The saved atlas {key.atlas_sha256}")
    return LandMask.from_files(MaskFile(parse_info(row.info, origin), row.gzipped, origin), atlas)
