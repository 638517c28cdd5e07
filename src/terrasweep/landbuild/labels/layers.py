"""Reads the layers of Natural Earth that labels are made from, with their shapes in cells."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from terrasweep.errors import SourceError
from terrasweep.grid import Grid
from terrasweep.landbuild.files import open_source
from terrasweep.landbuild.shapefile import open_shapefile


class Feature(NamedTuple):
    shape: Any
    fields: Mapping[str, Any]


class Layers(NamedTuple):
    countries: list[Feature]
    provinces: list[Feature]
    seas: list[Feature]
    lakes: list[Feature]
    landforms: list[Feature]
    rivers: list[Feature]


def read_layers(folder: Path, grid: Grid) -> Layers:
    def read(name: str, *fields: str) -> list[Feature]:
        path = folder / f"ne_10m_{name}.zip"
        try:
            return _read_features(path, fields, grid)
        except (SourceError, OSError) as error:
            raise SourceError(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}.") from error

    return Layers(
        read("admin_0_countries", "ADM0_A3", "NAME", "NAME_LONG", "NAME_EN", "POP_EST"),
        read("admin_1_states_provinces_lakes", "adm0_a3", "name", "name_en"),
        read("geography_marine_polys", "featurecla", "name"),
        read("lakes", "name"),
        read("geography_regions_polys", "FEATURECLA", "NAME_EN"),
        read("rivers_lake_centerlines", "name", "name_en", "scalerank"),
    )


def _read_features(path: Path, fields: tuple[str, ...], grid: Grid) -> list[Feature]:
    """Unlike `read_layer`, this keeps lines, and keeps a feature's parts together."""

    def in_cells(geometry: Any) -> Any:
        shape = shapely.geometry.shape(geometry)
        return shapely.transform(shape, lambda degrees: (degrees * (1, -1) + (180, 90)) * (grid.width / 360))

    with (
        tempfile.TemporaryDirectory(prefix="terrasweep-") as scratch,
        open_source(path) as source,
        open_shapefile(source.stage(source.maps()[0], Path(scratch)).path, fields, rings_apart=False) as table,
    ):
        if missing := [name for name in fields if name not in table.fields]:
            raise SourceError(f"it has no field {missing[0]}")
        return [
            Feature(in_cells(geometry), {name: values[name] for name in fields})
            for geometry, values in table.features
            if geometry
        ]
