"""Districts, which are the pieces that a map is cleared in."""

from typing import Literal, NamedTuple, TypeAlias

import msgspec

from terrasweep.grid import Cell, ChunkKey, Rect
from terrasweep.protocol.territory import Holder

Star: TypeAlias = Literal["cleared", "by_hand", "no_blast"]


class DistrictRow(msgspec.Struct, frozen=True, omit_defaults=True):
    """A district and its progress. Only a seeded planet gives `safe_cells` and `stars`, and a season `holder`."""

    id: int
    name: str
    province: str | None
    country: str | None
    box: Rect
    land_cells: int
    revealed: int
    cleared: bool
    safe_cells: int | None = None
    stars: list[Star] | None = None
    expected_safe_cells: int | None = None
    holder: Holder | msgspec.UnsetType | None = msgspec.UNSET


class ClearedDistrict(NamedTuple):
    """`stars` is how many it has, and `x` and `y` are its heart."""

    id: int
    stars: int
    x: int
    y: int
    land_cells: int


class Share(msgspec.Struct, frozen=True):
    """How many of a larger place's districts are cleared."""

    cleared: int
    districts: int


class NextDistrict(msgspec.Struct, frozen=True):
    id: int
    name: str
    heart: Cell


class DistrictPage(msgspec.Struct, frozen=True):
    """All that the page shows of a district. `in_reach` has the stars that are won, or can still be."""

    district: DistrictRow
    heart: Cell
    chunks: list[ChunkKey]
    in_reach: list[Star]
    province: Share | None
    country: Share | None
    world: Share
    next: NextDistrict | None
