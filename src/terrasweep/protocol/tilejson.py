"""How map clients are told about a world's tiles."""

from typing import Annotated, Literal

import msgspec


class TileJson(msgspec.Struct, frozen=True):
    """A world's tiles, as TileJSON 3.0.0. `center` is the land's middle longitude and latitude, and a zoom for it."""

    tilejson: Literal["3.0.0"]
    name: str
    attribution: str
    scheme: Literal["xyz"]
    tiles: list[str]
    minzoom: int
    maxzoom: int
    bounds: Annotated[tuple[float, ...], msgspec.Meta(min_length=4, max_length=4)]
    center: Annotated[tuple[float, ...], msgspec.Meta(min_length=3, max_length=3)]
