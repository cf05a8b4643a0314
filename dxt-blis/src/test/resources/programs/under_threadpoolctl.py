"""Prints how many threads a NumPy product adds to the process, under each limit in turn."""
import ctypes
import os

import numpy as np
from threadpoolctl import threadpool_limits

library = ctypes.CDLL(None)
library.dxt_free_workspace.restype = ctypes.c_bool
a = np.ones((500, 500))


def workers():
    assert library.dxt_free_workspace()
    before = set(os.listdir("/proc/self/task"))
    assert np.all(a @ a == 500)
    return len(set(os.listdir("/proc/self/task")) - before)


usual = workers()
for api in ("blas", "openmp"):
    with threadpool_limits(1, api):
        print(workers())
    assert workers() == usual
print(usual)
