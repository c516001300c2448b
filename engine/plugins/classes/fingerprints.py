"""A digest of a user's class, object or function, with all the code and values that it refers to.

A pickle will not do: it differs from one process to the next, and holds only the name of whatever
can be imported.
"""

import copyreg
import functools
import hashlib
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from pauchok.engine.plugins.classes.imports import (
    imported_files,
    is_library,
    nested_code,
    own_folders,
    source_text,
)

_DIGEST_LENGTH = 16
_PLAIN = (type(None), bool, int, float, complex, str)
# An unseeded generator starts differently in every process, though nothing was edited.
_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)
_BOOKKEEPING = {
    "__dict__",
    "__doc__",
    "__firstlineno__",
    "__module__",
    "__slotnames__",
    "__weakref__",
    "_abc_impl",
}


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def names_used(function: FunctionType) -> list[str]:
    """The global names and the attributes that a function mentions."""
    return sorted({name for code in nested_code(function.__code__) for name in code.co_names})


def globals_used(function: FunctionType) -> dict[str, Any]:
    known = function.__globals__
    return {name: known[name] for name in names_used(function) if name in known}


def is_own_function(value: object) -> bool:
    return isinstance(value, FunctionType) and not is_library(value.__globals__.get("__name__", ""))


def _helper_texts(code: CodeType) -> list[str]:
    folders = [*own_folders(), Path(code.co_filename).parent]
    return sorted(set(map(source_text, imported_files(code, folders))))


def _function_parts(function: FunctionType) -> list[Any]:
    if not is_own_function(function):
        return [function.__module__, function.__qualname__, getattr(function, "__wrapped__", None)]
    return [
        function.__code__,
        function.__defaults__,
        function.__kwdefaults__,
        [cell.cell_contents for cell in function.__closure__ or ()],
        globals_used(function),
        _helper_texts(function.__code__),
    ]


def _class_parts(cls: type) -> list[Any]:
    if is_library(cls.__module__):
        return [cls.__module__, cls.__qualname__]
    members = {name: value for name, value in sorted(vars(cls).items()) if name not in _BOOKKEEPING}
    return [cls.__name__, cls.__bases__, members]


def _module_parts(module: ModuleType) -> list[Any]:
    if is_library(module.__name__) and sys.modules[module.__name__] is module:
        return [module.__name__]
    if not (file := getattr(module, "__file__", None)):
        return [{name: value for name, value in vars(module).items() if name[:2] != "__"}]
    text = source_text(Path(file))
    return [text, _helper_texts(compile(text, file, "exec", dont_inherit=True))]


def _pickled_parts(value: Any) -> list[Any]:
    reducer = copyreg.dispatch_table.get(type(value))
    reduced = reducer(value) if reducer else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _parts(value: Any) -> Iterable[Any]:
    """What a value is made of. Line numbers, comments and file names are left out."""
    match value:
        case _ if type(value) in (list, tuple):
            return list(value)
        case _ if type(value) in (dict, MappingProxyType):
            return [part for pair in value.items() for part in pair]
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names]
        case FunctionType():
            return _function_parts(value)
        case type():
            return _class_parts(value)
        case ModuleType():
            return _module_parts(value)
        case property():
            return [value.fget, value.fset]
        case functools.cached_property():
            return [value.func]
        case _ if hasattr(type(value), "__get__") and hasattr(value, "__wrapped__"):
            return [value.__wrapped__]  # a static method, or a cached or compiled function
        case _:
            return [] if isinstance(value, _GENERATORS) else _pickled_parts(value)


class _Digester:
    def __init__(self) -> None:
        self._known: dict[int, tuple[object, str]] = {}  # holding a value keeps its id in use

    def _part_digests(self, value: object) -> list[str]:
        if isinstance(value, set | frozenset):
            return sorted(map(self.digest, value))
        try:
            parts = _parts(value)
        except Exception:  # an open file, a lock or the like is known by its type alone
            parts = []
        return list(map(self.digest, parts))

    def digest(self, value: object) -> str:
        if type(value) in _PLAIN:
            return repr(value)
        if isinstance(value, bytes):
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"  # for a value that refers back to this one
            text = " ".join([type(value).__name__, *self._part_digests(value)])
            self._known[id(value)] = value, text_digest(text)
        return self._known[id(value)][1]


def fingerprint(value: object) -> str:
    return _Digester().digest(value)
