"""The scenery of the map that is served. Saves do not keep it, so a planet on another mask has none."""

from pathlib import Path
from typing import Final, get_args

from terrasweep.world.packs import Pack, PackName

TAG_LENGTH: Final = 16
"""How much of a file's hash goes into its address."""
_SENT_AS_THEY_ARE: Final = ("relief", "labels")


class Geography:
    def __init__(self, folder: Path, mask_sha256: str) -> None:
        self._mask_sha256 = mask_sha256
        self._packs = {name: Pack.open(folder, name, mask_sha256) for name in get_args(PackName)}
        self.by_tag = {pack.sha256[:TAG_LENGTH]: pack for name in _SENT_AS_THEY_ARE if (pack := self._packs[name])}
        """The packs whose entries anyone may fetch."""

    def pack(self, mask_sha256: str, name: PackName) -> Pack | None:
        return self._packs[name] if mask_sha256 == self._mask_sha256 else None


def pack_address(pack: Pack | None) -> str | None:
    return f"/geo/{pack.sha256[:TAG_LENGTH]}/" if pack else None
