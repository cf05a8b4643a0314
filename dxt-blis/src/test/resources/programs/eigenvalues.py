"""Eigenvalues alone, at the least orders that the library serves, and some calls that it passes on."""

import numpy as np
import scipy.linalg

from hard_matrices import draw


def known(n, kind):
    """A full matrix and its eigenvalues. The other triangle must not be read."""
    spectra = np.linspace(-1, 2, 100), np.logspace(-3, 0, n // 100)
    bases = (np.linalg.qr(draw(len(each), len(each), kind))[0] for each in spectra)
    a = np.kron(*(q * each @ q.conj().T for q, each in zip(bases, spectra))).astype(kind)
    return np.where(np.tri(n, dtype=bool), a, np.nan), np.sort(np.kron(*spectra))


def require(found, expected):
    assert np.abs(found - expected).max() < 200 * np.finfo(found.dtype).eps


def values(a, **options):
    return scipy.linalg.eigvalsh(a, check_finite=False, **options)


for kind, n in (np.float32, 3500), (np.complex64, 2900), (np.complex128, 2200), (float, 2100):
    a, expected = known(n, kind)
    for driver in "evd", "evr":
        require(values(a, driver=driver), expected)
require(values(a * 2.0**1022) * 2.0**-1022, expected)
require(values(a.T, lower=False), expected)
a, expected = known(200, float)
require(values(a), expected)
require(np.linalg.eigh(a)[0], expected)
print("passed")
