"""The numbers in a tile's path."""

from typing import Final

from starlette.convertors import IntegerConvertor, register_url_convertor

TILE_INDEX: Final = "tile_index"
XY: Final = f"{{x:{TILE_INDEX}}}/{{y:{TILE_INDEX}}}"


class _TileIndex(IntegerConvertor):
    regex = "[0-9]{1,10}"  # Python refuses to parse a number with thousands of digits.


register_url_convertor(TILE_INDEX, _TileIndex())
