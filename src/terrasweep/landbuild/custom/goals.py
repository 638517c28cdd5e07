"""`--regions`: reads the features that are a map's goals, and lays them on its land."""

import math
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from terrasweep.errors import SourceError
from terrasweep.grid import CHUNK, ChunkKey
from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.scanline import Integers
from terrasweep.landbuild import limits
from terrasweep.landbuild.custom.division import Division, Share
from terrasweep.landbuild.custom.rasters import INSIDE, REACH, spread
from terrasweep.landbuild.inputs import Inputs, MapFile
from terrasweep.landbuild.lookups import land_in
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.scan import Crossings
from terrasweep.landbuild.shapes import UNDECODED
from terrasweep.landbuild.wording import counted, listed, notice_of, printable
from terrasweep.regions import MOST_COUNTRIES
from terrasweep.world.land import LandMask
from terrasweep.world.spelling import words_of

LONGEST_NAME: Final = 100
_UNNAMED: Final = "Unnamed"
_WORDS_FOR_NAME: Final = ("name", "nom", "nombre", "nome", "naam", "navn", "namn", "nazwa")
_MOST_READ: Final = 65_000
"""A file may have more names than a map has room for, if the rest lie off the land."""
_MOST_SHOWN: Final = 5
_SLIVER: Final = 0.05
"""A region with less of its area on the land is likely a neighbour, whose border the files draw differently."""


class Goals(NamedTuple):
    """The regions of a file."""

    file: MapFile
    names: list[str]
    rings: Rings
    """The largest polygon first, so that one which lies in another is painted over it."""
    inks: Regions
    """Each polygon's place in `names`, from 1."""
    notices: list[str]


def read_goals(file: MapFile, name_fields: Sequence[str], inputs: Inputs) -> Goals:
    fields, advice = inputs.fields_of(file)
    chosen = [_field_called(name, fields, file) for name in name_fields] or [_field_of_names(fields, file)]
    layer = inputs.read_regions(file, chosen)
    owners = list(map(_name_of, layer.values))
    features = Counter(name for name, _ in set(zip(owners, layer.features.tolist(), strict=True)))
    _check(features, chosen, advice, file)
    notices = []
    if flat := sorted(set(map(_name_of, layer.without_polygons)) - {"", *features}):
        notices.append(notice_of(file.path, f"features that have no polygon are not regions ({_some(flat)})"))
    if unnamed := features.pop("", 0):
        notices.append(
            notice_of(file.path, f"the region {_UNNAMED} is made of {counted(unnamed, 'feature')} with no name")
        )
    if repeated := sorted(name for name, count in features.items() if count > 1):
        advice = "to keep them apart, add another --name-field"
        notices.append(notice_of(file.path, f"features that share a name are one region ({_some(repeated)}): {advice}"))
    names, places = np.unique([name or _UNNAMED for name in owners], return_inverse=True)
    order = np.argsort(-shapely.area(layer.rings.to_polygons()), kind="stable")
    inks = (places[order] + 1).astype(np.uint16)
    return Goals(file, names.tolist(), layer.rings.take_polygons(order), inks, notices)


def _field_called(name: str, fields: Sequence[str], file: MapFile) -> str:
    if found := [name] if name in fields else [field for field in fields if field.casefold() == name.casefold()]:
        return found[0]
    raise _refusal(
        file, f"it has no field {name} for --name-field, {f'only {listed(fields)}' if fields else 'nor any'}"
    )


def _field_of_names(fields: Sequence[str], file: MapFile) -> str:
    """Returns the one field that is called a name, or else the one that has that word in it, as BoroName does."""
    found = [field for field in fields if field.casefold() in _WORDS_FOR_NAME]
    found = found or [field for field in fields if "name" in field.casefold()]
    if len(found) == 1:
        return found[0]
    if not fields:
        raise _refusal(file, "its features have no fields, so give each a name")
    raise _refusal(file, f"it is not plain which field has the names, so give --name-field one of {listed(fields)}")


def _name_of(values: Sequence[str]) -> str:
    return ", ".join(filter(None, map(_tidy, values)))


def _tidy(text: str) -> str:
    """Returns a name on one line, without the control codes that pad some fields. One that is invisible is empty."""
    words = unicodedata.normalize("NFC", text).split()
    name = "".join(letter for letter in " ".join(words) if unicodedata.category(letter) != "Cc").strip()
    return name if any(unicodedata.category(letter) not in ("Cf", "Zs") for letter in name) else ""


def _check(names: Counter[str], fields: Sequence[str], encoding_advice: str, file: MapFile) -> None:
    if not any(names):
        raise _refusal(file, f"no feature has anything in {listed(fields)}, so give another --name-field")
    if len(names) > _MOST_READ:
        raise _too_many(file, len(names))
    for name in sorted(names):
        if any(letter == UNDECODED or unicodedata.category(letter) == "Cs" for letter in name):
            advice = encoding_advice or "mend it, and save the file as UTF-8"
            raise _refusal(file, f"a name could not be decoded ({name[:LONGEST_NAME]}): {advice}")
        if len(name) > LONGEST_NAME:
            raise _refusal(file, f"the name {name[:30]}… has over {LONGEST_NAME} letters, so give another --name-field")


