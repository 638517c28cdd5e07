"""Builds the files that make a map the real Earth: its districts, relief, labels and places."""

from collections.abc import Callable
from typing import Final

from terrasweep.landbuild.districts.build import build_districts
from terrasweep.landbuild.earth_sources import EarthSources
from terrasweep.landbuild.labels.pack import build_labels
from terrasweep.landbuild.places import build_places
from terrasweep.landbuild.relief import build_relief
from terrasweep.world.districtfile import DistrictFile
from terrasweep.world.packs import file_name_of

_BUILDERS: Final[dict[str, Callable[[EarthSources], bytes]]] = {
    DistrictFile.NAME: build_districts,
    file_name_of("relief"): build_relief,
    file_name_of("labels"): build_labels,
    file_name_of("places"): build_places,
}


def build_earth(sources: EarthSources) -> dict[str, bytes]:
    """Returns the files by name. They are all cut to the size of Earth's own cells."""
    return {name: build(sources) for name, build in _BUILDERS.items()}
