"""Tells what the pixels of the page's map show, in daylight. An array's last axis is red, green and blue."""

import numpy as np


def _channels(pixels):
    return np.moveaxis(np.asarray(pixels, int)[..., :3], -1, 0)


def is_sea(pixels):
    red, green, blue = _channels(pixels)
    return (red < 90) & (green > red + 25) & (blue > green + 20)


def is_forest(pixels):
    red, green, blue = _channels(pixels)
    return (green > red + 10) & (green > blue + 25)


def is_desert(pixels):
    red, green, blue = _channels(pixels)
    return (red > green + 8) & (green > blue + 15) & (green < 200) & (blue > 0.42 * red)


def is_ice(pixels):
    red, _, blue = _channels(pixels)
    return (red > 150) & (blue > red + 5)


def is_dug(pixels):
    red, green, blue = _channels(pixels)
    return (red > 220) & (green > 205) & (blue > 155) & (red > blue + 28)


def is_gold(pixels):
    red, green, blue = _channels(pixels)
    return (red > 205) & (green > 0.68 * red) & (red > blue + 100)
