import subprocess
import sys
from pathlib import Path

from harness.maps import collection, saved
from terrasweep import LandMask

WITHOUT_FIONA = "import sys; sys.modules['fiona'] = None; from terrasweep.cli import main; main()"
SHAPEFILE = Path(__file__).parents[2] / "data" / "natural-earth" / "ne_110m_land.zip"


def test_geojson_builds_and_a_shapefile_is_refused_with_the_ways_out(tmp_path):
    def build(file):
        command = [
            sys.executable,
            "-c",
            WITHOUT_FIONA,
            "build-land",
            "--no-earth",
            "--width=512",
            "--out",
            tmp_path / "out",
        ]
        return subprocess.run([*command, "--land", file], capture_output=True, text=True)

    refused = build(SHAPEFILE)
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert all(word in refused.stderr for word in (SHAPEFILE.name, "GeoJSON", "pip install fiona"))
    assert build(saved(tmp_path / "land.geojson", collection())).returncode == 0
    assert LandMask.load(tmp_path / "out").land_cells > 0
