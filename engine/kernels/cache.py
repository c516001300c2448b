"""Compiled kernels on disk.

Numba's own cache misses a change in another file, and shares one index between a function's
signatures, which two processes can mix up. Here each signature has a file of its own. It is named
after all that decides its code, written whole or not at all, and checked before it is loaded.
"""

import contextlib
import contextvars
import functools
import hashlib
import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from pauchok.engine.errors import PauchokError
from pauchok.engine.kernels.sources import kernel_digest
from pauchok.engine.writing import replacing

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_LOCK_SECONDS = 10
_COMPILE_SECONDS = 120  # after which a process stops waiting for another, and compiles too
_cached_only = contextvars.ContextVar("cached_only", default=False)


class NotCached(Exception):
    """A kernel would have to be compiled."""


@contextlib.contextmanager
def cached_only() -> Iterator[None]:
    """Inside the block, a kernel that is not in the cache raises `NotCached`."""
    token = _cached_only.set(True)
    try:
        yield
    finally:
        _cached_only.reset(token)


def _roots() -> Iterator[Path]:
    chosen = os.environ.get("PAUCHOK_CACHE")
    yield Path(chosen) if chosen else platformdirs.user_cache_path("pauchok")
    if hasattr(os, "getuid"):
        fallback = Path(tempfile.gettempdir()) / f"pauchok-{os.getuid()}"
        try:
            fallback.mkdir(mode=0o700, exist_ok=True)
        except OSError:
            return
        # The cache holds code that gets run, so another user's folder will not do.
        if fallback.lstat().st_uid == os.getuid():
            yield fallback


@functools.cache
def cache_folder() -> Path | None:
    """The first writable folder; with none, kernels are compiled in every process."""
    for root in _roots():
        folder = root / f"numba-{numba.__version__}-{sys.implementation.cache_tag}"
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    return None


def _tuple_modules(argument: Any) -> Iterator[str]:
    """The modules of the named tuples in a Numba type. They hold its `@implements` bodies."""
    if hasattr(argument, "instance_class"):
        yield argument.instance_class.__module__
    for member in getattr(argument, "types", ()):
        yield from _tuple_modules(member)


@functools.cache
def _warn_once(folder: Path) -> None:
    logging.getLogger("pauchok").warning(
        f"Note: compiled code cannot be saved in {folder}, so the next run will compile it again."
    )


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """A failed load is a miss, and a failed save only a note."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function, self._folder = function, folder

    def _path(self, signature: Any, codegen: Any) -> Path:
        name, module = self._function.__name__, self._function.__module__
        modules = {module, *(found for each in signature for found in _tuple_modules(each))}
        key = (
            module,
            kernel_digest(frozenset(modules)),
            [str(argument) for argument in signature],
            codegen.magic_tuple(),
            numba.config.BOUNDSCHECK,
        )
        return self._folder / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:24]}"

    def compile_once(self, compile_kernel: Callable[[Any], Any], signature: Any) -> Any:
        """Of the processes that miss a kernel together, one compiles it and the others load it."""
        if _cached_only.get():
            return compile_kernel(signature)
        with contextlib.suppress(NotCached), cached_only():
            return compile_kernel(signature)
        import filelock

        codegen = cpu_target.target_context.codegen()
        lock = filelock.FileLock(self._folder / ".locks" / self._path(signature, codegen).name)
        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError):  # a timeout is one too
                held.enter_context(lock.acquire(_COMPILE_SECONDS))
            return compile_kernel(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own cache would now import all that it can compile, which takes half a second.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):
            data = self._path(signature, context.codegen()).read_bytes()
            checksum, payload = data[:_CHECKSUM_BYTES], data[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(payload).digest():
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        if _cached_only.get():
            raise NotCached
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # their addresses hold in this process alone
            return
        import filelock

        payload = serialize.dumps(compiled._reduce())
        try:
            lock = filelock.FileLock(self._folder / ".lock", timeout=_LOCK_SECONDS)
            with lock, replacing(self._path(signature, compiled.codegen)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
        except (OSError, PauchokError):
            _warn_once(self._folder)
