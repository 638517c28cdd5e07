"""Arrays that are mostly never written, and take memory only where they are."""

import mmap
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Item = TypeVar("Item", bound=np.generic)


def sparse_zeros(length: int, dtype: type[Item]) -> NDArray[Item]:
    """Like `np.zeros`, which reuses freed memory for all but huge arrays, and so has to write every page.

    The system gives each of these pages at its first write, and takes them all back when the array goes.
    """
    return np.frombuffer(mmap.mmap(-1, length * np.dtype(dtype).itemsize, access=mmap.ACCESS_COPY), dtype)
