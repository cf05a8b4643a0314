"""Races LAPACK routines of a built libdxtblas.so against other libraries, in one process."""

import argparse
import ctypes
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt

from races import OURS, Turn, print_table, race

Array = npt.NDArray[Any]
random = np.random.default_rng(29)


@dataclass(frozen=True)
class Call:
    """The arguments before `info`, and the one whose size all right results share."""

    routine: str
    arguments: list[str | int | Array]
    result: int


def general(m: int, n: int) -> Array:
    return np.asfortranarray(random.standard_normal((m, n)))


def symmetric(n: int) -> Array:
    a = general(n, n)
    return np.asfortranarray(a + a.T)


def schur(n: int) -> Array:
    """A real Schur form with only 2 x 2 blocks, and eigenvalues on the right."""
    a = np.triu(general(n, n), 1) / np.sqrt(n) + np.diag(2 + np.repeat(random.random(n), 2)[:n])
    first = np.arange(0, n - 1, 2)
    a[first, first + 1], a[first + 1, first] = 1, -1
    return np.asfortranarray(a)


def work(n: int) -> list[int | Array]:
    return [np.zeros(256 * n), 256 * n]


def gesv(n: int) -> Call:
    return Call("dgesv", [n, 1, general(n, n), n, np.zeros(n, np.int32), general(n, 1), n], 5)


def geqrf(m: int, n: int) -> Call:
    return Call("dgeqrf", [m, n, general(m, n), m, np.zeros(n), *work(max(n, m // 32))], 4)


def sytrf(n: int, uplo: str = "L") -> Call:
    return Call("dsytrf", [uplo, n, symmetric(n), n, np.zeros(n, np.int32), *work(n)], 2)


def sytrd(n: int, uplo: str = "L") -> Call:
    return Call("dsytrd", [uplo, n, symmetric(n), n, *(np.zeros(n) for _ in "det"), *work(n)], 4)


def gebrd(n: int) -> Call:
    return Call("dgebrd", [n, n, general(n, n), n, *(np.zeros(n) for _ in "deqp"), *work(n)], 4)


def trsyl(n: int) -> Call:
    forms: list[int | Array] = [schur(n), n, schur(n), n]
    return Call("dtrsyl", ["N", "N", 1, n, n, *forms, general(n, n), n, np.zeros(1)], 9)


CALLS: dict[str, Callable[[int], Call]] = {
    "gesv": gesv,
    "geqrf": lambda n: geqrf(n, n),
    "geqrf, tall": lambda n: geqrf(50 * n, 64),
    "sytrf": sytrf,
    "sytrd": sytrd,
    "gebrd": gebrd,
    "trsyl": trsyl,
}

# The peers take most of a minute for one larger call.
LARGEST = {"trsyl": 2000}


def address(argument: str | int | Array) -> Any:
    if isinstance(argument, np.ndarray):
        return ctypes.c_void_p(argument.ctypes.data)
    if isinstance(argument, str):
        return argument.encode()
    return ctypes.byref(ctypes.c_int(argument))


def turn(library: ctypes.CDLL, call: Call) -> Turn:
    """The median of the calls that start within 25 ms, once other libraries' threads sleep."""
    time.sleep(0.02)
    times: list[float] = []
    start = time.perf_counter()
    while time.perf_counter() < start + 0.025 or not times:
        fresh = [x.copy("F") if isinstance(x, np.ndarray) else x for x in call.arguments]
        info = ctypes.c_int(0)
        addresses = [*map(address, fresh), ctypes.byref(info), *[ctypes.c_size_t(1)] * 2]
        routine = library[call.routine + "_"]
        before = time.perf_counter()
        routine(*addresses)
        times.append(time.perf_counter() - before)
    size = float(np.sqrt(np.sum(np.square(fresh[call.result]))))
    return Turn(statistics.median(times), [info.value, size])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library")
    parser.add_argument("peers", nargs="+")
    parser.add_argument("--routines", nargs="+", choices=CALLS, default=list(CALLS))
    parser.add_argument("--orders", nargs="+", type=int, default=[240, 1000, 2000, 3000])
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    os.environ.update(KMP_BLOCKTIME="10", OPENBLAS_THREAD_TIMEOUT="24")
    files = {OURS: options.library} | {Path(each).name: each for each in options.peers}
    libraries = {name: ctypes.CDLL(file, os.RTLD_DEEPBIND) for name, file in files.items()}
    cells = []
    for name in options.routines:
        for n in (n for n in options.orders if n <= LARGEST.get(name, n)):
            call = CALLS[name](n)
            turns = {each: partial(turn, library, call) for each, library in libraries.items()}
            result = race(f"{name} {n}", turns, options.rounds)
            cells.append({"row": f"`{name}`", "column": str(n), "race": result})
    print_table(cells)


if __name__ == "__main__":
    main()
