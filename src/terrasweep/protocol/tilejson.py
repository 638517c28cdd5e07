"""How map clients are told about a world's tiles."""

from typing import Literal

import msgspec


class TileJson(msgspec.Struct, frozen=True):
    """TileJSON 3.0.0. `center` is the middle of the land, with a zoom that shows all of it."""

    tilejson: Literal["3.0.0"]
    name: str
    attribution: str
    scheme: Literal["xyz"]
    tiles: list[str]
    minzoom: int
    maxzoom: int
    bounds: tuple[float, float, float, float]
    center: tuple[float, float, int]
