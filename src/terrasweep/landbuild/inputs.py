"""Reads all of a build's files, each with the options that are meant for it."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple, Self

import numpy as np
import shapely

from terrasweep.errors import BadInputError, SourceError
from terrasweep.landbuild.crs import GivenCrs, parse_crs_option
from terrasweep.landbuild.layers import LayerPicker
from terrasweep.landbuild.progress import Progress
from terrasweep.landbuild.rings import Rings
from terrasweep.landbuild.shapes import Skipped
from terrasweep.landbuild.sources import Layer, Reading, read_fields, read_layer
from terrasweep.landbuild.where import NoMatchError, parse_where
from terrasweep.landbuild.wording import listed, notice_of, printable
from terrasweep.world.maskfile import Source

_OWN_OPTION: Final = re.compile(r",(layer|crs|where)=")
_ONE_FILES_CRS: Final = "to give a CRS for one file, write --land FILE,crs=CRS"


class MapFile(NamedTuple):
    """A file, with the layers, the CRS and the conditions that were given for it alone."""

    path: Path
    layers: tuple[str, ...] = ()
    crs: GivenCrs | None = None
    where: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parses `FILE,layer=NAME,crs=CRS,where=FIELD=VALUE`, unless a file has that whole name."""
        name, *rest = [text] if os.path.lexists(text) else _OWN_OPTION.split(text)
        if not name:
            raise BadInputError("Give --land, --lakes and --regions the name of a file.")
        options = list(zip(rest[::2], rest[1::2], strict=True))
        layers, crs, where = (
            tuple(value for key, value in options if key == wanted) for wanted in ("layer", "crs", "where")
        )
        if len(crs) > 1:
            raise BadInputError(printable(f"Give {name} only one CRS."))
        return cls(Path(name), layers, parse_crs_option(crs[0]) if crs else None, where)


