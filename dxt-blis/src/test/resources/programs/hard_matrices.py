"""Seeded matrices on which careless factorizations go wrong."""

import numpy as np

KINDS = {np.float32: "s", np.float64: "d", np.complex64: "c", np.complex128: "z"}

random = np.random.default_rng(29)


def draw(m, n, kind):
    imaginary = 1j * random.standard_normal((m, n)) if np.iscomplexobj(kind(0)) else 0
    return random.standard_normal((m, n)) + imaginary


def hard(m, n, kind):
    """Pairs of a matrix and the power of two that it is to be scaled by."""
    a, limits = draw(m, n, kind), np.finfo(kind)
    yield a, 0
    yield a * np.logspace(0, -12, n), 0
    yield np.logspace(0, -12, m)[:, None] * a, 0
    yield a[:, :3] @ draw(3, n, kind), 0
    yield np.triu(a), 0
    yield a, limits.maxexp - 14
    yield a, limits.minexp + 30
    # What is left of the later columns is subnormal.
    yield a[:, :3] @ draw(3, n, kind), limits.minexp + 14
