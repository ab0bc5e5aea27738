"""The built-in problems, and those that a user states."""

import inspect
import numbers
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import Path, answer, existing, real, text, whole
from ._callbacks import Callback, callback
from ._identity import Fingerprint

Square: TypeAlias = str | tuple[int, int]
Function: TypeAlias = Callable[..., Any]

MOVES = ("swap", "reverse", "insert")
LARGEST_BOARD = 4_000_000_000


class Instance:
    """An instance of a built-in problem, as `problem` gives it."""

    def __init__(self, native: _native.Instance, arguments: tuple[object, ...] = ()) -> None:
        self._native, self._arguments = native, arguments
        self.name = native.name
        """The problem's name."""
        self.n = native.n
        """Its size."""
        self.target = native.target
        """The cost at which it is solved, if one is known."""

    def __repr__(self) -> str:
        return f"<qsolve.Instance: {self.name} of size {self.n}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _open, self._arguments


def problem(
    name: str,
    n: float | None = None,
    *,
    instance: Path | tuple[ArrayLike, ArrayLike] | None = None,
    fix: Iterable[Square] | Path = (),
    block: Iterable[Square] | Path = (),
    toroidal: bool = False,
) -> Instance:
    """A built-in problem: queens, qap, costas, all-interval or magic-square.

    Args:
        name: Which of them.
        n: Its size.
        instance: The file of a qap or of a constrained board; or a qap's two matrices.
        fix: Squares that must have a queen: names such as "b4", (row, column) pairs, or a file.
        block: Squares that must have none, likewise.
        toroidal: Whether the diagonals wrap around the edges.
    """
    name, takes_size, takes_file = _native.problem_info(text("name", name))
    size = None if n is None else whole("n", n, 1, LARGEST_BOARD)
    if instance is None and (size is None or not takes_size):
        needs = ["n"] * takes_size + ["instance"] * takes_file
        raise ValueError(f"{name} needs {' or '.join(needs)}")
    if instance is None or isinstance(instance, str | os.PathLike):
        file = None if instance is None else existing(instance)
        return _open(name, size, file, _squares("fix", fix), _squares("block", block), toroidal)
    if name != "qap" or size is not None or fix or block or toroidal or len(instance) != 2:
        raise ValueError("instance is a path; only qap takes two matrices, and then nothing else")
    return _open(name, None, (matrix("A", instance[0]), matrix("B", instance[1])), [], [], False)


def _open(
    name: str, n: int | None, source: Any, fix: list[str], block: list[str], toroidal: object
) -> Instance:
    if isinstance(source, tuple):
        native = _native.Assignment(source[0], source[1], []).instance()
    else:
        native = _native.Instance(name, n, source, fix, block, bool(toroidal))
    return Instance(native, (name, n, source, fix, block, toroidal))


def _squares(name: str, squares: Iterable[Square] | Path) -> list[str]:
    if isinstance(squares, str):
        return [squares]
    if isinstance(squares, os.PathLike):
        return [existing(squares)]
    named, pairs = [], []
    for square in squares:
        if isinstance(square, str):
            named.append(square)
        elif np.shape(square) == (2,):
            row, column = (whole(f"a square of {name}", it, 0, LARGEST_BOARD) for it in square)
            pairs.append(f"(row {row}, column {column})")
        else:
            raise TypeError(f"{name} takes names such as 'b4' and (row, column) pairs")
    return ["\n".join(part) for part in (named, pairs) if part]


def matrix(name: str, entries: ArrayLike) -> NDArray[np.float64]:
    """A square matrix of real numbers."""
    array = np.atleast_2d(entries)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {array.dtype}")
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(f"{name} must be a square matrix, not one of shape {array.shape}")
    return np.array(array, dtype=np.float64)


class Callbacks(NamedTuple):
    """A `Problem` as it stands at the time of one call."""

    name: str
    size: int
    revision: str
    fingerprint: int
    target: float | None
    cost: Callback
    moves: list[tuple[str, Callback | None]]
    start: Callable[[int], NDArray[np.uint32]] | None
    needs_gil: bool


