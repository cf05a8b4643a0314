"""Races the code that dxter derives from three equations: the coupled Sylvester solver against each
peer's dtgsyl, and the other two against dxter's own gemm, flop for flop. Prints the races as JSON.

The first run generates and builds the code in FOLDER, which later ones reuse.
"""

import argparse
import ctypes
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from races import OURS, Turn, print_table, race
from routines import Array, Call, general, random
from routines import turn as lapack_turn

CHECKOUT = Path(__file__).resolve().parents[4]
EQUATIONS = CHECKOUT / "dxt-api/src/test/resources/equations.dxt"
SEEDS = ["coupled-sylvester", "stein", "triangular-root", "gemm-nn"]
DOUBLE = 1


class Matrix(ctypes.Structure):
    """The runtime's dxt_matrix."""

    _fields_ = [
        ("type", ctypes.c_int),
        ("conjugated", ctypes.c_bool),
        ("data", ctypes.c_void_p),
    ] + [
        (name, ctypes.c_ssize_t)
        for name in ("rows", "columns", "row_step", "column_step", "top", "left")
    ]


class Scalar(ctypes.Structure):
    """The runtime's dxt_scalar, which x86-64 and AArch64 pass as two doubles."""

    _fields_ = [("real", ctypes.c_double), ("imaginary", ctypes.c_double)]


def build(folder: Path, order: int, threads: int) -> ctypes.CDLL:
    library = folder / "libequations.so"
    if not library.exists():
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--target=blis", f"--size={order}", f"--threads={threads}", f"--kb={EQUATIONS}"]
        for seed in SEEDS:
            output = ["-o", f"{folder}/{seed}.c"] + [f"--runtime={folder}"] * (seed == SEEDS[-1])
            subprocess.run([CHECKOUT / "dxter", "gen", seed, *options, *output], check=True)
        flags = ["-O2", "-fPIC", "-shared", "-o", str(library)]
        subprocess.run(["cc", *flags, *folder.glob("*.c"), "-lm", "-pthread"], check=True)
    return ctypes.CDLL(str(library.resolve()))


def triangle(n: int, diagonal: float) -> Array:
    """Upper, with eigenvalues between the number and one and a half times it."""
    above = np.triu(general(n, n), 1) / n
    return np.asfortranarray(above + np.diag(diagonal * (1 + random.random(n) / 2)))


def argument(x: Array | float) -> Matrix | Scalar:
    if isinstance(x, float):
        return Scalar(x, 0)
    return Matrix(DOUBLE, False, x.ctypes.data, *x.shape, 1, x.shape[0], 0, 0)


def timed(routine: Any, operands: list[Any]) -> tuple[float, list[Any]]:
    """The median of the calls that start within 50 ms, and what the last one left."""
    time.sleep(0.02)
    times: list[float] = []
    start = time.perf_counter()
    fresh = [x.copy("F") if isinstance(x, np.ndarray) else x for x in operands]
    while time.perf_counter() < start + 0.05 or not times:
        for copy, x in zip(fresh, operands):
            if isinstance(x, np.ndarray):
                copy[...] = x
        arguments = [*map(argument, fresh)]
        before = time.perf_counter()
        status = routine(*arguments)
        times.append(time.perf_counter() - before)
        if status != 0:
            sys.exit(f"{routine.__name__} returned {status}")
    return statistics.median(times), fresh


def coupled(ours: ctypes.CDLL, peers: dict[str, ctypes.CDLL], n: int) -> dict[str, Any]:
    a, b, d, e = (triangle(n, diagonal) for diagonal in (2, -2, 1, 1))
    operands = [a, b, general(n, n), d, e, general(n, n)]

    def own() -> Turn:
        seconds, left = timed(ours.dxter_coupled_sylvester, operands)
        return Turn(seconds, [0, float(np.linalg.norm(left[2]))])

    matrices: list[Any] = [each for x in operands for each in (x, n)]
    spare: list[Any] = [np.zeros(1), np.zeros(1), np.zeros(1), 1, np.zeros(2 * n + 6, np.int32)]
    call = Call("dtgsyl", ["N", 0, n, n, *matrices, *spare], 8)
    return {OURS: own} | {name: partial(lapack_turn, peer, call) for name, peer in peers.items()}


def against_gemm(
    ours: ctypes.CDLL, name: str, operands: list[Array], flops: float, left: Callable[..., Any]
) -> dict[str, Any]:
    """The solution must satisfy its equation. The time of gemm is scaled to as many flops."""
    n = len(operands[0])
    routine = ours["dxter_" + name.replace("-", "_")]
    residual = left(*timed(routine, operands)[1]) - operands[-1]
    if not np.linalg.norm(residual) <= 1e-13 * np.linalg.norm(operands[-1]):
        sys.exit(f"{name}: the result does not satisfy the equation")
    product = [1.5, general(n, n), general(n, n), 0.5, general(n, n)]
    return {
        OURS: lambda: Turn(timed(routine, operands)[0], []),
        "gemm": lambda: Turn(timed(ours.dxter_gemm_nn, product)[0] * flops / (2 * n**3), []),
    }


def stein(a: Array, stored: Array) -> Any:
    x = np.triu(stored) + np.triu(stored, 1).T
    return a @ x @ a.T - x


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("peers", nargs="+")
    parser.add_argument("--order", type=int, default=1000)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    n = options.order
    os.environ.update(KMP_BLOCKTIME="10", OPENBLAS_THREAD_TIMEOUT="24")
    ours = build(options.folder, n, options.threads)
    ours.dxt_set_threads(options.threads)
    peers = {Path(each).name: ctypes.CDLL(each, os.RTLD_DEEPBIND) for each in options.peers}
    c = general(n, n)
    hermitian = np.asfortranarray(c + c.T)
    races = {
        "Coupled Sylvester, against `dtgsyl`": coupled(ours, peers, n),
        "Stein, as a share of gemm's rate": against_gemm(
            ours, "stein", [triangle(n, 0.5), hermitian], 4 * n**3 / 3, stein
        ),
        "Square root, as a share of gemm's rate": against_gemm(
            ours, "triangular-root", [triangle(n, 2)], n**3 / 3, lambda u: u @ u
        ),
    }
    print_table(
        [
            {"row": row, "column": str(n), "race": race(row, turns, options.rounds)}
            for row, turns in races.items()
        ]
    )


if __name__ == "__main__":
    main()
