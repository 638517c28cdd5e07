"""Gives the Earth natural colours, from a picture that is tinted by height.

The source paints all highland one peach, be it Zambia or the Gobi. Only its lowland tells wet from dry. So this spreads
the lowland's climate over the highland, with towns and deserts as more evidence, and colours the land by that.
"""

from collections.abc import Sequence
from typing import Any, Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageFilter

Field: TypeAlias = NDArray[np.floating[Any]]
"""A number for each pixel of the world, or three for a colour."""

SIZE: Final = (2700, 1350)
"""Colours change slowly, so they are worked out at this size. Only the shading needs all of the source's pixels."""
FLAT: Final = 128
"""The shade of level ground."""
_SHARPEN: Final = ImageFilter.Kernel((3, 3), (0, -1, 0, -1, 8, -1, 0, -1, 0))

# Each runs from dry to wet.
_LOWLAND: Final = ("cdb083", "bfad7c", "a6ad6d", "85aa64", "6da05b", "498853")
_HIGHLAND: Final = ("c29b72", "b99f75", "a8a372", "90a06b", "7c9a63", "5e8c5a")
_CRAGS: Final = ("b08a68", "ab9074", "a39680", "9d9a84", "979a84", "7f9672")
_SNOW: Final = ("aecbe3", "c6dbec", "e2edf6")
"""From low ice to high."""
_TROPICS: Final = (125, 168, 148)
"""The source's colour for islands that it lacks, most of which are tropical."""
_TAIGA, _TUNDRA, _PLATEAU, _OASIS = "588562", "98a28c", "ada08e", "6f9f5c"


class Evidence(NamedTuple):
    """What the map says of each pixel of `SIZE`: the shares of it that are land, desert and ice, and its towns."""

    land: Field
    desert: Field
    ice: Field
    towns: Field


class Colouring(NamedTuple):
    colours: Image.Image
    """The land's, carried on under the sea so that any coast can be cut from them."""
    shades: Image.Image
    """Darker or lighter than `FLAT` on slopes."""
    shallows: Image.Image
    """From black in the deep ocean to white at the shore."""


def colour_earth(source: Image.Image, evidence: Evidence) -> Colouring:
    is_land = _land_of(source, evidence.land)
    known = _field(is_land) / 255
    on_land = Image.composite(source, Image.new("RGB", source.size), is_land)
    red, green, blue = (
        _fill(_field(band), known, usual) for band, usual in zip(on_land.split(), _TROPICS, strict=True)
    )
    shades = _shades(source, is_land, _blur(0.3 * red + 0.59 * green + 0.11 * blue, 5))
    roughness = _blur(_field(shades.point(lambda shade: abs(shade - FLAT))), 2)
    colours = _colours((red, green, blue), roughness, known, evidence)
    return Colouring(_image(colours), shades, _image(255 * _shallows(source, evidence.land)))


def _land_of(source: Image.Image, land: Field) -> Image.Image:
    """Finds the pixels that are land in both the source and the mask, whose coasts differ by a few miles."""
    red, green, blue = source.split()
    is_watery = ImageChops.darker(_above(ImageChops.subtract(blue, red), 13), _above(green, 205))
    is_coastal = _image(255 * _step(_blur(land, 3), 0.995, 0.97)).resize(source.size, Image.Resampling.NEAREST)
    # The source has a dark line just inside its coast, so this takes a margin.
    is_sea = _above(ImageChops.darker(is_watery, _above(is_coastal, 0)).filter(ImageFilter.BoxBlur(2)), 12)
    is_near_land = _image(255 * (land > 0)).resize(source.size, Image.Resampling.NEAREST)
    return ImageChops.subtract(is_near_land, is_sea)


def _shades(source: Image.Image, is_land: Image.Image, usual_light: Field) -> Image.Image:
    usual = _image(usual_light).resize(source.size, Image.Resampling.BILINEAR)
    slopes = ImageChops.subtract(source.convert("L"), usual, offset=FLAT)
    on_land = Image.composite(slopes, Image.new("L", source.size, FLAT), is_land)
    return on_land.filter(_SHARPEN)


