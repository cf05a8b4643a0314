"""Races the 25 application problems, called from Python, against the formulas typed into NumPy and
against dxter's own mapping as calls of each peer. Prints the races as JSON.

The first run generates and builds all the code in FOLDER, which later ones reuse.
"""

import argparse
import ctypes
import importlib
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.linalg import inv, solve

from races import OURS, Turn, print_table, race

CHECKOUT = Path(__file__).resolve().parents[4]
SEEDS = CHECKOUT / "dxt-api/src/test/resources/applications.dxt"


def over(a: Any, b: Any) -> Any:
    return solve(b.T, a.T).T


def signal(A: Any, B: Any, R: Any, D: Any, y: Any) -> Any:
    G = over(solve(A.T, B.T) @ B, A)
    return solve(G + R.T * D @ R, G @ y)


def pseudoinverse(H: Any, y: Any, x: Any) -> Any:
    G = over(H.T, H @ H.T)
    return G, G @ y + (np.eye(len(x)) - G @ H) @ x


def left_sketch(A: Any, X: Any, W: Any, S: Any) -> Any:
    G = S @ solve(S.T @ A @ W @ A.T @ S, S.T)
    return G, X + W @ A.T @ G @ (np.eye(len(A)) - A @ X)


def right_sketch(A: Any, X: Any, W: Any, S: Any) -> Any:
    G = S @ solve(S.T @ A.T @ W @ A @ S, S.T)
    return G, X + (np.eye(len(A)) - X @ A.T) @ G @ A.T @ W


def symmetric_sketch(A: Any, X: Any, W: Any, S: Any) -> Any:
    G = S @ solve(S.T @ A @ W @ A @ S, S.T)
    T = G @ A @ W
    M = X @ A - np.eye(len(A))
    return G, T, M, X - M @ T - (M @ T).T + T.T @ (A @ X @ A - A) @ T


def projections(A: Any, X: Any, S: Any) -> Any:
    G = S @ solve(S.T @ A @ S, S.T)
    return G + (np.eye(len(A)) - G @ A) @ X @ (np.eye(len(A)) - A @ G)


def newton(kappa: float, A: Any, W: Any, B: Any) -> Any:
    inner = (kappa - 1) * np.eye(W.shape[1]) + W.T @ A @ B @ A.T @ W
    return kappa / (kappa - 1) * B @ (np.eye(len(B)) - A.T @ W @ solve(inner, W.T @ A @ B))


def first_newton(lam: float, A: Any, W: Any) -> Any:
    inner = lam * np.eye(W.shape[1]) + W.T @ A @ A.T @ W
    return (np.eye(A.shape[1]) - A.T @ W @ solve(inner, W.T @ A)) / lam


def kalman(H: Any, P: Any, R: Any, x: Any, y: Any) -> Any:
    K = over(P @ H.T, H @ P @ H.T + R)
    return K, x + K @ (y - H @ x), (np.eye(len(x)) - K @ H) @ P


TYPED: list[Callable[..., Any]] = [
    lambda X, y: solve(X.T @ X, X.T @ y),
    lambda X, M, y: solve(X.T @ solve(M, X), X.T @ solve(M, y)),
    lambda A, W, b, c: W * (A.T @ solve(A * W @ A.T, b) - c),
    lambda A, W, b, c, x: (
        W * (A.T @ solve(A * W @ A.T, b - A @ x)),
        W * (A.T @ solve(A * W @ A.T, A @ x) - c),
    ),
    signal,
    lambda L00, L11, L22, L10, L20, L21: (
        over(L10, L00),
        L20 + solve(L22, L21) @ solve(L11, L10),
        inv(L11),
        -solve(L22, L21),
    ),
    lambda B, R, H, X, Y: X + solve(inv(B) + H.T @ solve(R, H), Y - H @ X),
    lambda B, R, H, X, Y: solve(inv(B) + H.T @ solve(R, H), H.T @ solve(R, Y - H @ X)),
    lambda L, R, H, X, Y: L @ (H @ L).T @ solve(R + H @ L @ (H @ L).T, Y - H @ X),
    lambda H, a, b, y, v, u: solve(H.T @ H + a * b * np.eye(len(v)), H.T @ y + a * b * (v - u)),
    pseudoinverse,
    left_sketch,
    right_sketch,
    symmetric_sketch,
    projections,
    newton,
    first_newton,
    lambda A, G, b: solve(A.T @ A + G.T @ G, A.T @ b),
    lambda A, alpha, b: solve(A.T @ A + alpha * np.eye(A.shape[1]), A.T @ b),
    lambda A, P, Q, b, z: solve(A.T @ P @ A + Q, A.T @ P @ b + Q @ z),
    lambda A, P, Q, b, z: z + solve(A.T @ P @ A + Q, A.T @ P @ (b - A @ z)),
    lambda A, C, N, x, y: x + C @ A.T @ solve(A @ C @ A.T + N, y - A @ x),
    lambda A, C, N, x, y: x + solve(A.T @ solve(N, A) + inv(C), A.T @ solve(N, y - A @ x)),
    kalman,
    kalman,
]


