"""Quadratic assignment, called as SciPy's is."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Time, seed_or_drawn, text, whole
from ._problems import Instance, matrix
from ._solving import solve

STEPS_A_FACILITY = 2000
DEFAULT_SECONDS = 10

USED_OPTIONS = {"maximize", "partial_match", "rng"}
# These only steer SciPy's own methods.
IGNORED_OPTIONS = {"P0", "shuffle_input", "maxiter", "tol", "partial_guess"}


class Assignment(dict[str, Any]):
    """The result of `quadratic_assignment`. As in SciPy, it is a dict whose keys are fields too."""

    col_ind: NDArray[np.intp]
    """The node of B that each node of A is matched with."""
    fun: float
    """The sum of `A * B[col_ind][:, col_ind]`."""
    nit: int
    """The steps of the search."""

    def __init__(self, **fields: object) -> None:
        super().__init__(fields)
        vars(self).update(fields)


def quadratic_assignment(
    A: ArrayLike,
    B: ArrayLike,
    method: str | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    partial_match: ArrayLike | None = None,
    maximize: bool = False,
    time_limit: Time | None = None,
    max_steps: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Assignment:
    """Looks for the permutation p with the lowest sum of `A[i, j] * B[p[i], p[j]]`.

    With no limit, it makes 2,000 steps for each node, and takes 10 seconds at most.

    Args:
        A: A square matrix of real numbers, of size 1,000 at most.
        B: Another of that size.
        method: SciPy's "faq" and "2opt" are accepted, but the search is always qsolve's own.
        options: As SciPy's. Of them, `maximize`, `partial_match` and `rng` have an effect.
        partial_match: Pairs that are fixed: a node of A and a node of B in each row.
        maximize: Whether to look for the highest sum.
        time_limit: In seconds.
        max_steps: A limit on the swaps that are made.
        seed: Repeats a run that no clock stopped.
        threads: By default there is one for each core.
        progress: Whether long work shows a line. By default it does in a terminal or a notebook.
    """
    if method is not None and text("method", method).lower() not in ("faq", "2opt"):
        raise ValueError(f"method must be 'faq' or '2opt', not {method!r}")
    options = dict(options or {})
    if unknown := options.keys() - USED_OPTIONS - IGNORED_OPTIONS:
        warnings.warn(f"unknown options: {', '.join(sorted(map(str, unknown)))}", stacklevel=2)
    if seed is None and (rng := options.get("rng")) is not None:
        is_legacy = isinstance(rng, np.random.RandomState)
        seed = int((rng if is_legacy else np.random.default_rng(rng)).random() * 2**48)
    a, b = matrix("A", A), matrix("B", B)
    if a.shape != b.shape:
        raise ValueError(f"A and B must have one size, not {len(a)} and {len(b)}")
    fixed = _pairs(options.get("partial_match", partial_match), len(a))
    if time_limit is None and max_steps is None:
        time_limit, max_steps = DEFAULT_SECONDS, STEPS_A_FACILITY * len(a)

    sites, steps = [site for _, site in sorted(fixed)], 0
    if len(fixed) < len(a):
        problem = _native.Assignment(-a if options.get("maximize", maximize) else a, b, fixed)
        result = solve(
            Instance(problem.instance()),
            seed=seed_or_drawn(seed),
            threads=threads,
            time_limit=time_limit,
            max_steps=max_steps,
            progress=progress,
        )
        # A limit can end the search before its first state is complete.
        free = list(range(len(a) - len(fixed))) if result.x is None else result.x.tolist()
        sites, steps = problem.completed(free), result.steps
    col_ind = np.array(sites, dtype=np.intp)
    fun = float((a * b[np.ix_(col_ind, col_ind)]).sum())
    return Assignment(col_ind=col_ind, fun=fun, nit=steps)


def _pairs(partial_match: ArrayLike | None, n: int) -> list[tuple[int, int]]:
    if partial_match is None or np.size(partial_match) == 0:
        return []
    rows = np.atleast_2d(partial_match)
    if rows.ndim != 2 or rows.shape[1] != 2:
        raise ValueError("partial_match must have two columns")
    nodes = [[whole("a node of partial_match", it, 0, n - 1) for it in side] for side in rows.T]
    if any(len(set(side)) < len(side) for side in nodes):
        raise ValueError("partial_match must not name a node twice")
    return list(zip(nodes[0], nodes[1], strict=True))
