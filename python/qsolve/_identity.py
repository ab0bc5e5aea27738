"""Fingerprints of a user's code and data, so that an edit never passes for the same run."""

import contextlib
import dis
import functools
import hashlib
import importlib.util
import random
import sys
import sysconfig
import types
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

SCALARS = (type(None), bool, int, float, complex, str, bytes, range, type(...))
# Their state changes with every use, and says nothing of what a function does.
GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class Fingerprint:
    """Hashes of some functions with all that they call, and of the data that those refer to.

    Names of files, line numbers and comments play no part. An installed library counts by its
    names alone, unless one of the functions that were given is of that library.
    """

    def __init__(self, functions: Iterable[object], data: object = None) -> None:
        roots = [unwrapped(function) for function in functions]
        self._code, self._data = hashlib.sha256(), hashlib.sha256()
        self._packages = {package_of(root) for root in roots}
        # What is kept here cannot give its id to another.
        self._seen: dict[int, tuple[int, object]] = {}
        waiting = [data, *roots]
        while waiting:
            waiting.extend(self._parts(unwrapped(waiting.pop())))

    @property
    def code(self) -> str:
        """Of the code alone."""
        return self._code.hexdigest()[:12]

    @property
    def data(self) -> int:
        """Of the data alone."""
        return int.from_bytes(self._data.digest()[:8], "little")

    @property
    def both(self) -> str:
        """Of the two together."""
        return hashlib.sha256(self._code.digest() + self._data.digest()).hexdigest()[:12]

    def _add(self, *facts: object) -> None:
        self._data.update(repr(facts).encode(errors="backslashreplace"))

    def _parts(self, value: Any) -> Iterable[object]:
        """Hashes what a value is by itself, and gives the values that it holds."""
        if isinstance(value, SCALARS):
            self._add(hex(value) if isinstance(value, int) else value)
            return []
        if type(value) is not tuple:
            if id(value) in self._seen:
                self._add("again", self._seen[id(value)][0])
                return []
            self._seen[id(value)] = (len(self._seen), value)
        match value:
            case types.FunctionType():
                return self._parts_of_function(value)
            case types.MethodType():
                return [value.__func__, value.__self__]
            case types.BuiltinFunctionType():
                self._add(value.__qualname__)
                return [value.__self__]
            case functools.partial():
                return [value.func, value.args, value.keywords]
            case staticmethod() | classmethod():
                return [value.__func__]
            case property():
                return [value.fget]
            case functools.cached_property():
                return [value.func]
            case types.ModuleType():
                self._add(value.__name__)
                return []
            case type():
                self._add(value.__qualname__)
                own = vars(value).items() if self._is_own(value) else []
                members = [it for name, it in own if callable(it) or not is_machinery(name)]
                return [*members, *value.__bases__]
        return self._parts_of_data(value)

    def _parts_of_data(self, value: Any) -> Iterable[object]:
        kind = type(value)
        if isinstance(value, np.ndarray | np.generic) and not value.dtype.hasobject:
            self._add(value.dtype.str, value.shape)
            self._data.update(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data)
            return []
        if kind in (list, tuple):
            # Long lists of numbers are common, and far quicker to hash whole.
            is_flat = set(map(type, value)) <= {int, float}
            self._add(kind.__name__, value if is_flat else len(value))
            return [] if is_flat else value
        if kind in (dict, types.MappingProxyType):
            self._add("dict", len(value))
            return list(value.items())
        if isinstance(value, set | frozenset):
            self._add("set", len(value))
            return sorted(value, key=repr)
        if isinstance(value, GENERATORS):
            return [kind]
        try:
            reduced = value.__reduce_ex__(4)
            parts = [list(it) if isinstance(it, Iterator) else it for it in reduced[1:5]]
        except Exception:
            # What cannot be pickled, such as a file or a lock, counts by its type.
            return [kind]
        if len(parts) > 1 and isinstance(parts[1], dict):
            kept = {name: it for name, it in parts[1].items() if not is_cache(kind, name)}
            parts[1] = kept or None
        return [kind, reduced] if isinstance(reduced, str) else [kind, *parts]

    def _parts_of_function(self, function: types.FunctionType) -> Iterable[object]:
        if not self._is_own(function):
            self._code.update(f"{function.__module__}.{function.__qualname__}".encode())
            return []
        names: dict[str, None] = {}
        used = [cell.cell_contents for cell in function.__closure__ or () if is_filled(cell)]
        for code in with_nested(function.__code__):
            constants = [spelled(it) for it in code.co_consts if not isinstance(it, types.CodeType)]
            self._code.update(code.co_code + ascii((code.co_names, constants)).encode())
            self._code.update(getattr(code, "co_exceptiontable", b""))
            names.update(dict.fromkeys(code.co_names))
            for step in dis.get_instructions(code):
                if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                    used.append(function.__globals__.get(step.argval))
                elif step.opname == "IMPORT_NAME":
                    used += own_modules(step.argval, function.__globals__.get("__package__"))
        for module in used:  # The list grows by what is taken from the user's own modules.
            if isinstance(module, types.ModuleType) and self._is_own(module):
                taken = [vars(module)[name] for name in names if name in vars(module)]
                used += [it for it in taken if not any(it is other for other in used)]
        return [function.__defaults__, function.__kwdefaults__, vars(function), *used]

    def _is_own(self, value: object) -> bool:
        package = package_of(value)
        if package in self._packages:
            return True
        file = getattr(sys.modules.get(package), "__file__", None) or ""
        return package not in sys.builtin_module_names and not file.startswith(LIBRARIES)


