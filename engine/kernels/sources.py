"""Digests of the engine's files, and of those that hold kernels."""

import functools
import hashlib
import os
import re
import sys
from pathlib import Path

ENGINE = Path(__file__).parent.parent
_PACKAGE = "pauchok.engine."
_ENGINE_IMPORT = re.compile(rb"^from (pauchok\.engine[\w.]*) import (\([^)]*|.*)", re.MULTILINE)
_HOLDS_KERNELS = re.compile(rb"^@(kernel|\w*routine|\w*entry|implements)|^from numba", re.MULTILINE)


def _contents(path: Path) -> bytes:
    return path.read_bytes().replace(b"\r\n", b"\n")


def import_environment() -> dict[str, str]:
    """The environment in which a new process imports the very files that this one does."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}


def engine_digest(*patterns: str) -> str:
    paths = sorted(path for pattern in patterns for path in ENGINE.rglob(pattern))
    return hashlib.sha256(b"".join(map(_contents, paths))).hexdigest()


def _file_of(module: str) -> Path:
    """The engine's own modules are found without being imported."""
    if module.startswith(_PACKAGE):
        return ENGINE / f"{module.removeprefix(_PACKAGE).replace('.', '/')}.py"
    return Path(getattr(sys.modules.get(module), "__file__", None) or "")


@functools.cache
def _source(module: str) -> bytes:
    """Empty for a module that has no file of its own name."""
    path = _file_of(module)
    return _contents(path) if path.is_file() else b""


def remember_source(module: str) -> None:
    """Read a module as it is imported: by the time it is compiled, the file may be another."""
    _source(module)


def _imports(module: str) -> list[str]:
    """Each `from A import B` gives A, or A.B where A is a package."""
    found = []
    for origin, names in _ENGINE_IMPORT.findall(_source(module)):
        if _source(origin.decode()):
            found.append(origin.decode())
        else:
            found += [f"{origin.decode()}.{name}" for name in re.findall(r"\w+", names.decode())]
    return found


def _shapes_compiled_code(module: str) -> bool:
    return module.startswith(f"{_PACKAGE}kernels.") or bool(_HOLDS_KERNELS.search(_source(module)))


@functools.cache
def kernel_digest(modules: frozenset[str]) -> str:
    """Of the files with kernels that these modules are, or import however indirectly."""
    reached, waiting = set(modules), list(modules)
    while waiting:
        fresh = set(_imports(waiting.pop())) - reached
        reached |= fresh
        waiting += fresh
    sources = map(_source, filter(_shapes_compiled_code, sorted(reached)))
    return hashlib.sha256(b"".join(sources)).hexdigest()
