"""Arrays that take memory only where they are written."""

import sys

import numpy as np
import pytest

from harness.usage import resident_bytes
from terrasweep.world.sparse import sparse_zeros


@pytest.mark.skipif(sys.platform != "linux", reason="It reads the process's memory from /proc.")
def test_a_column_that_is_read_all_over_and_written_once_takes_about_a_page():
    length, columns, before = 30_000, [], resident_bytes()
    for number in range(400):
        for _ in range(2):  # As in a server, the allocator has used memory of this size to give out.
            np.ones(length, np.int64)
        columns.append(sparse_zeros(length, np.int64))
        columns[-1][number] = 7
        assert columns[-1].sum() == 7
    assert resident_bytes() - before < sum(column.nbytes for column in columns) / 10