def divide(land: LandMask, goals: Goals, progress: Progress) -> tuple[Division, list[str]]:
    """Shares out the land among the regions, and returns notices of all that did not fit."""
    painter, file, notices = _Painter(land, goals), goals.file, []
    cells, overlaid = painter.survey()
    has_land = cells > 0
    if not has_land.any():
        west, south, east, north = shapely.total_bounds(goals.rings.frames())
        place = f"longitudes {west:.4g} to {east:.4g} and latitudes {south:.4g} to {north:.4g}"
        raise _refusal(file, f"none holds a cell of the land, as they lie in {place}, so check the file and its CRS")
    if (count := int(has_land.sum())) > MOST_COUNTRIES:
        raise _too_many(file, count)
    shares = [Share(id_, name) for id_, name in zip(_ids_of(goals.names), goals.names, strict=True)]
    division = Division(land, shares, lambda chunk: painter.paint(chunk, has_land), progress)
    if overlaid:
        notices.append(f"regions overlap on {counted(overlaid, 'land cell')}, which went to the smaller")
    if lost := [name for name, has_any in zip(goals.names, has_land[1:], strict=True) if not has_any]:
        causes = "off the land, smaller than a cell or covered by others"
        notices.append(f"{counted(len(lost), 'region')} got no land cell ({_some(lost)}), being {causes}")
    areas = np.bincount(goals.inks, shapely.area(goals.rings.to_polygons())) / math.prod(land.grid.cell_degrees)
    if slivers := list(compress(goals.names, (has_land & (cells < _SLIVER * areas))[1:])):
        share = f"under {_SLIVER:.0%} of {'its' if len(slivers) == 1 else 'their'} area"
        advice = "to keep only some regions, write FILE,where=FIELD=VALUE"
        notices.append(f"{counted(len(slivers), 'region')} got {share} ({_some(slivers)}): {advice}")
    if joined := land.land_cells - int(cells.sum()) - division.cells_in_none:
        notices.append(f"{counted(joined, 'land cell')} lay just outside the regions, and joined the nearest")
    if apart := division.cells_in_none:
        advice = "to play on the regions alone, leave out --land"
        notices.append(f"no region is near {counted(apart, 'land cell')} ({apart / land.land_cells:.0%}): {advice}")
    return division, [notice_of(file.path, notice) for notice in notices]


class _Painter:
    """Paints the regions a row of chunks at a time, so chunks are best asked for row by row."""

    def __init__(self, land: LandMask, goals: Goals) -> None:
        self._land, self._goals = land, goals
        self._crossings = Crossings(goals.rings, land.grid, limits.MOST_CROSSINGS)
        self._band = lru_cache(1)(self._paint_band)

    def survey(self) -> tuple[Integers, int]:
        """Counts the land cells that each region gets, from 1, and those that lie in several."""
        cells, overlaid = np.zeros(len(self._goals.names) + 1, np.int64), 0
        backwards = np.arange(len(self._goals.inks))[::-1]
        rings, inks = self._goals.rings.take_polygons(backwards), self._goals.inks[backwards]
        reverse = _Painter(self._land, self._goals._replace(rings=rings, inks=inks))
        for chunk in self._land.plane.chunks():
            is_land = land_in(self._land, chunk)
            uppermost, lowest = (painter._around(chunk)[INSIDE][is_land] for painter in (self, reverse))
            cells += np.bincount(uppermost, minlength=len(cells))
            overlaid += int(np.count_nonzero(uppermost != lowest))
        cells[0] = 0
        return cells, overlaid

    def paint(self, chunk: ChunkKey, has_land: NDArray[np.bool_]) -> Regions:
        numbers = self._around(chunk)
        return spread(numbers * has_land.take(numbers), land_in(self._land, chunk))[INSIDE]

    def _around(self, chunk: ChunkKey) -> Regions:
        columns = np.arange(-REACH, CHUNK + REACH) + chunk.x * CHUNK
        return self._band(chunk.y).take(columns, axis=1, mode="wrap")

    def _paint_band(self, chunk_y: int) -> Regions:
        band, top = np.zeros((CHUNK + 2 * REACH, self._land.width), np.uint16), chunk_y * CHUNK - REACH
        self._crossings.paint(band[max(-top, 0) : self._land.height - top], max(top, 0), self._goals.inks, kept_bits=0)
        return band


def _ids_of(names: Sequence[str]) -> list[str]:
    """Returns ids that are safe in an address, such as `new-york`. A name that gives none of its own is numbered."""
    slugs = [b"-".join(word for word in words_of(name) if word.isascii()).decode() for name in names]
    uses = Counter(slugs)
    return [slug if slug and uses[slug] == 1 else f"{slug or 'region'}_{n}" for n, slug in enumerate(slugs, 1)]


def _some(names: Sequence[str]) -> str:
    return listed(names, _MOST_SHOWN)


def _refusal(file: MapFile, cause: str) -> SourceError:
    return SourceError(printable(f"Cannot take regions from {file.path}: {cause}."))


def _too_many(file: MapFile, count: int) -> SourceError:
    advice = "so keep fewer, or give a --name-field that groups them"
    return _refusal(file, f"it has {count:,}, past the limit of {MOST_COUNTRIES:,}, {advice}")
