"""Sliding-tile puzzles."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Limits, Path, Time, existing, real, text
from ._progress import manner

Heuristic: TypeAlias = Callable[[tuple[int, ...]], float]


@dataclass(frozen=True)
class PuzzleResult:
    """What a search of a puzzle found."""

    status: Literal["solved", "impossible", "exhausted"]
    stop_reason: str
    moves: str | None
    """Where the blank goes, as the letters U, D, L and R. They have been checked by replay."""
    length: int | None
    """The number of moves."""
    optimal: bool
    """Whether no solution can be shorter. Of a heuristic of yours, that is not known."""
    expanded: int
    generated: int
    seconds: float


class Request(NamedTuple):
    """The checked arguments of `puzzle`."""

    board: str
    goal: str
    algorithm: str
    weight: float
    heuristic: str | None
    estimate: Heuristic | None
    limits: Limits


def puzzle(
    board: Path | ArrayLike,
    algorithm: str = "idastar",
    *,
    heuristic: str | Heuristic | None = None,
    goal: Path | ArrayLike = "last",
    weight: float = 1,
    time_limit: Time | None = None,
    max_steps: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> PuzzleResult:
    """Solves a sliding puzzle of 2x2 to 16x16 cells.

    Args:
        board: Text such as "867254301" or "1 2/0 3", a file, or rows of numbers. 0 is the blank.
        algorithm: bfs, dfs, iddfs, greedy, astar, idastar, branch-and-bound, tree-beam, or
            in-stages, which finds a long solution to any board at once.
        heuristic: hamming, euclidean, manhattan, linear-conflict or pattern-db; by default the
            fastest. A function is given the tiles row by row as one tuple, and estimates the moves.
        goal: Where the blank belongs, which is "last", "first" or "snail"; or a board.
        weight: Above 1, astar and idastar are quicker, and their solution may be longer.
        time_limit: In seconds.
        max_steps: A limit on the states that are expanded.
        threads: By default there is one for each core.
        progress: Whether long work shows a line. By default it does in a terminal or a notebook.
    """
    if not 0 <= real("weight", weight) <= 1e6:
        raise ValueError(f"weight must be from 0 to 1,000,000, not {weight}")
    request = Request(
        board=_spelled("board", board),
        goal=_spelled("goal", goal),
        algorithm=text("algorithm", algorithm),
        weight=float(weight),
        heuristic=None
        if heuristic is None or callable(heuristic)
        else text("heuristic", heuristic),
        estimate=_checked(heuristic) if callable(heuristic) else None,
        limits=Limits.of(time_limit, None, max_steps, None),
    )
    with manner("searching", threads, progress) as how:
        fields = json.loads(_native.puzzle(request, how))
    return PuzzleResult(**fields, length=None if fields["moves"] is None else len(fields["moves"]))


def _spelled(name: str, board: Path | ArrayLike) -> str:
    if isinstance(board, str):
        return board
    if isinstance(board, os.PathLike):
        return existing(board)
    tiles = np.asarray(board)
    if tiles.dtype.kind not in "iu" or tiles.ndim not in (1, 2):
        raise TypeError(f"{name} must be text, or rows of integers")
    return json.dumps(tiles.tolist())


def _checked(heuristic: Heuristic) -> Heuristic:
    def estimate(tiles: tuple[int, ...]) -> float:
        moves = real("the result of the heuristic", heuristic(tiles))
        if not 0 <= moves < 1e9:
            raise ValueError(f"the heuristic must give a number from 0 up to 1e9, not {moves}")
        return moves

    return estimate
