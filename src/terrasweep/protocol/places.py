"""What a search for a place finds."""

from typing import Final, Literal, TypeAlias

import msgspec

from terrasweep.grid import Cell

PlaceKind: TypeAlias = Literal["country", "province", "town"]

LONGEST_QUERY: Final = 200
"""In characters. The longest name on Earth, which is Bangkok's, has 193."""


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """`cell` is land of the `country`, which is null for a few islets. A town also has its `province`, if it lies
    in one, and a larger place has its `box`."""

    name: str
    kind: PlaceKind
    country: str | None
    cell: Cell
    province: str | None = None
    box: tuple[int, int, int, int] | None = None
