"""`--bounds`: keeps the land inside a box."""

from typing import NamedTuple, Self

import numpy as np
import shapely

from terrasweep.errors import BadInputError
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

    def touching(self, land: Rings) -> Rings:
        """Returns the polygons that may have land inside the box."""
        boxes = land.boxes()
        is_near = np.zeros(len(boxes), bool)
        for west, south, east, north in self._copies():
            is_near |= (boxes[:, :2] < (east, north)).all(axis=1) & (boxes[:, 2:] > (west, south)).all(axis=1)
        near = land.take(np.flatnonzero(np.isin(land.polygons, land.polygons[is_near])))
        return near._replace(polygons=np.unique(near.polygons, return_inverse=True)[1])

    def sea_around(self) -> Rings:
        """Returns one lake over all that is outside the box, so that its edge follows the same rule as any coast."""
        holes = [shapely.box(*copy).exterior for copy in self._copies()]
        return rings_of([shapely.Polygon(shapely.box(-180, -90, 180, 90).exterior, holes)])

    def _copies(self) -> list[tuple[float, float, float, float]]:
        return [(self.west - shift, self.south, self.east - shift, self.north) for shift in (0, 360, 720)]
