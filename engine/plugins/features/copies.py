"""A copy of a user's function that stands alone, so that later edits do not reach it."""

import inspect
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType
from typing import Any

from pauchok.engine.errors import InputError
from pauchok.engine.plugins.features.diagnosis import place_of
from pauchok.engine.plugins.user_code import (
    globals_used,
    is_library,
    is_own_function,
    names_used,
)

Wrapper = Callable[[FunctionType], Any]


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
        if function in self._unfinished:
            raise InputError(
                f"{place_of(function)}: {function.__name__} calls itself, which a feature may not "
                "do. Write it as a loop."
            )
        if function not in self._copies:
            self._unfinished.append(function)
            used = {name: self._value(v, function) for name, v in globals_used(function).items()}
            cells = [
                CellType(self._value(cell.cell_contents, function))
                for cell in function.__closure__ or ()
            ]
            names = used | {"__name__": "pauchok_user_features"}
            copy = FunctionType(function.__code__, names, None, function.__defaults__, tuple(cells))
            copy.__kwdefaults__ = function.__kwdefaults__
            self._copies[function] = self._wrap(copy)
            self._unfinished.pop()
        return self._copies[function]


def copied(function: FunctionType, wrap: Wrapper = lambda function: function) -> Any:
    """A copy that stands alone. It is wrapped, as is each of the user's functions that it calls."""
    return _Copier(wrap).function(function)
