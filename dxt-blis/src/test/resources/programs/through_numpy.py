"""NumPy's cholesky, solve and @ on exact data. The caller sees which library served them."""
import numpy as np

n = 700
ones = np.tril(np.ones((n, n)))
steps = np.minimum.outer(np.arange(n), np.arange(n)) + 1.0
for kind in (np.float32, np.float64, np.complex64, np.complex128):
    factor, matrix = ones.astype(kind), steps.astype(kind)
    assert np.array_equal(factor @ factor.T, matrix)
    assert np.array_equal(factor @ factor.T.copy(), matrix)
    assert np.array_equal(np.linalg.cholesky(matrix), factor)
    assert np.allclose(np.linalg.solve(matrix[::-1], matrix[::-1, :3]), np.eye(n, 3), atol=1e-6)
# The copies by which NumPy transposes this are long enough for threads.
tall = np.random.default_rng(0).standard_normal((70_001, 3))
for kind in (np.float32, np.float64, np.complex64, np.complex128):
    assert np.allclose(np.matmul(*np.linalg.qr(tall.astype(kind))), tall, atol=1e-3)
print("passed")
