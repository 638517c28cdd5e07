import threading

import pytest

from terrasweep.kernels import threads
from terrasweep.kernels.threads import side_by_side


@pytest.mark.parametrize("cores", [1, 2])
def test_two_jobs_take_a_thread_each_if_there_are_cores_and_fail_in_their_order(monkeypatch, cores):
    monkeypatch.setattr(threads, "THREADS", cores)
    first, second = side_by_side(threading.get_ident, threading.get_ident)
    assert (len({first, second}), second) == (cores, threading.get_ident())
    with pytest.raises(ZeroDivisionError):
        side_by_side(lambda: 1 / 0, lambda: {}["key"])
    with pytest.raises(KeyError):
        side_by_side(lambda: 1, lambda: {}["key"])
