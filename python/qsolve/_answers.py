"""Verifies answers, and counts and lists the solutions of queens."""

import sys
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import answer, whole
from ._problems import AnyProblem, Instance, stated, subject_of
from ._progress import manner


@dataclass(frozen=True)
class Verdict:
    """What the verifier found. It is true if the answer is valid."""

    valid: bool
    cost: float | None
    """None if the list is no ordering at all."""
    conflicts: int | None
    """The pairs of queens that attack each other; None on other problems."""
    faults: list[str]
    """The first few reasons why it is not valid."""

    def __bool__(self) -> bool:
        return self.valid


def verify(x: ArrayLike, problem: AnyProblem | None = None) -> Verdict:
    """Checks an answer, by code that shares nothing with any search.

    Args:
        x: The row of each column's queen, or an ordering. Both count from 0.
        problem: By default it is the plain board of that many queens.
    """
    values = answer("x", x)
    subject = subject_of(stated(len(values) if problem is None else problem))
    cost, conflicts, faults = _native.verify(subject, values)
    is_whole = cost is not None and cost.is_integer()
    return Verdict(not faults, int(cost or 0) if is_whole else cost, conflicts, faults)


def board_of(problem: float | Instance) -> _native.Instance:
    """The library refuses a built-in problem that is no board."""
    board = stated(problem)
    if not isinstance(board, Instance):
        raise ValueError("only the solutions of queens can be counted and listed")
    return board._native


def count(
    problem: float | Instance,
    *,
    fundamental: bool = False,
    threads: int | None = None,
    progress: bool | None = None,
) -> int:
    """Counts the solutions of a board of up to 32 queens.

    Args:
        problem: A number of queens, or a constrained or toroidal board from `problem`.
        fundamental: Whether solutions that are rotations or reflections of each other count as one.
        threads: By default there is one for each core.
        progress: Whether long work shows a line. By default it does in a terminal or a notebook.
    """
    with manner("counting", threads, progress) as how:
        return _native.count(board_of(problem), bool(fundamental), how)


def solutions(
    problem: float | Instance,
    *,
    fundamental: bool = False,
    limit: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> NDArray[np.uint32]:
    """Lists the solutions in lexicographic order, with a board in each row.

    It takes the arguments of `count`, and `limit` for the first so many solutions. If they do not
    fit in memory, it raises MemoryError.
    """
    board = board_of(problem)
    most = sys.maxsize if limit is None else whole("limit", limit, 0, sys.maxsize)
    with manner("listing", threads, progress) as how:
        return _native.solutions(board, bool(fundamental), most, how).reshape(-1, board.n)
