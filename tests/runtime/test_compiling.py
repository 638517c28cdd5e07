import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import pytest

from terrasweep.errors import UnavailableError
from terrasweep.runtime import compiling

ENDLESS_COMPILER = [sys.executable, "-c", "print(flush=True); input()"]


def test_giving_up_a_first_compile_refuses_whoever_waits_for_a_kernel(monkeypatch):
    with (
        ThreadPoolExecutor(1) as pool,
        subprocess.Popen(ENDLESS_COMPILER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as compiler,
    ):
        monkeypatch.setattr(compiling, "runs_from_cache", lambda _: False)
        monkeypatch.setattr(compiling, "_start_compilers", lambda _: [compiler])
        with compiling.loading_kernels(lambda: None, in_background=True) as give_up:
            waiting = pool.submit(numba.njit(lambda: 1))
            assert compiling.is_loading_kernels()
            give_up()
            with pytest.raises(UnavailableError, match="stopping"):
                waiting.result(timeout=30)
        assert compiler.poll() is not None
    assert not compiling.is_loading_kernels()
