"""Repeats the Python figures of docs/performance.md: `python targets.py [QAP_FOLDER]`.

The folder holds QAPLIB's .dat files and best-known.tsv. It needs numba and SciPy.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import qsolve

T = TypeVar("T")
numba = importlib.import_module("numba")
optimize = importlib.import_module("scipy.optimize")

QAP_INSTANCES = ["tai50a", "tai60b", "sko64", "lipa60a", "wil50", "tho40"]


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """The seconds that some work takes, and its result."""
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def main_job() -> None:
    """A call beside the time that the library has measured within it."""
    runs = [timed(partial(qsolve.solve, 1_000_000, seed=seed)) for seed in range(101)]
    call = statistics.median(seconds for seconds, _ in runs)
    library = statistics.median(result.seconds for _, result in runs)
    print(f"solve(1e6): {call * 1e3:.2f} ms, {call / library:.2f} times the library's")


def length(order: Any, distances: Any) -> float:
    """Of a tour."""
    total = 0.0
    for place in range(len(order)):
        total += distances[order[place - 1], order[place]]
    return total


def two_opt(order: Any, i: int, j: int, distances: Any) -> Any:
    """The delta of a reversal."""
    if j - i + 1 == len(order):
        return 0.0
    before, after = order[i - 1], order[j + 1 if j + 1 < len(order) else 0]
    removed = distances[before, order[i]] + distances[order[j], after]
    return distances[before, order[j]] + distances[order[i], after] - removed


def callbacks() -> None:
    """Annealing on a tour of 100 cities, with and without a delta."""
    points = np.random.default_rng(1).random((100, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    for name, compiler, budget in [("plain", lambda it: it, 1e5), ("numba", numba.njit, 1e7)]:
        for part, delta in [("cost", None), ("delta", compiler(two_opt))]:
            tour = qsolve.Problem(
                100, compiler(length), args=(distances,), moves="reverse", delta=delta
            )
            runs = [
                qsolve.solve(tour, max_evaluations=budget, threads=1, seed=it) for it in range(5)
            ]
            each = statistics.median(run.seconds / run.evaluations for run in runs)
            print(f"a {name} {part}: {each * 1e9:.0f} ns an evaluation")


def assignment(folder: Path) -> None:
    """The mean gaps of SciPy's methods, and of qsolve in the time that each takes."""
    lines = [line.split() for line in (folder / "best-known.tsv").read_text().splitlines()]
    for name, best in ((line[0], float(line[1])) for line in lines if line[0] in QAP_INSTANCES):
        numbers = np.array((folder / f"{name}.dat").read_text().split(), dtype=float)
        n = int(numbers[0])
        a, b = numbers[-2 * n * n :].reshape(2, n, n)
        for method in ("faq", "2opt"):
            rows = []
            for seed in range(5):
                options = {"rng": np.random.default_rng(seed)}
                limit, theirs = timed(partial(optimize.quadratic_assignment, a, b, method, options))
                ours = partial(qsolve.quadratic_assignment, a, b, seed=seed, threads=1)
                seconds, result = timed(partial(ours, time_limit=0.9 * limit))
                rows.append([limit, theirs.fun / best - 1, seconds, result.fun / best - 1])
            means = np.mean(rows, axis=0) * [1000, 100, 1000, 100]
            print(name, method, "{:.1f} ms, {:.2f}%; qsolve {:.1f} ms, {:.2f}%".format(*means))


if __name__ == "__main__":
    main_job()
    callbacks()
    for argument in sys.argv[1:]:
        assignment(Path(argument))
