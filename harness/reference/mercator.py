"""Web Mercator a pixel at a time, by way of degrees."""

import math


def cells_under(width, z, x, y):
    """The column under the centre of each pixel across a tile, and the row under each one down it."""
    longitudes = [(x + (pixel + 0.5) / 256) / 2**z * 360 - 180 for pixel in range(256)]
    northings = [math.pi - 2 * math.pi * (y + (pixel + 0.5) / 256) / 2**z for pixel in range(256)]
    latitudes = [math.degrees(2 * math.atan(math.exp(northing))) - 90 for northing in northings]
    return (
        [math.floor((longitude + 180) * width / 360) for longitude in longitudes],
        [math.floor((90 - latitude) * width / 360) for latitude in latitudes],
    )


def pixel_over(width, z, x, y):
    """Of a cell's middle, counted over the whole map."""
    latitude = math.radians(90 - (y + 0.5) * 360 / width)
    northing = math.log(math.tan(math.pi / 4 + latitude / 2))
    return int((x + 0.5) / width * 256 * 2**z), int((1 - northing / math.pi) * 128 * 2**z)


def tile_over(width, z, x, y):
    return z, *(pixel // 256 for pixel in pixel_over(width, z, x, y))
