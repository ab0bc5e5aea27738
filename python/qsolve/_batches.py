"""Many runs of many strategies on many problems."""

import importlib
import json
import os
import warnings
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

from . import _native
from ._arguments import Limits, Path, Time, real, text, whole
from ._problems import AnyProblem, Instance, Problem, needs_gil, stated, subject_of
from ._progress import manner
from ._strategies import AnyStrategy, Lineup

if TYPE_CHECKING:
    import pandas

Count: TypeAlias = float | Callable[[Any], float | None] | None
Seconds: TypeAlias = Time | Callable[[Any], Time | None] | None

LEADING_COLUMNS = "problem instance n strategy run status cost evaluations steps seconds seed"


class Request(NamedTuple):
    """The checked arguments of `batch`."""

    groups: list[tuple[object, float | None, Limits]]
    lineup: Lineup
    runs: int
    seed: int
    start: str | None
    path: str | None
    solutions: tuple[str, str] | None


def batch(
    problems: AnyProblem | Iterable[AnyProblem],
    strategies: AnyStrategy | Iterable[AnyStrategy] | None = None,
    *,
    runs: int = 20,
    seed: int = 0,
    start: Literal["greedy", "random"] | None = None,
    target: Count = None,
    time_limit: Seconds = None,
    max_steps: Count = None,
    max_evaluations: Count = None,
    max_idle: Seconds = None,
    path: Path | None = None,
    solutions: Path | None = None,
    solution_format: str = "txt",
    threads: int | None = None,
    progress: bool | None = None,
) -> "pandas.DataFrame":
    """Runs each strategy on each problem with many seeds, and gives a row for each run.

    The target and each limit may be a function of the problem, such as `lambda p: 1000 * p.n`.
    An exception that ends the batch, as Ctrl-C does, has the finished runs as its `runs`.

    Args:
        problems: One or several, each as `solve` takes it.
        strategies: One or several. A spec such as "annealing:cooling=0.9|0.99" is a sweep.
        runs: Of each strategy on each problem.
        seed: Each run's is derived from this.
        start: By default, two or more local searches start at random.
        target: The cost that ends a run as solved.
        time_limit: In seconds, for each run.
        max_steps: A limit on the moves that a run makes.
        max_evaluations: A limit on the moves that a run judges.
        max_idle: Ends a run after so many seconds with no better cost.
        path: A .jsonl or .csv file that gets each run as it ends. Those in it are not made again.
        solutions: A folder that gets each run's answer.
        solution_format: That of its files, such as "txt" or "npy".
        threads: By default there is one for each core. Plain Python code runs on one.
        progress: Whether long work shows a line. By default it does in a terminal or a notebook.
    """
    import_pandas()

    def group(problem: Instance | Problem) -> tuple[Any, float | None, Limits]:
        given = [target, time_limit, max_idle, max_steps, max_evaluations]
        cost, *limits = (value(problem) if callable(value) else value for value in given)
        return (
            subject_of(problem),
            None if cost is None else real("target", cost),
            Limits.of(*limits),
        )

    is_many = isinstance(problems, Iterable) and not isinstance(problems, str)
    listed: Any = problems if is_many else [problems]
    listed = [stated(problem) for problem in listed]
    own = [(it.name, it.n) for it in dict.fromkeys(listed) if isinstance(it, Problem)]
    if len(set(own)) < len(own):
        message = "only instance_hash tells some of the problems apart; give each a name="
        warnings.warn(message, stacklevel=2)
    groups = [group(problem) for problem in listed]
    if not groups:
        raise ValueError("problems must not be empty")
    folder = None if solutions is None else os.fspath(solutions)
    request = Request(
        groups=groups,
        lineup=Lineup.of(strategies),
        runs=whole("runs", runs, 1),
        seed=whole("seed", seed),
        start=None if start is None else text("start", start),
        path=None if path is None else os.fspath(path),
        solutions=None if folder is None else (folder, text("solution_format", solution_format)),
    )
    # Runs that shared the GIL would each be charged for the time of the others.
    uses_gil = request.lineup.own or any(needs_gil(subject) for subject, _, _ in groups)
    records: list[str] = []
    try:
        with manner("batch", threads, progress, 1 if uses_gil else None) as how:
            _native.batch(request, records, how)
    except BaseException as ending:
        vars(ending)["runs"] = frame_of(records, request.runs)
        raise
    return frame_of(records, request.runs)


def import_pandas() -> Any:
    """pandas, which is an extra."""
    try:
        return importlib.import_module("pandas")
    except ImportError as lack:
        raise ImportError("this needs pandas; `pip install pandas` adds it") from lack


class Keys(dict[str, object]):
    """A strategy's keys. They print as JSON, so that a frame which is saved as CSV can be read."""

    def __repr__(self) -> str:
        return json.dumps(self)


def frame_of(texts: list[str], runs: int) -> "pandas.DataFrame":
    """The columns are a record's fields, and as in CSV one for each key."""
    records = sorted(map(json.loads, texts), key=lambda it: (it["run"], it["cell"]))
    # A file may hold more runs than were asked for.
    records = [record for record in records if record["run"] < runs]
    for record in records:
        record["keys"] = Keys(record["keys"])
        record.update({f"keys.{name}": value for name, value in record["keys"].items()})
    frame: pandas.DataFrame = import_pandas().DataFrame(records)
    leading = [name for name in LEADING_COLUMNS.split() if name in frame]
    return frame[[*leading, *frame.columns.drop(leading)]]
