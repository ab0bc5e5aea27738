"""A user's cost or delta in the form that the search calls, compiled if it is a numba function."""

import importlib
import types
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._identity import Fingerprint, with_nested

MOST_KEPT = 64


class Callback(NamedTuple):
    """A function of an ordering and two places, and the address of its compiled form."""

    function: Callable[[NDArray[np.int64], int, int], object]
    address: int | None = None


# By the fingerprint of a function and its arguments, since compiling takes far longer than hashing.
_compiled: dict[str, Callback] = {}


def callback(function: Any, args: tuple[object, ...], takes_places: bool) -> Callback:
    """The callback of a cost, or with `takes_places` of a delta."""
    if is_jitted(function):
        numba = importlib.import_module("numba")
        key = Fingerprint([function], (args, takes_places, function.targetoptions)).both
        try:
            if key not in _compiled:
                _compiled[key] = compiled(numba, function, args, takes_places)
        except numba.core.errors.NumbaError as refusal:
            message = (
                f"{function.__name__} runs with the GIL, on one thread: numba cannot compile it "
                f"for an ordering and args that are all read-only. {refusal}"
            )
            warnings.warn(message, RuntimeWarning, stacklevel=4)
        else:
            if len(_compiled) > MOST_KEPT:
                del _compiled[next(iter(_compiled))]
            return _compiled[key]
    if takes_places:
        return Callback(lambda order, i, j: function(order, i, j, *args))
    return Callback(lambda order, i, j: function(order, *args))


def is_jitted(value: object) -> bool:
    """Whether numba compiles it."""
    return type(value).__module__.startswith("numba.") and hasattr(value, "py_func")


def frozen(numba: Any, value: Any, made: dict[int, Any]) -> Any:
    """A value as compiled code may keep it, whatever the user does to the original.

    numba holds a large array by its address, and a global as it was at the first call. So arrays
    are copied, and functions are made afresh, with bounds checks, and with all that they name.
    """
    if id(value) in made:
        return made[id(value)]
    if isinstance(value, np.ndarray):
        return made.setdefault(id(value), value.copy())
    if isinstance(value, tuple):
        items = [frozen(numba, item, made) for item in value]
        return getattr(value, "_make", tuple)(items)
    if not is_jitted(value):
        return value
    plain, names = value.py_func, {"__name__": value.py_func.__module__}
    cells = tuple(types.CellType() for _ in plain.__closure__ or ())
    twin = types.FunctionType(plain.__code__, names, plain.__name__, plain.__defaults__, cells)
    twin.__kwdefaults__ = plain.__kwdefaults__
    options = {**value.targetoptions, "boundscheck": True, "forceinline": not made}
    made[id(value)] = numba.jit(locals=value.locals, **options)(twin)
    for cell, original in zip(cells, plain.__closure__ or (), strict=True):
        cell.cell_contents = frozen(numba, original.cell_contents, made)
    for name in (name for code in with_nested(plain.__code__) for name in code.co_names):
        if name in plain.__globals__:
            names[name] = frozen(numba, plain.__globals__[name], made)
    return made[id(value)]


def compiled(numba: Any, function: Any, data: tuple[object, ...], takes_places: bool) -> Callback:
    """Compiles a function with its data as constants."""
    checked, *rest = frozen(numba, (function, *data), {})
    args, kinds = tuple(rest), numba.types
    # The search's own list is lent, so it is read-only.
    ordering = kinds.Array(kinds.int64, 1, "C", readonly=True)

    def cost(order: Any, i: int, j: int) -> Any:
        return checked(order, *args)

    def delta(order: Any, i: int, j: int) -> Any:
        return checked(order, i, j, *args)

    signature = kinds.float64(ordering, kinds.intp, kinds.intp)
    bound = numba.njit(signature, nogil=True, forceinline=True)(delta if takes_places else cost)
    carray = numba.carray

    # A compiled callback that raises returns 0, which as a result would pass for a perfect cost.
    def entry(order: Any, n: int, i: int, j: int, result: Any) -> int:
        try:
            result[0] = bound(carray(order, n), i, j)
        except Exception:
            return 0
        return 1

    pointers = [kinds.CPointer(kinds.int64), kinds.CPointer(kinds.float64)]
    native = numba.cfunc(kinds.int32(pointers[0], *[kinds.intp] * 3, pointers[1]))(entry)

    def from_python(order: NDArray[np.int64], i: int, j: int, _alive: object = native) -> object:
        return bound(order, i, j)

    return Callback(from_python, native.address)
