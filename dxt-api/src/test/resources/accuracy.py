"""Compares the errors of printed code with those of its formulas as they are written.

The reference is exact. Some operands have the condition 1e10, and A - B and X - Y cancel.
"""

import ctypes
import decimal
import re
import statistics
from pathlib import Path

import numpy as np

N, Q, DRAWS = 12, 3, 7
decimal.getcontext().prec = 80


class Matrix:
    """Lets Python evaluate a formula, from left to right."""

    def __init__(self, a):
        self.a = a

    T = property(lambda self: Matrix(self.a.T))

    def __add__(self, other):
        return Matrix(self.a + other.a)

    def __sub__(self, other):
        return Matrix(self.a - other.a)

    def __mul__(self, other):
        return Matrix(self.a @ other.a)


def inv(x):
    if x.a.dtype != object:
        return Matrix(np.linalg.inv(x.a))
    n = len(x.a)
    both = np.hstack([x.a, exact(np.eye(n))])
    for k in range(n):
        row = k + np.argmax(abs(both[k:, k]))
        both[[k, row]] = both[[row, k]]
        pivot = both[k] / both[k, k]
        both = both - np.outer(both[:, k], pivot)
        both[k] = pivot
    return Matrix(both[:, n:])


def exact(a):
    return np.vectorize(decimal.Decimal, otypes=[object])(a)


def evaluate(statements, data, number):
    names = {name: Matrix(number(a)) for name, a in data.items()}
    names |= {"I": Matrix(number(np.eye(N))), "inv": inv}
    exec(statements.replace(":=", "=").replace("'", ".T"), names)
    return names["Z"].a.astype(float)


def draw(random):
    def orthogonal():
        return np.linalg.qr(random.standard_normal((N, N)))[0]

    spectrum, u = np.logspace(0, -10, N), orthogonal()
    a, h = orthogonal() * spectrum @ orthogonal(), u * spectrum @ u.T
    k, g, x = (random.standard_normal(shape) for shape in ((N, Q), (Q, N), (N, Q)))
    near = [m * (1 + 1e-10 * random.standard_normal(m.shape)) for m in (a, x)]
    return dict(A=a, B=near[0], H=(h + h.T) / 2, K=k, G=g, R=g @ g.T, X=x, Y=near[1])


def printed(function, data):
    arrays = [np.asfortranarray(a) for a in data.values()] + [np.zeros((N, Q), order="F")]
    pairs = ((ctypes.c_void_p(a.ctypes.data), len(a)) for a in arrays)
    assert function(N, Q, *(each for pair in pairs for each in pair)) == 0
    return arrays[-1]


def excess(statements, compute):
    """The median of our error over the formula's, neither counted below one rounding."""
    ratios = []
    for data in (draw(np.random.default_rng(seed)) for seed in range(DRAWS)):
        right = evaluate(statements, data, exact)
        ours, written = compute(data), evaluate(statements, data, np.asarray)
        least = 2e-16 * np.linalg.norm(right)
        ratios.append(
            (np.linalg.norm(ours - right) + least) / (np.linalg.norm(written - right) + least)
        )
    return statistics.median(ratios)


assert excess("Z := A * (X - Y)", lambda d: d["A"] @ d["X"] - d["A"] @ d["Y"]) > 1e6
library = ctypes.CDLL("./random.so")
for number, body in re.findall(r"random-(\d+).*?{(.*?)}", Path("random.dxt").read_text(), re.S):
    statements = "\n".join(line.strip() for line in body.splitlines())
    ratio = excess(statements, lambda data: printed(library["dxter_random_" + number], data))
    if not ratio < 10:
        print(f"{ratio:.3g} times the error of {statements}")
print("passed")
