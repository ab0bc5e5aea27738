"""The comparison of strategies that runs give."""

import functools
import json
import math
import os
import pathlib
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _native
from ._arguments import Path, existing, real, text
from ._batches import import_pandas
from ._solving import Result

if TYPE_CHECKING:
    import pandas

Runs: TypeAlias = "pandas.DataFrame | Result | Path"

# Files of records end in .csv or .json too, so only these are ever written over.
SAVED_FORMATS = ("html", "md", "tex", "svg", "txt")
FIT_TO_CONTENT = "this.style.height = this.contentDocument.documentElement.scrollHeight + 'px'"


class Report:
    """A ranking of strategies, with its tables and figures. A notebook shows it as a page."""

    def __init__(self, native: _native.Report) -> None:
        self._native = native

    @functools.cached_property
    def table(self) -> "pandas.DataFrame":
        """Every number, in a row for each strategy on each instance, with the best first."""
        rows = [json.loads(line) for line in self.format("json").split("\n") if line]
        frame: pandas.DataFrame = import_pandas().DataFrame(rows)
        leading = ["problem", "instance", "n", "rank", "strategy"]
        return frame[[*leading, *frame.columns.drop(leading)]]

    @property
    def warnings(self) -> list[str]:
        """What to know before trusting it, such as that there are too few runs."""
        return self._native.warnings()

    def format(self, format: str) -> str:
        """The report as "txt", "md", "tex", "html", "svg", "csv" or "json"."""
        return self._native.formatted(text("format", format))

    def save(self, path: Path) -> None:
        """Saves it as .html, .md, .tex, .svg or .txt."""
        file = pathlib.Path(path)
        if (format := file.suffix[1:].lower()) not in SAVED_FORMATS:
            raise ValueError(f"path must end in one of .{', .'.join(SAVED_FORMATS)}")
        file.write_text(self.format(format), encoding="utf-8")

    def __repr__(self) -> str:
        return self.format("txt").rstrip()

    def _repr_html_(self) -> str:
        # In a frame of its own, the page's style and script leave the notebook alone.
        page = self.format("html").replace("&", "&amp;").replace('"', "&quot;")
        style = "width: 100%; height: 40em; border: 0"
        return f'<iframe style="{style}" onload="{FIT_TO_CONTENT}" srcdoc="{page}"></iframe>'


def report(
    runs: "Runs | Iterable[Runs]",
    best_known: Mapping[str, float] | Path | None = None,
    *,
    by: str | None = None,
) -> Report:
    """Ranks strategies, and says how sure the ranking is.

    Args:
        runs: A frame from `batch`, a file of records or a result of `solve`; or a list of any.
        best_known: The costs that gaps are measured from, by the name of the problem or of its
            file; or a file of those. By default they are the best costs among the runs.
        by: "cost", "seconds", "steps" or "evaluations". By default it is evaluations where there
            is a target, and otherwise cost.
    """
    records: list[str] = []
    files: list[str] = []
    is_one = isinstance(runs, str) or hasattr(runs, "columns") or not isinstance(runs, Iterable)
    parts: Any = [runs] if is_one else runs
    for part in parts:
        if isinstance(part, str | os.PathLike):
            files.append(existing(part))
        elif isinstance(part, Result):
            records.append(json.dumps(part.record))
        elif hasattr(part, "columns"):
            records.extend(map(_record, part.to_dict("records")))
        else:
            raise TypeError(f"runs are frames, paths or results, not {type(part).__name__}")
    costs: str | list[tuple[str, float]]
    if isinstance(best_known, str | os.PathLike):
        costs = existing(best_known)
    else:
        named = {} if best_known is None else dict(best_known)
        costs = [(str(name), real(f"the cost of {name}", cost)) for name, cost in named.items()]
    return Report(_native.Report(records, files, None if by is None else text("by", by), costs))


def _record(row: dict[object, object]) -> str:
    """pandas fills the fields that a run lacks with NaN."""
    fields = {
        str(name): value
        for name, value in row.items()
        if not isinstance(value, float) or math.isfinite(value)
    }
    return json.dumps(fields, default=lambda it: it.tolist() if hasattr(it, "tolist") else None)
