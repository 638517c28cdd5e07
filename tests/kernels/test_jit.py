import subprocess
import sys

_SERVE_AND_BUILD = """
import sys
import shapely
from terrasweep.landbuild import rasterize
from terrasweep.runtime.warm_up import warm_up

warm_up()
print(rasterize([shapely.box(0, 0, 90, 45)], [], 512).land_cells, "numba.np.arraymath" in sys.modules)
"""


def test_cached_kernels_run_without_the_compilers_libraries():
    def run():
        return subprocess.check_output([sys.executable, "-c", _SERVE_AND_BUILD], text=True).split()

    land_cells, _ = run()
    assert run() == [land_cells, "False"]