class Inputs:
    """The polygons of the files, and what the summary and `land.json` say of them.

    It reads the land and the lakes at once. Call `read_regions` next if there are any, and then `check_options`.
    """

    def __init__(
        self,
        land: Sequence[MapFile],
        lakes: Sequence[MapFile],
        regions: MapFile | None,
        reading: Reading,
        progress: Progress,
    ) -> None:
        self.sources: list[Source] = []
        self.skipped = Skipped()
        self.notices: list[str] = []
        self._land_files, self._progress = land, progress
        files = [*land, *lakes, *([regions] if regions and regions not in land else [])]
        self._reading = replace(reading, may_keep_degrees=sum(file.crs is None for file in files) > 1)
        self._pickers: list[tuple[Path, LayerPicker]] = []
        """Those of the files that `--layer` applied to."""
        self._under_crs: list[tuple[str, Path, Layer]] = []
        """The files that `--crs` applied to, with their roles."""

        shores = self._read_land(land)
        self.land = Rings.concatenated([layer.rings for layer in shores])
        firsts = np.cumsum([0] + [layer.origins.max(initial=0) + 1 for layer in shores])
        self.origins = np.concatenate([layer.origins + first for layer, first in zip(shores, firsts, strict=False)])
        """For each land polygon, its number in the files. The copies on both sides of the date line share one."""
        self.lakes = [self._read("lakes", file).rings for file in lakes]

    def fields_of(self, file: MapFile) -> tuple[list[str], str]:
        """Returns the names of a file's fields, and what to check if their text comes out wrong."""
        return read_fields(file.path, LayerPicker(file.layers or self._reading.layers))

    def read_regions(self, file: MapFile, fields: Sequence[str]) -> Layer:
        if file not in self._land_files:
            return self._read("regions", file, fields)
        # It has been counted and checked as land.
        layer = self._read_alone(file, fields, LayerPicker(file.layers or self._reading.layers), is_land=True)
        self._add_source("regions", file, layer)
        return layer

    def check_options(self) -> None:
        """Refuses an option for all files that fits none."""
        self._check_layers()
        if crs := self._reading.crs:
            self._check_crs()
            if crs.is_latitude_first and len(self._under_crs) > 1:
                self._check_swapped()

    def _read_land(self, files: Sequence[MapFile]) -> list[Layer]:
        found, unmatched = [], []
        for file in files:
            try:
                found.append(self._read("land", file))
            except NoMatchError as error:
                unmatched.append(error)
                self._note(file.path, "no feature matches --where")
        if not found:
            raise unmatched[0]
        return found

    def _read(self, role: str, file: MapFile, fields: Sequence[str] = ()) -> Layer:
        picker = LayerPicker(file.layers or self._reading.layers)
        if not file.layers:
            self._pickers.append((file.path, picker))
        layer = self._read_alone(file, fields, picker, is_land=role == "land")
        if not file.crs:
            self._under_crs.append((role, file.path, layer))
        self._add_source(role, file, layer)
        self.skipped += layer.skipped
        self.notices += layer.notices
        return layer

    def _read_alone(self, file: MapFile, fields: Sequence[str], picker: LayerPicker, *, is_land: bool) -> Layer:
        """Reads a file with its own options. `--where` is for land only."""
        where = parse_where(file.where, self._reading.where if is_land else None)
        reading = replace(self._reading, where=where)
        if file.crs:
            reading = replace(reading, crs=file.crs, may_keep_degrees=False)
        layer = read_layer(file.path, fields, reading, self._progress, picker)
        _check_all_fitted(file.layers, [(file.path, picker)])
        return layer

    def _add_source(self, role: str, file: MapFile, layer: Layer) -> None:
        self.sources.append(Source(role, printable(file.path.absolute().name), layer.sha256))

    def _check_layers(self) -> None:
        """Refuses a `--layer` that fits no file, and notes each file that was read although none fitted it."""
        if not self._reading.layers:
            return
        if not self._pickers:
            raise BadInputError("Leave out --layer, as every file has a layer of its own.")
        _check_all_fitted(self._reading.layers, self._pickers)
        for path, picker in self._pickers:
            if not picker.fitted:
                self._note(path, f"the only layer is {Path(picker.offered[0]).stem}, which was read despite --layer")
            elif len(picker.fitted) > 1 and len(self._pickers) > 1:
                names = listed(sorted(picker.fitted))
                self._note(path, f"--layer chose all of {names}: to give a layer for one file, write FILE,layer=NAME")

    def _check_crs(self) -> None:
        """Refuses a `--crs` that fits no file."""
        if not self._under_crs:
            raise BadInputError("Leave out --crs, as every file has a CRS of its own.")
        if all(layer.kept_degrees for _, _, layer in self._under_crs):
            paths = listed([str(path) for _, path, _ in self._under_crs])
            raise SourceError(printable(f"The coordinates of {paths} look like degrees, so leave out --crs."))

    def _check_swapped(self) -> None:
        """Any degrees can be swapped, so only where the lakes end up can show that they should not have been."""
        shores = shapely.STRtree(self.land.frames())
        for role, path, layer in self._under_crs:
            if role == "lakes" and not shores.query(layer.rings.frames()).size:
                raise SourceError(
                    printable(f"With --crs, the lakes of {path} lie far from the land: {_ONE_FILES_CRS}.")
                )
            self._note(path, f"--crs swapped the axes, as in every file: {_ONE_FILES_CRS}")

    def _note(self, path: Path, clause: str) -> None:
        self.notices.append(notice_of(path, clause))


def _check_all_fitted(wanted: Sequence[str], pickers: Sequence[tuple[Path, LayerPicker]]) -> None:
    for name in wanted:
        if not any(name in picker.fitted for _, picker in pickers):
            path, picker = max(pickers, key=lambda each: len(each[1].offered))
            raise SourceError(
                printable(f"Cannot read {path}: it has no layer {name} for --layer, only {listed(picker.offered)}.")
            )
