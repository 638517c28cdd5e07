"""TiTiler on one Cloud Optimized GeoTIFF, with a tile grid that is Terrasweep's, so that it never resamples."""

import os

import morecantile
import pyproj
import rasterio
from fastapi import FastAPI
from titiler.core.factory import TilerFactory

COG = os.environ["COG_FILE"]
TOP_LEVEL = int(os.environ["TOP_LEVEL"])

with rasterio.open(COG) as dataset:
    side = dataset.res[0] * (256 << TOP_LEVEL)

grid = morecantile.TileMatrixSet.custom(
    [-180, 90 - side, side - 180, 90], pyproj.CRS("OGC:CRS84"), id="cells", maxzoom=TOP_LEVEL
)
tiler = TilerFactory(path_dependency=lambda: COG, supported_tms=morecantile.defaults.TileMatrixSets({"cells": grid}))
app = FastAPI()
app.include_router(tiler.router)
