"""The decorators that compile kernels. No kernel allocates: callers hand in every array."""

import functools
import logging
import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from pauchok.engine.kernels.cache import KernelCache, cache_folder
from pauchok.engine.kernels.fast_compile import (
    EntryCompiler,
    HelperCompiler,
    LongLoopCompiler,
    RareHelperCompiler,
)
from pauchok.engine.kernels.sources import remember_source

Bytes = NDArray[np.uint8]
Shorts = NDArray[np.int16]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Words = NDArray[np.uint64]
Floats = NDArray[np.float32]

Function = TypeVar("Function", bound=Callable[..., Any])

# Without reference counting (`_nrt`), a helper that takes arrays costs nothing to call.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS = _OPTIONS | {"pipeline_class": HelperCompiler}

# With NUMBA_DISABLE_JIT=1 every kernel runs as plain Python, so that a debugger can step into it.
INTERPRETED = bool(numba.config.DISABLE_JIT)
if INTERPRETED:
    warnings.filterwarnings("ignore", "overflow encountered in scalar")  # hashes wrap on purpose


def _helper(function: Function, pipeline: type, inline: bool) -> Function:
    """Left unset, `forceinline` would follow each caller's."""
    remember_source(function.__module__)
    register = register_jitable(forceinline=inline, pipeline_class=pipeline, **_OPTIONS)
    return cast(Function, register(function))


def kernel(function: Function) -> Function:
    """A small helper, compiled into each kernel that calls it."""
    return _helper(function, HelperCompiler, inline=True)


def routine(function: Function) -> Function:
    """A large helper, compiled once."""
    return _helper(function, HelperCompiler, inline=False)


def rare_routine(function: Function) -> Function:
    """One that most games seldom call. It is kept apart, so as not to slow the loops around it."""
    return _helper(function, RareHelperCompiler, inline=False)


def _entry(function: Function, pipeline: type) -> Function:
    remember_source(function.__module__)
    compiled = numba.njit(nogil=True, pipeline_class=pipeline, **_OPTIONS)(function)
    if not INTERPRETED and (folder := cache_folder()):
        compiled._cache = cache = KernelCache(function, folder)
        compiled.compile = functools.partial(cache.compile_once, compiled.compile)
    return cast(Function, compiled)


def entry(function: Function) -> Function:
    """A kernel that Python calls. It releases the GIL and is cached on disk."""
    return _entry(function, EntryCompiler)


def vectorised_entry(function: Function) -> Function:
    """An entry with long loops over numbers, which LLVM unrolls and vectorises."""
    return _entry(function, LongLoopCompiler)


def generic(declaration: Function) -> Function:
    """A kernel whose body depends on the type of its first argument. See `implements`."""
    return cast(Function, functools.singledispatch(declaration))


def implements(declaration: Any, owner: type) -> Callable[[Function], Function]:
    """Make a function the body of a generic whenever its first argument is an `owner` tuple.

    Kernels passed as arguments defeat the cache; choosing by type does not, and it compiles
    only the bodies that a command needs.
    """

    def register(function: Function) -> Function:
        @functools.wraps(function)
        def select(first: Any, *_: Any) -> Function | None:
            return function if getattr(first, "instance_class", None) is owner else None

        declaration.register(owner, function)
        overload(declaration, jit_options=_HELPER_OPTIONS, strict=False)(select)
        return routine(function)

    return register


@kernel
def at(index: int) -> np.uint64:
    """An index known not to be negative, which spares Numba's wrap-around check."""
    return np.uint64(index)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once that the wait is compilation. A cache hit raises no such event."""

    announced = False

    def on_start(self, happening: Any) -> None:
        module = happening.data["dispatcher"].py_func.__module__ or ""
        if not self.announced and module.startswith("pauchok."):
            self.announced = True
            logging.getLogger("pauchok").info("Compiling the engine; later runs will reuse it.")

    def on_end(self, happening: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
