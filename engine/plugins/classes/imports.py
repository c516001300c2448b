"""Telling a user's own code from libraries, and finding the files that it imports."""

import dis
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType

SOURCE_LIMIT = 4 * 2**20  # bytes, in a file of players or of features

_ENGINE = Path(__file__).parents[2]
_PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_IMPORTING_FUNCTIONS = {"import_module", "__import__"}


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


def describe_error(error: BaseException) -> str:
    """The error on one line, with the last place in the user's own code."""
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = Path(frame.f_code.co_filename)
        if not file.is_relative_to(_ENGINE):
            place = f" ({file.name}, line {line})"
    return " ".join(f"raised {type(error).__name__}: {error}{place}".split())


def own_folders() -> list[Path]:
    """The folders on the import path that hold the user's code."""
    return [folder for folder in map(Path, sys.path) if not _is_installed(folder)]


def nested_code(code: CodeType) -> Iterator[CodeType]:
    """A code object, and those of the functions and classes inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def _imported_names(code: CodeType) -> Iterator[str]:
    module = ""
    for instruction in dis.get_instructions(code):
        if instruction.opname == "IMPORT_NAME":
            module = instruction.argval
            yield module
        elif instruction.opname == "IMPORT_FROM":
            yield f"{module}.{instruction.argval}"
    if _IMPORTING_FUNCTIONS & set(code.co_names):
        yield from (constant for constant in code.co_consts if isinstance(constant, str))


def _files_of(module_name: str, folder: Path) -> Iterator[Path]:
    """The module's file, and those of the packages above it."""
    parts = module_name.strip(".").split(".")
    if parts[0] == "pauchok" or not all(map(str.isidentifier, parts)):
        return
    for part in parts:
        yield from filter(Path.is_file, [folder / f"{part}.py", folder / part / "__init__.py"])
        folder /= part


def _files_named_in(code: CodeType, folders: Sequence[Path]) -> Iterator[Path]:
    for block in nested_code(code):
        for name in _imported_names(block):
            for folder in folders:
                yield from _files_of(name, folder)


def imported_files(code: CodeType, folders: Sequence[Path]) -> set[Path]:
    """The files in these folders that code may import, however indirectly or late."""
    found: set[Path] = set()
    waiting = list(_files_named_in(code, folders))
    while waiting:
        path = waiting.pop()
        if path in found:
            continue
        found.add(path)
        try:
            helper = compile(path.read_bytes(), path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError):  # it is reported if the player ever imports it
            continue
        packages = [above for above in path.parents if (above / "__init__.py").is_file()]
        waiting += _files_named_in(helper, [*folders, path.parent, *packages])
    return found
