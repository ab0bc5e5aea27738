"""Checks of arguments, which say what is wrong in Python's terms."""

import math
import numbers
import os
import secrets
from datetime import timedelta
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Path: TypeAlias = str | os.PathLike[str]
Time: TypeAlias = float | timedelta

LARGEST = 2**64 - 1
LONGEST_SECONDS = 1e9


def real(name: str, value: object) -> float:
    """A finite number."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    if not -1e308 < value < 1e308:  # type: ignore[operator]
        raise ValueError(f"{name} must be finite, not {value}")
    return float(value)


def whole(name: str, value: object, least: int = 0, most: int = LARGEST) -> int:
    """A whole number in a range. It may be written as 1e6."""
    number = real(name, value)
    exact = int(value) if isinstance(value, numbers.Integral) else math.floor(number)
    if exact != value or not least <= exact <= most:
        limits = f"{least} or more" if most == LARGEST >= exact else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number, {limits}, not {value}")
    return exact


def seconds(name: str, value: object) -> float:
    """A length of time."""
    time = value.total_seconds() if isinstance(value, timedelta) else real(name, value)
    if not 0 <= time <= LONGEST_SECONDS:
        raise ValueError(f"{name} must be from 0 to {LONGEST_SECONDS:g} seconds, not {value}")
    return time


def text(name: str, value: object) -> str:
    """A string."""
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def seed_or_drawn(seed: object) -> int:
    """The seed that was given, or else one that a spreadsheet keeps whole."""
    return secrets.randbits(48) if seed is None else whole("seed", seed)


def existing(path: Path) -> str:
    """The path of a file that is to be read."""
    os.stat(os.fspath(path))
    return os.fspath(path)


def answer(name: str, values: ArrayLike) -> NDArray[np.uint32]:
    """A board or an ordering. One that has the right type already is not copied."""
    array = np.asarray(values)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, not {array.dtype}")
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} must be a flat list of numbers, not one of shape {array.shape}")
    if array.dtype != np.uint32 and not 0 <= int(array.min()) <= int(array.max()) < 2**32:
        raise ValueError(f"{name} must hold numbers from 0 to {array.size - 1}")
    return np.require(array, np.uint32, ["C", "A"])


class Limits(NamedTuple):
    """What ends a run."""

    time_limit: float | None
    max_idle: float | None
    max_steps: int | None
    max_evaluations: int | None

    @classmethod
    def of(
        cls, time_limit: object, max_idle: object, max_steps: object, max_evaluations: object
    ) -> "Limits":
        """Checked limits, from arguments."""
        return cls(
            None if time_limit is None else seconds("time_limit", time_limit),
            None if max_idle is None else seconds("max_idle", max_idle),
            None if max_steps is None else whole("max_steps", max_steps),
            None if max_evaluations is None else whole("max_evaluations", max_evaluations),
        )
