"""`--bounds`: keeps the land inside some boxes."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import shapely

from terrasweep.errors import BadInputError
from terrasweep.kernels.scanline import Integers, Points
from terrasweep.landbuild.rings import Rings, rings_of


class Bounds(NamedTuple):
    west: float
    south: float
    east: float
    """The eastern edge. It is always more than `west`, so past 180 for a box that crosses the date line."""
    north: float

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            west, south, east, north = map(float, text.split(","))
        except ValueError as error:
            raise BadInputError(f"Give --bounds as four numbers in degrees, W,S,E,N, not {text!r}.") from error
        if not -90 <= south < north <= 90:
            raise BadInputError(f"In --bounds W,S,E,N, south must be below north, both from -90 to 90, not {text!r}.")
        width = east - west if east >= west else east - west + 360
        if not (-180 <= west <= 360 and -180 <= east <= 360 and 0 < width <= 360):
            raise BadInputError(f"In --bounds W,S,E,N, west and east must be two longitudes, not {text!r}.")
        return cls(west, south, east if east > west else east + 360, north)

    def copies(self) -> list[shapely.Polygon]:
        """Returns the box, and the same box one and two turns to the west."""
        return [shapely.box(self.west - shift, self.south, self.east - shift, self.north) for shift in (0, 360, 720)]


def polygons_near(land: Rings, bounds: Sequence[Bounds]) -> Integers:
    """Returns the polygons that may have land inside any of the boxes."""
    boxes, is_near = land.boxes()[land.is_shell], np.zeros(land.polygon_count, bool)
    for west, south, east, north in (copy.bounds for box in bounds for copy in box.copies()):
        is_near |= (boxes[:, :2] < (east, north)).all(axis=1) & (boxes[:, 2:] > (west, south)).all(axis=1)
    return np.flatnonzero(is_near)


def boxes_inside(land: Rings, bounds: Sequence[Bounds]) -> Points:
    """Returns the parts of the polygons' boxes that are inside any of the bounds, and between ±180°."""
    boxes = land.boxes()[land.is_shell].clip((-180, -90) * 2, (180, 90) * 2)
    edges = [copy.bounds for box in bounds for copy in box.copies()]
    parts = (boxes.clip((west, south) * 2, (east, north) * 2) for west, south, east, north in edges)
    return np.concatenate([part[(part[:, :2] < part[:, 2:]).all(axis=1)] for part in parts])


def sea_around(bounds: Sequence[Bounds]) -> Rings:
    """Returns one polygon of all that is outside the boxes, so that their edges follow the same rule as any coast."""
    holes = [copy.exterior for box in bounds for copy in box.copies()]
    return rings_of([shapely.Polygon(shapely.box(-180, -90, 180, 90).exterior, holes)])
