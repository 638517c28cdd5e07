"""The names of rivers, which lie along their straighter stretches."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Final

import numpy as np
import shapely

from terrasweep.landbuild.labels.layers import Feature
from terrasweep.landbuild.labels.lettering import length_of
from terrasweep.landbuild.labels.lines import river_start
from terrasweep.landbuild.labels.placing import Label, Wish
from terrasweep.landbuild.lookups import is_land
from terrasweep.world.label_zooms import LAST_STEP, NEVER, step_when, zoom_of
from terrasweep.world.land import LandMask

_SIZE: Final = 12
_STEPS_SHOWN: Final = 8
"""By then a stretch that looked straight has bends, and the name is placed afresh."""
_STRETCH_PIXELS: Final = 520
"""A river is named about once in this length."""
_OFFSET: Final = 9
_MENDED: Final = {
    "Lule lv": "Lule",
    "Purificacin": "Purificación",
    "S. Fork Kuskokwim": "South Fork Kuskokwim",
    "Sane": "Saône",
    "Stora Lule lv": "Stora Lule",
    "Syr Dar": "Syr Darya",
}
"""Names that have lost letters in Natural Earth."""


def river_wishes(rivers: Sequence[Feature], land: LandMask) -> Iterator[Wish]:
    by_name = defaultdict[tuple[str, int], list[Any]](list)
    for river in rivers:
        if (name := river.fields["name_en"] or river.fields["name"]) and len(name) < 24:
            by_name[_MENDED.get(name, name), river_start(river, land.grid)].extend(shapely.get_parts(river.shape))
    for (name, drawn_from), parts in by_name.items():
        first = max(drawn_from + 8, step_when(land.width, 3400))
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(parts))):
            for start in range(first, LAST_STEP - 2, _STEPS_SHOWN):
                yield from _along(name, line, start, land)


def _along(name: str, line: Any, start: int, land: LandMask) -> Iterator[Wish]:
    length, zoom = length_of(name, "river", _SIZE), zoom_of(start + 2)
    pixels = line.length * zoom
    if pixels < 2.5 * length + 40:
        return
    end = start + _STEPS_SHOWN if start + _STEPS_SHOWN < LAST_STEP - 2 else NEVER
    stretches = max(round(pixels / _STRETCH_PIXELS), 1)
    for stretch in range(stretches):
        middles = (stretch + np.linspace(0.25, 0.75, 12)) * line.length / stretches
        along = middles[:, None] + np.linspace(-0.65, 0.65, 7) * length / zoom
        points = shapely.get_coordinates(shapely.line_interpolate_point(line, along.clip(0))).reshape(-1, 7, 2)
        options = []
        for samples in points[is_land(land, points[:, 3])]:
            east, south = samples[-1] - samples[0]
            angle = (round(math.degrees(math.atan2(south, east))) + 90) % 180 - 90
            up = np.array([math.sin(math.radians(angle)), -math.cos(math.radians(angle))])
            bend = np.ptp(samples @ up) * zoom
            (x, y), (dx, dy) = samples[3].astype(int).tolist(), np.rint(up * _OFFSET).astype(int).tolist()
            if bend < 9:
                label = Label(name, "river", _SIZE, x, y, start, end, length, dx, dy, angle)
                options.append((bend + abs(angle) / 30, label))
        if options:
            yield Wish(start + 2, [(label, 5) for _, label in sorted(options)])
