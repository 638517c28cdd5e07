"""Builds land masks from polygons. Needs the `land` extra. Only `rasterize` is public."""

from terrasweep.landbuild.scan import rasterize

__all__ = ["rasterize"]
