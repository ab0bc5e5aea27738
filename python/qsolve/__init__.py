"""A fast, verified N-Queens solver, and a place to compare local searches.

>>> import qsolve
>>> qsolve.solve(1000, seed=1).status
'solved'

`solve` runs or races strategies on a number of queens, a built-in `problem`, or a `Problem` of
yours. `strategy` makes a strategy of your function, `batch` runs many, and `report` ranks them.
"""

import importlib
from typing import TYPE_CHECKING

from ._native import VERSION as __version__
from ._native import Move, RunOver, Walk

if TYPE_CHECKING:
    from ._answers import Verdict, count, solutions, verify
    from ._assignment import Assignment, quadratic_assignment
    from ._batches import batch
    from ._problems import Instance, Problem, problem
    from ._puzzles import PuzzleResult, puzzle
    from ._reports import Report, report
    from ._solving import Result, solve
    from ._strategies import Strategy, strategy

__all__ = [
    "Assignment",
    "Instance",
    "Move",
    "Problem",
    "PuzzleResult",
    "Report",
    "Result",
    "RunOver",
    "Strategy",
    "Verdict",
    "Walk",
    "__version__",
    "batch",
    "count",
    "problem",
    "puzzle",
    "quadratic_assignment",
    "report",
    "solutions",
    "solve",
    "strategy",
    "verify",
]

_MODULES = "answers assignment batches problems puzzles reports solving strategies"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The command `qsolve` imports this too, and NumPy takes longer to load than its main job.
        if name not in __all__:
            raise AttributeError(f"module 'qsolve' has no attribute {name!r}")
        for module in _MODULES.split():
            names = vars(importlib.import_module(f"._{module}", __name__))
            globals().update({known: names[known] for known in __all__ if known in names})
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
