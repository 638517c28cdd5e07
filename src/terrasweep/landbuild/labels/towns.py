"""The names of towns, which come in by their size, and sooner where they are alone."""

from collections.abc import Iterable, Iterator
from typing import Final

from terrasweep.landbuild.labels.lettering import length_of
from terrasweep.landbuild.labels.placing import Label, Wish
from terrasweep.landbuild.towns import Town
from terrasweep.world.label_zooms import LAST_STEP, NEVER, step_when

_STYLES: Final = ((6_000_000, "city", 13), (1_200_000, "city", 12), (100_000, "town", 12), (0, "town", 11))
"""The least weight for each kind and size."""
_VILLAGE: Final = 8000
_VILLAGE_SQUARE: Final = 32
_GAPS: Final = ((7_000_000, 8), (150_000, 18), (0, 30))
"""The least weight for each gap, in pixels. Small towns keep their distance, so that the land shows."""
_LONELY_GAP: Final = 56
_LONELY_STEPS: Final = 10
"""With so wide a gap around it, a town comes in this much sooner, so that the outback is not blank."""
_LONGEST_NAME: Final = 24
_USUAL_NAMES: Final = 33


def worth_showing(towns: Iterable[Town]) -> list[Town]:
    """Leaves out each village that shares its square of the map with a larger place. The largest town comes first."""
    squares, kept = set(), []
    for town in towns:
        square = town.cell.x // _VILLAGE_SQUARE, town.cell.y // _VILLAGE_SQUARE
        if town.population >= _VILLAGE or square not in squares:
            kept.append(town)
        squares.add(square)
    return kept


def town_wishes(towns: Iterable[Town], equator: float, earliest: int) -> Iterator[Wish]:
    """`equator` is the cells around the planet at the map's scale."""
    for town in towns:
        weight = _weight(town)
        kind, size = next((kind, size) for least, kind, size in _STYLES if weight >= least)
        start = max(step_when(equator, 29_000 * (100_000 / weight) ** 0.58), earliest)
        length = length_of(town.name, kind, size)
        if len(town.name) > _LONGEST_NAME or start - _LONELY_STEPS > LAST_STEP:
            continue
        usual_gap = next(gap for least, gap in _GAPS if weight >= least)
        aside, above = (length + 1) // 2 + 7, size // 2 + 6
        options = [
            (Label(town.name, kind, size, *town.cell, step + (dy != 0), NEVER, length, dx, dy), gap)
            for step, gap in ((start, usual_gap), (max(start - _LONELY_STEPS, earliest + 2), _LONELY_GAP))
            for dx, dy in ((aside, 0), (-aside, 0), (0, -above), (0, above))[: 4 if weight > 200_000 else 2]
        ]
        # A great city chooses before its country, whose name has other spots to go to.
        yield Wish(start - 8 * (weight > 4_000_000) - weight / 1e9, options)


def _weight(town: Town) -> float:
    """Its people, counted up to four times over if many languages have a name for it, as they do for a capital."""
    fame = min(max(len(town.other_names) / _USUAL_NAMES, 1) ** 2, 4)
    return max(town.population, 500) * fame
