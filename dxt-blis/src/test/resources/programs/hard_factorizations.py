"""QR and the solves on hard matrices, through SciPy. Errors are in units of the order times eps."""
import numpy as np
from scipy.linalg import get_lapack_funcs

from hard_matrices import KINDS, draw, hard

ALLOWED = 2


def require(what, difference, size, kind):
    error = np.linalg.norm(difference, 1) / size / max(difference.shape) / np.finfo(kind).eps
    assert error < ALLOWED, (what, difference.shape, kind, error)


def check_qr(a, power, kind):
    m, n = a.shape
    k, letter = min(m, n), "C" if np.iscomplexobj(a) else "T"
    geqrf, orgqr, ormqr = get_lapack_funcs(("geqrf", "orgqr", "ormqr"), dtype=kind)
    v, tau, _, _ = geqrf((a * 2.0**power).astype(kind))
    r = np.triu(v.astype(a.dtype)) * 2.0**-power
    q = orgqr(np.hstack([v[:, :k], np.full((m, m - k), np.nan, kind)]), tau)[0]
    require("Q * R", q @ r - a, np.linalg.norm(a, 1), kind)
    require("Q' * Q", q.conj().T @ q - np.eye(m), 4, kind)
    for width in (1, 100):
        c = draw(m, width, kind).astype(kind)
        for trans, h in (("N", q), (letter, q.conj().T)):
            left = ormqr("L", trans, v[:, :k], tau, c, width)[0]
            right = ormqr("R", trans, v[:, :k], tau, c.T, width)[0]
            require("Q * C", left - h @ c, np.linalg.norm(c, 1), kind)
            require("C * Q", (right - c.T @ h).T, np.linalg.norm(c, 1), kind)


def check_solves(a, kind):
    gesv, getrs, getri = get_lapack_funcs(("gesv", "getrs", "getri"), dtype=kind)
    a, b = a.astype(kind), draw(len(a), 5, kind).astype(kind)
    lu, pivots, x, info = gesv(a, b)
    assert info == 0
    for h, x in (
        (a, x),
        (a.T, getrs(lu, pivots, b, 1)[0]),
        (a.conj().T, getrs(lu, pivots, b, 2)[0]),
    ):
        require("A * X", h @ x - b, np.linalg.norm(h, 1) * np.linalg.norm(x, 1), kind)
    x = getri(lu, pivots)[0]
    require("X * A", x @ a - np.eye(len(a)), np.linalg.norm(a, 1) * np.linalg.norm(x, 1), kind)


for kind in KINDS:
    for m, n in ((7, 5), (73, 97), (150, 145), (460, 30)):
        for a, power in hard(m, n, kind):
            check_qr(a, power, kind)
    check_qr(draw(500, 450, kind), 0, kind)
    for n in (7, 73, 290, 450):
        for a, _ in list(hard(n, n, kind))[:4]:
            check_solves(a, kind)
print("passed")
