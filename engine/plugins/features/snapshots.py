"""A feature as it is now, with all that it refers to: fit to compile, to send and to compare."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from types import CellType, FunctionType, ModuleType
from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.kernels.jit import Bytes
from pauchok.engine.plugins.classes.fingerprints import (
    fingerprint,
    globals_used,
    is_own_function,
    names_used,
)
from pauchok.engine.plugins.classes.imports import is_library

Wrapper = Callable[[FunctionType], Any]


@dataclass(frozen=True)
class Snapshot:
    name: str
    digest: str
    meaning: str = field(compare=False)
    pickled: bytes = field(compare=False, repr=False)
    file: Path | None = field(compare=False)  # that a TOML player names for it
    takes_move: bool = False

    def address(self) -> int:
        from pauchok.engine.plugins.features.compiling import address_of

        return address_of(self)

    def what_went_wrong(self, probe: Bytes) -> str:
        from pauchok.engine.plugins.features.diagnosis import what_went_wrong

        return what_went_wrong(self, probe)


def _own_function_in(value: Any) -> FunctionType | None:
    """The user's function, also under `@pauchok.feature`, `@numba.njit` or a cache."""
    if not callable(value) or isinstance(value, type):
        return None
    function = inspect.unwrap(value, stop=is_own_function)
    return function if is_own_function(function) else None


class _Copier:
    def __init__(self, wrap: Wrapper) -> None:
        self._wrap = wrap
        self._copies: dict[FunctionType, Any] = {}
        self._unfinished: list[object] = []

    def _value(self, value: Any, user: FunctionType) -> Any:
        if function := _own_function_in(value):
            return self.function(function)
        if not isinstance(value, ModuleType) or is_library(value.__name__):
            return value
        stand_in = ModuleType(f"{value.__name__} (copied)")
        self._unfinished.append((value, user))
        for name in names_used(user):
            member = vars(value).get(name)
            if name in vars(value) and not self._is_copying_module(member, user):
                setattr(stand_in, name, self._value(member, user))
        self._unfinished.pop()
        return stand_in

    def _is_copying_module(self, value: Any, user: FunctionType) -> bool:
        return isinstance(value, ModuleType) and (value, user) in self._unfinished

    def function(self, function: FunctionType) -> Any:
        code = function.__code__
        if function in self._unfinished:
            raise InputError(
                f"{Path(code.co_filename).name}, line {code.co_firstlineno}: {function.__name__} "
                "calls itself, which a feature may not do. Write it as a loop."
            )
        if function not in self._copies:
            self._unfinished.append(function)
            used = {name: self._value(v, function) for name, v in globals_used(function).items()}
            cells = [
                CellType(self._value(cell.cell_contents, function))
                for cell in function.__closure__ or ()
            ]
            names = used | {"__name__": "pauchok_user_features"}
            copy = FunctionType(code, names, None, function.__defaults__, tuple(cells))
            copy.__kwdefaults__ = function.__kwdefaults__
            self._copies[function] = self._wrap(copy)
            self._unfinished.pop()
        return self._copies[function]


def copied(function: FunctionType, wrap: Wrapper = lambda function: function) -> Any:
    """A copy that stands alone. It is wrapped, as is each of the user's functions that it calls."""
    return _Copier(wrap).function(function)


def snapshot_of(function: FunctionType, file: Path | None = None) -> Snapshot:
    from pauchok.engine.plugins.classes.pickling import pickled_with_code

    name, copy = function.__name__.lower(), copied(function)
    try:
        pickled = pickled_with_code(copy)
    except Exception as error:
        code = function.__code__
        raise InputError(
            f"{Path(code.co_filename).name}, line {code.co_firstlineno}: the feature {name} cannot "
            f"be compiled ({error}). Let it use only numbers, tuples and NumPy arrays."
        ) from None
    meaning = " ".join((function.__doc__ or "").split())
    return Snapshot(name, fingerprint(copy), meaning, pickled, file)
