"""Calls the seeds of called.dxt through the package that their library is."""

import tracemalloc

import mine
import numpy as np

random = np.random.default_rng(0)
n, m = 400, 300


def definite(order, dtype=float):
    a = random.standard_normal((order, order)).astype(dtype)
    a = a + 1j * a.T if a.dtype.kind == "c" else a
    return a @ a.conj().T / order + np.eye(order, dtype=dtype)


def refused(sort, words, function, *arguments):
    try:
        function(*arguments)
    except sort as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"nothing says {words}")


def copied(function, *arguments, **options):
    """The most bytes that a call holds in arrays of its own."""
    tracemalloc.start()
    function(*arguments, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


for dtype, tolerance in ((np.float32, 1e-2), (float, 1e-9), (complex, 1e-9)):
    P, R, y = definite(n, dtype), definite(m, dtype), np.ones(m, dtype)
    H = random.standard_normal((m, n)).astype(dtype)
    K = P @ H.conj().T @ np.linalg.inv(H @ P @ H.conj().T + 2 * R)
    wanted = P - K @ H @ P, K, (y @ np.linalg.solve(R, y)).real
    rows, columns = np.ascontiguousarray, np.asfortranarray
    for first, second in ((rows, rows), (columns, columns), (rows, columns)):
        # Only the declared triangle is read.
        given = first(np.tril(P))
        found = mine.called_gain(given, second(H), first(R), y=y, lambda_=2)
        assert all(np.allclose(a, b, tolerance, tolerance) for a, b in zip(found, wanted))
        assert found[1].dtype == dtype and np.array_equal(given, np.tril(P))

P, R, H, y = definite(n), definite(m), random.standard_normal((m, n)), np.ones(m)
for order in (np.ascontiguousarray, np.asfortranarray):
    given = order(P.copy())
    # The result K, and a few panels.
    assert copied(mine.called_gain, given, order(H), order(R), 2, y, overwrite=True) < 3 * H.nbytes
    assert not np.allclose(given, P) and np.array_equal(given, given.T)
tall = np.asfortranarray(random.standard_normal((n + 9, m)))[:n]
assert copied(mine.called_fit, tall, np.ones(n)) < tall.nbytes / 10
assert np.allclose(mine.called_fit(tall[::-1], P[0]), np.linalg.lstsq(tall[::-1], P[0], None)[0])
assert np.allclose(mine.called_fit([[1], [1]], [1, 3]), [2])
assert np.allclose(mine.called_factor(P), np.linalg.cholesky(P).T)

x, steps = mine.called_loop(P, np.ones(n))
assert np.linalg.norm(x) < 1e-6 and 5 < steps < 15

failed = np.linalg.LinAlgError
refused(failed, "Cholesky factorization of S failed", mine.called_gain, -P, H, R, 2, y)
refused(failed, "Cholesky factorization of R failed", mine.called_gain, P, H, -R, 1e-9, y)
refused(failed, "chol(A) failed at pivot 1", mine.called_factor, -P)
refused(failed, "of A + abs(", mine.called_loop, -P, np.ones(n))
refused(ValueError, "R is a hermitian[m, m] with n = 400, m = 300", mine.called_gain, P, H, P, 2, y)
refused(ValueError, "it needs n <= m", mine.called_fit, H, y)
refused(TypeError, "A must be real", mine.called_fit, 1j * tall, P[0])
refused(TypeError, "b holds", mine.called_fit, tall, ["a"] * n)
print("passed")
