"""What stands for a user's code in stored files. The code itself may hold secrets."""

import hashlib
import inspect
from collections.abc import Iterable, Mapping
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from pauchok.engine.plugins.user_code import globals_used, is_library, is_own_function

_DIGEST_LENGTH = 16


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def text_digests(texts: Mapping[str, str]) -> dict[str, str]:
    return {name: text_digest(text) for name, text in texts.items()}


def recorded_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Text may be a password or a path, so only numbers and truth values are kept as they are."""
    return {
        name: value if isinstance(value, int | float) else f"digest:{text_digest(repr(value))}"
        for name, value in options.items()
    }


def _members(owner: object) -> list[tuple[str, Any]]:
    """Without Python's own notes, such as the name of the module."""
    members = sorted(getattr(owner, "__dict__", {}).items())
    return [(name, each) for name, each in members if name[:2] != "__" or callable(each)]


def _parts(value: Any) -> Iterable[Any]:
    """What a value is made of. Of a library's object there is only the name."""
    match value:
        case list() | tuple():
            return value
        case dict():
            return value.items()
        case np.ndarray() if not value.dtype.hasobject:
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        case range() | slice() | np.dtype():
            return [repr(value)]
        case property():
            return [value.fget]
        case CodeType():
            return value.co_code, value.co_consts, value.co_names
        case FunctionType() if is_own_function(value):
            cells = [cell.cell_contents for cell in value.__closure__ or () if cell != CellType()]
            defaults = value.__defaults__, value.__kwdefaults__
            return value.__code__, defaults, cells, globals_used(value)
        case ModuleType() if not is_library(value.__name__):
            return _members(value)
        case type() if not is_library(value.__module__):
            return value.__bases__, _members(value)
        case _ if not is_library(type(value).__module__):
            return type(value), _members(value)
        case _ if inspect.isroutine(value) and hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        case _:
            return [getattr(value, "__name__", None)]


def code_digest(root: object) -> str:
    """Of a function, a class or an instance, with the plain values and the code that it uses.

    Comments and line numbers do not count. What else decides a player's moves, such as a data
    file, shows when its stored games are played again.
    """
    known: dict[int, tuple[object, str]] = {}  # holding a value keeps its id in use

    def digest(value: object) -> str:
        if value is None or np.isscalar(value):
            return repr(value)
        if id(value) not in known:
            known[id(value)] = value, "itself"
            is_set = isinstance(value, set | frozenset)
            parts = sorted(map(digest, value)) if is_set else map(digest, _parts(value))  # type: ignore[call-overload]
            known[id(value)] = value, text_digest(" ".join([type(value).__name__, *parts]))
        return known[id(value)][1]

    return digest(root)


def upgraded_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A player's settings from formats 1 and 2, which held source text and other code digests."""
    upgraded = dict(settings)
    if "source" in settings:
        upgraded["source"] = text_digests(settings["source"])
        upgraded["options"] = recorded_options(settings["options"])
        if settings["class"] in settings.get("uses", ()):
            del upgraded["uses"]
    if "features" in settings:
        upgraded["features"] = dict.fromkeys(settings["features"])
    return upgraded


def completed_settings(settings: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """The digests that upgraded settings lack are taken from the other settings."""
    completed = dict(settings)
    if "uses" in other:
        completed.setdefault("uses", other["uses"])
    if "features" in settings and "features" in other:
        completed["features"] = {
            name: digest or other["features"].get(name)
            for name, digest in settings["features"].items()
        }
    return completed
