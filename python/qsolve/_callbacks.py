"""A user's cost or delta in the form that the search calls, compiled if it is a numba function."""

import importlib
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._identity import Fingerprint

MOST_KEPT = 256


class Callback(NamedTuple):
    """A function of an ordering and two places, and the address of its compiled form."""

    function: Callable[[NDArray[np.int64], int, int], object]
    address: int | None = None


# By the fingerprint of a function and its arguments, since compiling takes far longer than hashing.
_compiled: dict[str, Callback] = {}


def callback(function: Any, args: tuple[object, ...], takes_places: bool) -> Callback:
    """The callback of a cost, or with `takes_places` of a delta."""
    if type(function).__module__.startswith("numba.") and hasattr(function, "targetoptions"):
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


def compiled(numba: Any, function: Any, args: tuple[object, ...], takes_places: bool) -> Callback:
    """Compiles a function again, with bounds checks, and with its arguments as constants."""
    types = numba.types
    options = {**function.targetoptions, "boundscheck": True, "nogil": True, "forceinline": True}
    checked = numba.jit(locals=function.locals, **options)(function.py_func)
    # The search's own list is lent, so it is read-only; and signed, so that differences are right.
    ordering = types.Array(types.int32, 1, "C", readonly=True)

    def cost(order: Any, i: int, j: int) -> Any:
        return checked(order, *args)

    def delta(order: Any, i: int, j: int) -> Any:
        return checked(order, i, j, *args)

    signature = types.float64(ordering, types.intp, types.intp)
    bound = numba.njit(signature, nogil=True, forceinline=True)(delta if takes_places else cost)
    carray = numba.carray

    # A compiled callback that raises returns 0, which as a result would pass for a perfect cost.
    def entry(order: Any, n: int, i: int, j: int, result: Any) -> int:
        try:
            result[0] = bound(carray(order, n), i, j)
        except Exception:
            return 0
        return 1

    pointers = [types.CPointer(types.int32), types.CPointer(types.float64)]
    native = numba.cfunc(types.int32(pointers[0], *[types.intp] * 3, pointers[1]))(entry)

    def from_python(order: NDArray[np.int64], i: int, j: int, _alive: object = native) -> object:
        return bound(order.astype(np.int32), i, j)

    return Callback(from_python, native.address)