def unwrapped(value: object) -> object:
    """The function behind a strategy, a cache, or what numba has compiled."""
    kind = type(value)
    if kind.__module__.startswith("numba.") and hasattr(value, "py_func"):
        return value.py_func
    if kind.__module__.startswith("numba.") and hasattr(value, "_dispatcher"):
        return unwrapped(value._dispatcher)
    if kind.__module__ == "functools" and hasattr(value, "cache_info"):
        return getattr(value, "__wrapped__", value)
    if kind.__module__ == f"{__package__}._strategies":
        return getattr(value, "function", value)
    return value


def is_machinery(name: object) -> bool:
    """Whether an attribute is Python's or a library's own bookkeeping."""
    return str(name).startswith(("__", "_abc_"))


def is_cache(kind: type, name: object) -> bool:
    """Whether an attribute of such an object only holds what was worked out from the others."""
    return is_machinery(name) or isinstance(
        getattr(kind, str(name), None), functools.cached_property
    )


def own_modules(name: str, package: str | None) -> Iterator[types.ModuleType]:
    """What an import within a function may mean, unless that is an installed library."""
    for candidate in filter(None, [name, package and f"{package}.{name}".rstrip(".")]):
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(candidate.partition(".")[0])
            if (
                spec is not None
                and spec.has_location
                and not str(spec.origin).startswith(LIBRARIES)
            ):
                yield importlib.import_module(candidate)


def package_of(value: object) -> str:
    """The top of the module that defines a value."""
    is_module = isinstance(value, types.ModuleType)
    name = getattr(value, "__name__" if is_module else "__module__", None)
    return str(name).partition(".")[0]


def with_nested(code: types.CodeType) -> Iterator[types.CodeType]:
    """Some code, and that of the functions within it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from with_nested(constant)


def spelled(constant: object) -> object:
    """A constant, in a form that is the same in every process and wherever it is defined."""
    if isinstance(constant, frozenset):
        return sorted(map(repr, constant))
    return constant.rpartition("<locals>.")[2] if isinstance(constant, str) else constant


def is_filled(cell: types.CellType) -> bool:
    """Whether a variable of an enclosing function has a value yet."""
    return cell != types.CellType()
