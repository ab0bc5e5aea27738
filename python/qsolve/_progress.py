"""How a call is made: on how many threads, and with a line that shows its progress."""

import atexit
import contextlib
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import _native
from ._arguments import whole

MOST_THREADS = 1024
QUIET_SECONDS = 1.0
SECONDS_BETWEEN_LINES = 0.2
BAR_WIDTH = 24

atexit.register(_native.end_all_calls)


class Manner(NamedTuple):
    """No threads are one for each core."""

    threads: int
    show: Callable[[float | None, str], None] | None


class Line:
    """One line on standard error, which is written over and over, and in the end wiped."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.began = time.monotonic()
        self.due = self.began + QUIET_SECONDS
        self.width = 0

    def show(self, share: float | None, words: str) -> None:
        """Write the line, if it is time to."""
        now = time.monotonic()
        if now < self.due:
            return
        self.due = now + SECONDS_BETWEEN_LINES
        bar = "" if share is None else f"[{'=' * int(share * BAR_WIDTH):{BAR_WIDTH}}] {share:.0%}"
        parts = [f"{self.title}, {now - self.began:.0f} s", bar, words]
        self.write("  ".join(filter(None, parts))[: shutil.get_terminal_size().columns - 1])

    def write(self, line: str) -> None:
        """Put this in the place of what stands there."""
        if line or self.width:
            print(f"\r{line:{self.width}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self.width = len(line)


def is_watched() -> bool:
    """Whether standard error is a terminal or a notebook."""
    return sys.stderr is not None and ("ipykernel" in sys.modules or sys.stderr.isatty())


@contextlib.contextmanager
def manner(
    title: str, threads: object, progress: bool | None, forced_threads: int | None = None
) -> Iterator[Manner]:
    """The manner of one call. Callbacks that need the GIL force the number of threads."""
    asked = 0 if threads is None else whole("threads", threads, 1, MOST_THREADS)
    line, shows = Line(title), is_watched() if progress is None else progress
    try:
        yield Manner(forced_threads or asked, line.show if shows else None)
    finally:
        line.write("")
