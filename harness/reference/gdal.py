"""What GDAL makes of some polygons on an exported file's own transform."""

import rasterio
import rasterio.features
from shapely.affinity import translate


def exported_and_expected(tiff_path, shapes):
    """The file's cells, and GDAL's. Shapes are laid a second time past the date line, where the file may reach."""
    with rasterio.open(tiff_path) as tiff:
        assert tiff.crs.to_epsg() == 4326
        laid = [translate(shape, turn) for shape in shapes for turn in (0, 360)]
        return tiff.read(1), rasterio.features.rasterize(laid, tiff.shape, transform=tiff.transform, dtype="uint8")