@dataclass(frozen=True)
class Operand:
    kind: str
    shape: tuple[int, ...]
    upper: bool
    written: bool


@dataclass(frozen=True)
class Problem:
    """A seed whose sizes have names of their own, so that one library can be told them all."""

    name: str
    subject: str
    sizes: dict[str, int]
    text: str

    def size_option(self) -> str:
        return "--size=" + ",".join(f"{name}={value}" for name, value in self.sizes.items())

    def declared(self) -> list[tuple[str, str, str, str]]:
        return re.findall(r"(\w+): (\w+)(?:\[(.*?)\])?( upper)?", self.text)

    def operands(self) -> list[Operand]:
        return [
            Operand(
                kind,
                tuple(self.sizes[size] for size in re.findall(r"\w+", sizes)),
                bool(upper),
                f" {name} := " in self.text,
            )
            for name, kind, sizes, upper in self.declared()
        ]

    def sizes_in_order(self) -> list[int]:
        names = (size for each in self.declared() for size in re.findall(r"\w+", each[2]))
        return [self.sizes[name] for name in dict.fromkeys(names)]


def problems() -> list[Problem]:
    found = []
    pattern = r"# ([^:\n]*): (\S+)\n(operation (\w+).*?\n})"
    for subject, sizes, text, name in re.findall(pattern, SEEDS.read_text(), re.DOTALL):
        own = {size + name: int(value) for size, value in re.findall(r"(\w+)=(\d+)", sizes)}
        found.append(Problem(name, subject, own, re.sub(r"(\w)(?=(, \w)?\])", r"\1" + name, text)))
    return found


def build(folder: Path, peers: list[str]) -> None:
    run = partial(subprocess.run, check=True, cwd=folder, stdout=sys.stderr)
    dxter = os.environ.get("DXTER", str(CHECKOUT / "dxter"))

    def calls(problem: Problem) -> None:
        name = problem.name
        (folder / f"{name}.dxt").write_text(problem.text)
        run([dxter, "gen", f"{name}.dxt", "--target=cblas", problem.size_option(), f"-o{name}.c"])

    every = problems()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(calls, every))
    for number, peer in enumerate(peers):
        flags = ["-O3", "-march=native", "-shared", "-fPIC", f"-Wl,-rpath,{Path(peer).parent}"]
        run(["cc", *flags, *(f"{each.name}.c" for each in every), peer, f"-opeer{number}.so"])
    seeds = [f"{each.name}.dxt" for each in every]
    sizes = [each.size_option() for each in every]
    threads = "--threads=" + os.environ["OMP_NUM_THREADS"]
    run([dxter, "lib", *seeds, "--target=blis", *sizes, threads, "-oapplied"])
    run(["cmake", "-Sapplied", "-Bapplied/build"])
    run(["cmake", "--build", "applied/build", f"-j{os.cpu_count()}"])


