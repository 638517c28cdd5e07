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
from terrasweep.landbuild.sources import Layer, Reading, read_layer
from terrasweep.landbuild.where import NoMatchError
from terrasweep.landbuild.wording import listed, printable
from terrasweep.world.maskfile import Source

_OWN_OPTION: Final = re.compile(r",(layer|crs)=")
_ONE_FILES_CRS: Final = "to give a CRS for one file, write --land FILE,crs=CRS"


class MapFile(NamedTuple):
    """A file, with the layers and the CRS that were given for it alone."""

    path: Path
    layers: tuple[str, ...] = ()
    crs: GivenCrs | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parses `FILE,layer=NAME,crs=CRS`, unless a file has that whole name."""
        name, *rest = [text] if os.path.lexists(text) else _OWN_OPTION.split(text)
        if not name:
            raise BadInputError("Give --land, --lakes and --regions the name of a file.")
        options = list(zip(rest[::2], rest[1::2], strict=True))
        layers, crs = (tuple(value for key, value in options if key == wanted) for wanted in ("layer", "crs"))
        if len(crs) > 1:
            raise BadInputError(printable(f"Give {name} only one CRS."))
        return cls(Path(name), layers, parse_crs_option(crs[0]) if crs else None)


class Inputs:
    """The polygons of the files, and what the summary and `land.json` say of them."""

    def __init__(self, land: Sequence[MapFile], lakes: Sequence[MapFile], reading: Reading, progress: Progress) -> None:
        self.sources: list[Source] = []
        self.skipped = Skipped()
        self.notices: list[str] = []
        self._progress = progress
        self._reading = replace(reading, may_keep_degrees=sum(file.crs is None for file in (*land, *lakes)) > 1)
        self._pickers: list[tuple[Path, LayerPicker]] = []
        """Those of the files that `--layer` applied to."""
        self._under_crs: list[tuple[str, Path, Layer]] = []
        """The files that `--crs` applied to, with their roles."""

        shores = self._read_land(land)
        self.land = Rings.concatenated([layer.rings for layer in shores])
        firsts = np.cumsum([0] + [layer.origins.max(initial=0) + 1 for layer in shores])
        self.origins = np.concatenate([layer.origins + first for layer, first in zip(shores, firsts, strict=False)])
        """For each land polygon, its number in the files. The copies on both sides of the date line share one."""
        self.lakes = [self._read("lakes", file, replace(self._reading, where={})).rings for file in lakes]
        self._check_layers()
        if reading.crs:
            self._check_crs()
            if reading.crs.is_latitude_first and len(self._under_crs) > 1:
                self._check_swapped()

    def _read_land(self, files: Sequence[MapFile]) -> list[Layer]:
        found, unmatched = [], []
        for file in files:
            try:
                found.append(self._read("land", file, self._reading))
            except NoMatchError as error:
                unmatched.append(error)
                self._note(file.path, "no feature matches --where")
        if not found:
            raise unmatched[0]
        return found

    def _read(self, role: str, file: MapFile, reading: Reading) -> Layer:
        picker = LayerPicker(file.layers or reading.layers)
        if not file.layers:
            self._pickers.append((file.path, picker))
        if file.crs:
            reading = replace(reading, crs=file.crs, may_keep_degrees=False)
        layer = read_layer(file.path, (), reading, self._progress, picker)
        check_all_fitted(file.layers, [(file.path, picker)])
        if not file.crs:
            self._under_crs.append((role, file.path, layer))
        self.sources.append(Source(role, printable(file.path.absolute().name), layer.sha256))
        self.skipped += layer.skipped
        self.notices += layer.notices
        return layer

    def _check_layers(self) -> None:
        """Refuses a `--layer` that fits no file, and notes each file that was read although none fitted it."""
        if not self._reading.layers:
            return
        if not self._pickers:
            raise BadInputError("Leave out --layer, as every file has a layer of its own.")
        check_all_fitted(self._reading.layers, self._pickers)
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
        self.notices.append(printable(f"In {path}, {clause}."))


def check_all_fitted(wanted: Sequence[str], pickers: Sequence[tuple[Path, LayerPicker]]) -> None:
    for name in wanted:
        if not any(name in picker.fitted for _, picker in pickers):
            path, picker = max(pickers, key=lambda each: len(each[1].offered))
            raise SourceError(
                printable(f"Cannot read {path}: it has no layer {name} for --layer, only {listed(picker.offered)}.")
            )
