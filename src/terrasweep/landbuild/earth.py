"""Builds the files that make a map the real Earth: its districts, relief, labels and places."""

from collections.abc import Callable
from typing import Final

from terrasweep.landbuild.earth_sources import EarthSources

_BUILDERS: Final[dict[str, Callable[[EarthSources], bytes]]] = {}


def build_earth(sources: EarthSources) -> dict[str, bytes]:
    """Returns the files by name."""
    return {name: build(sources) for name, build in _BUILDERS.items()}
