"""What the races share: taking turns, and the JSON from which the docs' tables are written."""

import json
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

OURS = "dxter"


@dataclass(frozen=True)
class Turn:
    """The time of a call, and some numbers that every right result has."""

    seconds: float
    summary: Sequence[float]


def agree(one: Turn, other: Turn) -> bool:
    return all(abs(a - b) <= 1e-6 * abs(b) for a, b in zip(one.summary, other.summary))


def race(name: str, turns: Mapping[str, Callable[[], Turn]], rounds: int) -> dict[str, Any]:
    """A first round warms up and compares. Each later one starts with another contender."""
    names = list(turns)
    first = {each: turns[each]() for each in names}
    wrong = [each for each in names if not agree(first[each], first[OURS])]
    if wrong:
        sys.exit(f"{name}: the results of {OURS} and {wrong[0]} differ")
    times: dict[str, list[float]] = {each: [] for each in names}
    for start in range(rounds):
        for at in range(len(names)):
            each = names[(start + at) % len(names)]
            times[each].append(turns[each]().seconds)
    entries: list[dict[str, Any]] = [
        {
            "name": each,
            "setting": "",
            "seconds": statistics.median(times[each]),
            "gflops": 0,
            "ratio": statistics.median(t / own for t, own in zip(times[each], times[OURS])),
            "right": True,
        }
        for each in names
    ]
    shown = (f"{e['name']} {1e3 * e['seconds']:.4g} ms, {e['ratio']:.2f}" for e in entries)
    print(f"{name}: " + "; ".join(shown), file=sys.stderr)
    return {"seed": name, "type": "d", "sizes": {}, "entries": entries, "absent": []}


def print_table(cells: Sequence[Mapping[str, Any]], cap: float | None = None) -> None:
    lines = ",\n".join(json.dumps(cell, ensure_ascii=False) for cell in cells)
    print(f'{{"cap": {json.dumps(cap)}, "cells": [\n{lines}\n]}}')
