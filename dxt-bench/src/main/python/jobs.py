"""Races everyday jobs of NumPy and SciPy, with a built libdxtblas.so preloaded and without.

Each contender is a process of this Python. The first peer is the OpenBLAS that dxter is preloaded
over. Without any, that is the library which NumPy brings.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg

from races import OURS, Turn, print_table, race
from routines import Array, schur


@cache
def matrix(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng(seed).standard_normal(shape)


@cache
def symmetric(n: int, shift: float) -> Array:
    result: Array = matrix(n, n) + matrix(n, n).T + shift * np.eye(n)
    return result


def jobs(n: int) -> dict[str, Callable[[], Any]]:
    a, b, x = matrix(n, n), matrix(n, n, seed=1), matrix(n)
    h, definite, tall = symmetric(n, 0), symmetric(n, n), matrix(52_000, 60)
    forms, stack = (schur(600), schur(600), matrix(600, 600)), matrix(20_000, 6, 6)
    return {
        "a @ b": lambda: a @ b,
        "cholesky": lambda: np.linalg.cholesky(definite),
        "solve": lambda: np.linalg.solve(a, x),
        "inv": lambda: np.linalg.inv(a),
        "SciPy's inv": lambda: scipy.linalg.inv(a),
        "qr": lambda: np.linalg.qr(a)[1],
        "qr, 52000×60": lambda: np.linalg.qr(tall)[1],
        "symmetric solve": lambda: scipy.linalg.solve(h, x, assume_a="sym"),
        "eigh": lambda: np.linalg.eigh(h)[1][0] * x,
        "eigvalsh": lambda: np.linalg.eigvalsh(h),
        "eigh of a pencil": lambda: scipy.linalg.eigh(h, definite)[0],
        "svd": lambda: np.linalg.svd(a)[0][0] * x,
        "lstsq, 52000×60": lambda: np.linalg.lstsq(tall, matrix(52_000, seed=1), rcond=None)[0],
        "trsyl, 600": lambda: scipy.linalg.lapack.dtrsyl(*forms)[0],
        "20,000 solves, 6×6": lambda: np.linalg.solve(stack, matrix(20_000, 6, 1)),
        "20,000 products, 6×6": lambda: stack @ matrix(20_000, 6, 6, seed=1),
    }


def serve(n: int) -> None:
    """Answers each job's name with the median time of the calls that start within 50 ms."""
    known = jobs(n)
    for line in sys.stdin:
        times: list[float] = []
        while sum(times) < 0.05:
            start = time.perf_counter()
            result = known[line.strip()]()
            times.append(time.perf_counter() - start)
        print(json.dumps([statistics.median(times), float(np.abs(result).sum())]), flush=True)


def turn(worker: subprocess.Popen[str], job: str) -> Turn:
    """A worker is stopped between its turns, so that its idle threads take no core."""
    assert worker.stdin is not None and worker.stdout is not None
    worker.send_signal(signal.SIGCONT)
    print(job, file=worker.stdin, flush=True)
    seconds, size = json.loads(worker.stdout.readline())
    worker.send_signal(signal.SIGSTOP)
    return Turn(seconds, [size])


def start(n: int, *preloaded: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-c", f"import jobs; jobs.serve({n})"],
        cwd=Path(__file__).parent,
        env=os.environ | {"LD_PRELOAD": ":".join(map(os.path.abspath, preloaded))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("peers", nargs="*")
    parser.add_argument("--jobs", nargs="+", choices=jobs(1), default=list(jobs(1)))
    parser.add_argument("--order", type=int, default=1300)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    n, peers = options.order, options.peers
    workers = {OURS: start(n, options.library, *peers[:1])}
    workers |= {Path(each).name: start(n, each) for each in peers} or {"OpenBLAS": start(n)}
    cells = []
    try:
        for job in options.jobs:
            turns = {name: partial(turn, worker, job) for name, worker in workers.items()}
            result = race(job, turns, options.rounds)
            alone = result | {"entries": result["entries"][:2]}
            cells.append({"row": job, "column": "Faster peer", "race": result})
            cells.append({"row": job, "column": "OpenBLAS alone", "race": alone})
    finally:
        for worker in workers.values():
            worker.send_signal(signal.SIGCONT)
            worker.communicate()
    print_table(cells, cap=2)


if __name__ == "__main__":
    main()
