"""The reductions, the indefinite factorization and their kin on hard matrices, beside the reference.

Each routine runs in the preloaded library and in the LAPACK that the first argument names. An error is
in units of the order times eps, and may be a few times the reference's.
"""

import ctypes
import os
import sys

import numpy as np

from hard_matrices import KINDS, draw, hard

OURS = ctypes.CDLL(None)
REFERENCE = ctypes.CDLL(sys.argv[1], os.RTLD_DEEPBIND)
COMPLEX_NAMES = {"or": "un", "sy": "he"}


def run(library, name, kind, *arguments, work=True):
    """Calls a routine in place. A matrix is followed by its leading dimension."""
    if np.iscomplexobj(kind(0)):
        name = COMPLEX_NAMES.get(name[:2], name[:2]) + name[2:]
    info, room, addresses = np.zeros(1, np.int32), np.zeros(99_999, kind), []
    for x in (*arguments, *((room, len(room)) if work else ()), info):
        if isinstance(x, np.ndarray):
            addresses.append(ctypes.c_void_p(x.ctypes.data))
            addresses += [ctypes.byref(ctypes.c_int(len(x)))] * (x.ndim - 1)
        else:
            addresses.append(x.encode() if isinstance(x, str) else ctypes.byref(ctypes.c_int(x)))
    library[KINDS[kind] + name + "_"](*addresses, *[ctypes.c_size_t(1)] * 3)
    return info[0]


def stored(a, kind):
    return np.array(a, kind, order="F")


def size(a):
    return np.linalg.norm(a, 1)


def reals(n, kind):
    return np.zeros(n, np.finfo(kind).dtype)


def times(library, name, kind, side, turned, v, tau, c):
    """A product with Q or its adjoint."""
    c, letter = stored(c, kind), "C" if np.iscomplexobj(v) else "T"
    run(library, name, kind, side, letter if turned else "N", *c.shape, len(tau), v, tau, c)
    return c


def tridiagonal(library, kind, a, power, uplo):
    n, h = len(a), (a + a.conj().T) / 2
    v, d, e = stored(h * 2.0**power, kind), reals(n, kind), reals(n - 1, kind)
    tau = np.zeros(n - 1, kind)
    run(library, "sytrd", kind, uplo, n, v, d, e, tau)
    q = np.eye(n, dtype=a.dtype)
    if uplo == "L":
        q[1:] = times(library, "ormqr", kind, "L", False, stored(v[1:], kind), tau, q[1:])
    else:
        q[:-1] = times(library, "ormql", kind, "L", False, stored(v[:-1, 1:], kind), tau, q[:-1])
    t = (np.diag(d) + np.diag(e, 1) + np.diag(e, -1)).astype(float) * 2.0**-power
    return size(q @ t @ q.conj().T - h) / size(h), size(q.conj().T @ q - np.eye(n))


def bidiagonal(library, kind, a, power):
    (m, n), k = a.shape, min(a.shape)
    v, d, e = stored(a * 2.0**power, kind), reals(k, kind), reals(k - 1, kind)
    left, right = np.zeros(k, kind), np.zeros(k, kind)
    run(library, "gebrd", kind, m, n, v, d, e, left, right)
    b = np.zeros((m, n), a.dtype)
    b[:k, :k] = (np.diag(d) + np.diag(e, 1 if m >= n else -1)).astype(float) * 2.0**-power
    down, across = int(m < n), int(m >= n)
    columns, rows = stored(v[down:], kind), stored(v[: k - across, across:], kind)
    b[down:] = times(library, "ormqr", kind, "L", False, columns, left[: k - down], b[down:])
    b[:, across:] = times(
        library, "ormlq", kind, "R", False, rows, right[: k - across], b[:, across:]
    )
    return (size(b - a) / size(a),)


def mirrors(library, kind, a, power):
    """LQ, and products with the Q of that and of the reference's QL, from both sides and both ways."""
    (m, n), k = a.shape, min(a.shape)
    v, tau = stored(a * 2.0**power, kind), np.zeros(k, kind)
    run(library, "gelqf", kind, m, n, v, tau)
    lower = np.tril(v).astype(a.dtype) * 2.0**-power
    errors = [size(times(library, "ormlq", kind, "R", False, v, tau, lower) - a) / size(a)]
    w, sigma = stored(a.T, kind), np.zeros(k, kind)
    run(REFERENCE, "geqlf", kind, n, m, w, sigma)
    for name, x, t in (("ormlq", v, tau), ("ormql", stored(w[:, m - k :], kind), sigma)):
        for side, c in (("L", a.T[:, :80]), ("R", a[:80])):
            for turned in (False, True):
                ours, theirs = (
                    times(x_, name, kind, side, turned, x, t, c) for x_ in (library, REFERENCE)
                )
                errors.append(size(ours - theirs) / size(c))
    return errors


def indefinite(library, kind, a, power, uplo):
    """Each library solves with the factors, so these must have LAPACK's form."""
    n, h = len(a), (a + a.conj().T) / 2
    factors, pivots, errors = stored(h * 2.0**power, kind), np.zeros(n, np.int32), []
    if run(library, "sytrf", kind, uplo, n, factors, pivots) != 0:
        return [np.nan if library is REFERENCE else 0] * 2
    b = h @ a[:, :80]
    for solver in (library, REFERENCE):
        x = stored(b * 2.0**power, kind)
        run(solver, "sytrs", kind, uplo, n, x.shape[1], factors, pivots, x, work=False)
        errors.append(size(h @ x - b) / size(h) / size(x.astype(a.dtype)))
    return errors


