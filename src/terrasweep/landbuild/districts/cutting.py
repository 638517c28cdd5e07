"""Shares out the plots among districts: first to towns, and what is left in large pieces."""

from collections.abc import Sequence
from typing import Final

import numpy as np

from terrasweep.kernels.atlas import Regions
from terrasweep.kernels.bits import Slots
from terrasweep.landbuild.districts.growing import Growth, Spread
from terrasweep.landbuild.districts.joining import Belonging, join_small
from terrasweep.landbuild.districts.plots import Plots
from terrasweep.landbuild.districts.zoning import Zoning

# Lengths are in cells. Districts grow to less than their bounds, which leaves room for the specks that join them.
_TOWN_SPACING: Final = 28
_SMALL: Final = Spread(reach=37, most_cells=2_700, bends=((16, 2), (32, 7), (128, 20)))
_LARGE: Final = Spread(reach=126, most_cells=19_600, bends=((32, 10), (64, 28), (128, 36)))
_CITY_SIZES: Final = (50_000, 100_000, 200_000, 400_000, 800_000, 1_500_000, 3_000_000, 6_000_000)
"""A city has a cell's head start for each of these that it reaches, so that it keeps its own suburbs and boroughs."""


def cut_districts(plots: Plots, zoning: Zoning, town_plots: Slots, populations: Sequence[int]) -> Slots:
    """Returns each plot's district, as one of the district's plots. Towns come largest first."""
    belonging = Belonging(
        has_town=np.bincount(town_plots, minlength=len(plots)) > 0,
        countries=zoning.countries[plots.provinces],
        zones=zoning.zones[plots.provinces],
        large_provinces=plots.provinces * ~zoning.is_small[plots.provinces],
    )
    owners = _grow_small(plots, belonging.zones, town_plots, populations)
    owners = join_small(plots, owners, belonging, only_towns=True)
    is_empty = ~np.isin(owners, owners[town_plots])
    owners = np.where(is_empty, _grow_large(plots, belonging.zones * is_empty), owners)
    return join_small(plots, owners, belonging, only_towns=False)


def _grow_small(plots: Plots, zones: Regions, town_plots: Slots, populations: Sequence[int]) -> Slots:
    """Cuts all land small. Empty land then hems a lone town in as neighbours would, where it would grow to a disc."""
    growth = Growth(plots, zones, _SMALL)
    head_starts = np.searchsorted(_CITY_SIZES, populations, "right")
    growth.sow(town_plots, _TOWN_SPACING - head_starts, head_starts)
    growth.fill()
    return growth.finish()


def _grow_large(plots: Plots, zones: Regions) -> Slots:
    growth = Growth(plots, zones, _LARGE)
    growth.fill()
    growth.even_out()
    return growth.finish()