def draw(operand: Operand, random: Any) -> Any:
    """Well conditioned, and stored by rows as NumPy's arrays are."""
    if not operand.shape:
        return 1.5
    a = random.uniform(-1, 1, operand.shape)
    if len(operand.shape) == 1:
        return a + 2
    a /= np.sqrt(max(a.shape))
    if operand.kind == "symmetric":
        a = (a + a.T) / 2
    elif operand.kind == "triangular":
        a = np.triu(a) if operand.upper else np.tril(a)
    a[np.diag_indices(min(a.shape))] += 2
    return np.ascontiguousarray(a)


def by_calls(function: Any, problem: Problem, *inputs: Any) -> Any:
    """The inputs lie by columns already."""
    arguments: list[Any] = problem.sizes_in_order()
    given, results = iter(inputs), []
    for operand in problem.operands():
        a: Any = np.zeros(operand.shape, order="F") if operand.written else next(given)
        results += [a] * operand.written
        if not operand.shape:
            arguments.append(ctypes.c_double(a))
        else:
            arguments += [ctypes.c_void_p(a.ctypes.data)] + [len(a)] * (operand.kind != "diagonal")
    if function(*arguments) != 0:
        sys.exit(f"{problem.name}: a peer has failed")
    return tuple(results)


def turn(function: Callable[..., Any], inputs: list[Any]) -> Turn:
    time.sleep(0.02)
    start = time.perf_counter()
    results = function(*inputs)
    seconds = time.perf_counter() - start
    every = results if isinstance(results, tuple) else (results,)
    # A peer fills one triangle of a symmetric result.
    return Turn(seconds, [abs(a[len(a) // 2 :].T[: len(a) // 2]).sum() for a in every])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("peers", nargs="+", help="shared libraries with CBLAS and LAPACKE")
    parser.add_argument("--problems", nargs="+", type=int, default=range(1, 26))
    parser.add_argument("--seconds", type=float, default=2, help="of dxter's turns in each race")
    parser.add_argument("--untyped", action="store_true", help="leave NumPy's formulas out")
    options = parser.parse_args()
    folder, peers = options.folder.resolve(), [str(Path(each).resolve()) for each in options.peers]
    if not (folder / "applied/build/libdxtblas.so").exists():
        folder.mkdir(parents=True, exist_ok=True)
        build(folder, peers)
    if os.environ.get("LD_PRELOAD") != peers[0]:
        # NumPy runs on the first peer. Idle threads must sleep before the next contender's turn.
        more = {"LD_PRELOAD": peers[0], "KMP_BLOCKTIME": "10", "OPENBLAS_THREAD_TIMEOUT": "24"}
        os.execve(sys.executable, [sys.executable, *sys.argv], {**os.environ, **more})
    sys.path.insert(0, str(folder))
    applied = importlib.import_module("applied")
    libraries = {
        Path(peer).name: ctypes.CDLL(str(folder / f"peer{number}.so"), os.RTLD_DEEPBIND)
        for number, peer in enumerate(peers)
    }
    cells = []
    for number in options.problems:
        problem, random = problems()[number - 1], np.random.default_rng(number)
        inputs = [draw(each, random) for each in problem.operands() if not each.written]
        by_columns = [np.asfortranarray(a) if np.ndim(a) else a for a in inputs]
        turns = {OURS: partial(turn, getattr(applied, problem.name), inputs)}
        for name, library in libraries.items():
            function = partial(by_calls, library["dxter_" + problem.name], problem)
            turns[name] = partial(turn, function, by_columns)
        if not options.untyped:
            turns["NumPy"] = partial(turn, TYPED[number - 1], inputs)
        rounds = min(15, int(options.seconds / turns[OURS]().seconds)) | 1
        result = race(problem.name, turns, rounds)
        entries, row = result["entries"], f"{number}. {problem.subject}"
        columns = {
            "Typed into NumPy": entries[1 + len(peers) :],
            "Calls of a peer": entries[1:][: len(peers)],
        }
        for column, others in columns.items():
            if others:
                cells.append(
                    {
                        "row": row,
                        "column": column,
                        "race": result | {"entries": entries[:1] + others},
                    }
                )
    print_table(cells, cap=10)


if __name__ == "__main__":
    main()