def least_squares(library, kind, a, power, turned):
    """The system has a solution, so that any right answer leaves a small residual."""
    (m, n), h = a.shape, a.conj().T if turned else a
    b, x = h @ h.conj().T[:, :3], np.full((max(m, n), 3), np.nan, kind, order="F")
    x[: len(b)] = b / size(b) * 2.0**power
    letter = "N" if not turned else "C" if np.iscomplexobj(a) else "T"
    if run(library, "gels", kind, letter, m, n, 3, stored(a * 2.0**power, kind), x) != 0:
        return [0]
    x = x[: h.shape[1]].astype(a.dtype)
    return [size(h @ x - b / size(b)) / size(h) / size(x)]


def schur_form(n, kind, shift):
    a = np.triu(draw(n, n, kind)) / np.sqrt(n) + shift * np.eye(n)
    if not np.iscomplexobj(a):
        first = np.array([i for i in range(n - 1) if i % 5 in (1, 3)], int)
        a[first + 1, first + 1], a[first + 1, first] = a[first, first], -a[first, first + 1]
    return a


def sylvester(library, kind, a, b, c, letters, sign):
    x, scale = stored(c, kind), reals(1, kind)
    forms = [stored(each, kind) for each in (a, b)]
    info = run(library, "trsyl", kind, *letters, sign, *c.shape, *forms, x, scale, work=False)
    a, b = (each if letter == "N" else each.conj().T for each, letter in zip((a, b), letters))
    most = float(np.abs(x).max())
    x, c = x.astype(a.dtype) / most, c / most * float(scale[0])
    assert 0 < scale[0] <= 1
    return size(a @ x + sign * x @ b - c) / (size(a) + size(b)) / size(x), info, scale[0] < 1


def require(check, kind, a, *more):
    unit = max(a.shape) * np.finfo(kind).eps
    ours, theirs = (np.array(check(each, kind, a, *more), float) for each in (OURS, REFERENCE))
    close = ours <= np.maximum(4 * theirs, 2 * unit)
    assert np.all(close | np.isnan(theirs)), (check.__name__, kind, a.shape, more, ours, theirs)
    return ours


def check_all(kind, square, oblong, cases):
    for a, power in list(hard(square, square, kind))[cases]:
        for uplo in "LU":
            require(tridiagonal, kind, a, power, uplo)
            require(indefinite, kind, a, power, uplo)
    for shape in (oblong, oblong[::-1]):
        for a, power in list(hard(*shape, kind))[cases]:
            require(bidiagonal, kind, a, power)
            require(mirrors, kind, a, power)
            for turned in (False, True):
                require(least_squares, kind, a, power, turned)
    m, n = oblong
    for letters, sign in (("NN", 1), ("NC", -1), ("CN", -1), ("CC", 1)):
        a, b, c = schur_form(m, kind, 3), schur_form(n, kind, 3 * sign), draw(m, n, kind)
        assert list(require(sylvester, kind, a, b, c, letters, sign)[1:]) == [0, 0]
        # The solution would overflow, and so is scaled.
        big = c * 2.0 ** (np.finfo(kind).maxexp - 14)
        assert require(sylvester, kind, a * 2.0**-30, b * 2.0**-30, big, letters, sign)[2] == 1
    a = schur_form(7, kind, 3)
    assert require(sylvester, kind, a, a, draw(7, 7, kind), "NN", -1)[1] == 1


def check_non_finite(kind, n, value):
    """One such entry reaches the result, and leaves the pivots within the matrix."""
    a = draw(n, n, kind)
    a[n // 2, n // 3] = a[n // 3, n // 2] = value
    d, e, pivots = reals(n, kind), reals(n, kind), np.zeros(n, np.int32)
    tau, sigma = np.zeros(n, kind), np.zeros(n, kind)
    calls = [("gebrd", (n, n), (d, e, tau, sigma)), ("geqrf", (n, n), (tau,))]
    calls += [("gelqf", (n, n), (tau,))]
    for uplo in "LU":
        calls += [("sytrd", (uplo, n), (d, e, tau)), ("sytrf", (uplo, n), (pivots,))]
    for name, before, after in calls:
        v = stored(a, kind)
        run(OURS, name, kind, *before, v, *after)
        assert not np.isfinite(v).all(), (name, kind, n, value)
        assert name != "sytrf" or np.all((pivots != 0) & (abs(pivots) <= n)), (kind, n, value)
    x, form = stored(a, kind), stored(schur_form(n, kind, 3), kind)
    run(OURS, "trsyl", kind, "N", "N", 1, n, n, form, form, x, d, work=False)
    assert not np.isfinite(x).all(), (kind, n, value)


def check_swaps(kind, m, n):
    a, pivots = draw(m, n, kind), np.arange(3 * m, dtype=np.int32) * 7 % m + 1
    for first, last, step in ((1, m, 1), (3, m - 2, 2), (2, m - 1, -1), (4, 4, -3), (1, m, 0)):
        ours, theirs = stored(a, kind), stored(a, kind)
        for library, x in ((OURS, ours), (REFERENCE, theirs)):
            run(library, "laswp", kind, n, x, first, last, pivots, step, work=False)
        assert np.array_equal(ours, theirs), (kind, m, first, last, step)


# The reference's solve overflows on a subnormal pivot.
np.seterr(invalid="ignore")
for each in KINDS:
    for order in (7, 74, 290):
        check_swaps(each, order, 2 * order)
        check_non_finite(each, order, np.nan)
        check_non_finite(each, order, np.inf)
    check_all(each, 7, (7, 4), slice(None))
    check_all(each, 74, (97, 73), slice(None))
    check_all(each, 290, (290, 150), slice(1))
print("passed")