class Problem:
    """A problem of your own: find the ordering of 0 to n - 1 with the lowest cost.

    The functions may be plain, or numba's, which then run without the GIL and on all cores.

    Args:
        n: How many things are ordered.
        cost: `cost(order, *args)` gives a number. The ordering is an array of int64.
        args: The problem's data.
        moves: "swap", "reverse" (2-opt) or "insert", or several of them.
        name: What records call it. By default that is the name of `cost`.
        delta: `delta(order, i, j, *args)` gives how much a move would raise the cost, where that is
            quicker than `cost`. With several kinds of move it is a dict with a function for some.
        start: An ordering to start from, or `start(*args)`, which gives one. If that has a
            parameter `rng`, it gets a NumPy generator that follows from the run's seed.
        target: The cost at or below which the problem is solved.
        revision: Declares that the results change only with this text and `args`. Without it, any
            edit of the functions, or of what they refer to, makes runs differ from earlier ones.
    """

    def __init__(
        self,
        n: float,
        cost: Function,
        *,
        args: Sequence[object] = (),
        moves: str | Sequence[str] = "swap",
        name: str | None = None,
        delta: Function | Mapping[str, Function] | None = None,
        start: ArrayLike | Function | None = None,
        target: float | None = None,
        revision: str | None = None,
    ) -> None:
        self.n = whole("n", n, 1, 2**31 - 1)
        if not isinstance(args, tuple | list):
            raise TypeError(f"args must be a tuple, such as (data,), not {type(args).__name__}")
        self.cost, self.args = cost, tuple(args)
        self.moves = (moves,) if isinstance(moves, str) else tuple(dict.fromkeys(moves))
        if not self.moves or not set(self.moves) <= set(MOVES):
            raise ValueError(f"moves must be one or more of {', '.join(MOVES)}, not {moves!r}")
        if delta is None or isinstance(delta, Mapping):
            self.deltas = dict(delta or {})
        elif len(self.moves) == 1:
            self.deltas = {self.moves[0]: delta}
        else:
            raise ValueError("with several moves, delta must be a dict such as {'swap': function}")
        if not set(self.deltas) <= set(self.moves):
            raise ValueError(f"delta may only name these moves: {', '.join(self.moves)}")
        if not all(map(callable, [cost, *self.deltas.values()])):
            raise TypeError("cost and delta must be functions")
        self.start = start if start is None or callable(start) else self._ordering(start)
        self.name = getattr(cost, "__name__", "problem").strip("<>") if name is None else name
        if not text("name", self.name).isprintable() or not self.name.strip():
            raise ValueError(f"name must be printable text, not {self.name!r}")
        self.target = None if target is None else real("target", target)
        self.revision = None if revision is None else text("revision", revision)

    def __repr__(self) -> str:
        return f"<qsolve.Problem: {self.name} of size {self.n}>"

    def _ordering(self, values: Any) -> NDArray[np.uint32]:
        order = answer("start", values)
        if not np.array_equal(np.sort(order), np.arange(self.n)):
            raise ValueError(f"start must hold each of 0 to {self.n - 1} once")
        return order

    def _start(self, seed: int) -> NDArray[np.uint32]:
        if not callable(self.start):
            return self._ordering(self.start)
        takes_rng = "rng" in inspect.signature(self.start).parameters
        keywords = {"rng": np.random.default_rng(seed)} if takes_rng else {}
        return self._ordering(self.start(*self.args, **keywords))

    def _callbacks(self) -> Callbacks:
        parts = [self.cost, *self.deltas.values(), self.start] if self.revision is None else []
        fingerprint = Fingerprint(parts, (self.args, self.moves))
        cost = callback(self.cost, self.args, takes_places=False)
        deltas = {kind: callback(it, self.args, True) for kind, it in self.deltas.items()}
        return Callbacks(
            name=self.name.strip(),
            size=self.n,
            revision=fingerprint.code if self.revision is None else self.revision,
            fingerprint=fingerprint.data,
            target=self.target,
            cost=cost,
            moves=[(kind, deltas.get(kind)) for kind in self.moves],
            start=None if self.start is None else self._start,
            needs_gil=any(it.address is None for it in [cost, *deltas.values()]),
        )


AnyProblem: TypeAlias = float | Instance | Problem


def stated(given: object) -> Instance | Problem:
    """The problem that an argument means. A number means so many queens."""
    if isinstance(given, Instance | Problem):
        return given
    if isinstance(given, numbers.Real):
        return problem("queens", whole("the number of queens", given, 1, LARGEST_BOARD))
    raise TypeError(
        "a problem is a number of queens, a qsolve.problem(...) or a qsolve.Problem(...), "
        f"not {type(given).__name__}"
    )


def subject_of(given: Instance | Problem) -> _native.Instance | Callbacks:
    """A problem as the native module takes it."""
    return given._native if isinstance(given, Instance) else given._callbacks()


def needs_gil(subject: _native.Instance | Callbacks) -> bool:
    """Whether a search of it calls Python at every step."""
    return isinstance(subject, Callbacks) and subject.needs_gil
