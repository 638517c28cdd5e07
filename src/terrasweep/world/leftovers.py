"""Finds the files in a mask's folder that were built for other land, and so are never used."""

from contextlib import suppress
from pathlib import Path
from typing import get_args

from terrasweep.errors import MaskError
from terrasweep.world.atlasfile import AtlasFile
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.packs import Pack, PackName, file_name_of


def leftovers(folder: Path, land_sha256: str | None) -> list[str]:
    """Returns their names, or with no hash all. A file that cannot be read may not be ours, so it is not among them."""
    found = []
    for kind in (AtlasFile, DistrictFile):
        with suppress(MaskError):
            if (file := kind.read(folder)) and file.land_sha256() != land_sha256:
                found.append(kind.NAME)
    # Packs are built with the districts, and are slow to open, so they are looked at only when there is cause.
    for name in map(file_name_of, get_args(PackName) if found else ()):
        with suppress(MaskError):
            if Pack(folder / name).land_sha256 != land_sha256:
                found.append(name)
    return found
