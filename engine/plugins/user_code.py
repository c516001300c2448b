"""A user's own code: telling it from libraries, finding what it uses, and pickling it."""

import ast
import functools
import io
import marshal
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import cloudpickle

SOURCE_LIMIT = 4 * 2**20  # bytes, in a file of players or of features

_ENGINE = Path(__file__).parents[1]
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_IMPORTING_FUNCTIONS = ("import_module", "__import__")
_CachedFunction = type(functools.cache(len))


def source_text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def _is_installed(path: Path) -> bool:
    return bool(_PACKAGE_FOLDERS & set(path.parts)) or path.is_relative_to(
        sysconfig.get_path("stdlib")
    )


def is_library(module_name: str) -> bool:
    """Is this an imported module of Python's, of pauchok's or of an installed package?"""
    if module_name == "__main__" or module_name not in sys.modules:
        return False
    if module_name.split(".")[0] == "pauchok":
        return True
    names = getattr(sys.modules[module_name], "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__", ())), None)
    return place is None or _is_installed(Path(place))


def is_own_function(value: object) -> bool:
    return isinstance(value, FunctionType) and not is_library(value.__globals__.get("__name__", ""))


def describe_error(error: BaseException) -> str:
    """The error on one line, with the last place in the user's own code."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = Path(frame.f_code.co_filename)
        if not file.is_relative_to(_ENGINE):
            place = f" ({file.name}, line {line})"
    return " ".join(f"raised {type(error).__name__}: {error}{place}".split())


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions and classes inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def names_used(function: FunctionType) -> list[str]:
    """The global names and the attributes that a function mentions."""
    return sorted({name for code in nested_code(function.__code__) for name in code.co_names})


def globals_used(function: FunctionType) -> dict[str, Any]:
    known = function.__globals__
    return {name: known[name] for name in names_used(function) if name in known}


def _imported_names(source: str) -> Iterator[str]:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # it is reported if the player ever imports it
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from (each.name for each in names)
            case ast.ImportFrom(module, names):
                yield from (f"{module or ''}.{each.name}".strip(".") for each in names)
            case ast.Call(function, [ast.Constant(str(name)), *_]):
                if ast.unparse(function).endswith(_IMPORTING_FUNCTIONS):
                    yield name


def _files_of(module_name: str, folder: Path) -> Iterator[Path]:
    """The module's file, and those of the packages above it."""
    for part in module_name.strip(".").split("."):
        if part == "pauchok" or not part.isidentifier():
            return
        yield from filter(Path.is_file, [folder / f"{part}.py", folder / part / "__init__.py"])
        folder /= part


def imported_files(path: Path, source: str) -> dict[Path, str]:
    """The files beside or below this one that it may import, however indirectly or late."""
    found, waiting = {path: source}, [path]
    while waiting:
        importer = waiting.pop()
        folders = [above for above in importer.parents if above.is_relative_to(path.parent)]
        for name in _imported_names(found[importer]):
            for file in {file for folder in folders for file in _files_of(name, folder)}:
                if file not in found:
                    found[file] = source_text(file)
                    waiting.append(file)
    return found


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle drops its file's name, which errors need
            return marshal.loads, (marshal.dumps(value),)
        if isinstance(value, _CachedFunction) and value.__module__ == "__main__":  # not importable
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def pickled_with_code(value: object) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
