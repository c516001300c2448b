"""The commands that made a folder, and the software that ran them.

A folder is published, so a command is recorded without what tells of its user: a file goes by its
name, an object by its class, and an address or a text for the user's own code is left out.
"""

import functools
import importlib.metadata
import numbers
import os
import platform
import re
from collections.abc import Mapping
from pathlib import Path

import msgspec

from pauchok.engine import __version__
from pauchok.engine.players.registry import KINDS
from pauchok.engine.plugins.spec_syntax import split_base, split_list, split_name

LEFT_OUT = "…"
_LIBRARIES = ("numpy", "numba", "llvmlite", "scipy", "pandas", "pyarrow")
_SPEC_ARGUMENTS = {"players", "player", "sources", "against", "variants", "variant"}
_FOLDERS = re.compile(r".*[\\/](?=[^\\/])", re.DOTALL)
_LONGEST_LIST = 50  # a manifest lists deals in full elsewhere


class RecordedCommand(msgspec.Struct, frozen=True):
    command: str  # as typed in a shell, or as a call in Python
    versions: dict[str, str]
    platform: str

    @classmethod
    def here(cls, command: str) -> "RecordedCommand":
        return cls(command, dict(_versions()), f"{platform.system()} {platform.machine()}")


@functools.cache
def _versions() -> Mapping[str, str]:
    libraries = {name: importlib.metadata.version(name) for name in _LIBRARIES}
    return {"pauchok": __version__, "python": platform.python_version(), **libraries}


def _file_name(path: str) -> str:
    return _FOLDERS.sub("", path)


def _published_option(option: str, built_in: bool) -> str:
    """Text for a user's own player may be a password."""
    name, equals, value = option.partition("=")
    is_plain = re.fullmatch(r"[-+]?[0-9.]+(e[-+]?[0-9]+)?|true|false|", value.strip().lower())
    return f"{name}{equals}{_file_name(value) if built_in or is_plain else LEFT_OUT}"


def _published_spec(spec: str) -> str:
    if named := split_name(spec, Path()):
        return f"{named[0]}={_published_spec(named[1])}"
    base, options = split_base(spec)
    shown = (_published_option(option, base in KINDS) for option in options if option)
    if isinstance(base, Path):
        return ":".join([_file_name(str(base)), *shown])
    return ":".join([_file_name(spec.strip()[: len(base)]), *shown])


def published_text(argument: str, text: str) -> str:
    """The value of a flag or a keyword, as anyone may see it."""
    if argument == "scheduler":
        return LEFT_OUT
    if argument not in _SPEC_ARGUMENTS or os.path.isdir(text):  # noqa: PTH112
        return _file_name(text)
    return ",".join(map(_published_spec, split_list(text, Path())))


def _published_value(argument: str, value: object) -> str:
    match value:
        case str() | os.PathLike():
            return repr(published_text(argument, os.fsdecode(value)))
        case None | numbers.Number() | range():
            return str(value)
        case Mapping():
            items = (f"{str(key)!r}: {_published_value(argument, v)}" for key, v in value.items())
            return f"{{{', '.join(items)}}}"
        case list() | tuple() if len(value) <= _LONGEST_LIST:
            return f"[{', '.join(_published_value(argument, each) for each in value)}]"
        case type():
            return value.__name__
        case _:
            return f"<{type(value).__name__}>"


def published_call(name: str, arguments: Mapping[str, object]) -> str:
    words = (f"{key}={_published_value(key, value)}" for key, value in arguments.items())
    return f"pauchok.{name}({', '.join(words)})"
