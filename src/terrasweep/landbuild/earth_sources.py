"""What the builders of Earth's districts and scenery start from."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.sources import read_layer
from terrasweep.landbuild.towns import Town, read_towns
from terrasweep.world.land import LandMask


@dataclass(frozen=True)
class EarthSources:
    land: LandMask
    """The built mask, with its atlas."""
    land_sha256: str
    folder: Path
    """Where Natural Earth's files are."""
    towns_file: Path
    progress: Progress

    @cached_property
    def towns(self) -> list[Town]:
        numbers = {country.id: number for number, country in self.land.atlas.countries.items()}
        by_code = defaultdict(set)
        for id_, code in read_layer(self.folder / "ne_10m_admin_0_countries.zip", ("ADM0_A3", "ISO_A2_EH")).values:
            if id_ in numbers:
                by_code[code].add(numbers[id_])
        return read_towns(self.towns_file, self.land, by_code)
