"""A user's strategies, and lineups of them beside the built-in ones."""

import inspect
import math
import numbers
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, overload

from . import _native
from ._arguments import text
from ._identity import Fingerprint

Search: TypeAlias = Callable[..., object]

SHARED_KEYS = ("start", "moves", "restarts", "textbook")
WORD = re.compile(r"[\w.+-]+")

# So that a text such as "threshold:slack=1|2" can name them. The latest definition counts.
_defined: dict[str, "Strategy"] = {}


class Key(NamedTuple):
    """A parameter of a strategy. The word of a number stands for None."""

    name: str
    kind: str
    default: str
    words: list[str]

    @classmethod
    def of(cls, parameter: inspect.Parameter) -> "Key | None":
        """The key that a default makes, if it is of a type that keys can have."""
        name, default = parameter.name.lower(), parameter.default
        is_annotated_real = parameter.annotation in (float, "float")
        if isinstance(default, bool):
            return cls(name, "flag", spelled(default), [])
        if isinstance(default, numbers.Integral) and int(default) >= 0 and not is_annotated_real:
            return cls(name, "whole", spelled(default), [])
        if default is None or (isinstance(default, numbers.Real) and math.isfinite(default)):
            return cls(name, "real", spelled(default), ["none"] if default is None else [])
        if isinstance(default, str) and WORD.fullmatch(default):
            return cls(name, "choice", default, [default])
        return None


def spelled(value: object) -> str:
    """A key's value as it is typed in a spec."""
    word = str(value).lower() if value is None or isinstance(value, bool) else str(value)
    if not WORD.fullmatch(word):
        raise ValueError(f"a key takes a number, a word, True, False or None, not {value!r}")
    return word


class Own(NamedTuple):
    """A `Strategy` as it stands at the time of one call."""

    name: str
    revision: str
    keys: list[Key]
    attempt: Callable[[_native.Walk, list[object]], object]


class Strategy:
    """A function of a `Walk`, as `strategy` gives it.

    Called with keys alone, as in `threshold(slack=2.0)`, it gives the strategy with those values.
    A list of values is a sweep, for `batch`. Called with a walk, it is the function itself.
    """

    def __init__(self, function: Search, name: str | None, revision: str | None) -> None:
        if not callable(function):
            raise TypeError(f"a strategy is a function or a name, not {type(function).__name__}")
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise TypeError("a strategy is a plain function, and neither yields nor is async")
        signature = inspect.signature(function)
        try:
            signature.bind("walk")
        except TypeError:
            raise TypeError("a strategy takes a walk, and then only keys with defaults") from None
        self.function, self.__doc__ = function, function.__doc__
        own_name = getattr(function, "__name__", "strategy").strip("<>").lower()
        self.name = own_name if name is None else text("name", name)
        if _native.is_built_in(self.name):
            self.name = f"my-{self.name}"
        self.revision = None if revision is None else text("revision", revision)
        parameters = list(signature.parameters.values())[1:]
        self._keys = [(it, key) for it in parameters if (key := Key.of(it)) is not None]
        names = [*SHARED_KEYS, *(key.name for _, key in self._keys)]
        if taken := next((it for it in names if names.count(it) > 1), None):
            raise ValueError(f"{self.name} has a key {taken} already; give yours another name")
        self._given: dict[str, str] = {}

    def __call__(self, *walk: _native.Walk, **keys: object) -> Any:
        """The strategy with these keys; or with a walk, the function's own result."""
        if walk and not isinstance(walk[0], _native.Walk):
            raise TypeError(f"the keys of {self.name} are given by name, as keywords")
        if walk:
            return self.function(*walk, **keys)
        configured = object.__new__(Strategy)
        vars(configured).update(vars(self), _given=dict(self._given))
        for name, value in keys.items():
            is_sweep = isinstance(value, Iterable) and not isinstance(value, str)
            values: Any = value if is_sweep else [value]
            configured._given[name] = "|".join(map(spelled, values))
        return configured

    def __str__(self) -> str:
        pairs = ",".join(f"{name}={value}" for name, value in self._given.items())
        return f"{self.name}:{pairs}" if pairs else self.name

    def __repr__(self) -> str:
        return f"<qsolve.Strategy: {self}>"

    def __getstate__(self) -> dict[str, object]:
        # The decorator has taken the name under which pickle looks for the function.
        name = getattr(self.function, "__qualname__", "")
        holder = getattr(self.function, "__globals__", {}).get(name)
        if isinstance(holder, Strategy) and holder.function is self.function:
            self.function.__qualname__ = f"{name}.function"
        return vars(self)

    def _attempt(self, walk: _native.Walk, values: list[object]) -> object:
        keys = {}
        for (parameter, key), value in zip(self._keys, values, strict=True):
            wants_float = isinstance(parameter.default, float) or key.kind != "real"
            is_whole = isinstance(value, float) and value.is_integer() and not wants_float
            keys[parameter.name] = int(value) if is_whole else value  # type: ignore[call-overload]
        return self.function(walk, **keys)

    def _own(self, specs: list[str]) -> Own:
        keys = []
        for _, key in self._keys:
            # A word may be any that these specs give it.
            given = re.findall(rf"(?i)[:,]\s*{re.escape(key.name)}\s*=([^,\n]*)", "\n".join(specs))
            words = dict.fromkeys([*key.words, *WORD.findall(" ".join(given))])
            keys.append(key._replace(words=list(words)) if key.kind == "choice" else key)
        revision = Fingerprint([self.function]).both if self.revision is None else self.revision
        return Own(self.name, revision, keys, self._attempt)


@overload
def strategy(
    function: Search, /, *, name: str | None = ..., revision: str | None = ...
) -> Strategy: ...
@overload
def strategy(
    *, name: str | None = ..., revision: str | None = ...
) -> Callable[[Search], Strategy]: ...
def strategy(
    function: Search | None = None, /, *, name: str | None = None, revision: str | None = None
) -> Strategy | Callable[[Search], Strategy]:
    """Makes a strategy of a function of a `Walk`. Its keyword defaults are its keys.

    The function searches from one start. If it returns, the walk starts afresh and calls it again.

    Args:
        function: The search.
        name: What records call it. By default that is the function's name. One that is built in
            gets "my-" in front.
        revision: Declares that its results change only with this text. Without it, any edit of the
            function, or of what it refers to, makes its runs differ from earlier ones.
    """

    def define(function: Search) -> Strategy:
        defined = Strategy(function, name, revision)
        _defined[defined.name] = defined
        return defined

    return define if function is None else define(function)


AnyStrategy: TypeAlias = str | Strategy | Search


class Lineup(NamedTuple):
    """Some strategies by name, and those among them that are the user's."""

    specs: list[str]
    own: list[Own]

    @classmethod
    def of(cls, given: AnyStrategy | Iterable[AnyStrategy] | None) -> "Lineup":
        """From an argument that names one strategy, several or none."""
        is_many = isinstance(given, Iterable) and not isinstance(given, str)
        members: Any = [] if given is None else given if is_many else [given]
        members = [
            it if isinstance(it, str | Strategy) else Strategy(it, None, None) for it in members
        ]
        own: dict[str, Strategy] = {}
        for member in members:
            is_own = isinstance(member, Strategy)
            if is_own and own.setdefault(member.name, member).function is not member.function:
                raise ValueError(f"two strategies are called {member.name}; give one a name=")
        specs = [str(member) for member in members]
        for name in (spec.partition(":")[0].strip().lower() for spec in specs):
            if name in _defined:
                own.setdefault(name, _defined[name])
        return cls(specs, [member._own(specs) for member in own.values()])
