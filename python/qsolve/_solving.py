"""One run, or a race."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Limits, Time, answer, real, seed_or_drawn, text, whole
from ._problems import AnyProblem, needs_gil, stated, subject_of
from ._progress import manner
from ._strategies import AnyStrategy, Lineup

MOST_ENTRANTS = 256


@dataclass(frozen=True, eq=False)
class Result:
    """What a run did. That of a race is the winner's, or without one the best."""

    status: Literal["solved", "impossible", "exhausted"]
    """Giving up is "exhausted", which is also the normal ending where there is no target."""
    stop_reason: str
    """Why it ended, such as "time_limit"."""
    cost: float | None
    """The cost of `x`, worked out afresh."""
    x: NDArray[np.uint32] | None
    """The best ordering, or the row of each column's queen; None if no state was complete."""
    strategy: str
    """With `seed`, this repeats the run."""
    seed: int
    steps: int
    """The moves that were made."""
    evaluations: int
    """The moves that were judged."""
    seconds: float
    curve: NDArray[np.float64] = field(repr=False)
    """How the best cost fell, with the evaluations and the cost in each row."""
    entrants: list["Result"] = field(repr=False)
    """How every entrant of a race fared, without its `x`."""
    record: dict[str, Any] = field(repr=False)
    """Every field that a batch would record."""


def result_of(record: dict[str, Any], x: NDArray[np.uint32] | None) -> Result:
    """From the fields that the library gives."""
    names = "status stop_reason cost strategy seed steps evaluations seconds"
    return Result(
        **{name: record[name] for name in names.split()},
        x=x,
        curve=np.array(record["curve"], dtype=np.float64).reshape(-1, 2),
        entrants=[result_of(entrant, None) for entrant in record.get("entrants", [])],
        record=record,
    )


class Request(NamedTuple):
    """The checked arguments of `solve`."""

    lineup: Lineup
    seed: int
    walkers: int
    start: str | None
    target: float | None
    limits: Limits
    check_deltas: bool


def solve(
    problem: AnyProblem,
    strategy: AnyStrategy | Iterable[AnyStrategy] | None = None,
    *,
    seed: int | None = None,
    threads: int | None = None,
    walkers: int = 1,
    start: Literal["greedy", "random"] | None = None,
    x0: ArrayLike | None = None,
    target: float | None = None,
    time_limit: Time | None = None,
    max_steps: float | None = None,
    max_evaluations: float | None = None,
    max_idle: Time | None = None,
    check_deltas: bool = False,
    progress: bool | None = None,
) -> Result:
    """Searches for a solution, or for the lowest cost, and verifies what it finds.

    With no limit, a problem without a target gets 10 seconds, and a search for a target that may
    be out of reach gives up by itself.

    Args:
        problem: A number of queens, a built-in `problem`, or a `Problem` of yours.
        strategy: A spec such as "annealing:cooling=0.99", or a `strategy` of yours. A list of them
            is a race. By default it is the problem's own.
        seed: Repeats a run, at any number of threads. By default one is drawn.
        threads: By default there is one for each core. Plain Python code runs on one.
        walkers: Races so many seeds of each strategy.
        start: The start of every local search that names none.
        x0: The first start.
        target: The cost that ends the run as solved, on a problem that has no target of its own.
        time_limit: In seconds.
        max_steps: A limit on the moves that are made.
        max_evaluations: A limit on the moves that are judged.
        max_idle: Ends the run after so many seconds with no better cost.
        check_deltas: Holds every delta against the whole cost, to find one that is wrong.
        progress: Whether long work shows a line. By default it does in a terminal or a notebook.
    """
    request = Request(
        lineup=Lineup.of(strategy),
        seed=seed_or_drawn(seed),
        walkers=whole("walkers", walkers, 1, MOST_ENTRANTS),
        start=None if start is None else text("start", start),
        target=None if target is None else real("target", target),
        limits=Limits.of(time_limit, max_idle, max_steps, max_evaluations),
        check_deltas=bool(check_deltas),
    )
    subject = subject_of(stated(problem))
    first_start = None if x0 is None else answer("x0", x0)
    # An entrant that waited for its turn at a core would keep the GIL from the one that has it.
    entrants = min(max(len(request.lineup.specs), 1) * request.walkers, MOST_ENTRANTS)
    forced_threads = entrants if request.lineup.own or needs_gil(subject) else None
    with manner("solving", threads, progress, forced_threads) as how:
        record, x = _native.solve(subject, request, first_start, how)
    return result_of(json.loads(record), x)