def _colours(source: tuple[Field, Field, Field], roughness: Field, known: Field, evidence: Evidence) -> Field:
    red, green, blue = source
    latitude = np.abs(np.linspace(90, -90, SIZE[1], dtype=np.float32))[:, None]
    greenness, warmth = green - red, (red + green) / 2 - blue
    height = np.maximum(_step(_blur(red, 2), 165, 205), _step(warmth, 15, 27))
    # Above its peach, the source fades to grey.
    plateau = _step(_blur(red, 3), 175, 195) * _step(warmth, 18, 4) * _step(greenness, 12, 4) * _step(latitude, 50, 42)
    wetness = _wetness(greenness, np.maximum(height, _step(roughness, 6, 14)), known, evidence, latitude)

    colours = _mix(_ramp(_LOWLAND, wetness), _ramp(_HIGHLAND, wetness), height)
    colours = _mix(colours, _rgb(_TAIGA), 0.7 * _step(latitude, 50, 61) * (1 - 0.5 * height))
    colours = _mix(colours, _rgb(_TUNDRA), _step(latitude + 6 * height, 63, 74))
    colours = _mix(colours, _ramp(_CRAGS, wetness), _step(roughness, 13, 34) * _step(greenness, 10, -12))
    colours = _mix(colours, _rgb(_PLATEAU), plateau)
    # Where dry lowland is thick with towns it is watered, as along the Nile.
    oases = _step(_blur(np.minimum(evidence.towns, 1), 2), 0.12, 0.45) * _step(wetness, 0.45, 0.2) * (1 - height)
    colours = _mix(colours, _rgb(_OASIS), 0.9 * oases)
    ice = _fill(evidence.ice, evidence.land, 0)
    snow = _ramp(_SNOW, np.maximum(_step(_blur(red, 3), 175, 245), _step(latitude, 62, 55)))
    return _mix(colours, snow, np.maximum(_step(ice, 0.02, 0.7), _step(-warmth, 16, 26) * _step(latitude, 58, 62)))


def _wetness(greenness: Field, height: Field, known: Field, evidence: Evidence, latitude: Field) -> Field:
    """From 0 in a desert to 1 in a rainforest."""
    of_lowland = _step(greenness, -10, 48)
    weight = known * (1 - height) ** 2
    by_latitude = np.interp(latitude, (0, 12, 24, 40, 52), (0.75, 0.55, 0.1, 0.15, 0.6)).astype(np.float32)
    around = (_blur(of_lowland * weight, 30) + 0.04 * by_latitude) / (_blur(weight, 30) + 0.04)
    settled = _step(_blur(np.minimum(evidence.towns, 1), 18), 0, 0.12)
    of_highland = (around + 0.35 * settled * (1 - around)) * (1 - 0.9 * _blur(evidence.desert, 15))
    return np.asarray(of_lowland + (np.maximum(of_highland, of_lowland) - of_lowland) * height, np.float32)


def _shallows(source: Image.Image, land: Field) -> Field:
    """The source pales towards continents and over shelves. This adds a narrow glow, which small islands get too."""
    red, blue = (_field(source.getchannel(band)) for band in "RB")
    sea = _step(_blur(land, 2), 0.05, 0) * (blue > 195)  # The source has no lakes.
    shelves = _fill(_step(red, 118, 208) * sea, sea, 1)
    return 0.62 * _blur(shelves, 3) ** 1.5 + 0.38 * np.sqrt(_step(_blur(land, 5), 0, 0.5))


def _field(image: Image.Image) -> Field:
    return np.asarray(image.resize(SIZE, Image.Resampling.BOX), np.float32)


def _image(field: NDArray[np.number]) -> Image.Image:
    return Image.fromarray(np.clip(field + 0.5, 0, 255).astype(np.uint8))


def _above(image: Image.Image, level: int) -> Image.Image:
    return image.point(lambda value: 255 * (value > level))


def _step(field: Field, start: float, end: float) -> Field:
    """0 up to `start`, 1 from `end` on, and in proportion between. `end` may be the lower."""
    return np.clip((field - start) / (end - start), 0, 1)


def _blur(field: Field, pixels: int) -> Field:
    """Smooths over about this many pixels, and over the date line."""
    margin = 4 * pixels
    padded = Image.fromarray(np.pad(field, ((0, 0), (margin, margin)), "wrap"))
    small = padded.resize((padded.width // pixels, padded.height // pixels), Image.Resampling.BILINEAR)
    return np.asarray(small.resize(padded.size, Image.Resampling.BICUBIC)).clip(0)[:, margin:-margin]


def _fill(weighted: Field, weight: Field, usual: float) -> Field:
    """Divides values by their weights. Where there is little weight it takes what is near, and failing that `usual`."""
    filled = np.full_like(weight, usual)
    for pixels in (20, 4):
        filled = (_blur(weighted, pixels) + 0.002 * filled) / (_blur(weight, pixels) + 0.002)
    return np.asarray((weighted + 0.02 * filled) / (weight + 0.02))


def _rgb(colour: str) -> Field:
    return np.array(list(bytes.fromhex(colour)), np.float32)


def _ramp(colours: Sequence[str], shares: Field) -> Field:
    steps, stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(colours))
    table = np.column_stack([np.interp(steps, stops, channel) for channel in np.transpose([*map(_rgb, colours)])])
    return np.asarray(table.astype(np.float32).take((shares.clip(0, 1) * 255).astype(np.uint8), axis=0))


def _mix(start: Field, end: Field, shares: Field) -> Field:
    return start + (end - start) * shares[..., None]
