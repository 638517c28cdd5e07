import os
import subprocess
import sys

import pytest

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


_ADD = """
from terrasweep.kernels.jit import kernel, runs_from_cache

@kernel
def add(a, b):
    return a + b

if not runs_from_cache(lambda: add(2, 3)):
    print("compiling")
print(add(2, 3))
"""


@pytest.mark.parametrize(("suffix", "kept_bytes"), [("nbc", 0), ("nbc", 1000), ("nbi", 0), ("nbi", 60)])
def test_a_cache_that_was_cut_short_is_compiled_again(tmp_path, suffix, kept_bytes):
    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, tmp_path / "add.py"], env=environment, text=True).split()

    (tmp_path / "add.py").write_text(_ADD)
    run()
    (cached,) = tmp_path.rglob(f"*.{suffix}")
    os.truncate(cached, kept_bytes)
    assert [run(), run()] == [["compiling", "5"], ["5"]]


def test_a_method_that_numba_has_renamed_is_not_taken_for_a_damaged_cache(tmp_path):
    (tmp_path / "add.py").write_text("from numba.core.caching import Cache\ndel Cache._load_overload\n" + _ADD)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, tmp_path / "add.py"], env=environment, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert "no attribute '_load_overload'" in result.stderr
