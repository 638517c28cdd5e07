"""How map clients are told about a world's tiles."""

from typing import Annotated, Literal

import msgspec


class TileJson(msgspec.Struct, frozen=True):
    """TileJSON 3.0.0. `center` is the longitude and latitude of the middle of the land, and a zoom that shows it."""

    tilejson: Literal["3.0.0"]
    name: str
    attribution: str
    scheme: Literal["xyz"]
    tiles: list[str]
    minzoom: int
    maxzoom: int
    bounds: Annotated[tuple[float, ...], msgspec.Meta(min_length=4, max_length=4)]
    center: Annotated[tuple[float, ...], msgspec.Meta(min_length=3, max_length=3)]
