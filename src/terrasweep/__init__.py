"""Minesweeper on the whole Earth.

The names in `__all__`, `terrasweep.client` and `terrasweep.landbuild.rasterize` are public. All else is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from terrasweep.errors import TerrasweepError

if TYPE_CHECKING:
    from terrasweep.world.land import LandMask
    from terrasweep.world.world import World

__all__ = ["LandMask", "TerrasweepError", "World"]

# Importing numba takes a third of a second, which `terrasweep --help` should not pay.
_LAZY_MODULES = {"LandMask": "terrasweep.world.land", "World": "terrasweep.world.world"}


def __getattr__(name: str) -> object:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'terrasweep' has no attribute {name!r}")
    return getattr(import_module(_LAZY_MODULES[name]), name)
